"""Local reliefs, expropriation and heirs in a plan, and who is asked about each. Sums follow the law."""

from datetime import date

import pytest

from gotgan.base.validation import parse
from gotgan.law import Law
from gotgan.law.calculators import calculate
from gotgan.retirement.changes import Changes
from gotgan.retirement.results import Outlook
from testbed.retirement import account, fired, flat, home, household, member, study, year

M = 1_000_000
HOME = home(700 * M, 500 * M, bought_on="2011-11-20", purchase_price=430 * M, regulated=False, expenses=0)
OWNED = {"kind": "real_estate", "bought_on": "2019-03-01", "purchase_price": 200 * M, "expenses": 0}
FLAT = OWNED | {"name": "아파트", "type": "housing", "market_value": 400 * M, "official_value": 300 * M}
PLOT = OWNED | {"name": "대지", "type": "land", "market_value": 150 * M, "official_value": 100 * M}
FIELD = OWNED | {"name": "밭", "market_value": 300 * M}
RIGHT = OWNED | {"name": "분양권", "market_value": 100 * M, "purchase_price": 100 * M, "bought_on": "2024-01-01"}


def lived(properties, *events, members=None, plan=None, savings=2_000 * M, **sections):
    sections |= {"accounts": [account("savings", savings)], "properties": properties}
    made = study(household(*members or [member(70)], plan=flat(**plan or {}), **sections), paths=8)
    return made.simulate(parse(Changes, {"events": events}))


def buy(price, **fields):
    return {"kind": "buy", "property": "새 집", "price": price * M, "regulated": False, "floor_area_m2": 84} | fields


def taxes(result):
    return [it.tax_won for it in result.transactions]


def asked(result):
    """The amounts in each question, by the last step of its field."""
    notes = (it for it in result.assumptions if it.question)
    return {it.field.rpartition(".")[2]: {one.name: one.value for one in it.statement.figures} for it in notes}


def test_a_relatives_home_is_asked_about_where_only_the_yearly_taxes_turn_on_it():
    sole, shared = 620_000 + 29_100, 1_104_000 + 45_100
    assert year(lived([HOME]), 72).property_tax == sole
    assert year(lived([HOME], relatives_homes=1), 72).property_tax == shared
    assert asked(lived([HOME]))["relatives_homes"]["stake"] == round(shared - sole, -4)
    for settled in ({"relatives_homes": 0}, {"children": []}):
        assert "relatives_homes" not in asked(lived([HOME], **settled))
    assert "relatives_homes" not in asked(lived([HOME, FLAT])) | asked(lived([]))


def test_a_homes_fire_levy_is_counted_once_against_recorded_spending():
    months = [{"month": f"2026-0{it}", "income": 3 * M, "spending": 2 * M} for it in range(1, 9)]

    def spent(**facts):
        row = year(lived([HOME | facts], plan={"monthly_expense": None}, cashflow=months), 70)
        return row.property_tax, row.property_tax + row.spending

    (guessed, in_all), (known, still) = spent(), spent(building_value=400 * M)
    assert known - guessed == 49_100 + 112 * M * 0.0012 - 29_100
    assert still == pytest.approx(in_all, abs=12_000)  # the living cost is rounded to a thousand a month


def test_two_registered_flats_are_relieved_and_their_size_is_asked_for():
    def let(**facts):
        return [FLAT | {"name": name, "tenant_deposit": 100 * M} | facts for name in ("가 아파트", "나 아파트")]

    assert year(lived(let()), 72).property_tax == 2 * (270_000 * 1.2 + 252_000 + 45_100)
    small = lived(let(registered_rental=True, floor_area_m2=50))
    assert year(small, 72).property_tax == 2 * (67_500 * 1.2 + 63_000 + 45_100)
    assert asked(lived(let()))["registered_rental"]["stake"] == round(2 * 135_000 * 1.2, -4)
    assert "floor_area_m2" in asked(lived(let(registered_rental=True)))


def test_plots_in_one_district_are_taxed_together_and_spouses_apart():
    def due(*plots, **sections):
        return year(lived([it | {"urban_area": False} for it in plots], **sections), 72).property_tax

    here, there = PLOT | {"district": "양평군"}, PLOT | {"name": "임야"}
    assert due(here, there) == 2 * 160_000 * 1.2
    assert due(here, there | {"district": "양평군"}) == 450_000 * 1.2
    assert due(here | {"joint": True}, members=(member(70), member(70, "spouse"))) == 2 * 70_000 * 1.2
    assert asked(lived([here, there]))["district"]["stake"] == 160_000
    assert asked(lived([PLOT | {"official_value": 200 * M}]))["urban_area"]["stake"] == 200_000


