"""The reliefs on homes and land in a plan, and what it asks where the household does not say. Sums follow the law."""

import pytest

from gotgan.base.errors import BadInput
from gotgan.base.validation import parse
from gotgan.household.checks import parse_household
from gotgan.household.model import Property
from gotgan.household.timeline.holdings import kind_of
from gotgan.household.timeline.stored import gains_fields
from gotgan.law import Law
from gotgan.law.calculators import calculate
from gotgan.retirement.changes import Changes
from gotgan.retirement.results import Outlook
from testbed.retirement import account, fired, flat, home, household, member, study, year

M = 1_000_000
HOME = home(900 * M, 620 * M, bought_on="2011-11-20", purchase_price=430 * M, regulated=False, expenses=0)
DEAR_HOME = HOME | {"market_value": 2_200 * M, "official_value": 1_500 * M}
FLAT = {"name": "빌라", "kind": "real_estate", "type": "housing", "market_value": 400 * M, "official_value": 300 * M}
BOUGHT = FLAT | {"bought_on": "2019-03-01", "purchase_price": 200 * M, "regulated": False, "expenses": 0}
LET = BOUGHT | {"monthly_rent_income": M}
FIELD = {"name": "밭", "kind": "real_estate", "market_value": 300 * M, "bought_on": "2000-01-01"}
FIELD |= {"purchase_price": 100 * M, "expenses": 0}
RIGHT = {"name": "분양권", "kind": "real_estate", "market_value": 200 * M, "purchase_price": 100 * M}
RIGHT |= {"bought_on": "2022-01-01", "regulated": False}
COUPLE = (member(70), member(70, "spouse"))


def lived(properties, *events, members=None, **sections):
    sections |= {"accounts": [account("savings", 2_000 * M)], "properties": properties}
    plan = study(household(*(members or [member(70)]), plan=flat(), **sections), paths=8)
    return plan.simulate(parse(Changes, {"events": events}))


def sell(name, **fields):
    return {"kind": "sell", "property": name} | fields


def buy(price, **fields):
    return {"kind": "buy", "property": "새 집", "price": price * M, "regulated": False} | fields


def taxes(result):
    return [it.tax_won for it in result.transactions]


def asked(result):
    """The amounts in each question about property, by its field."""
    notes = (it for it in result.assumptions if it.question and it.field.startswith(("properties[", "events", "marr")))
    return {it.field: {figure.name: figure.value for figure in it.statement.figures} for it in notes}


def test_a_field_with_no_word_on_who_farmed_it_is_a_range_and_a_question():
    base = (200 * M - 300 * M * 0.0099) * 0.7 - 2.5 * M
    ordinary, idle = ((base * rate - 15.44 * M) * 1.1 for rate in (0.35, 0.45))
    result = lived([HOME, FIELD], sell("밭"))
    question = asked(result)["properties[1].years_farmed"]
    assert (result.outlook, list(asked(result))) == (Outlook.PROVISIONAL, ["properties[1].years_farmed"])
    assert (question["least"], *taxes(result), question["most"]) == pytest.approx((0, ordinary, idle), abs=20)

    farmed, let = (
        lived([HOME, FIELD | {"years_farmed": 26, "share_of_gain_since_zoned": 0}], sell("밭")),
        lived([FIELD], sell("밭", years_farmed=0)),
    )
    assert (taxes(farmed), asked(farmed), farmed.provisional) == ([0], {}, None)
    assert taxes(let) == pytest.approx([idle], abs=20)


def test_the_relief_on_fields_is_capped_over_five_years():
    big = FIELD | {"market_value": 1_000 * M, "years_farmed": 26}
    fields = [big | {"name": name} for name in "가나다라"]
    sales = (sell(name, age=age) for name, age in zip("가나다라", (70, 71, 74, 76), strict=True))
    whole = ((900 * M - 9.9 * M) * 0.7 - 2.5 * M) * 0.42 - 35.94 * M
    expected = [(whole - relief * M) * 1.1 for relief in (100, 100, 0, 100)]
    assert taxes(lived(fields, *sales)) == pytest.approx(expected, abs=30)


def test_a_field_bears_its_own_low_property_tax():
    assert year(lived([FIELD | {"official_value": 200 * M}]), 70).property_tax == 140 * M * 0.0007 * 1.2


