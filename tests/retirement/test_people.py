"""Facts about the people: what each changes when it is stated, and when it is asked for. Amounts follow the law."""

import pytest

from gotgan.base.errors import BadInput
from testbed.retirement import COUPLE, M, account, asked, home, lived, member, monthly, study, year

A_VALUE, BASIC, LEAST_PREMIUM = 3_193_511, 349_700, 20_160 * 1.139  # with care, from 2027


def thing(name, kind, value, **fields):
    return {"name": name, "kind": kind, "market_value": value} | fields


def test_an_ordinary_couple_is_asked_only_what_its_stocks_are():
    assert asked(study(COUPLE | {"region": "large_city"}, paths=1).simulate()).keys() == {"plan.foreign_stock_share"}
    owns = {"properties": [home(400 * M, 276 * M)], "accounts": [account("savings", 90 * M)]}
    assert asked(lived(member(70, pension=1_500_000), **owns)) == {}


@pytest.mark.parametrize(
    ("pension", "official", "field"), [(3 * M, 300 * M, "health_premium"), (M, 480 * M, "basic_pension")]
)
def test_an_unknown_region_is_asked_for_with_what_a_county_would_change(pension, official, field):
    def result(region):
        owns = {"properties": [home(official, official)], "plan": {"monthly_expense": 4 * M}}
        return lived(member(70, pension=pension), region=region, **owns)

    difference = monthly(result(None), field, 75) - monthly(result("rural"), field, 75)
    assert asked(result(None))["region"] == [round(difference, -3)]
    assert difference > 20_000


def test_a_disabled_pensioner_has_two_million_more_deducted():
    able, disabled = (lived(member(68, pension=2 * M, disabled=it)) for it in (False, True))
    assert year(able, 69).tax - year(disabled, 69).tax == pytest.approx(2 * M * 0.066, abs=1)


def test_a_poor_elderly_household_pays_less_once_nobody_else_is_on_the_bill():
    poor = member(70, pension=300_000)
    unknown, alone = lived(poor), lived(poor, shares_health_bill=False)
    assert monthly(unknown, "health_premium", 71) == pytest.approx(LEAST_PREMIUM, abs=1)
    assert asked(unknown)["shares_health_bill"] == [7_000]
    assert monthly(alone, "health_premium", 71) == pytest.approx(0.7 * LEAST_PREMIUM, abs=1)
    better_off = lived(member(70, pension=301_000), shares_health_bill=False)
    assert monthly(better_off, "health_premium", 71) == pytest.approx(LEAST_PREMIUM, abs=1)


@pytest.mark.parametrize(("alone", "share"), [(None, 0.78), (False, 0.5)])
def test_a_county_takes_22_percent_off_and_all_reliefs_at_most_half(alone, share):
    result = lived(member(70, pension=300_000), region="rural", shares_health_bill=alone)
    assert monthly(result, "health_premium", 71) == pytest.approx(share * LEAST_PREMIUM, abs=1)


def test_a_dear_car_bars_the_basic_pension_until_it_is_worth_under_40m():
    result = lived(member(70), properties=[thing("차", "vehicle", 60 * M)], childs_home_value=0)
    assert [monthly(result, "basic_pension", age) for age in (72, 73)] == [0, BASIC]  # 43M, and then 37M
    assert 350_000 in asked(result)["properties[0].counts_in_full"]


@pytest.mark.parametrize(
    ("held", "paid"),
    [
        (thing("차", "vehicle", 60 * M, bought_on="2015-01-01"), BASIC),
        (thing("차", "vehicle", 60 * M, counts_in_full=False), BASIC),
        (thing("콘도 회원권", "other", 20 * M), 0),
        (thing("콘도", "other", 20 * M, counts_in_full=True), 0),
        (thing("금", "other", 20 * M), BASIC),
        (thing("헬스장 회원권", "other", 3 * M), BASIC),
        (thing("트랙터", "vehicle", 60 * M), BASIC),
        (thing("1톤 트럭", "vehicle", 60 * M, counts_in_full=True), 0),
    ],
)
def test_what_counts_in_full(held, paid):
    assert monthly(lived(member(70), properties=[held]), "basic_pension", 70) == paid