def test_a_second_home_in_a_depopulating_area_leaves_the_first_the_only_one():
    second = FLAT | {"bought_on": "2025-03-01"}
    more = year(lived([HOME, second]), 72).property_tax
    assert more - year(lived([HOME, second | {"depopulating_area": True}]), 72).property_tax == 500_000
    assert asked(lived([HOME, second]))["depopulating_area"]["stake"] == 500_000
    sale = {"kind": "sell", "property": "집", "age": 75}
    assert taxes(lived([HOME, second | {"depopulating_area": True}], sale)) == [0]
    assert "depopulating_area" not in asked(lived([HOME, FLAT]))


def test_the_buyer_of_a_field_is_asked_whether_they_farm():
    field = buy(200, type="farmland", use="let")
    assert asked(lived([], field))["farmer"]["stake"] == 6_800_000 - 3_200_000
    assert taxes(lived([], field | {"farmer": "returning"})) == [3.4 * M]
    assert "farmer" not in asked(lived([], field | {"type": "land"}))


def test_a_birth_is_read_from_the_children_and_earns_its_relief_once():
    young = {"members": [member(35, retirement_age=35)], "children": [{"birth_date": "2025-05-01"}]}
    assert taxes(lived([], buy(600), **young)) == [1.1 * M]
    assert taxes(lived([], buy(600, age=40), **young)) == [6.6 * M]
    assert taxes(lived([HOME], buy(600), **young)) == [6.6 * M]
    moved = ({"kind": "sell", "property": "새 집", "age": 38}, buy(600, property="다음 집", age=38))
    assert taxes(lived([], buy(600), *moved, **young)) == [1.1 * M, 0, 6.6 * M]
    assert asked(lived([], buy(600), members=young["members"]))["newborn"]["tax"] == 1.1 * M
    assert "newborn" not in asked(lived([], buy(600)))


def test_a_relief_that_is_only_asked_about_is_not_taken_as_renewed():
    def renewed(**facts):
        result = lived([], buy(200, type="farmland", use="let", age=75, **facts))
        return any(it.field == "law.renewed" and "farmer" in it.statement.text.en for it in result.assumptions)

    assert (renewed(), renewed(farmer="established")) == (False, True)


def test_a_home_in_the_provinces_may_be_in_a_depopulating_area():
    assert asked(lived([], buy(400, location="provincial")))["depopulating_area"]["tax"] == 3_575_000
    assert asked(lived([], buy(400, depopulating_area=True)))["local_relief"]["tax"] == 2_750_000
    assert "depopulating_area" not in asked(lived([], buy(400, location="capital")))


def test_an_officetel_is_bought_at_a_shops_rate():
    (bought,) = lived([HOME], buy(200, property="오피스텔", use="let")).transactions
    assert (bought.tax_won, bought.fees_won) == (9.2 * M, 1.1 * M)


def test_a_cheap_home_may_lie_in_a_redevelopment_area():
    cheap, dear = FLAT | {"official_value": 90 * M}, buy(500, regulated=True)
    assert asked(lived([cheap], dear))["redevelopment_area"]["tax"] == 42 * M
    assert taxes(lived([cheap | {"redevelopment_area": True}], dear)) == [42 * M]


def test_a_completed_right_bears_the_rate_for_the_homes_held_when_it_was_got():
    done, right = buy(400, completes="분양권", age=72, regulated=True), RIGHT | {"regulated": True}
    later = FLAT | {"bought_on": "2025-01-01"}
    assert taxes(lived([right, later], done)) == [5.5 * M]
    assert "homes_when_signed" not in asked(lived([right, later], done))
    assert asked(lived([right, FLAT], done))["homes_when_signed"]["tax"] == 62 * M
    assert taxes(lived([right | {"homes_when_signed": 2}], done)) == [62 * M]
    assert taxes(lived([right, FLAT], done)) == [42 * M]
    assert taxes(lived([right | {"regulated_when_bought": False}, FLAT], done)) == [5.5 * M]
    sold_first = {"kind": "sell", "property": "집"}
    assert taxes(lived([right, HOME, FLAT], sold_first, done))[1] == 62 * M


