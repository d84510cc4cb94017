"""What an adviser would check by hand. Each expected value is worked out here from the published rules of 2026."""

import pytest

from gotgan import BadInput, Gotgan
from tests.app.personas.households import COUPLE, ON, RENTER, RICH, WIDOW, 만, 억

BASIC_PENSION, HEALTH_RATE, WON_A_POINT = 349_700, 0.0719, 211.5
WITH_CARE_IN_2026, WITH_CARE = 1 + 0.9448 / 7.19, 1 + 0.9994 / 7.19  # the second from 2027


@pytest.fixture(scope="module")
def gotgan(tmp_path_factory):
    with Gotgan(home=tmp_path_factory.mktemp("personas")) as opened:
        yield opened


@pytest.fixture(scope="module")
def months(gotgan):
    """A household's years by age, with each flow as won a month."""

    def simulate(household, **changes):
        years = gotgan.simulate(gotgan.add_customer(household), **changes)["years"]
        return {row["age"]: {name: won / 12 for name, won in row.items()} for row in years}

    return simulate


def near(won):
    return pytest.approx(won, abs=30)  # the law drops odd won at several steps


def test_his_pension_ends_their_dependant_status(months):
    year = months(COUPLE, inflation_rate=0)
    pension = 175 * 만 + 25_550  # with the supplement for a wife who has no pension yet: 21.3M a year, over 20M
    points = 535  # 6억 x 44% - 1억
    assert year[63]["health_premium"] == 0
    assert year[64]["national_pension"] == near(pension)
    assert year[64]["health_premium"] == near((pension / 2 * HEALTH_RATE + points * WON_A_POINT) * WITH_CARE)
    assert year[68]["national_pension"] == near(175 * 만 + 45 * 만)


def test_his_severance_is_taxed_by_years_of_service(gotgan):
    converted = (2 * 억 - 5_500 * 만) * 12 / 25
    base = converted - (800 * 만 + 0.6 * (converted - 800 * 만))
    tax = (base * 0.15 - 126 * 만) * 25 / 12 * 1.1
    assert gotgan.calculate("severance-tax", amount=2 * 억, years=25)["total_won"] == near(tax)


def test_their_basic_pension_is_only_what_is_left_under_the_threshold(months):
    recognised = 220 * 만 + (6 * 억 - 13_500 * 만) * 0.04 / 12
    year = months(COUPLE, inflation_rate=0, monthly_expense=500 * 만)  # their savings are gone by 92
    assert year[70]["basic_pension"] == 0
    assert year[92]["basic_pension"] == near(3_952_000 - recognised)


def test_prices_wear_down_the_allowance_on_their_home_until_no_basic_pension_is_left(months):
    assert 220 * 만 + (6 * 억 - 13_500 * 만 / 1.02**34) * 0.04 / 12 > 3_952_000
    assert months(COUPLE, monthly_expense=500 * 만)[92]["basic_pension"] == 0


def test_his_widow_gives_up_her_own_pension_for_the_survivors(months):
    survivors = 0.6 * 175 * 만
    assert survivors > 45 * 만 + 0.3 * survivors
    assert months(COUPLE, death_age=75)[78]["national_pension"] == near(survivors)


def test_the_widows_cash_lasts_a_year_and_a_half(gotgan, months):
    premium = (20_160 + 97 * WON_A_POINT) * WITH_CARE  # the floor, and 2.7억 x 43% - 1억
    base = 27_000 * 만 * 0.43
    property_tax = 1.2 * (3 * 만 + 0.001 * (base - 6_000 * 만)) + 0.0014 * base  # with education tax, and the city's
    fire_levy = 24_100 + 0.001 * (1 * 억 * 0.43 - 3_900 * 만)  # 지방세법 제146조, on a building taken as 1억
    gap = 110 * 만 + premium + (property_tax + fire_levy) / 12 - 35 * 만 - BASIC_PENSION
    year = months(WIDOW, inflation_rate=0)[75]
    assert year["basic_pension"] == BASIC_PENSION
    assert year["health_premium"] == near(premium)
    assert year["shortfall"] == near(gap)
    assert gotgan.simulate(gotgan.add_customer(WIDOW))["depletion_age"] == 72 + 800 * 만 // (12 * gap)


def test_her_home_pension_is_flat_and_leaves_the_basic_pension_whole(months):
    payment = 4 * (307_866 + (381_310 - 307_866) * 2 / 5)  # between the table's 70 and 75
    year = months(WIDOW, housing_pension=True)
    assert year[72]["home_pension"] == pytest.approx(payment, rel=0.012)  # half a year's inflation
    assert year[92]["home_pension"] == pytest.approx(year[72]["home_pension"] / 1.02**20, rel=0.001)
    assert year[92]["basic_pension"] == BASIC_PENSION


def test_the_renter_pays_the_least_premium_and_gains_by_deferring(months):
    premium = 70 * 만 / 2 * HEALTH_RATE * WITH_CARE  # 30% of deposit and rent is under the 1억 allowed
    assert months(RENTER)[70]["health_premium"] == near(premium)
    assert months(RENTER, pension_start_age=70)[71]["national_pension"] == near(70 * 만 * 1.36)
    assert months(RENTER, retirement_age=60, pension_start_age=60)[61]["national_pension"] == near(70 * 만 * 0.7)


