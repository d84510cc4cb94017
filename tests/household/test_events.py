"""Every kind of event has its words and its worked examples."""

import inspect
import re

import pytest

from gotgan.base.errors import BadInput
from gotgan.base.figures import Source
from gotgan.base.messages import Catalog
from gotgan.base.validation import parse
from gotgan.household.balance import balance_sheet
from gotgan.household.checks import parse_household
from gotgan.household.events import KINDS
from gotgan.household.timeline import ledger
from gotgan.retirement.changes import NO_CHANGES, Changes
from testbed.retirement import account, flat, home, household, member, study

M = 1_000_000
BULLET = {"repayment": "bullet", "maturity": "2066-09-30"}
# What the kinds' examples are worked on: no law, return or inflation, so that each is plain arithmetic.
WORKED_ON = household(
    member(60, retirement_age=62, gross_monthly_income=3 * M, employment="employee"),
    member(60, "spouse", employment="none") | {"national_pension": {"expected_monthly": 500_000, "insured_years": 20}},
    accounts=[account("savings", 2_000 * M)],
    properties=[
        home(500 * M),
        {"name": "상가", "kind": "real_estate", "type": "commercial", "market_value": 200 * M}
        | {"monthly_rent_income": M, "tenant_deposit": 10 * M},
    ],
    loans=[
        {"name": "담보", "kind": "mortgage", "balance": 50 * M, "rate": 0, "secured_on": "상가"} | BULLET,
        {"name": "신용대출", "kind": "credit", "balance": 60 * M, "rate": 0.06} | BULLET,
    ],
    plan=flat(monthly_expense=M, law=False, plan_to_age=90),
)
EXAMPLES = [pytest.param(kind, it, id=f"{kind}: {it.case}") for kind, model in KINDS.items() for it in model.examples]


@pytest.fixture(scope="module")
def worked_on():
    return study(WORKED_ON, paths=1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_has_its_words_and_an_example(kind):
    model = KINDS[kind]
    assert model.examples
    assert model.__doc__
    assert all(text.ko and text.en for text in (model.label(), *(slot.label for slot in model.slots())))
    words = {*model.words().text.templates, *Catalog(ledger.__file__).templates}
    for verb, key in re.findall(r'life\.(assume|refuse)\(\s*"(\w+)"', inspect.getsource(inspect.getmodule(model))):
        assert f"{verb}.{key}" in words


@pytest.mark.parametrize(("kind", "example"), EXAMPLES)
def test_a_worked_example(worked_on, kind, example):
    changes = parse(Changes, {"events": [{"kind": kind} | example.fields]})
    before, after = worked_on.simulate(NO_CHANGES), worked_on.simulate(changes)
    gains = {new.age: (new.wealth - old.wealth) / M for old, new in zip(before.years, after.years, strict=True)}
    assert {age: gains[age] for age in example.gains} == pytest.approx(example.gains, abs=0.01)
    if example.left is not None:
        assert (after.estate.gross_won - before.estate.gross_won) / M == example.left

    (event,), (phrase,) = changes.events, after.conditions
    assert parse(Changes, changes.model_dump(mode="json", exclude_defaults=True)) == changes
    assert phrase == event.describe(Source.stated("changes.events[0]"))
    given = {name for name, value in example.fields.items() if name not in ("who", "at", "use", "loan")}
    assert given <= {figure.name for figure in phrase.figures}
    for language in ("ko", "en"):
        words = getattr(phrase.text, language)
        for shown in sorted((getattr(it.text, language) for it in phrase.figures), key=len, reverse=True):
            words = words.replace(shown, "")
        assert not re.search(r"\d", words)


@pytest.mark.parametrize(
    ("event", "place", "cause"),
    [
        ({"kind": "sell", "property": "집", "prize": 1}, "events[0].prize", "did you mean price"),
        ({"kind": "move"}, "events[0]", "must be one of"),
        ({"amount": 1, "age": 60, "year": 2030}, "events[0]", "only one of age, year"),
        ({"kind": "cost", "monthly": 1, "age": 70, "until_age": 70}, "events[0]", "end after it starts"),
        ({"kind": "gift", "amount": 1, "property": "집"}, "events[0]", "only one of amount, property"),
        ({"kind": "pay"}, "events[0]", "needs one of monthly, share"),
        ({"kind": "borrow", "amount": 1, "rate": 4.5, "years": 3}, "events[0].rate", "write 0.045"),
        ({"kind": "buy", "property": "밭", "price": 1, "type": "land"}, "events[0]", "only housing"),
    ],
)
def test_a_mistake_is_named_with_its_place(event, place, cause):
    with pytest.raises(BadInput) as refusal:
        parse(Changes, {"events": [event]})
    (problem,) = refusal.value.problems
    assert (problem.place.en, cause in problem.cause.en) == (place, True)


def test_a_later_scenario_replaces_and_removes_by_id():
    first = parse(Changes, {"events": [{"id": "a", "amount": 1}, {"id": "b", "amount": 2}], "without": ["c"]})
    later = parse(Changes, {"events": [{"id": "a", "amount": 3}, {"amount": 4}], "without": ["b"], "lump_sum": 5})
    both = first.then(later)
    assert ([it.amount for it in both.events], both.lump_sum) == ([3, 4], 5)
    assert both.without == ("c",)


def test_a_tenants_deposit_is_a_debt():
    sheet = balance_sheet(parse_household(WORKED_ON))
    assert (sheet.debts.won, sheet.net_worth.won) == (120 * M, 2_580 * M)