def test_the_plan_and_the_calculator_bound_a_field_alike():
    result = lived([FIELD | {"bought_on": "2022-06-01"}], {"kind": "sell", "property": "밭"})
    fields = {"property_type": "farmland", "sale_price": 300 * M, "purchase_price": 200 * M, "bought_on": "2022-06-01"}
    reply = calculate(Law.load(), "capital-gains-tax", fields | {"expenses": 2_970_000}, date(2026, 9, 30))
    question = asked(result)["years_farmed"]
    assert (result.outlook, reply.total_won) == (Outlook.PROVISIONAL, None)
    assert (question["least"], question["most"]) == pytest.approx((reply.if_farmed_won, reply.at_most_won), abs=20)


def test_a_farmed_field_loses_its_relief_on_the_gain_since_it_was_zoned():
    farmed, sale = FIELD | {"bought_on": "2003-01-01", "years_farmed": 20}, {"kind": "sell", "property": "밭"}
    base = (100 * M - 2_970_000) * 0.7 - 2.5 * M
    whole = (base * 0.24 - 5.76 * M) * 1.1
    assert asked(lived([farmed], sale))["share_of_gain_since_zoned"]["tax"] == pytest.approx(whole, abs=20)
    left = whole * (1 - (base + 2.5 * M) * 0.6 / base)
    assert taxes(lived([farmed | {"share_of_gain_since_zoned": 0.4}], sale)) == [pytest.approx(left, abs=30)]


def test_an_expropriation_has_no_broker_and_its_relief():
    taken = {"kind": "sell", "property": "대지", "price": 800 * M, "years_held_at_expropriation": 20}
    (sale,) = lived([PLOT | {"bought_on": "2003-01-01", "idle": True}], taken).transactions
    assert (sale.tax_won, sale.fees_won) == (pytest.approx(136_122_900, abs=30), 0)


def test_a_home_over_shops_is_not_sold_as_all_housing_unasked():
    mixed, sale = HOME | {"name": "상가주택"}, {"kind": "sell", "property": "상가주택"}
    assert (lived([mixed], sale).outlook, "type" in asked(lived([mixed], sale))) == (Outlook.PROVISIONAL, True)
    assert "type" not in asked(lived([mixed | {"type": "housing"}], sale))


def test_gifts_to_a_relative_to_a_child_abroad_and_to_one_who_farms():
    gift = {"kind": "gift", "amount": 100 * M}
    assert taxes(lived([], gift | {"relation": "relative"}, gift | {"non_resident": True})) == [8.73 * M, 9.7 * M]
    field = {"kind": "gift", "property": "밭"}
    assert asked(lived([FIELD], field))["recipient_farms"]["stake"] == 38.8 * M
    assert taxes(lived([FIELD], field | {"recipient_farms": True}, gift | {"age": 72})) == [0, 4.85 * M]


@pytest.mark.parametrize(
    ("row", "stated", "plan", "field"),
    [
        ({"name": "과수원", "kind": "real_estate", "official_value": M}, {}, {"heir_farms": True}, "heir_farms"),
        ({"name": "회사 지분", "kind": "other"}, {"business_years": 15}, {}, "business_years"),
    ],
)
def test_a_farm_or_a_business_that_an_heir_carries_on_is_relieved(row, stated, plan, field):
    row, plan = row | {"market_value": 1_505 * M}, plan | {"plan_to_age": 71}
    unsaid = lived([row], plan={"plan_to_age": 71}, savings=M)
    assert unsaid.estate.tax_won == pytest.approx(240 * M * 0.97, rel=0.01)
    assert asked(unsaid)[field]["stake"] == pytest.approx(240 * M * 0.97, rel=0.02)
    assert lived([row | stated], plan=plan, savings=M).estate.tax_won == 0


def test_a_fixed_or_policy_loan_is_not_tested_as_a_floating_one():
    earner = [member(40, retirement_age=60, gross_monthly_income=4 * M)]

    def findings(**terms):
        loan = {"amount": 300 * M, "rate": 0.04, "years": 30} | terms
        return fired(lived([], buy(600, location="capital", loan=loan), members=earner)).keys() & {"RT_OVER_DSR"}

    assert (findings(), findings(fixed_rate=True), findings(policy=True)) == ({"RT_OVER_DSR"}, set(), set())


def test_the_day_of_a_loan_is_asked_for_where_its_fee_may_be_felt():
    loans = [{"name": "주담대", "kind": "mortgage", "balance": 200 * M}]
    result = lived([HOME], {"kind": "repay", "loan": "주담대"}, loans=loans)
    assert [it["most"] for it in asked(result).values() if "most" in it] == [1.3 * M]