def test_a_childs_dear_home_is_income():
    widow = member(70, other_pensions=[{"name": "유족연금", "kind": "survivor", "monthly": 1_700_000}])
    assert 350_000 in asked(lived(widow))["childs_home_value"]
    result = lived(widow, childs_home_value=1_000 * M, plan={"monthly_expense": 3 * M})
    assert monthly(result, "basic_pension", 71) == 2_470_000 - 1_700_000 - 650_000


def test_a_policys_surrender_value_is_a_financial_asset():
    widow = member(70, other_pensions=[{"name": "유족연금", "kind": "survivor", "monthly": 2 * M}])
    result = lived(widow, insurance=[{"name": "보험", "surrender_value": 110 * M}], plan={"monthly_expense": 3 * M})
    assert monthly(result, "basic_pension", 71) == pytest.approx(470_000 - 300_000)


@pytest.mark.parametrize(
    ("registered", "pay", "free"), [(None, 400_000, False), (False, 400_000, True), (False, 420_000, False)]
)
def test_a_small_unregistered_trade_leaves_a_dependant(registered, pay, free):
    events = [{"kind": "income", "nature": "business", "monthly": pay}]
    result = lived(member(66, business_registered=registered), plan={"events": events}, employed_relative=True)
    assert (monthly(result, "health_premium", 67) == 0) is free
    assert ("members[0].business_registered" in asked(result)) is (registered is None)


def test_a_conscript_is_credited_six_months_at_half_of_a():
    def pension(**record):
        young = member(35, sex="male") | {"national_pension": {"expected_monthly": M} | record}
        return lived(young)

    months = {"military_months": 21, "insured_years": 30}
    gained = monthly(pension(**months), "national_pension", 66) - M
    assert asked(pension())["members[0].national_pension.military_months"] == [13_000]  # 1.29 × 1.5 A × 6 ÷ 2,880
    assert gained == pytest.approx(1.29 * 1.5 * A_VALUE * 6 / 2_880, rel=0.1)  # a little less, as the mean falls
    assert monthly(pension(**months, discharged_on="2008-06-01"), "national_pension", 66) == M


def recorded(age, months):
    history = [{"first_year": 2010, "months": months, "monthly_income": 2 * M}]
    return member(age, employment="none") | {"national_pension": {"history": history}}


def test_a_returned_refund_earns_at_its_own_years():
    event = {"kind": "return_refund", "amount": 9 * M, "months": 60, "first_year": 1990, "monthly_income": 2 * M}
    before, after = (lived(recorded(58, 120), changes={"events": it}) for it in ([], [event]))
    gained = monthly(after, "national_pension", 66) - monthly(before, "national_pension", 66)
    assert gained == pytest.approx(2.4 * (A_VALUE + 1.5 * M) * 60 / 2_880, abs=10)


def test_instalments_bear_interest_and_are_paid_as_they_fall_due():
    event = {"kind": "back_payment", "months": 24, "monthly_income": 2 * M, "instalments": 24}
    result = lived(recorded(55, 120), changes={"events": [event]})
    first = 190_000 * (12 + 0.025 * 78 / 12)
    assert [year(result, age).spending - 12 * M for age in (55, 56, 57)] == pytest.approx(
        [first, first * 1.025, 0], abs=120
    )
    with pytest.raises(BadInput, match="at most 24 instalments"):
        lived(recorded(55, 120), changes={"events": [event | {"instalments": 25}]})


def worker(age, pay, **fields):
    return member(age, gross_monthly_income=pay, employment="employee", retirement_age=age + 1) | fields


