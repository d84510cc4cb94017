import json

from gotgan.advice.reports.household import detail, first_page
from gotgan.advice.reports.outline import Section, Table
from gotgan.advice.reports.retirement import retirement_blocks
from gotgan.advice.reports.rows import Rows
from gotgan.advice.supervisor.model import RunRequest, RunResponse
from gotgan.app.advice import supervisor
from gotgan.app.household import households
from gotgan.base.messages import Language, Text
from gotgan.interfaces.cli import terminal
from gotgan.interfaces.cli.drawing import draw_report
from testbed.households import document, household, loan
from testbed.needs import shared
from testbed.retirement import WIDOW, account, flat, member, study
from testbed.retirement import household as household_of


def test_an_export_alone_is_provisional_and_the_prefilled_file_settles_it(gotgan, tmp_path, app):
    export = shared("formats/banksalad.xlsx")
    first = gotgan("advise", export, "--prefill", "집.yaml", "--full")
    assert (first.returncode, "8억 4,816만 원" in first.stdout, "아직 결론을 낼 수 없습니다" in first.stdout) == (
        0,
        True,
        True,
    )
    assert "뱅샐현황 › 36행" in first.stdout
    assert "gotgan advise '집.yaml' --customer 1" in first.stdout

    form = tmp_path / "집.yaml"
    assert gotgan("advise", export, "--prefill", form).returncode == 2  # it may hold answers by now
    members = [{"role": "self", "birth_date": "1968-03-15", "national_pension": {"expected_monthly": 1_620_000}}]
    form.write_text(json.dumps({"as_of": "2026-06-30", "members": members}))
    run = json.loads(gotgan("advise", form, "--customer", 1, "--json").stdout)
    assert run["analysis_results"]["retirement_simulation"]["provisional"] is None
    assert run["analysis_results"]["financial_health"]["net_worth"] == 848_160_941

    diagnosis = supervisor(app).run(RunRequest(workflow_type="FINANCIAL_HEALTH", customer_id=1))
    assert gotgan("replay", diagnosis["run_id"]).returncode == 0
    explained = gotgan("explain", run["run_id"], "--age", 70).stdout
    assert ("국민연금법" in explained, "가정한 값입니다" in explained) == (True, True)


def test_bad_input_exits_2_with_every_problem_and_stores_nothing(gotgan, tmp_path, app):
    (tmp_path / "집.json").write_text(json.dumps(document(loans=[loan(rate=4.1, balance=-1)]), indent=1))
    done = gotgan("advise", "집.json", "--lang", "en", "--json")
    assert (done.returncode, done.stdout, done.stderr.count("집.json")) == (2, "", 2)
    assert "write 0.041" in done.stderr
    assert households(app).create(household()).customer_id == 1


def test_a_failed_agent_is_named_first_and_a_name_stays_text(app, capsys, monkeypatch):
    nameless = household(members=None, loans=[loan(name="[red]\x1b[2J대출", rate=0.15)])
    customer = households(app).create(nameless).customer_id
    run = RunResponse.model_validate(
        supervisor(app).run(RunRequest(workflow_type="FULL_DIAGNOSIS", customer_id=customer))
    )
    monkeypatch.setattr(terminal, "_language", Language.EN)
    draw_report([Section(Text("", ""), tuple(first_page(run, None, brief=False))), *detail(run, Rows(nameless))])

    shown = capsys.readouterr().out
    assert (
        shown.index("Retirement could not be projected") < shown.index("members") < shown.index("Your financial health")
    )
    assert "[red][2J대출" in shown


def shown(data):
    """The retirement part of a report, as its tables by title."""
    blocks = retirement_blocks(study(data, paths=64).report(), every_year=False)
    return {it.title.ko: [[cell.ko for cell in row] for row in it.rows] for it in blocks if isinstance(it, Table)}


def test_a_widow_sees_what_each_use_of_her_home_pays_and_leaves_and_no_case_twice():
    tables = shown(WIDOW)
    kept, pledged, *_ = tables["집을 노후 자금으로 쓴다면"]
    assert (kept[-1], pledged[0]) == ("3억 8,934만 원", "주택연금 가입(월 134만 원)")
    cases = [row[0] for title, rows in tables.items() for row in rows[1:] if "흐름" not in title]
    assert len(cases) == len(set(cases))
    assert not [case for case in cases if "주가" in case or "국민연금" in case or "수익률" in case]


def test_the_years_that_a_spouse_lives_alone_go_by_the_spouses_age():
    couple = member(70), member(60, "spouse", retirement_age=60)
    plan = flat(law=False, monthly_expense=1_000_000, plan_to_age=80, survivor_expense_share=1)
    tables = shown(household_of(*couple, accounts=[account("savings", 15 * 12_000_000)], plan=plan))
    assert tables["나쁜 일이 생긴다면"][0][2] == "배우자 75세"
    tables = shown(household_of(*couple, accounts=[account("savings", 8 * 12_000_000)], plan=plan))
    as_planned, bereaved = tables["이렇게 해 본다면"][:2]
    assert (as_planned[2], bereaved[2]) == ("78세", "배우자 68세")