def test_a_second_home_that_may_be_inherited_is_a_range_unless_its_price_was_paid():
    unknown = lived([HOME, FLAT | {"bought_on": "2019-03-01"}], sell("집"))
    assert unknown.outlook is Outlook.PROVISIONAL
    assert asked(unknown)["properties[1].acquired_by"]["tax"] == 0 < taxes(unknown)[0]
    assert taxes(lived([HOME, BOUGHT | {"acquired_by": "inheritance"}], sell("집"))) == [0]
    bought = lived([HOME, BOUGHT], sell("집"))
    assert (bought.provisional, "properties[1].acquired_by" in asked(bought)) == (None, False)


@pytest.mark.parametrize(("age", "is_exempt"), [(73, True), (74, False)])
def test_homes_brought_together_by_marriage_have_ten_years(age, is_exempt):
    homes = [HOME, BOUGHT | {"owner": "spouse"}]
    assert (taxes(lived(homes, sell("집", age=age), members=COUPLE, married_on="2020-05-01")) == [0]) is is_exempt
    assert "married_on" in asked(lived(homes, sell("집", age=age), members=COUPLE))


@pytest.mark.parametrize(
    ("properties", "event", "field"),
    [
        ([LET | {"regulated": None}], sell("빌라"), "properties[0].regulated_when_bought"),
        ([LET | {"regulated": True}], sell("빌라"), "properties[0].regulated_when_bought"),
        ([LET | {"regulated": True}], sell("빌라"), "properties[0].rent_capped"),
        ([HOME, LET | {"regulated": None}], sell("빌라"), "properties[1].regulated"),
        ([HOME, LET], sell("집"), "properties[1].registered_rental"),
        ([HOME, BOUGHT], sell("집"), "properties[1].second_home_relief"),
        ([HOME | {"regulated": True}, BOUGHT], sell("집"), "properties[1].location"),
        ([HOME | {"bought_on": "2025-06-01"}], sell("집"), "events[0].forced_move"),
        (
            [HOME, BOUGHT | {"acquired_by": "gift", "bought_on": "2023-06-01"}],
            sell("빌라"),
            "properties[1].givers_price",
        ),
        ([HOME, BOUGHT | {"expenses": None}], sell("빌라"), "properties[1].expenses"),
        ([BOUGHT | {"type": "land"}], sell("빌라"), "properties[0].idle"),
        ([], buy(500), "events[0].first_home"),
        ([], buy(500), "events[0].floor_area_m2"),
        ([HOME | {"regulated": True}], buy(500, loan={"amount": 1, "rate": 0, "years": 1}), "events[0].floor_area_m2"),
    ],
)
def test_a_dealing_asks_for_the_fact_that_its_tax_hangs_on(properties, event, field):
    assert asked(lived(properties, event))[field]["stake"] >= 500_000


def test_the_fact_that_withholds_the_verdict_is_asked_first_and_each_only_once():
    second = FLAT | {"bought_on": "2019-03-01", "regulated": False}
    shop = LET | {"name": "상가", "type": "commercial", "expenses": None}
    gift = {"kind": "gift", "property": "집", "age": 72}
    result = lived([HOME | {"tenant_deposit": 500 * M}, second, shop], sell("상가"), buy(300, use="let"), gift)
    fields = [it.field for it in result.assumptions if it.question and it.field != "events[1]"]
    assert (fields[0], len(fields)) == ("properties[1].acquired_by", len(set(fields)))


@pytest.mark.parametrize(
    "others",
    [
        [],
        [BOUGHT],
        [BOUGHT | {"bought_on": "2025-01-01"}],
        [BOUGHT | {"location": "provincial"}],
        [LET | {"registered_rental": True}],
        [LET | {"registered_rental": True}, BOUGHT | {"name": "또"}],
        [BOUGHT | {"acquired_by": "inheritance"}, BOUGHT | {"name": "또", "bought_on": "2025-01-01"}],
        [RIGHT],
    ],
)
def test_the_calculator_agrees_with_the_plan_on_the_stored_facts(others):
    properties = [DEAR_HOME | {"regulated": True}, *others]
    (sale,) = lived(properties, sell("집")).transactions
    stored = parse_household(household(member(70), plan=flat(), properties=properties))
    law = Law.load()
    fields = gains_fields(stored, 0, law.on(stored.as_of)) | {"expenses": sale.fees_won, "years_lived_in": 14}
    fields |= {"sale_price": 2_200 * M, "purchase_price": 430 * M, "bought_on": "2011-11-20"}
    assert calculate(law, "capital-gains-tax", fields, stored.as_of).total_won == pytest.approx(sale.tax_won, abs=20)