@pytest.mark.parametrize(
    "event",
    [
        {"kind": "sell", "property": "새 집"},
        {"kind": "let", "property": "새 집", "monthly_rent": M},
        {"kind": "rent", "monthly_rent": M},
        {"kind": "gift", "property": "새 집", "to": "딸"},
    ],
)
def test_a_first_homes_relief_is_repaid_with_interest_within_three_years(event):
    def repaid(age):
        result = lived([], buy(500, first_home=True, age=71), event | {"age": age})
        return [one.value for it in result.assumptions for one in it.statement.figures if one.name == "repaid"]

    assert repaid(73) == [pytest.approx(2_200_000 * (1 + 0.00022 * 730.5), abs=300)]
    assert repaid(74) == []


SHOP = OWNED | {"name": "상가", "type": "commercial", "market_value": 600 * M, "monthly_rent_income": 3 * M}
ON_THE_SHOP = {"name": "대출", "kind": "mortgage", "balance": 400 * M, "rate": 0.05, "secured_on": "상가"}
ON_THE_SHOP |= {"repayment": "bullet", "maturity": "2032-01-01"}


def premiums(shop, loan):
    result = lived([shop], loans=[loan], savings=0, plan={"monthly_expense": 0})
    return [year(result, age).health_premium for age in (72, 80)]


def test_the_interest_that_bought_a_letting_is_its_cost_until_it_is_repaid():
    on_a_won = 0.0719 * 1.139
    with_it, after = premiums(SHOP, ON_THE_SHOP)
    assert after - with_it == pytest.approx((20 * M - 0.2 * 36 * M) * on_a_won, abs=100)
    stated, after_that = premiums(SHOP | {"deductible_costs": 30 * M}, ON_THE_SHOP)
    assert after_that - stated == pytest.approx(20 * M * on_a_won, abs=100)
    assert premiums(SHOP, ON_THE_SHOP | {"taken_on": "2025-01-01"}) == pytest.approx([after, after], abs=100)


def test_a_registration_with_no_end_is_asked_about_but_one_unit_is_not_asked_if_it_is_a_block():
    unit = FLAT | {"name": "빌라", "monthly_rent_income": M, "registered_on": "2019-04-01", "floor_area_m2": 48}
    sale = {"kind": "sell", "property": HOME["name"], "age": 80}
    assert asked(lived([HOME, unit])).keys() & {"registered_until", "studio_block"} == {"registered_until"}
    assert asked(lived([HOME, unit], sale))["registered_until"]["taken"] == 0
    assert "registered_until" not in asked(lived([HOME, unit | {"registered_until": "2027-04-01"}], sale))


def test_a_field_farmed_for_most_of_its_time_is_not_asked_whether_it_is_idle():
    field = FIELD | {"bought_on": "1998-03-01", "purchase_price": 10 * M, "market_value": 900 * M}
    sale = {"kind": "sell", "property": "밭"}
    assert ["idle" in asked(lived([field | {"years_farmed": it}], sale)) for it in (28, 9)] == [False, True]


def test_questions_with_a_price_come_in_order_of_it():
    field = FIELD | {"bought_on": "1998-03-01", "purchase_price": 10 * M, "years_farmed": 28}
    order = list(asked(lived([HOME, field], {"kind": "sell", "property": "밭"})))
    assert order.index("share_of_gain_since_zoned") < order.index("relatives_homes")


def test_a_dear_homes_sale_asks_how_long_it_was_lived_in():
    dear = HOME | {"market_value": 2_000 * M, "bought_on": "2011-11-20"}
    sale = {"kind": "sell", "property": HOME["name"]}
    question = asked(lived([dear], sale))["years_lived_in"]
    assert [question["taken"], question["tax"]] == [
        taxes(lived([dear | {"years_lived_in": it}], sale))[0] for it in (15, 0)
    ]
    assert "years_lived_in" not in asked(lived([HOME], sale))  # tax-free either way


def test_an_official_value_is_asked_for_only_where_the_basic_pension_may_turn_on_it():
    def questions(value, **known):
        return asked(lived([home(value * M) | known], members=[member(70, pension=M)], savings=0))

    # A fifth of 69% of 800M is counted at 4% a year, which is more than the whole pension.
    assert questions(800)["official_value"]["stake"] > 200_000
    assert "official_value" not in questions(200) | questions(800, official_value=550 * M)


def test_a_large_loan_with_no_terms_is_asked_about():
    loans = [{"name": "대출", "kind": "credit", "balance": it * M} for it in (50, 5)]
    assert [it for it in asked(lived([], loans=loans)) if it.startswith("loans")] == ["loans[0]"]
