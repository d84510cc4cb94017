"""A host that has LangSmith tracing switched on gets none of a customer's data traced."""

from unittest.mock import MagicMock

import pytest
from langgraph.graph import START, StateGraph
from langsmith import Client, tracing_context

from gotgan import Gotgan
from gotgan.app import App
from gotgan.app.research import research
from gotgan.research.request import ResearchRequest
from testbed.households import document
from testbed.market_files import AS_OF
from testbed.markets import Markets
from testbed.prepay import Caller


@pytest.fixture
def traced():
    """The runs that would have been posted."""
    client = MagicMock(spec=Client)
    with tracing_context(enabled=True, client=client):
        yield client.create_run


def test_a_graph_of_the_host_is_traced(traced):
    StateGraph(dict).add_node("only", lambda state: state).add_edge(START, "only").compile().invoke({})
    assert traced.called


def test_a_diagnosis_is_not(traced, tmp_path):
    with Gotgan(home=tmp_path) as gotgan:
        assert gotgan.diagnose(gotgan.add_customer(document()))["status"] == "COMPLETED"
    assert not traced.called


def test_a_prepayment_is_not(traced, app):
    assert Caller(app).say("전부 선결제해줘")["status"] == "select_proposed"
    assert not traced.called


def test_company_research_is_not(traced, tmp_path):
    with Markets() as markets, App(home=tmp_path, **markets.settings) as app:
        research(app).run(ResearchRequest(company="ACME", as_of=AS_OF))
    assert not traced.called