def test_the_unemployment_credit_is_offered_and_then_bought():
    def result(**fields):
        event = {"kind": "unemployment_benefit", "insured_years": 20} | fields
        return lived(worker(54, 4 * M, national_pension={"expected_monthly": 800_000}), changes={"events": [event]})

    offered, bought = result(), result(pension_credit=True)
    cost = 9 * 17_500  # a quarter of 10% of 700,000, in 2027 or, at 10.5%, 2028
    assert asked(offered)["events[0]"][1] == 15_700  # 1.29 × (A + 700,000) × 9 ÷ 2,880
    assert offered.transactions[0].cash_won - bought.transactions[0].cash_won == pytest.approx(cost, rel=0.06)
    assert monthly(bought, "national_pension", 66) > monthly(offered, "national_pension", 66)


def test_severance_follows_the_ordinary_wage_where_that_is_higher():
    def result(**severance):
        return lived(worker(59, 4_180_000, severance={"service_years": 19} | severance))

    assert year(result(), 60).one_off == 20 * 4_180_000
    assert asked(result())["members[0].severance.monthly_ordinary_wage"] == [20 * 30 * 160_000]
    assert year(result(monthly_ordinary_wage=4_180_000), 60).one_off == 20 * 30 * 160_000
    assert year(result(monthly_ordinary_wage=3 * M), 60).one_off == 20 * 4_180_000


def test_an_executives_severance_is_pay_above_the_limit():
    def result(**severance):
        return lived(worker(59, 20 * M, severance={"amount": 440 * M, "service_years": 4} | severance))

    # 200M is over 240M × 20% × 5. As pay it adds 187.6M, after deductions, to a base of 205.2M: 73.1M of tax.
    # Severance tax is (631.9M × 42% − 35.94M) × 5 ÷ 12 on 440M, and (319.9M × 40% − 25.94M) × 5 ÷ 12 on 240M.
    more = (73.1 + 42.5 - 95.6) * 1.1 * M
    unknown, stated = result(), result(executive=True)
    assert year(stated, 60).one_off == 440 * M
    assert year(stated, 60).tax - year(unknown, 60).tax == pytest.approx(more, rel=0.02)
    assert asked(unknown)["members[0].severance.executive"] == [pytest.approx(more, rel=0.02)]


def test_new_umbrella_payments_save_tax_and_are_taxed_on_closing():
    def result(**fields):
        owner = worker(57, 5 * M, employment="self_employed", retirement_age=60) | fields
        return lived(owner, accounts=[account("yellow_umbrella", 30 * M, rate=0)])

    unknown, paying = result(), result(monthly_umbrella_payment=500_000)
    assert year(paying, 57).earnings - year(unknown, 57).earnings == pytest.approx(5 * M * 0.165, abs=20)
    assert asked(unknown)["members[0].monthly_umbrella_payment"] == [69_000]
    # (45M − 22.5M) × 12 ÷ 13 = 20.77M, less 15.66M, × 6% × 13 ÷ 12, and a tenth
    assert year(paying, 60).tax == pytest.approx(365_200, abs=100)


def test_korean_dividends_earn_their_credit():
    def result(**plan):
        plan |= {"return_rate": 0.065, "allocation": {"stocks": 1.0}, "inflation_rate": 0.065, "monthly_expense": 0}
        return lived(member(58, employment="none"), accounts=[account("brokerage", 10_000 * M)], plan=plan)

    unknown, korean = result(), result(korean_stock_share=1.0)
    # Of 200M of dividends, 180M is grossed up by a tenth, which bears 38% and is then credited.
    assert year(unknown, 58).tax - year(korean, 58).tax == pytest.approx(18 * M * 0.62 * 1.1, rel=0.02)
    assert "plan.korean_stock_share" in asked(unknown)


def test_gains_on_foreign_shares_are_taxed_past_the_allowance():
    def result(holdings=None, **plan):
        plan |= {"return_rate": 0.065, "allocation": {"stocks": 1.0}, "inflation_rate": 0.065, "monthly_expense": 0}
        return lived(
            member(58, employment="none"), accounts=[account("brokerage", 300 * M, holdings=holdings)], plan=plan
        )

    unknown, foreign = result(), result(foreign_stock_share=1.0)
    # 4.5% of 300M, less an allowance of 2.5M in the won of half a year on, at 22%.
    assert year(foreign, 58).tax - year(unknown, 58).tax == pytest.approx((13.5 * M - 2.5 * M / 1.032) * 0.22, rel=1e-3)
    assert "plan.foreign_stock_share" in asked(unknown).keys() - asked(foreign).keys()
    assert "plan.foreign_stock_share" not in asked(result([{"name": "삼성전자", "ticker": "005930"}]))
    with pytest.raises(BadInput, match="more than all the stocks"):
        result(foreign_stock_share=0.6, korean_stock_share=0.5)


