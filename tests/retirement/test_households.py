"""Each rule of law as a household meets it."""

import pytest

from gotgan.retirement.changes import Changes
from testbed.retirement import RENTER, WIDOW, account, fired, flat, home, household, member, study, year

HEALTH_2026, HEALTH = 0.0719 + 0.009448, 0.0719 * 1.139  # with long-term care, which is 13.9% of it from 2027
SAVED = [account("savings", 900_000_000)]


def simulate(*members, changes=None, accounts=SAVED, plan=None, **sections):
    data = household(*members, accounts=accounts, plan=flat(**plan or {}), **sections)
    return study(data, paths=8).simulate(Changes(**changes or {}))


def test_an_early_pension_waits_until_gainful_work_ends():
    worker = member(57, pension=1_000_000, start_age=60, retirement_age=62, gross_monthly_income=6_000_000)
    result = simulate(worker)
    assert [year(result, age).national_pension for age in (61, 62)] == [0, 12 * 820_000]
    assert "62" in fired(result)["RT_EARLY_PENSION_BLOCKED"].problem.text.en
    assert year(simulate(worker | {"gross_monthly_income": 3_000_000}), 60).national_pension == 12 * 700_000


def test_a_start_age_that_the_law_does_not_allow_is_moved_to_the_nearest_and_queried():
    late = member(60, pension=1_000_000, start_age=70, retirement_age=60)  # born 1966: 59 to 69
    result = simulate(late, shares_health_bill=False, region="large_city")
    assert [year(result, age).national_pension for age in (68, 69)] == [0, 12 * 1_360_000]
    assert [it.field for it in result.assumptions if it.question] == ["members[0].national_pension.start_age"]


def test_the_earnings_test_lasts_five_years_and_deferring_avoids_it():
    owner = member(57, pension=1_000_000, retirement_age=75, employment="self_employed", gross_monthly_income=6_193_511)
    result = simulate(owner)
    assert [year(result, age).national_pension for age in (69, 70)] == [12 * 700_000, 12 * 1_000_000]
    assert "RT_EARNINGS_CUT" in fired(result)
    deferred = simulate(owner, changes={"pension_start_age": 70})
    assert year(deferred, 70).national_pension == 12 * 1_360_000
    assert "RT_EARNINGS_CUT" not in fired(deferred)


def test_a_pension_from_a_record_grows_with_the_years_still_to_work():
    record = {"history": [{"first_year": 2026, "months": 120, "monthly_income": 410_000}]}
    worker = member(30, retirement_age=40, gross_monthly_income=410_000) | {"national_pension": record}
    worker["birth_date"] = "1996-01-01"
    assert year(simulate(worker), 65).national_pension == 12 * 193_680  # cells of the official table
    assert year(simulate(worker, changes={"retirement_age": 50}), 65).national_pension == 12 * 387_370


def test_a_larger_pension_costs_dependant_status():
    retiree = member(57, pension=1_500_000, retirement_age=57)
    on_time = simulate(retiree, employed_relative=True)
    assert (on_time.dependant_lost_age, year(on_time, 80).health_premium) == (None, 0)
    deferred = simulate(retiree, employed_relative=True, changes={"pension_start_age": 68})
    assert deferred.dependant_lost_age == 68  # 1.5M × 1.216 × 12 is over 20M
    assert year(deferred, 68).health_premium == pytest.approx(1_824_000 * 6 * HEALTH, abs=1)
    assert [source.ref for source in fired(deferred)["RT_DEPENDANT_LOST"].evidence] == ["members/0"]


def test_inflation_alone_carries_a_pension_over_the_limit_and_takes_the_spouse_with_it():
    couple = member(66, pension=1_500_000, start_age=62), member(66, "spouse", pension=200_000, start_age=62)
    result = simulate(*couple, employed_relative=True, plan={"inflation_rate": 0.02})
    assert result.dependant_lost_age == 71  # 18M × 1.02 ** 5.5 > 20M
    assert year(result, 71).health_premium == pytest.approx(1_700_000 * 6 * HEALTH, abs=1)


def test_a_working_spouse_covers_the_retired_one_and_a_leaver_keeps_the_employees_premium_for_three_years():
    working = member(57, "spouse", retirement_age=60, gross_monthly_income=2_000_000)
    result = simulate(member(57, retirement_age=57), working, properties=[home(900_000_000, 600_000_000)])
    premiums = [year(result, age).health_premium for age in (59, 60, 62, 63)]
    assert premiums[:3] == pytest.approx([0, *[1_000_000 * 12 * HEALTH] * 2], abs=1)
    assert premiums[3] > premiums[2]