def test_nothing_is_asked_that_cannot_matter():
    assert asked(lived([HOME | {"expenses": None}], sell("집"))) == {}
    assert asked(lived([HOME], sell("집"), buy(500, regulated=None, floor_area_m2=59))) == {}
    assert asked(lived([home(300 * M), BOUGHT | {"official_value": 50 * M}])) == {}


def test_the_holding_tax_sets_aside_an_inherited_or_provincial_home():
    def comprehensive(**facts):
        on_both = (2_970_000 + 270_000) * 1.2 + 1_080 * M * 0.0014 + 2 * 45_100
        return year(lived([DEAR_HOME, BOUGHT | facts]), 72).property_tax - on_both

    as_one = (1.92 * M - 3.24 * M * 0.864 / 3.69) * (1 - 0.8 * 15 / 18) * 1.2
    as_two = (3.18 * M - 3.24 * M * 1.296 / 3.69) * 1.2
    assert comprehensive() == pytest.approx(as_two, abs=30)
    assert comprehensive(location="provincial") == pytest.approx(as_one, abs=30)
    assert comprehensive(acquired_by="inheritance") == pytest.approx(as_one, abs=30)
    assert comprehensive(registered_rental=True) == pytest.approx((900_000 - 432_000) * 0.2 * 1.2, abs=30)
    assert asked(lived([DEAR_HOME, BOUGHT]))["properties[1].location"]["stake"] == pytest.approx(as_two - as_one, 0.02)


def test_a_move_keeps_the_sole_home_deduction_only_if_the_old_home_goes_in_time():
    def holding(sold_at):
        return year(lived([DEAR_HOME], buy(500, age=72), sell("집", age=sold_at)), 73).property_tax

    paid, standard = 2_970_000 + 337_500, 570_000 + 807 * M * 0.004  # on 1,500M and 345M
    as_one = (2_109_000 - paid * 387 * M * 0.0024 / standard) * (1 - 0.8 * 1_500 / 1_845)
    as_two = 3_369_000 - paid * 567 * M * 0.0024 / standard
    assert holding(76) - holding(75) == pytest.approx((as_two - as_one) * 1.2, abs=30)


def test_a_purchase_takes_its_size_its_place_and_whether_it_is_the_first():
    assert taxes(lived([], buy(500, floor_area_m2=101, first_home=True))) == [3 * M * 1.1 + M]
    third = [HOME, BOUGHT]
    assert taxes(lived(third, buy(250, use="let"))) == [250 * M * 0.084]
    assert taxes(lived(third, buy(250, use="let", location="provincial"))) == [250 * M * 0.011]
    heir = [HOME, BOUGHT | {"acquired_by": "inheritance", "bought_on": "2024-01-01"}]
    assert taxes(lived(heir, buy(250, use="let"))) == [250 * M * 0.011]


def test_a_move_costs_money_and_a_renewal_does_not():
    def fees(*arguments):
        return lived(*arguments).transactions[0].fees_won

    assert (fees([], buy(500)), fees([], buy(500, moving_cost=5 * M))) == (4_200_000, 7_200_000)
    lease = {"name": "전세", "kind": "lease_deposit", "market_value": 100 * M}
    assert fees([lease], {"kind": "rent", "deposit": 120 * M}) == 0


def test_a_loan_is_tested_where_the_home_lies():
    worker = [member(40, retirement_age=60, gross_monthly_income=30 * M)]
    loan = {"amount": 700 * M, "rate": 0.04, "years": 30}
    unknown, capital = (lived([], buy(1_200, loan=loan, location=it), members=worker) for it in (None, "capital"))
    assert ("RT_OVER_LTV" in fired(unknown), "RT_OVER_LTV" in fired(capital)) == (False, True)
    assert asked(unknown)["events[0].location"]["most"] == 600 * M


def test_the_deposit_that_goes_with_a_gift_is_bought_by_the_recipient():
    gift = {"kind": "gift", "property": "빌라"}
    (given,) = lived([HOME, BOUGHT | {"tenant_deposit": 300 * M}], gift).transactions
    assert given.recipients_acquisition_tax_won == 300 * M * 0.011 + 100 * M * 0.038


