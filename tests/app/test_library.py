import subprocess
import sys

import pytest

import gotgan
from gotgan.importers.uploads import EXAMPLE
from testbed.households import TROUBLED, document, loan


@pytest.fixture
def library(tmp_path):
    with gotgan.Gotgan("en", home=tmp_path) as opened:
        yield opened


def test_from_a_file_to_an_answer_and_back_to_its_evidence(library):
    customer = library.import_files(EXAMPLE)["customer_id"]
    run = library.diagnose(customer)
    assert library.replay(run["run_id"])["equal"]
    assert len(library.explain(run["run_id"])["children"]) == len(run["rule_checks"])

    most = library.solve(customer, "max_spending", confidence=0.8)
    assert library.simulate(customer, **most["changes"])["success_probability"] >= 0.8


def test_a_conversation_follows_on(library):
    customer = library.add_customer(document(**TROUBLED))
    library.chat(customer, "What if I retire at 66?", session_id="s")
    turn = library.chat(customer, "거기에 생활비도 200만원으로 하면?", session_id="s")
    assert turn["chat"]["changes"] == {"retirement_age": 66, "monthly_expense": 2_000_000}


def test_errors_are_the_public_ones(library):
    with pytest.raises(gotgan.BadInput, match=r"loans\[0\].rate"):
        library.add_customer(document(loans=[loan(rate=4.1)]))
    with pytest.raises(gotgan.NotFound):
        library.simulate(7)
    with pytest.raises(gotgan.BadInput, match=r"question: must be one of .*max_spending"):
        library.solve(library.add_customer(document()), "most")
    with pytest.raises(gotgan.BadInput, match="language: must be one of 'ko', 'en'"):
        gotgan.Gotgan("fr")


def test_a_misspelt_setting_is_refused(tmp_path):
    with pytest.raises(gotgan.BadInput, match="did you mean GOTGAN_DATABASE_URL"):
        gotgan.Gotgan(databse_url="sqlite://")
    gotgan.Gotgan(home=tmp_path, llm_model="a feature's own setting").close()


def test_help_loads_no_heavy_library():
    script = "import sys; from gotgan.interfaces.cli.root import build; build(); print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "typer" in loaded
    assert not loaded & {"pydantic", "sqlalchemy", "numpy", "langgraph", "fastapi", "httpx"}