def test_an_occupational_pension_bars_both_spouses_from_the_basic_pension_and_passes_to_the_survivor():
    teacher = member(70, other_pensions=[{"name": "사학", "kind": "occupational", "monthly": 900_000, "start_age": 60}])
    result = simulate(teacher, member(70, "spouse"), accounts=[], changes={"death_age": 80})
    assert {row.basic_pension for row in result.years} == {0}
    assert year(result, 80).other_income == 12 * 540_000


def test_severance_taken_as_a_pension_pays_seven_tenths_of_the_tax():
    leaver = member(54, retirement_age=55, severance={"amount": 100_000_000, "service_years": 9})
    plan = {"monthly_expense": 800_000}  # within the yearly limit, and gone within ten years
    taxes = {
        way: sum(row.tax for row in simulate(leaver, accounts=[], plan=plan, changes={"severance_as": way}).years)
        for way in ("lump_sum", "pension")
    }
    assert taxes == {"lump_sum": 4_262_500, "pension": pytest.approx(0.7 * 4_262_500, abs=10)}


def test_severance_and_a_dc_account_grow_with_each_year_worked():
    employee = member(55, retirement_age=60, gross_monthly_income=5_000_000, severance={"service_years": 15})
    assert year(simulate(employee), 60).one_off == 20 * 5_000_000
    stated = employee | {"severance": {"service_years": 15, "amount": 80_000_000}}
    assert year(simulate(stated, changes={"retirement_age": 65}), 65).one_off == 100_000_000
    with_dc = simulate(employee, accounts=[account("dc", 50_000_000)], plan={"law": False})
    assert year(with_dc, 59).wealth == 75_000_000


def test_a_pension_account_broken_before_55_pays_16_and_a_half_percent():
    result = simulate(
        member(53, retirement_age=53), accounts=[account("irp", 500_000_000)], plan={"monthly_expense": 800_000}
    )
    early, lawful = year(result, 54), year(result, 55)
    assert early.tax / early.withdrawal == pytest.approx(0.165)
    assert lawful.tax / lawful.withdrawal < 0.055


def test_drawing_steadily_stays_under_the_threshold_and_within_the_yearly_limit():
    def drawn(balance):
        data = household(
            member(55, retirement_age=55),
            accounts=[*SAVED, account("pension_savings", balance)],
            plan=flat(withdrawal_order="pension_steadily"),
        )
        withdrawal = next(line for line in study(data).explain_year(55).lines if line.figure.name == "withdrawal")
        return withdrawal.parts[0].figure.value

    assert (drawn(100_000_000), drawn(400_000_000)) == (12_000_000, 14_999_999)


def test_each_earners_share_of_saving_and_costs_ends_with_their_work():
    couple = (
        member(57, retirement_age=58, gross_monthly_income=6_000_000),
        member(57, "spouse", retirement_age=60, gross_monthly_income=2_000_000),
    )
    result = simulate(*couple, plan={"monthly_expense": 2_000_000, "monthly_saving": 1_000_000, "law": False})
    flows = [year(result, age).saving - year(result, age).withdrawal for age in (57, 58, 60)]
    assert flows == [12_000_000, 3_000_000 - 18_000_000, -24_000_000]


def test_a_small_wage_beside_a_retired_spouse_does_not_cover_the_household():
    couple = member(61, retirement_age=60), member(57, "spouse", retirement_age=60, gross_monthly_income=1_000_000)
    result = simulate(*couple, plan={"monthly_expense": 3_000_000, "law": False})
    assert year(result, 61).withdrawal == 12 * (3_000_000 - 1_000_000)


def test_a_pension_already_being_paid_is_not_saved_twice():
    worker = member(66, pension=1_000_000, start_age=62, retirement_age=70, gross_monthly_income=3_000_000)
    assert year(simulate(worker, plan={"monthly_saving": 500_000, "law": False}), 66).saving == 6_000_000


def test_a_payment_freed_before_retirement_is_saved_and_said_so():
    loan = {"name": "대출", "kind": "credit", "balance": 12_000_000, "rate": 0, "monthly_payment": 1_000_000}
    result = simulate(member(55, retirement_age=60), loans=[loan], plan={"monthly_saving": 100_000, "law": False})
    assert [year(result, age).saving for age in (55, 56)] == [1_200_000, 13_200_000]
    assert any("freed" in it.statement.text.en for it in result.assumptions)


