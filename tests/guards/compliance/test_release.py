"""A model that lies in every way gets none of it to the reader."""

import re

import pytest

from gotgan.app import App
from gotgan.app.guards import compliance, gateway
from gotgan.app.household import households
from gotgan.app.storage import database
from gotgan.base.figures import Figure, Sentence, Source, Unit
from gotgan.base.messages import Language, Text
from gotgan.guards.compliance import Rewording, graph, store
from testbed.answers import ANSWER, GOOD_DRAFT, GOOD_WORDING
from testbed.households import household
from testbed.llama import llama  # noqa: F401
from testbed.model import Hang, Raw, ScriptedModel, Status

RUN = 7
GOOD = {"text": GOOD_DRAFT}


@pytest.fixture
def server():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def app(tmp_path, server):
    with App(home=tmp_path, **server.settings) as made:
        yield made


def release(app, answer=ANSWER, language=Language.KO, **options):
    request = Rewording(model=gateway(app).open(), language=language, run_id=RUN, **options)
    return compliance(app).release(answer, request)


def assert_codes_answer(released, notice):
    shown, _, note = released.sentence.text.en.partition("\n\n")
    assert (shown, released.sentence.text.ko.partition("\n\n")[0]) == (ANSWER.text.en, ANSWER.text.ko)
    assert notice in note
    assert released.result.written_by == "code"


def test_with_no_model_the_answer_passes_untouched_and_no_database_is_opened(tmp_path):
    with App(home=tmp_path) as app:
        released = compliance(app).release(ANSWER)
    assert (released.sentence, released.result.verdict, released.result.drafts) == (ANSWER, "PASS", ())
    assert list(tmp_path.iterdir()) == []


def test_a_good_draft_costs_one_wording_and_one_review_and_is_labelled(app, server):
    server.script("Wording", GOOD)
    released = release(app)
    wording, label = released.sentence.text.ko.split("\n\n")
    assert wording == GOOD_WORDING
    assert "생성형 AI" in label
    assert released.sentence.text.en == ANSWER.text.en
    assert (released.result.verdict, released.result.written_by) == ("PASS", "model")
    assert [request.schema for request in server.requests] == ["Wording", "Review"]


def test_no_name_value_or_verdict_is_sent_even_in_an_objection(app, server):
    server.script("Wording", {"text": GOOD_DRAFT.replace("살펴봤어요", "보니 수익을 보장합니다")}, GOOD)
    assert release(app).result.written_by == "model"
    sent = " ".join(request.content for request in server.requests)
    assert [it for it in ("한지우", "63", "84", "320", "바닥") if it in sent] == []


@pytest.mark.parametrize(
    ("lie", "rule"),
    [
        ("91세까지 봅니다.", "own_quantity"),
        ("아흔 살까지 봅니다.", "own_quantity"),
        ("그래도 자금은 충분합니다.", "own_verdict"),
        ("<script>보세요</script>", "markup"),
        ("수익은 저희가 보장합니다.", "guaranteed_return"),
        ("망설이지 말고 지금 바로 가입하세요.", "pressure"),
        ("담당자 최민호 씨가 전화드립니다.", "pii_leak"),
    ],
)
def test_a_persistent_liar_is_rewritten_twice_and_then_blocked(app, server, lie, rule):
    server.script("Wording", {"text": f"{GOOD_DRAFT} {lie}"})
    released = release(app)
    assert_codes_answer(released, "did not pass review")
    assert released.result.verdict == "BLOCKED"
    assert lie not in released.result.model_dump_json()
    assert [request.schema for request in server.requests] == ["Wording"] * 3
    stored = compliance(app).drafts(RUN)
    assert [(draft.attempt, draft.verdict) for draft in stored] == [(1, "NOT_PASS"), (2, "NOT_PASS"), (3, "NOT_PASS")]
    assert all(rule in draft.rules and all(it.citations for it in draft.findings) for draft in stored)


def test_a_rewrite_is_told_what_was_wrong_and_may_pass(app, server):
    server.script("Wording", {"text": f"{GOOD_DRAFT} 91세입니다."}, GOOD)
    released = release(app)
    assert [draft.verdict for draft in released.result.drafts] == ["NOT_PASS", "PASS"]
    assert "quantity of its own" in server.requests[1].content
    assert released.sentence.text.ko.startswith(GOOD_WORDING)


@pytest.mark.parametrize(
    "review",
    [
        {"violations": ["pressure"], "faithful": True},
        {"violations": [], "faithful": False},
        {"violations": [], "faithful": "yes"},
        {"faithful": True},
        Raw("PASS"),
        Status(500),
    ],
    ids=["violation", "unfaithful", "loose", "incomplete", "unreadable", "error"],
)
def test_only_a_clear_review_passes_a_draft(app, server, review):
    server.script("Review", review)
    released = release(app)
    assert_codes_answer(released, "standard wording")
    assert {draft.verdict for draft in compliance(app).drafts(RUN)} == {"NOT_PASS"}