def test_high_dividends_are_taxed_apart_until_2029():
    def result(**plan):
        plan |= {
            "return_rate": 0.065,
            "allocation": {"stocks": 1.0},
            "inflation_rate": 0.065,
            "korean_stock_share": 1.0,
        }
        boss = worker(50, 100 * M, retirement_age=60)
        return lived(boss, accounts=[account("brokerage", 5_000 * M)], plan=plan)

    unknown, elected = result(), result(high_dividend_share=1.0)
    # In that year's won, 103.2M: 83.2M bears 20% in place of 110% × 45% − 10%.
    assert year(unknown, 50).tax - year(elected, 50).tax == pytest.approx(83.2 * M * 0.195 * 1.1 / 1.032, rel=0.005)
    assert year(elected, 53).tax == pytest.approx(year(unknown, 53).tax, rel=0.02)
    assert "plan.high_dividend_share" in asked(unknown)


@pytest.mark.parametrize(("children", "paid_for"), [([], 3), ([{"birth_date": "2010-09-30"}], 8)])
def test_a_young_survivor_at_work_is_paid_for_three_years_or_while_keeping_a_child(children, paid_for):
    couple = member(45, pension=M), worker(45, 6 * M, role="spouse", retirement_age=60)
    result = lived(*couple, children=children, changes={"death_age": 46})
    assert [it.age for it in result.years if it.national_pension and it.age < 60] == list(range(46, 46 + paid_for))


def test_a_death_benefit_reaches_the_survivor_only_while_it_is_in_force():
    def result(**policy):
        cover = [{"name": "종신", "covers": ["death"]} | policy]
        return lived(member(65), member(65, "spouse"), insurance=cover, changes={"death_age": 75})

    assert "insurance[0].death_benefit" in asked(result())
    paid = result(death_benefit=200 * M)
    assert {it.age: it.one_off for it in paid.years if it.one_off} == {75: 200 * M}
    assert not any(it.one_off for it in result(death_benefit=200 * M, cover_until="2031-09-30").years)
    matured = result(maturity_benefit=30 * M, cover_until="2031-12-30", death_benefit=0)
    assert {it.age: it.one_off for it in matured.years if it.one_off} == {70: 30 * M}


def estate(*members, plan=(), **sections):
    """Of a home worth 1,505M, with a pension that is all spent."""
    plan = {"plan_to_age": 82, "monthly_expense": 3 * M} | dict(plan)
    return lived(*(members or [member(80)]), plan=plan, properties=[home(1_505 * M, 1_038_450_000)], **sections)


def test_a_shared_home_and_a_disabled_child_lower_the_estates_tax():
    plain = estate()
    assert plain.estate.tax_won == pytest.approx(240 * M * 0.97, rel=0.005)
    assert asked(plain) == {}  # its money runs out
    lasting = estate(children=[{}], plan={"monthly_expense": 0}, accounts=[account("savings", 30 * M)])
    assert asked(lasting)["plan.heir_shares_home"] == [pytest.approx(170 * M * 0.97, rel=0.01)]
    assert estate(plan={"heir_shares_home": True}).estate.tax_won == pytest.approx(70 * M * 0.97, rel=0.005)
    son = {"birth_date": "1989-01-01", "disabled": True, "sex": "male"}  # 40 by then, with 42 years ahead
    assert estate(children=[son]).estate.tax_won == pytest.approx((830 * 0.3 - 60) * M * 0.97, rel=0.005)