def test_a_presale_right_counts_as_a_home_and_is_taxed_on_completion():
    assert taxes(lived([HOME, RIGHT], sell("집")))[0] > 0
    assert "properties[0]" in asked(lived([RIGHT]))
    assert taxes(lived([RIGHT], sell("분양권"))) == pytest.approx([(97.5 * M - 880_000) * 0.66], abs=20)
    done = lived([RIGHT], buy(400, completes="분양권", age=71, moving_cost=0))
    assert (taxes(done), done.transactions[0].cash_won) == ([500 * M * 0.011], -405_500_000)
    assert "properties[0]" not in asked(done)
    with pytest.raises(BadInput, match="입주권"):
        lived([RIGHT | {"name": "입주권"}], sell("입주권"))


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("farmland", "고향 논밭, 밭(양평), 고추밭 300평, 과수원, 상속받은 농지, family farm"),
        ("presale_right", "분양권, 동탄 아파트 분양권, 분양권(검단)"),
        ("member_right", "재개발 입주권"),
        (None, "논현동 아파트, 밭내음빌라, 한밭 아파트, 솔밭 2차, 과수원길 12, 시골집과 텃밭, Orchard Tower"),
        (None, "상가 분양권, 오피스텔 분양권, 분양권으로 산 아파트, 입주권 예정 빌라"),
    ],
)
def test_a_name_gives_the_kind_only_if_it_says_nothing_else(kind, names):
    found = {name: kind_of(Property(name=name, kind="real_estate")) for name in names.split(", ")}
    assert found == dict.fromkeys(found, kind)


def test_a_flat_in_hanbat_is_a_second_home_and_no_field():
    beside = {"name": "한밭 아파트", "type": None}
    base = (900 * M * (1 - 0.0055) - 430 * M) * (1 - 0.28) - 2.5 * M  # a fee of 0.5% with VAT; fourteen years held
    result = lived([HOME, BOUGHT | beside], sell("집"), {"kind": "rent", "monthly_rent": M})
    assert taxes(result)[0] == pytest.approx((base * 0.4 - 25.94 * M) * 1.1, abs=20)


def test_the_reliefs_on_a_small_rental_ask_for_its_size():
    rental = LET | {"monthly_rent_income": 1_600_000, "registered_on": "2016-01-01", "bought_on": "2016-01-01"}
    members, place = [member(70, pension=4 * M)], "properties[1].floor_area_m2"
    relief = (19.2 * 0.4 - 4) * M * 0.14 * 0.75 * (1.1 - 0.2)  # with local tax, less the surtax on a relief
    assert asked(lived([HOME, rental], members=members))[place]["stake"] == pytest.approx(relief, abs=10_000)
    assert place not in asked(lived([HOME, rental | {"floor_area_m2": 59}], members=members))

    gain = 400 * M * (1 - 0.0044) - 200 * M
    small, large = ((gain * 0.3 - 2.5 * M) * 0.24 - 5.76 * M) * 1.1, ((gain * 0.8 - 2.5 * M) * 0.38 - 19.94 * M) * 1.1
    question = asked(lived([HOME, rental], sell("빌라")))[place]
    assert (question["taken"], question["tax"]) == pytest.approx((small, large), abs=20)


def test_rent_bears_less_tax_with_books_or_registration():
    def tax(**facts):
        return year(lived([HOME, LET | facts], members=[member(70, pension=4 * M)]), 71).tax

    assert tax() - tax(registered_rental=True) == pytest.approx(
        (6 - 2) * M * 0.14 * 1.1 - (4.8 - 4) * M * 0.14 * (0.25 * 1.1 + 0.75 * 0.2), abs=30
    )
    shop = {"type": "commercial", "monthly_rent_income": 2 * M}
    assert tax(**shop, deductible_costs=8 * M) - tax(**shop, deductible_costs=9 * M) == pytest.approx(
        M * 0.15 * 1.1, abs=30
    )


def test_a_relatives_home_in_the_same_household_is_asked_about_and_ends_the_sole_home_reliefs():
    unknown, alone, beside = (lived([HOME], sell("집"), relatives_homes=count) for count in (None, 0, 1))
    assert taxes(unknown) == taxes(alone) == [0]
    asks = [any(it.question and it.field == "relatives_homes" for it in one.assumptions) for one in (unknown, alone)]
    assert asks == [True, False]
    assert taxes(beside) == taxes(lived([HOME, BOUGHT], sell("집"))) != [0]
    # A second home in a regulated area: 8%, and 0.4% of education tax.
    assert taxes(lived([], buy(500, regulated=True), relatives_homes=1)) == [42 * M]
    # 11억 is under a sole home's 12억 for 종부세, and over the ordinary 9억.
    dear = [HOME | {"official_value": 1_100 * M}]
    assert year(lived(dear, relatives_homes=1), 70).property_tax > 1.4 * year(lived(dear), 70).property_tax
