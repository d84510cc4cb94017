"""기초생활보장, the subsidies of premiums and 우대형 in a plan. With no inflation, 2027's amounts hold for good."""

import pytest

from gotgan.base.validation import parse
from gotgan.retirement.changes import Changes
from testbed.retirement import M, account, asked, fired, flat, home, household, lived, member, monthly, study, year

BASIC, STANDARD, WITH_CARE = 349_700, 875_533, 1.139
CLAIMS = {"claims_livelihood_benefit", "claims_housing_benefit", "claims_medical_aid"}


def owner(age, profit, **fields):
    return member(age, pension=500_000, gross_monthly_income=profit, employment="self_employed") | fields


def test_the_livelihood_benefit_makes_income_up_once_savings_are_spent():
    poor, sections = member(70, pension=200_000), {"accounts": [account("savings", 100 * M)], "region": "city"}
    assert asked(lived(poor, **sections))["claims_livelihood_benefit"] == [326_000]
    result = lived(poor, claims_livelihood_benefit=True, **sections)
    assert [monthly(result, "other_income", age) for age in (70, 90)] == [0, STANDARD - 200_000 - BASIC]


def test_it_is_paid_before_65_and_for_a_child_until_nineteen():
    parent, child = member(50, employment="none"), {"birth_date": "2010-01-15"}
    result = lived(parent, children=[child], claims_livelihood_benefit=True, plan={"monthly_expense": 2 * M})
    assert [monthly(result, "other_income", age) for age in (51, 53)] == [1_433_806, STANDARD]


def test_a_tenant_is_asked_about_the_housing_benefit_and_then_where_they_live():
    tenant, lease = member(70, pension=700_000), {"monthly_rent": 500_000, "plan": {"monthly_expense": 2 * M}}
    own_share = 0.3 * (700_000 + 291_217 - STANDARD)  # 349,700 × 1.5 − ⅔ of an A급여 of 350,000
    unknown, claimed = lived(tenant, **lease), lived(tenant, claims_housing_benefit=True, **lease)
    assert monthly(claimed, "basic_pension", 71) == pytest.approx(291_217, abs=1)
    assert asked(unknown)["claims_housing_benefit"] == [round(381_000 - own_share, -3)]  # at most, as in Seoul
    assert monthly(claimed, "other_income", 71) == pytest.approx(259_000 - own_share, abs=1)
    assert asked(claimed)["livelihood_area"] == [381_000 - 259_000]


def test_an_owner_and_the_well_off_have_no_housing_benefit():
    assert "claims_housing_benefit" not in asked(lived(member(70), properties=[home(60 * M)]))
    well_off = lived(member(70, pension=1_400_000), monthly_rent=500_000, claims_housing_benefit=True)
    assert (monthly(well_off, "other_income", 71), CLAIMS & asked(well_off).keys()) == (0, set())


def test_medical_aid_ends_the_premium_once_savings_are_spent():
    poor, sections = member(70, pension=500_000), {"accounts": [account("savings", 120 * M)]}
    plan = {"monthly_expense": 2 * M}
    assert asked(lived(poor, plan=plan, **sections))["claims_medical_aid"] == [23_000]
    result = lived(poor, claims_medical_aid=True, plan=plan, **sections)
    assert [round(monthly(result, "health_premium", age)) for age in (71, 80)] == [22_962, 0]


def test_the_home_pension_paid_so_far_is_a_debt_in_that_test():
    pledged = {"monthly_expense": 3 * M, "home_pension": {"start_age": 70, "monthly": 400_000}}
    sections = {"properties": [home(150 * M, 101 * M)], "claims_livelihood_benefit": True}
    result = lived(member(70), plan=pledged, **sections)
    left = STANDARD - BASIC - 200_000  # and 1.04% of the 24M over the allowance, which falls by 4.8M a year
    assert [monthly(result, "other_income", age) for age in (71, 75)] == pytest.approx([left - 199_680, left])


def test_a_farmer_has_the_rural_relief_and_a_subsidy_that_leaves_the_care_premium():
    grower = {"retirement_age": 70}
    unknown, farmer = (lived(owner(66, 2 * M, registered_farmer=it, **grower), region="rural") for it in (None, True))
    premium = 2.25 * M * 0.0719
    assert monthly(farmer, "health_premium", 67) == pytest.approx(premium * (WITH_CARE * 0.78 - 0.28), abs=1)
    assert asked(unknown)["members[0].registered_farmer"] == [round(premium * (WITH_CARE * 0.22 + 0.28), -3)]


def test_a_city_is_asked_whether_it_is_a_township():
    unknown, township = (lived(member(70, pension=2 * M), region="city", in_township=it) for it in (None, True))
    assert monthly(township, "health_premium", 71) == pytest.approx(M * 0.0719 * WITH_CARE * 0.78, abs=1)
    assert asked(unknown)["in_township"] == [18_000]