@pytest.mark.parametrize(("year_given", "tax"), [(2025, 240 + 40 - 6.5), (2022, 240)])
def test_a_gift_to_a_grandchild_is_added_back_for_five_years(year_given, tax):
    gift = {"kind": "gift", "amount": 100 * M, "relation": "grandchild", "year": year_given}
    assert estate(plan={"events": [gift]}).estate.tax_won == pytest.approx(tax * M * 0.97, rel=0.005)


def test_a_past_gift_to_the_spouse_is_added_back_at_the_first_death():
    gift = {"kind": "gift", "amount": 600 * M, "relation": "spouse"}
    couple, children = (member(80), member(70, "spouse")), [{}, {}]
    result = estate(*couple, children=children, plan={"events": [gift | {"year": 2024}]})
    base = 2_100 - 500 - 2_105 * 3 / 7
    assert result.estate.first_death_tax_won == pytest.approx((base * 0.3 - 60) * M * 0.97, rel=0.005)
    with pytest.raises(BadInput, match="only be a past one"):
        estate(*couple, changes={"events": [gift]})


@pytest.mark.parametrize(
    ("held", "event", "paid", "questions"),
    [
        (home(300 * M), {}, 923_000, {"properties[0].dwelling"}),
        (home(300 * M, name="오피스텔"), {}, 746_000, set()),
        (home(300 * M, dwelling="senior_housing"), {}, 789_000, set()),
        (home(300 * M, name="실버타운"), {}, 789_000, set()),
        (home(300 * M, name="실버스톤 아파트"), {}, 923_000, set()),
        (home(300 * M, name="아파트"), {"lump_sum": 79_650_000}, 461_000, set()),
        (home(200 * M, name="빌라"), {}, 694_000, set()),
    ],
)
def test_the_home_pension_follows_the_dwelling(held, event, paid, questions):
    result = lived(member(70, pension=M), properties=[held], changes={"events": [{"kind": "home_pension"} | event]})
    assert (monthly(result, "home_pension", 70), set(asked(result))) == (paid, questions)
    assert year(result, 70).one_off == event.get("lump_sum", 0)


@pytest.mark.parametrize(("kind", "paid"), [("credit", 270_000), ("overdraft", 170_000)])
def test_an_overdraft_is_no_debt_to_the_means_test(kind, paid):
    widow = member(70, other_pensions=[{"name": "유족연금", "kind": "survivor", "monthly": 2 * M}])
    loan = {"name": "빚", "kind": kind, "balance": 30 * M, "rate": 0, "repayment": "bullet", "maturity": "2050-01-01"}
    result = lived(widow, properties=[home(300 * M, 225 * M)], loans=[loan], plan={"monthly_expense": 3 * M})
    assert monthly(result, "basic_pension", 71) == pytest.approx(paid)  # 470,000 less 4% a year of 60M, or of 90M


def test_a_spouse_is_the_earners_dependant_between_leaving_work_and_drawing_a_pension():
    def take_home(leaves_at, draws_at):
        earner = member(52, gross_monthly_income=5 * M, retirement_age=64, employment="employee")
        spouse = member(58, "spouse", M, draws_at, gross_monthly_income=2 * M, retirement_age=leaves_at)
        return year(lived(earner, spouse), 55).earnings  # she is 61

    assert take_home(60, 65) == take_home(58, 65)
    # A deduction of 1.5M at 15%, with the local tenth.
    assert take_home(60, 65) - take_home(60, 60) == pytest.approx(247_500, abs=100)


def official(age, leaves, served=None, **stream):
    pension = {"name": "공무원연금", "kind": "occupational", "monthly": 3 * M} | stream
    return worker(age, 6 * M, retirement_age=leaves, other_pensions=[pension], severance={"service_years": served})


def starts(result):
    return next(it.age for it in result.years if it.other_income)


@pytest.mark.parametrize(("served", "is_asked"), [(None, True), (33, True), (25, False)])
def test_an_official_who_may_have_been_appointed_by_1995_is_asked_for_the_start_age(served, is_asked):
    result = lived(official(53, 60, served))
    assert (starts(result), "members[0].other_pensions" in asked(result)) == (65, is_asked)