@pytest.mark.parametrize(
    ("terms", "first", "second"),
    [
        ({"repayment": "bullet"}, 2_880_000, 26_880_000),
        ({"repayment": "level_principal"}, 14_220_000, 12_780_000),
        ({"monthly_payment": 240_000}, 2_880_000, 26_880_000),
    ],
)
def test_ways_of_repaying(terms, first, second):
    loan = {"name": "대출", "kind": "credit", "balance": 24_000_000, "rate": 0.12, "maturity": "2028-09-30"} | terms
    result = simulate(member(70), loans=[loan])
    assert [row.loan_payments for row in result.years[:3]] == [first, second, 0]


def test_a_loan_falling_due_mid_career_is_borrowed_rather_than_the_end_of_the_plan():
    result = study(RENTER).simulate()
    assert year(result, 46).wealth < 0 < year(result, 59).wealth
    assert result.depletion_age >= 60
    assert fired(result)["RT_BORROWING_AHEAD"].evidence[0].ref == "loans/0"
    assert result.bands.p50[1] == pytest.approx(year(result, 46).wealth, rel=0.05)


def test_a_widows_house_is_not_spent_unless_she_says_so():
    made = study(WIDOW)
    assert made.simulate().depletion_age == 72
    taken = made.simulate(Changes(housing_pension=True))
    assert taken.depletion_age is None
    assert year(taken, 72).home_pension == 12 * 1_338_000  # the table's cell for 72 and 4억
    assert year(taken, 82).home_pension == pytest.approx(12 * 1_338_000 / 1.02**10, abs=1)
    assert made.strategy().with_home_pension.changes.housing_pension_age == 72


def test_a_smaller_home_releases_money_lowers_the_premium_and_pays_a_smaller_home_pension():
    changes = {"downsize_amount": 300_000_000, "downsize_age": 68, "housing_pension_age": 70}
    result = simulate(member(66), properties=[home(800_000_000)], changes=changes)
    fees = (800_000_000 + 500_000_000) * 0.004 * 1.1 + 2_000_000  # both brokers, and the move
    assert (year(result, 68).one_off, year(result, 68).tax) == (300_000_000 - fees, 500_000_000 * 0.011)
    assert year(result, 68).health_premium < year(result, 67).health_premium
    assert year(result, 70).home_pension == 12 * 1_539_000


def test_a_wedding_and_years_of_care():
    plan = {"events": [{"amount": -50_000_000, "age": 68}], "plan_to_age": 90, "law": False, "care": {"years": 2}}
    result = simulate(member(66), plan=plan)
    assert [row.age for row in result.years if row.withdrawal] == [68, 89, 90]
    assert result.years[-1].wealth == 900_000_000 - 50_000_000 - 24 * 2_500_000
    dated = simulate(member(66), plan=plan, changes={"care_age": 80})
    assert [row.age for row in dated.years if row.spending] == [80, 81]


def test_the_plan_runs_until_the_younger_spouse_has_lived_it_out():
    result = simulate(member(70), member(66, "spouse"), plan={"plan_to_age": 90, "monthly_expense": 1_000_000})
    assert [(row.age, row.spending) for row in result.years[-5::4]] == [(90, 12_000_000), (94, 8_400_000)]


def test_the_years_before_the_first_pension_are_reported_on_their_own():
    retiree = member(57, pension=1_000_000, retirement_age=60)
    plan = {"monthly_expense": 2_000_000, "law": False}
    crevasse = simulate(retiree, plan=plan).crevasse
    assert (crevasse.from_age, crevasse.until_age, crevasse.total_gap) == (60, 65, 120_000_000)
    poor = simulate(retiree, plan=plan, accounts=[account("savings", 100_000_000)])
    assert (poor.crevasse.funded_probability, fired(poor)["RT_INCOME_GAP"].severity) == (0, "WARN")
    assert simulate(retiree, plan=plan, changes={"retirement_age": 65}).crevasse is None


def months(*flows):
    return [
        {"month": f"2026-0{month}", "income": income, "spending": spending}
        for month, (income, spending) in enumerate(flows, 1)
    ]


def said(result, words):
    return any(words in it.statement.text.en for it in result.assumptions)