def test_half_of_a_farmers_contribution_is_paid_until_2031():
    other, farmer = (lived(owner(50, M, registered_farmer=it, retirement_age=60)) for it in (False, True))
    gained = [monthly(farmer, "earnings", age) - monthly(other, "earnings", age) for age in (51, 54, 55)]
    # Half of 10.5% in 2028 and of 12% in 2031, which is no longer deducted at 6.6%.
    assert gained == pytest.approx([52_500 * 0.934, 60_000 * 0.934, 0], abs=5)


def test_a_farmer_who_goes_on_paying_after_sixty_has_it_too():
    paying = {"events": [{"kind": "voluntary_pension", "monthly_income": 2 * M, "years": 2}]}
    data = household(member(61, pension=500_000, employment="none", registered_farmer=True), plan=flat())
    plan, changes = study(data, paths=1), parse(Changes, paying)
    assert monthly(plan.simulate(changes), "spending", 61) == 190_000 - 50_350


def test_the_subsidy_for_a_low_income_lasts_as_many_months_as_are_left():
    def result(months):
        record = {"expected_monthly": 400_000, "subsidised_months_left": months}
        return lived(owner(50, 600_000, national_pension=record, retirement_age=60))

    unknown, claimed = result(None), result(6)
    gained = [year(claimed, age).earnings - year(unknown, age).earnings for age in (50, 51)]
    assert gained == pytest.approx([6 * 28_500 * 0.934, 0], abs=30)
    (named,) = (it for it in unknown.assumptions if it.field.endswith("subsidised_months_left"))
    assert named.statement.figures[0].value == 27_000


@pytest.mark.parametrize(("pension", "paid"), [(M, 363_000), (3 * M, 307_000)])
def test_the_home_pension_is_preferential_only_on_the_basic_pension(pension, paid):
    pledge = {"events": [{"kind": "home_pension"}]}
    result = lived(member(70, pension=pension), properties=[home(100 * M, name="빌라")], changes=pledge)
    assert [monthly(result, "home_pension", age) for age in (70, 80)] == [paid, paid]


FIELD = {"name": "논", "kind": "real_estate", "market_value": 100 * M, "years_farmed": 20}


def test_income_from_crops_bears_a_pension_contribution_and_no_tax_or_premium():
    def result(**fields):
        grower = owner(50, 3 * M, retirement_age=60, registered_farmer=False, **fields)
        return lived(grower, properties=[FIELD], plan={"monthly_saving": M})

    grower, trader = result(), result(grows_crops=False)
    assert monthly(grower, "earnings", 51) == pytest.approx(3 * M * (1 - 0.105), abs=10)  # the rate of 2028
    assert monthly(grower, "health_premium", 51) == pytest.approx(20_160 * WITH_CARE, abs=1)
    assert monthly(trader, "health_premium", 51) == pytest.approx(3 * M * 0.0719 * WITH_CARE, abs=1)
    assert ["members[0].grows_crops" in asked(it) for it in (grower, trader)] == [True, False]
    assert ["RT_UNUSED_TAX_CREDIT" in fired(it) for it in (grower, trader)] == [False, True]


def test_only_someone_who_may_farm_is_asked_about_crops():
    trader = owner(50, 3 * M, retirement_age=60)
    assert ["members[0].grows_crops" in asked(lived(trader, region=it)) for it in ("rural", "city")] == [True, False]


def test_a_fields_rent_is_not_taxed():
    let, unlet = (lived(member(70), properties=[FIELD | {"monthly_rent_income": it}]) for it in (2 * M, 0))
    assert monthly(let, "other_income", 70) == 2 * M
    assert year(let, 70).tax == pytest.approx(year(unlet, 70).tax, abs=1_000)


def test_a_poor_single_parent_has_a_relief_until_the_child_is_21():
    parent, child = member(45, employment="none", sex="male"), {"birth_date": "2010-01-15"}
    result = lived(parent, children=[child], shares_health_bill=False)
    premiums = [monthly(result, "health_premium", age) for age in (46, 51)]
    assert premiums == pytest.approx([20_160 * WITH_CARE * 0.7, 20_160 * WITH_CARE], abs=1)


def test_a_disability_is_asked_its_degree_and_a_severe_one_cuts_the_care_premium():
    def result(**fields):
        return lived(member(70, pension=2 * M, disabled=True, **fields), plan={"monthly_expense": 500_000})

    due = M * 0.0719
    assert monthly(result(severely_disabled=True), "health_premium", 71) == pytest.approx(due * 1.0973, abs=1)
    (named,) = (it for it in result().assumptions if it.field.endswith("severely_disabled"))
    assert named.statement.figures[0].value == round(due * 0.139 * 0.3, -3)


def test_a_young_employee_is_not_asked_about_the_address_of_their_old_age():
    young = member(35, pension=2 * M, gross_monthly_income=4 * M, employment="employee", retirement_age=60)
    assert "in_township" not in asked(lived(young, region="city"))
