"""Random households, and random timelines for them."""

from hypothesis import strategies as st

from gotgan.base.errors import BadInput
from gotgan.base.figures import Unit
from gotgan.base.validation import parse
from gotgan.household.events import KINDS
from gotgan.retirement.changes import Changes
from gotgan.retirement.timeline import welfare
from testbed.retirement import account, home, household, member

HOLDINGS = {
    "properties": [
        home(600_000_000, bought_on="2010-05-01", purchase_price=300_000_000),
        {
            "name": "상가",
            "kind": "real_estate",
            "type": "commercial",
            "market_value": 200_000_000,
            "monthly_rent_income": 1_000_000,
            "tenant_deposit": 10_000_000,
            "joint": True,
        },
        {"name": "빌라", "kind": "real_estate", "type": "housing", "market_value": 300_000_000, "regulated": True},
        {"name": "보증금", "kind": "lease_deposit", "market_value": 80_000_000},
    ],
    "loans": [
        {"name": "주담대", "kind": "mortgage", "balance": 90_000_000, "rate": 0, "maturity": "2041-03-01"},
        {"name": "상가 대출", "kind": "mortgage", "balance": 50_000_000, "rate": 0, "repayment": "bullet"},
        {"name": "전세 대출", "kind": "other", "balance": 40_000_000, "rate": 0, "maturity": "2028-01-01"},
    ],
    "monthly_rent": 300_000,
}


def millions(most):
    return st.integers(0, most).map(lambda count: count * 1_000_000)


@st.composite
def members(draw, role):
    age = draw(st.integers(35, 85))
    streams = st.fixed_dictionaries(
        {
            "name": st.just("연금"),
            "kind": st.sampled_from(
                ["occupational", "survivor", "occupational_survivor", "split", "retirement", "private"]
            ),
            "monthly": millions(2),
            "start_age": st.none() | st.integers(55, 70),
        }
    )
    person = member(
        age,
        role,
        pension=draw(st.sampled_from([None, 0, 400_000, 1_900_000])),
        retirement_age=draw(st.none() | st.integers(40, 72)),
        gross_monthly_income=draw(st.none() | millions(12)),
        employment=draw(st.sampled_from([None, "employee", "self_employed"])),
        severance=draw(
            st.none()
            | st.fixed_dictionaries({"amount": millions(400), "taken_as": st.sampled_from(["lump_sum", "pension"])})
        ),
        pension_contribution=draw(st.none() | millions(1)),
        other_pensions=draw(st.lists(streams, max_size=1)),
        work_after_retirement=draw(st.none() | st.fixed_dictionaries({"monthly_income": millions(6)})),
    )
    return person | {"birth_date": f"{2026 - age}-{draw(st.integers(1, 12)):02}-15"}


@st.composite
def households(draw):
    people = [draw(members("self")), *draw(st.lists(members("spouse"), max_size=1))]
    kinds = st.sampled_from(["checking", "brokerage", "isa", "irp", "dc", "yellow_umbrella"])
    owners = st.sampled_from([person["role"] for person in people])
    loan = {"name": st.just("대출"), "kind": st.just("credit"), "balance": millions(200)}
    loan |= {"repayment": st.sampled_from([None, "bullet", "level_principal"])}
    plan = {
        "monthly_expense": draw(millions(6)),
        "monthly_saving": draw(millions(3)),
        "lifespan": draw(st.sampled_from(["fixed", "life_table"])),
        "market": draw(st.sampled_from(["parametric", "korea_history"])),
        "withdrawal_order": draw(st.sampled_from(["savings_first", "pension_first", "pension_steadily"])),
        "events": draw(st.lists(events(kinds=["sum"], who="self"), max_size=2)),
        "home_pension": draw(st.sampled_from([None, {}])),
        "downsizing": draw(st.sampled_from([None, {"amount": 100_000_000}])),
        "care": draw(st.sampled_from([None, {}])),
        "spending_rule": draw(st.sampled_from([None, None, "guardrails"])),
        "law": draw(st.sampled_from([True, True, False])),
    }
    return household(
        *people,
        accounts=draw(
            st.lists(
                st.builds(account, kinds, millions(900), owner=owners, rate=st.sampled_from([None, 0.04])), max_size=4
            )
        ),
        properties=[home(500_000_000, monthly_rent_income=draw(millions(1)))],
        loans=draw(st.lists(st.fixed_dictionaries(loan), max_size=1)),
        insurance=[
            {"name": "보험", "monthly_premium": 300_000, "premium_until": f"{draw(st.integers(2020, 2060))}-03-01"}
            | {"death_benefit": draw(st.sampled_from([None, 100_000_000]))}
        ],
        employed_relative=draw(st.booleans()),
        shares_health_bill=draw(st.sampled_from([None, False])),
        **dict.fromkeys(welfare.CLAIMS, draw(st.sampled_from([None, True]))),
        plan=plan,
    )


@st.composite
def events(draw, kinds=tuple(KINDS), who=None, rates=(0, 0.05)):
    """Filled in from the kind's own slots, so that a new kind is tried too. Some cannot be parsed, or cannot happen."""
    kind = draw(st.sampled_from(kinds))
    values = {
        Unit.WON: st.integers(-300 if kind == "sum" else 0, 300).map(lambda count: count * 10**6),
        Unit.WON_PER_MONTH: st.integers(0, 30).map(lambda count: count * 10**5),
        Unit.YEARS: st.integers(1, 12),
        Unit.YEAR: st.integers(1988, 2015),
        Unit.MONTHS: st.integers(1, 119),
        Unit.RATE: st.sampled_from(rates),
        Unit.NUMBER: st.sampled_from([1, 100]),
        Unit.WORDS: st.sampled_from(["새 집", "또 한 채"]),
    }
    names = {section: [it["name"] for it in HOLDINGS[section]] + ["새 집"] for section in ("properties", "loans")}
    event = {"kind": kind, "who": who or draw(st.sampled_from(["self", "self", "spouse"]))}
    event |= draw(st.sampled_from([{}, {"at": "retirement"}]) | st.integers(2027, 2050).map(lambda it: {"year": it}))
    with_loan = draw(st.booleans())
    for slot in KINDS[kind].slots():
        part, _, field = slot.name.rpartition(".")
        if (slot.common and slot.name != "years") or not (with_loan if part else slot.required or draw(st.booleans())):
            continue
        if slot.name in ("completes", "years_farmed", "first_home"):  # these households would only refuse them
            continue
        choices = list(slot.choices) or names.get(slot.names) or ([0.5, 1.2] if slot.name == "share" else None)
        value = draw(st.sampled_from(choices) if choices else values[slot.unit])
        (event.setdefault(part, {}) if part else event)[field] = value
    return event


def that_can_happen(study, drawn, **changes):
    """The changes, with each event that can happen beside those before it."""
    kept = []
    for event in drawn:
        try:
            if not study.problems(parse(Changes, changes | {"events": [*kept, event]})):
                kept.append(event)
        except BadInput:
            continue
    return parse(Changes, changes | {"events": kept})
