"""A year of each life's files, from the first import to the report."""

import json

import pytest
import typer

from gotgan.app.importers import importer
from gotgan.household.observed import observe
from gotgan.importers.sorting.spending import Category, category_named, spending_of
from gotgan.interfaces.cli import asking
from testbed.lives import LIVES, landlord, salaried_couple, shopkeeper
from testbed.statements import bank, card


def answers_of(life, questions):
    return {it.id: life.answers[it.party[0], it.money] for it in questions if (it.party[0], it.money) in life.answers}


@pytest.mark.parametrize("lived", LIVES)
def test_the_true_income_and_spending_after_a_few_answers(app, load, lived):
    life, spouses = lived()
    own, spouse = life.files(spouses)
    report = load(*own, spouse=spouse).report
    answers = answers_of(life, report.questions)
    assert len(answers) == len(life.answers)
    if answers:
        report = importer(app).answer(report.customer_id, answers).report
    assert (report.income_won, report.spending_won, report.unsorted_share < 0.01) == (life.income, life.spending, True)


def test_advise_reports_on_the_true_income(gotgan, tmp_path):
    life, spouses = salaried_couple()
    own, spouse = life.files(spouses)
    for file in (*own, *spouse):
        (tmp_path / file.name).write_bytes(file.content)
    arguments = [*(tmp_path / it.name for it in own), *(f"--spouse={tmp_path / it.name}" for it in spouse)]
    run = json.loads(gotgan("advise", *map(str, arguments), "--json").stdout)
    shown = {
        it["figure"]["name"]: it["figure"]["value"] for it in run["analysis_results"]["financial_health"]["metrics"]
    }
    assert (run["status"], round(float(shown["monthly_income"]))) == ("COMPLETED", round(life.income / 12))


def test_nothing_rests_on_takings_until_their_costs_are_known(app, load):
    life, _ = shopkeeper()
    imported = load(*life.files()[0])
    assert (observe(imported.version.household).living_cost, observe(imported.version.household).income) == (None, None)
    answered = importer(app).answer(imported.report.customer_id, answers_of(life, imported.report.questions))
    assert observe(answered.version.household).income.won * 12 == pytest.approx(life.income)


def test_an_answer_sorts_later_imports_and_can_be_changed(app, load):
    first = load(bank(("2026-05-03", "박하늘", -900_000), ("2026-05-04", "박바늘", -1_000), name="5월.csv")).report
    question = first.questions[0].id
    importer(app).answer(first.customer_id, {question: "saving"})
    later = load(
        bank(("2026-06-03", "국민박하늘", -800_000), opening=99_000, name="6월.csv"), customer_id=first.customer_id
    )
    assert [(it.spending, it.saving) for it in later.version.household.cashflow] == [(1_000, 900_000), (0, 800_000)]
    assert importer(app).answer(first.customer_id, {question: "living"}).report.spending_won == 1_701_000


def test_questions_and_answers_over_the_api(client):
    life, _ = landlord()
    imported = client.post("/api/imports", files=[("files", (it.name, it.content)) for it in life.files()[0]]).json()
    home = f"/api/customers/{imported['customer_id']}"
    asked = client.get(f"{home}/questions").json()
    assert (asked["items"], [it["total_won"] for it in asked["items"]]) == (
        imported["questions"],
        [15_000_000, 10_000_000],
    )
    for wrong in ({"nobody": "income"}, {asked["items"][0]["id"]: "medical"}, {}):
        assert client.post(f"{home}/answers", json={"answers": wrong}).status_code == 422

    rent = next(it for it in asked["presumed"] if it["total_won"] == 12 * 650_000)
    answers = {it["id"]: "transfer" for it in (*asked["items"], rent)}
    left = client.post(f"{home}/answers", json={"answers": answers}).json()
    assert (rent["answer"], left["items"], len(left["answered"])) == ("income", [], 3)
    months = client.get(home).json()["household"]["cashflow"]
    assert sum(it["income"] for it in months) == life.income - 12 * 650_000
    assert sum(it["total_won"] for it in client.get(f"{home}/spending").json()["categories"]) == life.spending


def test_a_terminal_is_asked_and_a_script_can_answer(app, load, gotgan, monkeypatch):
    imported = load(bank(("2026-05-03", "박하늘", -900_000), ("2026-05-04", "최바다", 400_000)))
    typed = iter(["9", "3", ""])
    monkeypatch.setattr(asking, "is_attended", lambda: True)
    monkeypatch.setattr(typer, "prompt", lambda *_, **__: next(typed))
    report = asking.once_answered(app, imported).report
    assert (report.spending_won, [it.party for it in report.questions]) == (0, ["최*다"])

    left = json.loads(gotgan("sort", "1", "--answer", f"{report.questions[0].id}=borrowed", "--json").stdout)
    assert (left["items"], [it["answer"] for it in left["answered"]]) == ([], ["saving", "borrowed"])


def test_categories_and_recurring_charges(load, rows_of):
    rows = [
        (f"2026-0{month}-{4 + month % 2:02}", "NETFLIX.COM", 13_500 if month < 5 else 17_000) for month in range(1, 7)
    ]
    rows += [(f"2026-0{month}-15", "쿠팡", 7_890) for month in range(1, 7)] + [("2026-03-02", "쿠팡", 42_660)]
    rows += [(f"2026-0{month}-20", "달빛헬스", 60_000) for month in range(1, 4)]  # given up since
    rows += [(f"2026-0{month}-28", "달빛호텔 커피", month * 4_000) for month in range(1, 7)]
    imported = load(card(*rows, titles=[["2026.01.01 ~ 2026.06.30"]]))
    spending = spending_of(imported.version.household, rows_of(imported))
    assert [(it.category, it.total) for it in spending.categories] == [
        ("leisure", 268_000), ("shopping", 90_000), ("eating_out", 84_000),
    ]  # fmt: skip
    assert [(it.name, it.yearly, it.rose_from) for it in spending.recurring] == [
        ("NETFLIX.COM", 204_000, 13_500), ("쿠팡", 94_680, None),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("words", "category"), [("외식비", "eating_out"), ("통신요금", "telecom"), ("건강보험료", "tax"), ("날씨", None)]
)
def test_a_category_as_people_call_it(words, category):
    assert category_named(words) == (category and Category(category))
