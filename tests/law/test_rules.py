"""Each rule against sums worked out from the statute, and against the published tables."""

import csv
from datetime import date
from fractions import Fraction

import pytest

from gotgan.law import (
    Law,
    basic_pension,
    capital_gains,
    gifts,
    health,
    holding,
    home_pension,
    life_table,
    national_pension,
    payroll,
    pension_account,
    pension_options,
    rent,
    tax,
)
from gotgan.law.calculators import calculate
from gotgan.law.national_pension import Entitlement
from gotgan.law.property import Home
from testbed.needs import shared

LAW = Law.load()
DAY = date(2026, 8, 1)
NOW = LAW.on(DAY)
TAX = NOW.rules("tax", tax.TaxRules)
BASIC = NOW.rules("basic_pension", basic_pension.BasicPensionRules)
HEALTH = NOW.rules("health", health.HealthRules)


def ask(name, **fields):
    return calculate(LAW, name, fields, DAY)


def published(name):
    with shared(f"korea/{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_official_national_pension_table_is_matched_to_the_won():
    rows = published("vectors-nps-old-age-2026")
    got = [
        ask("national-pension", monthly_income=int(it["b_value_krw"]), years=int(it["years_insured"]), first_year=2026)
        for it in rows
    ]
    assert [reply.monthly_won for reply in got] == [int(it["monthly_pension_krw"]) for it in rows]


def test_the_official_home_pension_tables_are_matched_to_the_won():
    rows = published("home-pension-2026-03")
    got = [
        home_pension.monthly_payment(
            NOW,
            int(it["age_of_younger_spouse"]),
            int(it["house_price_krw"]),
            it["house_type"].replace("welfare", "housing"),
        )
        for it in rows
    ]
    assert got == [int(it["monthly_payment_krw"]) for it in rows]


def test_each_insured_year_earns_at_its_own_constant():
    # 1994-98 at 2.4 with three quarters of B, 1999-2003 at 1.8.
    by_hand = (60 * 2.4 * (3_193_511 + 1_500_000) + 60 * 1.8 * (3_193_511 + 2_000_000)) / 2880
    earned = national_pension.entitlement(NOW, [(1994, 120, 2_000_000)])
    assert earned.monthly == by_hand // 10 * 10
    assert earned.taxable_share == 0.2
    assert isinstance(earned.a_part, Fraction)


def test_nine_years_earn_no_pension_and_income_is_held_to_the_ceiling():
    assert national_pension.entitlement(NOW, [(2026, 119, 3_000_000)]).monthly == 0
    assert ask("national-pension", monthly_income=20_000_000, years=40, first_year=2026).monthly_won == 2_103_450


@pytest.mark.parametrize(("born", "age"), [(1952, 60), (1953, 61), (1960, 62), (1961, 63), (1968, 64), (1969, 65)])
def test_the_normal_age_rises_with_the_year_of_birth(born, age):
    assert national_pension.normal_age(NOW, born) == age


def test_the_cap_at_ones_own_income_comes_after_the_timing_factor():
    low_earner = {"monthly_income": 410_000, "years": 25, "first_year": 2026}  # 484,221 by the formula
    paid = [ask("national-pension", **low_earner, months_late=months).monthly_won for months in (-60, 0, 60)]
    assert paid == [338_950, 410_000, 410_000]


def test_five_years_early_pays_70_percent_and_five_late_136():
    assert national_pension.timing_factor(NOW, -60) == Fraction(70, 100)
    assert national_pension.timing_factor(NOW, 60) == Fraction(136, 100)


@pytest.mark.parametrize(
    ("income", "cut"), [(5_193_510, 0), (5_193_511, 150_000), (6_693_511, 400_000), (20_000_000, 600_000)]
)
def test_the_earnings_test_starts_two_million_above_a_and_takes_at_most_half(income, cut):
    assert national_pension.earnings_cut(NOW, 1_200_000, income) == cut


def test_a_survivor_gets_a_share_of_the_basic_amount_and_the_better_of_two_choices():
    assert national_pension.survivor_pension(NOW, Entitlement(1_000_000, 0, 300, 1), 1_360_000) == 600_000
    assert national_pension.survivor_pension(NOW, Entitlement(600_000, 0, 180, 1), 600_000) == 400_000
    assert national_pension.survivor_pension(NOW, Entitlement(400_000, 0, 120, 1), 280_000) == 280_000
    assert national_pension.with_survivor_pension(300_000, 600_000, Fraction(3, 10)) == (0, 600_000)
    assert national_pension.with_survivor_pension(500_000, 600_000, Fraction(3, 10)) == (500_000, 180_000)


@pytest.mark.parametrize(
    ("pension", "a_part", "due"),
    [
        (524_550, 400_000, 349_700),
        (600_000, 450_000, 274_250),
        (900_000, 300_000, 324_550),
        (1_500_000, 900_000, 174_850),
    ],
)
def test_a_large_national_pension_lowers_the_basic_pension_to_no_less_than_half(pension, a_part, due):
    assert basic_pension.after_link(BASIC, pension, a_part) == due


@pytest.mark.parametrize(
    ("recipients", "adults", "income", "paid"),
    [
        (2, 2, 1_000_000, 559_520),
        (1, 2, 3_000_000, 349_700),
        (1, 1, 2_300_000, 170_000),
        (1, 1, 2_470_000, 34_970),
        (1, 1, 2_470_001, 0),
        (2, 2, 3_950_000, 69_940),
    ],
)
def test_the_couples_cut_and_the_income_reversal_cut(recipients, adults, income, paid):
    assert basic_pension.household_amount(BASIC, 349_700 * recipients, recipients, adults, income) == paid


def test_recognised_income_counts_wages_in_part_and_property_at_four_percent():
    assert basic_pension.counted_income(BASIC, 2_160_000, 90_000, 300_000) == 700_000 + 50_000 + 300_000
    assert basic_pension.property_income(BASIC, 165_000_000, 50_000_000, 45_000_000) == 500_000
    assert basic_pension.property_income(BASIC, -135_000_000, 50_000_000, 0) == 100_000


@pytest.mark.parametrize(
    ("base", "due"), [(14_000_000, 840_000), (88_000_000, 15_360_000), (1_200_000_000, 474_060_000)]
)
def test_the_scale_gives_the_sums_printed_in_the_statute(base, due):
    assert tax.on_the_scale(TAX, base) == due - 70_000


def test_one_won_over_the_threshold_takes_all_of_a_private_pension_out_of_the_low_rate():
    def due(private):
        return tax.income_tax(TAX, 0, private, Fraction(5, 100), 0, 60_000_000) - tax.on_the_scale(TAX, 60_000_000)

    assert due(15_000_000) == 750_000
    assert due(15_000_001) == (15_000_001 - Fraction(64_000_001, 10)) * Fraction(24, 100)  # the scale beats 15%


def test_someone_with_little_else_declares_a_private_pension_on_the_scale():
    # 10M less 5.5M of pension deduction and 1.5M for oneself, at 6%, less the standard credit.
    assert tax.income_tax(TAX, 0, 10_000_000, Fraction(5, 100), 0, -1_500_000) == 110_000


def test_interest_over_twenty_million_is_taxed_the_dearer_way():
    assert tax.comprehensive_tax(TAX, -1_500_000, 30_000_000) == 4_200_000
    assert tax.comprehensive_tax(TAX, 88_000_000, 30_000_000) == 15_360_000 + 3_500_000 - 70_000 + 2_800_000


def test_severance_tax_by_hand():
    # 20 years deduct 40M; 60M × 12 / 20 = 36M, less 24.8M, at 6%, × 20 / 12.
    reply = ask("severance-tax", amount=100_000_000, years=19.5)
    assert (reply.income_tax_won, reply.total_won) == (1_120_000, 1_232_000)
    assert ask("severance-tax", amount=30_000_000, years=20).total_won == 0


def test_the_yearly_limit_on_a_pension_account():
    assert pension_account.limit_share(NOW, 1) * 300_000_000 == 36_000_000
    assert [pension_account.limit_share(NOW, year) for year in (0, 10, 11)] == [0, 1, 1]
    assert [pension_account.head_start(NOW, date(2013, month, 1)) for month in (2, 3)] == [5, 0]


def test_a_regional_premium_by_hand():
    reply = ask("health-premium", public_pension=21_600_000, property_tax_base=220_000_000)
    assert (reply.income_premium_won, reply.property_premium_won, reply.care_premium_won) == (64_710, 103_630, 22_120)
    assert ask("health-premium", public_pension=0, property_tax_base=100_000_000).total_won == 22_800
    assert health.counted_financial_income(HEALTH, 10_000_000) == 0
    assert health.counted_financial_income(HEALTH, 10_000_001) == 10_000_001


def test_the_dependants_tests():
    assert health.passes_income_test(HEALTH, 20_000_000, 0)
    assert not health.passes_income_test(HEALTH, 20_000_001, 0)
    assert not health.passes_income_test(HEALTH, 1, 1)
    assert health.passes_property_test(HEALTH, 10_000_000, 900_000_000)
    assert not health.passes_property_test(HEALTH, 10_000_001, 540_000_001)


@pytest.mark.parametrize(("age", "sex", "years"), [(60, "male", 23.72), (60, "female", 28.39), (90, "male", 3.99)])
def test_life_expectancy_is_the_published_one(age, sex, years):
    assert ask("life-expectancy", age=age, sex=sex).years == pytest.approx(years, abs=0.03)


@pytest.mark.parametrize(("sex", "projected"), [("male", 26.39), ("female", 30.42)])
def test_the_fall_in_mortality_gives_the_life_expectancy_projected_for_2040(sex, projected):
    in_2040 = LAW.on(date(2040, 1, 1))
    alive, years = 1.0, 0.0
    for age in range(60, 111):
        dying = life_table.mortality_ahead(in_2040, age, sex)[0]
        years, alive = years + alive * (1 - dying / 2), alive * (1 - dying)
    assert years == pytest.approx(projected, abs=0.55)


def test_an_early_ceiling_is_revalued_with_the_income_and_the_taxed_share_goes_by_income():
    early, late = (national_pension.entitlement(NOW, [(year, 120, 8_000_000)]) for year in (1995, 2012))
    assert early.capped[1] > late.capped[1] == 6_590_000
    assert national_pension.entitlement(NOW, [(1992, 120, 1_000_000), (2002, 120, 3_000_000)]).taxable_share == 0.75


def test_months_added_to_a_stated_pension_give_what_the_whole_record_would():
    record = [(2026, 180, 5_000_000)]
    stated = national_pension.entitlement(NOW, record)._replace(capped=None)
    whole = 240 * 1.29 * (3_193_511 + (180 * 5_000_000 + 60 * 1_013_000) / 240) / 2880
    assert pension_options.extended(NOW, stated, 60, 1_013_000).monthly == pytest.approx(whole, abs=20)


def test_a_refund_holds_each_years_own_rate():
    assert pension_options.refund(NOW, [(1997, 24, 1_000_000)]) == 12 * 60_000 + 12 * 90_000


def test_spouses_who_share_a_home_pay_the_cheaper_way():
    def due(official, ages, years_held):
        home = holding.Holding(official, shares=(0.5, 0.5), years_held=years_held)
        return holding.holding_taxes(NOW, [home], ages).comprehensive_tax

    assert due(1_800_000_000, [50, 50], 1) == 0  # 9억 each
    assert due(4_000_000_000, [72, 55], 15) == pytest.approx((15_840_000 - 3_024_000) * 0.2 * 1.2, abs=20)


def test_a_field_is_no_second_home_and_dear_land_has_a_holding_tax_of_its_own():
    home, land = holding.Holding(1_100_000_000), holding.Holding(600_000_000, "land", urban=False)
    due = holding.holding_taxes(NOW, [home, land], [60])
    assert due.property_tax == 1_350_000 * 1.2 + 693_000 + 30_100 + 1_850_000 * 1.2
    assert due.comprehensive_tax == (1_000_000 - 350_000) * 1.2


def sold_in_one_year(*sales):
    """Each sale's income tax in millions, from its gain in millions and what else is known of it."""
    taxes = []
    for gain, facts in sales:
        sale = capital_gains.Sale((300 + gain) * 10**6, 300 * 10**6, date(2024, 6, 1), DAY, **facts)
        taxes.append(capital_gains.gains_tax(NOW, sale, earlier=[it.gain for it in taxes]))
    return [it.income_tax / 10**6 for it in taxes]


SHOP = {"kind": "commercial"}


def test_a_second_sale_in_a_year_has_no_deduction_and_goes_on_up_the_scale():
    assert sold_in_one_year((100, SHOP), (50, SHOP)) == [18.685, 17.5]


def test_surcharged_homes_fill_the_scale_together_and_apart_from_other_sales():
    fourth, third, second = ({"others": (Home(),) * count, "regulated_when_sold": True} for count in (3, 2, 1))
    assert sum(sold_in_one_year((100, fourth), (100, third))) == pytest.approx(197.5 * 0.68 - 19.94)
    assert sold_in_one_year((100, second), (50, SHOP)) == pytest.approx([97.5 * 0.55 - 15.44, 50 * 0.15 - 1.26])


def test_a_loss_is_set_against_that_years_gains_unless_it_is_on_an_exempt_home():
    for sales in (((50, SHOP), (-30, SHOP)), ((-30, SHOP), (50, SHOP))):
        assert sum(sold_in_one_year(*sales)) == pytest.approx(17.5 * 0.15 - 1.26)
    assert sold_in_one_year((-30, {}), (50, SHOP)) == pytest.approx([0, 47.5 * 0.15 - 1.26])


def test_small_homes_are_left_out_of_deemed_rent_until_that_lapses():
    homes = [rent.Letting(), rent.Letting(deposit=400_000_000), rent.Letting(official=150_000_000, floor_area_m2=30)]
    assert [rent.receipts(law.on(date(2027, 6, 1)), homes).housing for law in (LAW, LAW.lapsed)] == [0, 1_860_000]


def test_a_gift_counts_in_the_means_test_until_it_could_have_been_spent():
    assert [gifts.still_counted(NOW, 10**8, months, couple=False) for months in (10, 38)] == [73_204_820, 0]


@pytest.mark.parametrize("pay", [12_000_000, 60_000_000, 900_000_000])
def test_gross_pay_is_found_again_from_take_home_pay(pay):
    assert payroll.gross_for(NOW, payroll.take_home(NOW, pay).net) == pytest.approx(pay, abs=2_000)