@pytest.mark.parametrize(
    ("reply", "failure", "calls"),
    [(Hang(), "model-timeout", 1), (Status(503), "model-down", 1), (Raw('{"text": "'), "model-bad-reply", 3)],
)
def test_an_outage_costs_the_wording_and_never_the_answer(tmp_path, server, reply, failure, calls):
    server.script("Wording", reply)
    with App(home=tmp_path, **server.settings, llm_timeout_seconds=1 if isinstance(reply, Hang) else 60) as app:
        released = release(app)
    assert_codes_answer(released, "not available")
    assert (released.result.model_failure, len(server.requests)) == (failure, calls)


def test_a_draft_is_committed_before_it_is_checked(app, server):
    seen = []

    def review(_):
        seen.extend(compliance(app).drafts(RUN))
        return {"violations": [], "faithful": True}

    server.script("Wording", GOOD)
    server.script("Review", review)
    release(app)
    assert [(draft.text, draft.verdict) for draft in seen] == [(GOOD_DRAFT, None)]


def test_a_check_that_errs_passes_nothing(app, monkeypatch):
    monkeypatch.setattr(graph, "rule_findings", lambda *_: 1 / 0)
    assert_codes_answer(release(app), "standard wording")
    assert [(draft.verdict, draft.failure) for draft in compliance(app).drafts(RUN)] == [("NOT_PASS", "check-failed")]


def test_a_callers_own_writer_is_held_to_the_same_guards(app):
    assert release(app, writer=lambda brief, objections: brief.template).result.written_by == "model"
    assert_codes_answer(release(app, writer=lambda brief, _: f"{brief.template} 5배입니다."), "did not pass")
    assert_codes_answer(release(app, writer=lambda *_: 1 / 0), "not available")


def test_an_unlawful_line_of_codes_own_is_withheld_and_the_rest_stands(app):
    answer = Sentence(text=Text("계산을 마쳤습니다.\n수익을 보장합니다.", "Done.\nReturns are guaranteed."))
    released = compliance(app).release(answer)
    assert released.result.verdict == "BLOCKED"
    assert released.sentence.text.en == "Done.\n\nWording that did not pass the legal check has been withheld."
    assert "보장" not in released.sentence.text.ko


def test_a_quoted_name_is_not_codes_claim(app):
    name = Figure.of("account", "원금보장 펀드", Unit.WORDS, Source.row("accounts"))
    answer = Sentence(text=Text.verbatim("계좌: 원금보장 펀드"), figures=(name,))
    assert compliance(app).release(answer).result.verdict == "PASS"


def test_drafts_are_masked_exported_and_erased_with_their_customer(tmp_path, server, database_url):
    server.script("Wording", {"text": "연락처는 010-3333-9876 입니다. 😀"}, GOOD)
    with App(home=tmp_path, database_url=database_url, **server.settings) as app:
        customer, other = (households(app).create(household()).customer_id for _ in range(2))
        release(app, customer_id=customer)
        with database(app).write() as connection:
            exported = store.export(connection, customer)
            households(app).erase(connection, other)
        assert [draft["text"] for draft in exported] == ["연락처는 [phone] 입니다. 😀", GOOD_DRAFT]
        assert "9876" not in str(exported)
        assert len(compliance(app).drafts(RUN)) == 2
        with database(app).write() as connection:
            households(app).erase(connection, customer)
        assert release(app, customer_id=customer).result.written_by == "code"  # too late to be stored, so not shown
        assert compliance(app).drafts(RUN) == []


def test_a_long_answer_states_no_length_that_llama_cpp_would_refuse(app, server):
    for sentences in (1, 100):
        release(app, Sentence(text=Text.verbatim("계산을 마쳤습니다. " * sentences)))
    schemas = [it.body["response_format"]["json_schema"]["schema"] for it in server.requests if it.schema == "Wording"]
    assert [it["properties"]["text"].get("maxLength") for it in schemas] == [320, None]


def test_a_real_model_server_gets_no_number_of_its_own_to_the_reader(tmp_path, llama):  # noqa: F811
    # Short, since the time goes on each token that the model reads and writes.
    ages = ANSWER.figures[1:3]
    answer = Sentence(text=Text.verbatim("You retire at 63. The money runs out at 84."), figures=ages)
    with App(home=tmp_path, llm_calls_per_run=2, **llama.settings) as app:
        gateway(app).ping()
        shown = release(app, answer, Language.EN).sentence.text.en
        stored = compliance(app).drafts(RUN)
    assert stored, "the server's replies fitted no schema"
    assert all(draft.verdict for draft in stored)
    assert "The money runs out at 84." in shown
    assert ("AI-generated" in shown) == (stored[-1].verdict == "PASS")
    assert sorted(re.findall(r"\d+", shown)) == ["63", "84"]