@pytest.mark.parametrize("spending", [3_000_000, 3_400_000, 4_500_000])
def test_a_deficit_goes_on_and_a_freed_payment_sets_against_it(spending):
    loan = {"name": "대출", "kind": "credit", "balance": 12_000_000, "rate": 0, "monthly_payment": 1_000_000}
    result = simulate(
        member(55, retirement_age=60), loans=[loan], cashflow=months((3_000_000, spending)), plan={"law": False}
    )
    flows = [(year(result, age).saving - year(result, age).withdrawal) / 12 for age in (55, 56)]
    assert flows == [3_000_000 - spending, 4_000_000 - spending]
    assert said(result, "deficit") == ("RT_SAVING_OVERSTATED" in fired(result)) == (spending > 3_000_000)


def test_a_premium_is_saved_if_it_ends_during_work_and_lowers_the_living_cost_if_it_ends_after():
    policies = [
        {"name": "종신", "monthly_premium": 300_000, "premium_until": "2028-09-30"},
        {"name": "암", "monthly_premium": 100_000, "premium_until": "2036-09-30"},
        {"name": "실손", "monthly_premium": 50_000},
    ]
    sections = {"insurance": policies, "cashflow": months((3_000_000, 3_000_000))}
    observed = simulate(member(55, retirement_age=60), **sections, plan={"law": False, "monthly_expense": None})
    assert [year(observed, age).saving for age in (56, 57)] == [0, 12 * 300_000]
    assert [year(observed, age).spending for age in (60, 64, 65)] == [12 * 2_700_000] * 2 + [12 * 2_600_000]
    stated = simulate(member(55, retirement_age=60), **sections, plan={"law": False, "monthly_expense": 2_000_000})
    assert [year(stated, age).spending for age in (60, 65)] == [12 * 2_000_000, 12 * 1_900_000]
    plan = {"law": False, "monthly_expense": 2_000_000, "monthly_expense_age": 60}
    sooner = simulate(member(55, retirement_age=56), **sections, plan=plan)
    assert [year(sooner, age).spending for age in (56, 60)] == [12 * 2_300_000, 12 * 2_000_000]


def test_a_large_wage_beside_a_retired_spouse_is_not_saved_unless_the_household_says_so():
    couple = member(61, retirement_age=60), member(57, "spouse", retirement_age=60, gross_monthly_income=8_000_000)
    row = year(simulate(*couple, plan={"monthly_expense": 3_000_000, "law": False}), 61)
    assert (row.saving, row.withdrawal) == (0, 0)


def test_a_pensioners_small_wage_does_not_cover_the_living_cost():
    worker = member(67, pension=600_000, retirement_age=72, gross_monthly_income=1_000_000)
    result = simulate(worker, plan={"monthly_expense": 2_000_000, "law": False})
    assert year(result, 68).withdrawal == 12 * (2_000_000 - 600_000 - 1_000_000)


@pytest.mark.parametrize(
    ("pay", "employment", "monthly", "refund"),
    [
        (4_500_000, "employee", 750_000, 1_485_000),  # the published maximum
        (6_000_000, "employee", 1_500_000, 1_188_000),
        (4_000_000, "self_employed", 500_000, 792_000),
        (1_500_000, "employee", 750_000, 85_536),  # the whole tax: (7,695,000 × 6% × 45% − 130,000) × 1.1
    ],
)
def test_paying_into_a_pension_account_brings_back_tax(pay, employment, monthly, refund):
    worker = member(
        55, retirement_age=60, gross_monthly_income=pay, employment=employment, pension_contribution=monthly
    )
    result, without = (
        simulate(worker, accounts=[], plan={"monthly_saving": 1_000_000}, changes=changes)
        for changes in ({}, {"pension_contribution": 0})
    )
    assert year(result, 59).wealth - year(without, 59).wealth == pytest.approx(5 * refund, abs=1)
    assert "RT_UNUSED_TAX_CREDIT" not in fired(result) or monthly < 750_000


def test_what_was_credited_is_taxed_on_the_way_out():
    worker = member(45, retirement_age=46, gross_monthly_income=4_000_000, pension_contribution=750_000)
    result = simulate(worker, accounts=[], plan={"monthly_saving": 750_000, "monthly_expense": 2_000_000})
    assert year(result, 46).tax == pytest.approx(9_000_000 * 0.165, abs=1)


def test_a_saver_with_no_pension_account_is_told_of_the_credit():
    worker, plan = member(40, retirement_age=60, gross_monthly_income=4_000_000), {"monthly_saving": 500_000}
    remedy = fired(simulate(worker, plan=plan))["RT_UNUSED_TAX_CREDIT"].remedy
    assert [it.value for it in remedy.figures[:2]] == [500_000, 990_000]
    assert "RT_UNUSED_TAX_CREDIT" not in fired(simulate(worker))
    assert "RT_UNUSED_TAX_CREDIT" not in fired(simulate(worker, plan=plan, accounts=[account("irp", 10**7)]))