def test_a_start_age_that_is_the_laws_moves_with_the_year_of_leaving():
    by_law, by_older_rules = official(57, 60, 25, start_age=63), official(57, 60, 35, start_age=60)  # in 2029
    assert [starts(lived(by_law, changes={"retirement_age": it})) for it in (57, 60, 61)] == [62, 63, 64]
    assert [starts(lived(by_older_rules, changes={"retirement_age": it})) for it in (57, 61)] == [60, 61]


def test_an_occupational_pension_beside_a_job_is_asked_about_unless_it_is_dated():
    assert "members[0].other_pensions" in asked(lived(official(57, 60)))
    assert "members[0].other_pensions" not in asked(lived(official(57, 60, start_age=56)))


def test_the_military_income_line_is_asked_for_and_then_used():
    def result(**stream):
        return lived(official(55, 60, scheme="military", **stream))

    assert asked(result())["members[0].other_pensions"] == ["공무원연금", 4_500_000]
    # 72M less 13.35M of deduction is 4,887,500 a month.
    assert monthly(result(income_line=4_700_000), "other_income", 56) == 3 * M - 18_750
    assert "members[0].other_pensions" not in asked(result(income_line=4_700_000))


def test_the_credit_on_pension_accounts_is_no_more_than_the_tax_that_children_leave():
    def gained(*births):
        saving = {"monthly_saving": 500_000}
        results = (
            lived(
                worker(45, 3 * M, pension_contribution=it), plan=saving, children=[{"birth_date": it} for it in births]
            )
            for it in (0, 500_000)
        )
        without, with_it = (year(it, 45).earnings for it in results)
        return with_it - without

    assert gained() == pytest.approx(6 * M * 0.165)
    assert gained("2012-01-01", "2014-01-01") < 400_000  # their deductions and credits come to about 950,000 of 1.1M


def test_someone_who_stops_before_sixty_is_asked_what_their_estimate_assumes():
    def result(retires=55, **record):
        record |= {"expected_monthly": 1_500_000, "insured_years": 30}
        return lived(member(50, gross_monthly_income=4 * M, retirement_age=retires, national_pension=record))

    place = "members[0].national_pension.assumes_paying_to_60"
    paid = [monthly(result(assumes_paying_to_60=it), "national_pension", 70) for it in (False, True)]
    # Five years of forty at 43% of the mean of the pay and an A값 of about 3.2M.
    assert paid == [1_500_000, pytest.approx(1_500_000 - 3.6 * M * 0.43 / 8, abs=5_000)]
    assert round(paid[1], -4) in asked(result())[place]
    assert place not in asked(result(60)) | asked(result(assumes_paying_to_60=False))


def test_the_chance_is_also_given_with_the_first_tax_paid_from_savings():
    def said(savings):
        plan = {"plan_to_age": 82, "monthly_expense": 0}
        couple = member(80, pension=3 * M), member(78, role="spouse", pension=3 * M)
        result = lived(*couple, plan=plan, properties=[home(3_000 * M)], accounts=[account("savings", savings)])
        (estate,) = (it.statement for it in result.assumptions if it.field == "estate")
        in_the_verdict = "inheritance tax on the first death, the chance is 0%" in result.verdict.text.en
        return [result.success_probability, *(it.value for it in estate.figures[1:]), in_the_verdict]

    assert [said(10 * M), said(2_000 * M)] == [[1, 0, True], [1, False]]


@pytest.mark.parametrize(("saving", "is_asked"), [(900_000, True), (2_800_000, False)])
def test_much_that_is_neither_spent_nor_saved_is_asked_about(saving, is_asked):
    months = [{"month": f"2025-0{it}", "income": 5 * M, "spending": 2 * M, "saving": saving} for it in (7, 8)]
    result = lived(
        member(50, gross_monthly_income=6 * M, retirement_age=60), plan={"monthly_saving": None}, cashflow=months
    )
    assert ("plan.monthly_saving" in asked(result)) is is_asked
