"""Random households, and random timelines for them."""

from hypothesis import strategies as st

from testbed.retirement import account, home, household, member


def millions(most):
    return st.integers(0, most).map(lambda count: count * 1_000_000)


@st.composite
def members(draw, role):
    age = draw(st.integers(35, 85))
    streams = st.fixed_dictionaries(
        {
            "name": st.just("연금"),
            "kind": st.sampled_from(["occupational", "survivor", "occupational_survivor", "private"]),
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
    kinds = st.sampled_from(["checking", "brokerage", "isa", "irp", "dc"])
    owners = st.sampled_from([person["role"] for person in people])
    loan = {"name": st.just("대출"), "kind": st.just("credit"), "balance": millions(200)}
    loan |= {"repayment": st.sampled_from([None, "bullet", "level_principal"])}
    event = {"amount": st.integers(-300, 300).map(lambda count: count * 10**6), "age": st.integers(35, 90)}
    plan = {
        "monthly_expense": draw(millions(6)),
        "monthly_saving": draw(millions(3)),
        "lifespan": draw(st.sampled_from(["fixed", "life_table"])),
        "market": draw(st.sampled_from(["parametric", "korea_history"])),
        "withdrawal_order": draw(st.sampled_from(["savings_first", "pension_first", "pension_steadily"])),
        "events": draw(st.lists(st.fixed_dictionaries(event), max_size=2)),
        "home_pension": draw(st.sampled_from([None, {}])),
        "downsizing": draw(st.sampled_from([None, {"amount": 100_000_000}])),
        "care": draw(st.sampled_from([None, {}])),
        "law": draw(st.sampled_from([True, True, False])),
    }
    return household(
        *people,
        accounts=draw(st.lists(st.builds(account, kinds, millions(900), owner=owners), max_size=4)),
        properties=[home(500_000_000, monthly_rent_income=draw(millions(1)))],
        loans=draw(st.lists(st.fixed_dictionaries(loan), max_size=1)),
        insurance=[
            {"name": "보험", "monthly_premium": 300_000, "premium_until": f"{draw(st.integers(2020, 2060))}-03-01"}
        ],
        employed_relative=draw(st.booleans()),
        plan=plan,
    )