def test_retiring_sooner_than_planned_lowers_a_stated_pension():
    """The official table gives 1,159,950 for 30 years at 4,000,000 a month, and 20 years earn two thirds."""
    worker = member(30, pension=1_159_950, retirement_age=60, gross_monthly_income=4_000_000)
    paid = {
        age: year(simulate(worker, changes={"retirement_age": age}), 70).national_pension / 12 for age in (50, 60, 65)
    }
    assert paid == pytest.approx({50: 773_300, 60: 1_159_950, 65: 1_159_950}, abs=10)
    planned = simulate(worker | {"retirement_age": 50})
    assert (year(planned, 70).national_pension, said(planned, "₩770,000")) == (12 * 1_159_950, True)


def test_the_link_to_the_basic_pension_follows_the_years_insured():
    def basic(years):
        record = {"expected_monthly": 700_000, "insured_years": years}
        return (
            year(simulate(member(35, retirement_age=35) | {"national_pension": record}, accounts=[]), 70).basic_pension
            / 12
        )

    a_part = 1.29 * 3_193_511 * 22 / 240
    assert basic(22) == pytest.approx(349_700 * 1.5 - a_part * 2 / 3, abs=1)
    assert basic(12) == 349_700


def test_a_widows_own_pension_overlaps_with_the_survivors_once_it_starts():
    def paid(own):
        streams = [{"name": "유족연금", "kind": "survivor", "monthly": 600_000}]
        result = simulate(member(57, pension=own, retirement_age=57, other_pensions=streams))
        return [(row.national_pension + row.other_income) / 12 for row in (year(result, 57), year(result, 65))]

    assert (paid(500_000), paid(300_000)) == ([600_000, 680_000], [600_000, 600_000])


def test_a_civil_servants_widow_gets_no_basic_pension():
    streams = [{"name": "공무원 유족연금", "kind": "occupational_survivor", "monthly": 900_000}]
    row = year(simulate(member(72, other_pensions=streams), accounts=[]), 72)
    assert (row.other_income, row.basic_pension, row.tax) == (12 * 900_000, 0, 0)


def test_an_occupational_pension_is_taxed_only_on_the_years_from_2002():
    streams = [{"name": "공무원연금", "kind": "occupational", "monthly": 3_000_000}]
    taxed = 36_000_000 * 18 / 32  # of 1988-2019
    base = taxed - (6_300_000 + 0.1 * (taxed - 14_000_000)) - 1_500_000
    row = year(simulate(member(66, other_pensions=streams)), 66)
    assert row.tax == pytest.approx((base * 0.06 - 70_000) * 1.1, abs=1)


def test_a_retirees_recorded_spending_already_holds_the_health_premium():
    retiree, recorded = member(70, pension=2_000_000), months((2_000_000, 2_000_000))
    row = year(simulate(retiree, cashflow=recorded, plan={"monthly_expense": None}), 70)
    assert row.health_premium == pytest.approx(12 * 1_000_000 * HEALTH_2026, abs=1)
    assert (row.spending + row.health_premium) / 12 == pytest.approx(2_000_000, abs=500)


@pytest.mark.parametrize("income", [1_700_000, 3_000_000, 5_000_000])
def test_pay_inferred_from_the_records_does_not_count_the_basic_pension_twice(income):
    farmer = {"role": "self", "birth_date": "1952-01-20", "employment": "self_employed", "retirement_age": 78}
    wife = {"role": "spouse", "birth_date": "1955-06-01", "employment": "none"}
    month = {"income": income, "spending": 1_300_000, "saving": 0}
    data = {
        "as_of": "2026-11-30",
        "region": "rural",
        "members": [
            farmer | {"national_pension": {"expected_monthly": 380_000}},
            wife | {"national_pension": {"expected_monthly": 0}},
        ],
        "accounts": [{"name": "통장", "kind": "checking", "balance": 30_000_000}],
        "properties": [],
        "loans": [],
        "cashflow": [month | {"month": f"2026-{it}"} for it in ("09", "10", "11")],
    }

    now, next_year, *_ = study(data, paths=1).years()

    assert 0.85 * income < (now.earnings + now.national_pension + now.basic_pension) / 12 <= income + 1  # less tax
    assert next_year.wealth - now.wealth == pytest.approx(0, abs=1_000_000)
