"""What must hold for any household."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gotgan.retirement.changes import Changes, Stress
from gotgan.retirement.engine.layout import LANES, STATE, STATE_FIELDS
from testbed.random_lives import households
from testbed.retirement import COUPLE, study


@settings(max_examples=40)
@given(households(), st.none() | st.sampled_from(Stress))
def test_money_is_conserved_in_every_year_of_every_path(data, stress):
    paths = LANES + 6  # a whole block and part of another
    projection = study(data, paths=paths)._bench.project(Changes(stress=stress))
    ledger = np.empty((paths, projection.years, STATE_FIELDS))
    projection.run(ledger=ledger)
    state, terms = ledger.view(STATE)[..., 0], projection.terms[: projection.years]

    people = (state["own"], state["spouse"])
    received = sum(it[name] for it in people for name in ("earnings", "national", "survivor", "other_income"))
    received += state["basic_pension"] + state["home_pension"]
    paid = sum(state[name] for name in ("living_cost", "costs", "loan_payments", "health_premium", "property_tax"))
    paid += state["sheltered_tax"] + state["anyone"] * terms["rent_tax"]
    paid += sum(it[name] for it in people for name in ("income_tax", "early_tax", "severance_tax"))
    sums = state["opening_sums"] + state["anyone"] * (terms["one_off"] - terms["severance_tax"])
    sums += terms["own"]["deposit"] + terms["spouse"]["deposit"]
    sums += sum(state[it]["alive"] * terms[it]["employers_deposit"] for it in ("own", "spouse"))
    wealth = state["savings"] + state["own"]["account"] + state["spouse"]["account"]
    opening = np.full((paths, 1), sum(it["balance"] for it in data["accounts"]))
    explained = (received - paid) * terms["length"] + sums + state["gain"] + state["shortfall"]
    np.testing.assert_allclose(np.diff(wealth, prepend=opening), explained, atol=0.05, rtol=1e-9)

    for person in people:
        for name in ("account", "severance_fixed", "drawn", "income_tax", "early_tax", "severance_tax"):
            assert person[name].min() > -0.05, name
    assert (wealth > -0.05)[(terms["may_borrow"] == 0) & (state["anyone"] == 1)].all()
    assert (wealth < 0.05)[state["shortfall"] > 1].all()


@settings(max_examples=20)
@given(households(), st.data())
def test_each_row_balances_and_opens_into_parts_that_add_up(data, more):
    made = study(data, paths=64)
    rows = made.simulate().years
    for row in rows:
        coming = row.earnings + row.national_pension + row.basic_pension + row.other_income + row.home_pension
        going = row.spending + row.loan_payments + row.tax + row.health_premium + row.property_tax + row.saving
        assert coming + row.one_off + row.withdrawal + row.shortfall == pytest.approx(going, abs=8)
    row = more.draw(st.sampled_from(rows))
    lines = {line.figure.name: line.figure.value for line in made.explain_year(row.age).lines}
    assert lines["tax"] == pytest.approx(row.tax, abs=4)
    balance = lines["income"] + lines["withdrawal"] + lines.get("shortfall", 0) - lines.get("saving", 0)
    assert balance == pytest.approx(lines["outgoings"] + lines["tax"] + lines["health_premium"], abs=12)


def test_scenarios_share_their_draws_whatever_the_length_of_the_plan():
    made = study(COUPLE)
    shorter, longer = (made.simulate(Changes(plan_to_age=age)).bands for age in (80, 115))
    assert shorter.p50 == longer.p50[: len(shorter.p50)]
    assert study(COUPLE).simulate() == made.simulate() != study(COUPLE, seed=5).simulate()