def test_the_rich_retiree_gets_neither_a_basic_nor_a_home_pension(gotgan, months):
    assert not any(year["basic_pension"] for year in months(RICH).values())
    with pytest.raises(BadInput, match=r"at most ₩1\.2 billion"):
        months(RICH, housing_pension=True)


def test_her_interest_is_taxed_at_the_withheld_rate_and_charged_in_full_for_health(gotgan, months):
    reply = gotgan.chat(gotgan.add_customer(RICH), "세금은 왜 이렇게 많아요?")["chat"]
    interest = next(it["value"] for it in reply["figures"] if it["name"] == "interest")
    on_the_scale = 0.14 * 2_000 * 만 + 0.24 * (interest - 2_000 * 만 - 150 * 만) - 576 * 만
    points = 881  # 17억 x 45% - 1억
    year = months(RICH)[50]
    assert year["tax"] == near(1.1 * max(on_the_scale, 0.14 * interest) / 12)
    assert year["health_premium"] == near((interest / 12 * HEALTH_RATE + points * WON_A_POINT) * WITH_CARE_IN_2026)


def test_only_the_first_years_of_a_long_gap_are_kept_safe(gotgan):
    result = gotgan.simulate(gotgan.add_customer(RICH))
    finding = next(it for it in result["findings"] if it["rule_code"] == "RT_INCOME_GAP")
    figures = {it["name"]: it["value"] for it in finding["remedy"]["figures"]}
    assert result["crevasse"]["until_age"] - result["crevasse"]["from_age"] == 15
    assert figures["safe_amount"] == pytest.approx(5 * 12 * result["crevasse"]["monthly_gap"], abs=만)


def test_the_widow_is_told_of_her_home_before_being_left_with_a_cut(gotgan):
    run = gotgan.advise(gotgan.add_customer(WIDOW), on=ON)
    assert "주택연금에 들면 성공 확률은 100%" in str(run)


@pytest.mark.parametrize(
    ("household", "question", "said"),
    [
        (WIDOW, "지금 가진 돈으로 얼마나 버틸 수 있을까요?", ["73세", "51만 원쯤 모자랍니다", "주택연금"]),
        (WIDOW, "주택연금 들면 한 달에 얼마나 나와요?", ["72세", "월 1,338,000원"]),
        (WIDOW, "기초연금은 얼마 받아요?", ["72세의 기초연금", "한 달에 35만 원"]),
        (WIDOW, "아들 밑으로 피부양자 들어갈 수 있나요?", ["직장가입자 가족이 없습니다"]),
        (COUPLE, "내가 75세에 죽으면 아내는 연금을 얼마나 받나요?", ["유족연금 105만 원", "231만 원"]),
        (COUPLE, "피부양자 자격은 언제 없어지나요?", ["64세", "22만 원"]),
        (COUPLE, "아내가 70세에 먼저 세상을 뜨면요?", ["186만 원", "유족연금 11만 원"]),  # 45만 x 20/12 x 50% x 30%
        (COUPLE, "퇴직금은 일시금이 나아요, 연금이 나아요?", ["· 일시금: 월", "· 연금: 월"]),
        (COUPLE, "어느 계좌부터 꺼내 쓰는 게 좋을까요?", ["· 연금계좌부터: 월", "· 예금·투자 계좌부터: 월"]),
        (WIDOW, "어느 계좌부터 꺼내 쓰는 게 좋을까요?", ["IRP가 없어"]),
        (WIDOW, "주택연금이 나을까요, 집을 줄이는 게 나을까요?", ["주택연금 가입(월 134만 원)", "1억 2,000만 원"]),
        (RICH, "주택연금이 나을까요, 집을 줄이는 게 나을까요?", ["합쳐 12억 원 이하", "7억 5,000만 원"]),
        (COUPLE, "퇴직하면 건강보험은 어떻게 되나요?", ["지역가입자", "피부양자"]),
        (COUPLE, "부부 연금 합치면 얼마예요?", ["한 달에 220만 원"]),
        (RENTER, "대출은 언제 다 갚아요?", ["51세에 끝납니다", "카드론"]),  # 5,000만 at 6.8%, 77만 a month: 82 months
        (RENTER, "뭘 바꾸면 제일 도움이 돼요?", ["바닥나는 나이 75세 → ", "효과가 큰 순서"]),
        (RICH, "건강보험료가 왜 이렇게 많아요?", ["50세의 건강보험료"]),
    ],
)
def test_a_reply_holds_what_was_asked_for(gotgan, household, question, said):
    reply = gotgan.chat(gotgan.add_customer(household), question)["chat"]["reply"]
    assert [words for words in said if words not in reply] == [], reply


def test_a_death_is_not_reported_as_an_improvement(gotgan):
    assert "높아집니다" not in gotgan.chat(gotgan.add_customer(COUPLE), "내가 75세에 죽으면?")["chat"]["reply"]
