from datetime import date

import pytest

from gotgan.base.errors import TooLittleData
from gotgan.health.diagnosis import diagnose
from gotgan.health.graph import build_health_graph
from gotgan.health.metrics import Snapshot
from gotgan.health.policy import HealthPolicy
from gotgan.health.rules import RULES
from testbed.households import SOUND, household, loan, member, months

POLICY = HealthPolicy.load()
NO_DEBT = {"loans": []}
AGED_72 = {"birth_date": "1954-04-02", "national_pension": {"expected_monthly": 900_000, "start_age": 61}}


def diagnosis(**sections):
    made = household(**{"children": [{"birth_date": "2012-01-01"}]} | sections)  # and so not living alone
    return diagnose(Snapshot(1, made, made.as_of), POLICY)


def findings(**sections):
    return {finding.rule_code: finding for finding in diagnosis(**sections).findings}


def cash(won, **fields):
    return [{"name": "통장", "kind": "savings", "balance": won} | fields]


def only(won, **other):
    return {"accounts": cash(won), "properties": [], **other}


def premium(won):
    return {"insurance": [SOUND["insurance"][0] | {"monthly_premium": won}]}


def pension(won):
    return {"members": [member(**AGED_72 | {"national_pension": {"expected_monthly": won, "start_age": 61}})]}


# Just past each rule's threshold, and just short of it. KLoSA at 60-64: net worth P25 155,000,000 × 1.0825;
# income P25 2,500,000 × 1.1377; living cost P75 84% of income. Pension P25 at 70-74: 250,000 × 1.1377.
EDGES = {
    "FH_NET_WORTH_NEGATIVE": (only(29_999_999), only(30_000_000)),
    "FH_NET_WORTH_BELOW_PEER_P25": (only(167_700_000, **NO_DEBT), only(167_900_000, **NO_DEBT)),
    "FH_CASHFLOW_NEGATIVE": ({"cashflow": months((9, 1), (5, 6))}, {"cashflow": months((1, 9), (5, 5))}),
    "FH_CASHFLOW_RISK_SUSTAINED": ({"cashflow": months((5, 6), (5, 6))}, {"cashflow": months((5, 6), (5, 5), (5, 6))}),
    "FH_DSR_HIGH": ({"loans": [loan(monthly_payment=2_100_001)]}, {"loans": [loan(monthly_payment=2_100_000)]}),
    "FH_DSR_CRITICAL": ({"loans": [loan(monthly_payment=2_800_001)]}, {"loans": [loan(monthly_payment=2_800_000)]}),
    "FH_HIGH_RATE_LOAN": ({"loans": [loan(rate=0.1)]}, {"loans": [loan(rate=0.0999), loan(rate=0.19, balance=0)]}),
    "FH_LIQUIDITY_SHORTAGE": ({"accounts": cash(12_599_999)}, {"accounts": cash(12_600_000)}),
    "FH_DEPOSIT_EXPIRING_SOON": (
        {"accounts": cash(1, maturity="2026-10-30")},
        {"accounts": cash(1, maturity="2026-10-31")},
    ),
    "FH_MEDICAL_BURDEN_HIGH": (
        {"cashflow": months((5_000_000, 600_000), medical=500_001)},
        {"cashflow": months((5_000_000, 600_000), medical=500_000)},
    ),
    "FH_COVERAGE_GAP_CANCER": ({"insurance": []}, {"insurance": [{"name": "보험", "covers": [" 암"]}]}),
    "FH_PREMIUM_BURDEN_HIGH": (premium(560_001), premium(560_000)),
    "FH_PENSION_INCOME_BELOW_PEER_P25": (pension(284_000), pension(285_000)),
    "FH_INCOME_BELOW_PEER_P25": ({"cashflow": months((2_840_000, 1))}, {"cashflow": months((2_850_000, 1))}),
    "FH_LIVING_COST_ABOVE_PEER_P75": (
        {"cashflow": months((5_000_000, 4_900_001))},
        {"cashflow": months((5_000_000, 4_900_000))},
    ),
    "FH_DEBT_ABOVE_PEER_P75": (only(74_999_999), only(75_000_000)),
}


def test_a_sound_household_fires_nothing_and_every_rule_has_an_edge_here():
    assert (diagnosis().findings, diagnosis().not_assessed) == ((), ())
    assert [rule.code for rule in RULES] == list(EDGES)


@pytest.mark.parametrize("code", EDGES)
def test_a_rule_fires_past_its_threshold_and_not_on_it(code):
    past, short = EDGES[code]
    assert findings(**past)[code].evidence
    assert code not in [it.rule_code for it in (*diagnosis(**short).findings, *diagnosis(**short).not_assessed)]


def test_only_the_worse_of_the_two_dsr_rules_fires():
    assert "FH_DSR_HIGH" not in findings(loans=[loan(monthly_payment=2_800_001)])


def test_a_share_exactly_on_its_limit_passes_though_the_means_end_in_thirds():
    flows = months((3_000_000, 3_333_333), (3_000_000, 3_333_333), (4_000_000, 3_333_335), medical=333_333)
    flows[0]["medical"] += 1
    assert (
        not {"FH_MEDICAL_BURDEN_HIGH", "FH_LIQUIDITY_SHORTAGE"}
        & findings(cashflow=flows, accounts=cash(10_000_001)).keys()
    )


def test_a_finding_says_by_how_much_and_what_would_clear_it():
    found = findings(accounts=cash(4_200_000))["FH_LIQUIDITY_SHORTAGE"]
    assert (
        found.problem.text.ko
        == "바로 꺼내 쓸 수 있는 예금이 420만 원으로, 지출의 1개월치입니다. 적어도 3개월치가 필요합니다."
    )
    assert found.remedy.text.en.startswith("Keeping ₩8.4 million more on deposit clears this.")
    assert [source.ref for source in found.evidence] == ["accounts/0", "cashflow/0", "cashflow/1", "cashflow/2"]


def test_with_no_income_any_cost_is_over_its_share():
    fired = findings(members=[member(gross_monthly_income=0)], cashflow=months((0, 2_000_000), medical=1))
    assert {"FH_DSR_CRITICAL", "FH_MEDICAL_BURDEN_HIGH", "FH_PREMIUM_BURDEN_HIGH"} <= fired.keys()
    assert "no income" in fired["FH_DSR_CRITICAL"].problem.text.en


@pytest.mark.parametrize(("start_age", "drawn"), [(56, 210_000), (61, 300_000), (None, 300_000), (66, 408_000)])
def test_a_pension_claimed_early_or_late_is_compared_as_it_is_paid(start_age, drawn):
    # Born in 1954, the normal age is 61. Five years early pays 70%, and five years late 136%.
    record = {"expected_monthly": 300_000, "start_age": start_age}
    result = diagnosis(members=[member(), member(**AGED_72 | {"role": "spouse", "national_pension": record})])
    assert (result.peers[-1].label.en, result.peers[-1].own.value) == ("Spouse's pension a month", drawn)
    assert [it.problem.text.en[:21] for it in result.findings] == ["Your spouse's pension"] * (start_age == 56)


def retiree(savings, **other):
    sections = {"members": [member(retirement_age=58)], "accounts": cash(savings), "loans": []}
    return findings(**sections | {"cashflow": months((1_000_000, 6_000_000), (1_000_000, 6_000_000))} | other)


def test_a_retiree_with_ample_savings_is_not_told_to_spend_less():
    fired = retiree(3_000_000_000)
    deficits = fired["FH_CASHFLOW_RISK_SUSTAINED"]
    assert (deficits.severity, deficits.title.en) == ("INFO", "Living on savings")
    assert fired["FH_CASHFLOW_NEGATIVE"].severity == "INFO"
    assert "cover about 50 years" in deficits.problem.text.en
    assert not [code for code, finding in fired.items() if "less a month" in finding.remedy.text.en]


@pytest.mark.parametrize(
    ("savings", "other"),
    [
        (599_999_999, {}),
        (610_000_000, {"loans": [loan()]}),
        (3_000_000_000, {"loans": [loan(balance=None)]}),
        (3_000_000_000, {"members": [member()]}),
    ],
    ids=["under ten years", "borrowed", "unknown debt", "working"],
)
def test_anyone_else_in_deficit_gets_the_plain_warning(savings, other):
    assert retiree(savings, **other)["FH_CASHFLOW_RISK_SUSTAINED"].title.en == "Deficits in a row"


def test_covers_are_found_in_the_words_of_a_policy():
    result = diagnosis(insurance=[{"name": "보험", "covers": ["암진단비·실손 의료비"]}])
    assert (result.areas["insurance"].score, result.findings) == (6 + 7, ())


@pytest.mark.parametrize(
    ("who", "rule"),
    [
        ({}, "FH_DSR_HIGH"),  # 5,600,000 won is left of about 7,000,000
        ({"employment": "self_employed"}, "FH_DSR_CRITICAL"),
        ({"retirement_age": 58}, "FH_DSR_CRITICAL"),
        (
            {"other_pensions": [{"name": "군인연금", "monthly": 4_000_000}]},
            "FH_DSR_CRITICAL",
        ),  # the rest is a small wage
    ],
)
def test_without_gross_pay_an_employees_is_worked_out_and_anybody_elses_is_what_came_in(who, rule):
    result = diagnosis(members=[member(gross_monthly_income=None, **who)], loans=[loan(monthly_payment=2_400_000)])
    assert [it.rule_code for it in result.findings] == [rule]
    assert [it.field for it in result.assumptions] == ["members.gross_monthly_income"]


def test_a_small_wage_beside_a_pension_is_not_all_of_the_income():
    assert not findings(members=[member(gross_monthly_income=1_000_000)])


@pytest.mark.parametrize(
    ("spending", "unsorted", "verdict"),
    [
        (6_000_000, {"unsorted_spending": 1_500_000}, "open"),  # it may be saving
        (8_000_000, {"unsorted_spending": 1_500_000}, "fired"),
        (6_000_000, {"held_in": 2_000_000}, "open"),  # it may be pay
        (4_200_000, {"unsorted_income": 2_000_000}, "open"),  # it may be a loan
        (4_200_000, {"unsorted_income": 1_000_000}, "passed"),
    ],
)
def test_a_rule_that_turns_on_unsorted_money_is_not_assessed(spending, unsorted, verdict):
    result = diagnosis(cashflow=months(*[(5_600_000, spending)] * 2, **unsorted))
    verdicts = {it.rule_code: "fired" for it in result.findings}
    verdicts |= {it.rule_code: "open" for it in result.not_assessed if it.missing == "sorting"}
    assert verdicts.get("FH_CASHFLOW_RISK_SUSTAINED", "passed") == verdict


def test_a_grade_that_turns_on_unsorted_money_comes_with_its_range():
    assert (
        "may be from A to"
        in diagnosis(cashflow=months((5_600_000, 4_200_000), unsorted_income=2_500_000)).summary.text.en
    )


@pytest.mark.parametrize(
    ("sections", "code", "missing"),
    [
        ({"insurance": None}, "FH_COVERAGE_GAP_CANCER", "covers"),
        ({"insurance": [{"name": "보험"}]}, "FH_COVERAGE_GAP_CANCER", "covers"),
        ({"insurance": [{"name": "보험"}]}, "FH_PREMIUM_BURDEN_HIGH", "premiums"),
        ({"loans": None}, "FH_DSR_CRITICAL", "loans"),
        ({"loans": [loan(monthly_payment=None)]}, "FH_DSR_HIGH", "loan_payments"),
        ({"loans": [loan(rate=None)]}, "FH_HIGH_RATE_LOAN", "loan_rates"),
        ({"accounts": cash(1), "properties": None}, "FH_NET_WORTH_NEGATIVE", "balances"),
        ({"accounts": cash(None)}, "FH_LIQUIDITY_SHORTAGE", "accounts"),
        ({"accounts": cash(1, kind="time_deposit")}, "FH_DEPOSIT_EXPIRING_SOON", "maturities"),
        ({"cashflow": months((1, 2))}, "FH_CASHFLOW_RISK_SUSTAINED", "two_months"),
        ({"cashflow": months((None, 2))}, "FH_CASHFLOW_NEGATIVE", "cashflow"),
        ({"cashflow": months((5, 2))}, "FH_MEDICAL_BURDEN_HIGH", "medical"),
        ({"members": None}, "FH_INCOME_BELOW_PEER_P25", "birth_date"),
        ({"members": [member(birth_date="1980-01-01")]}, "FH_DEBT_ABOVE_PEER_P75", "no_peers"),
        (
            {"members": [member(birth_date="1954-01-01", national_pension=None)]},
            "FH_PENSION_INCOME_BELOW_PEER_P25",
            "pension",
        ),
    ],
)
def test_a_rule_with_an_unknown_input_neither_fires_nor_passes(sections, code, missing):
    assert {it.rule_code: it.missing for it in diagnosis(**sections).not_assessed}[code] == missing


def test_quartiles_under_59_are_estimated_from_the_other_survey():
    # Mean 483,890,000 and median 283,840,000 at 40-49: σ = √(2 ln 1.7048) = 1.0329, and exp(0.6745 σ) = 2.0071.
    net_worth = diagnosis(members=[member(birth_date="1980-01-01")]).peers[0]
    assert net_worth.estimated
    assert (net_worth.p25.value, net_worth.median.value) == (pytest.approx(283_840_000 / 2.0071, rel=1e-4), 283_840_000)
    assert not diagnosis().peers[0].estimated


def test_too_little_data_names_what_is_missing():
    with pytest.raises(TooLittleData) as raised:
        diagnosis(accounts=None, properties=None, loans=None, insurance=None, cashflow=None)
    assert [it.place.en for it in raised.value.problems] == ["accounts", "properties", "loans", "cashflow", "insurance"]


def test_the_subgraph_is_the_pure_diagnosis():
    snapshot = Snapshot(7, household(), date(2026, 9, 30))
    assert build_health_graph(POLICY).invoke({"snapshot": snapshot})["diagnosis"] == diagnosis(children=None)


def test_someone_living_alone_is_compared_with_others_who_do():
    # KLoSA at 70-74: income P25 is 1,166,667 a month among all, and 700,000 among those alone; × 1.1377 for prices.
    widow = {"members": [member(**AGED_72)], "cashflow": months((850_000, 800_000))}
    assert "FH_INCOME_BELOW_PEER_P25" in findings(**widow)
    assert "FH_INCOME_BELOW_PEER_P25" in findings(**widow, children=None, spouse_known=False)
    assert "FH_INCOME_BELOW_PEER_P25" not in findings(**widow, children=[{"birth_date": "1982-03-03"}])
    income = diagnosis(**widow, children=None).peers[1]
    assert (income.p25.value, income.alone, income.estimated) == (pytest.approx(796_390, rel=1e-3), True, False)


def test_where_too_few_live_alone_all_households_are_scaled_to_one_person():
    (worth, *_) = diagnosis(members=[member(birth_date="1971-03-02")], children=None).peers
    assert (worth.median.value, worth.estimated) == (pytest.approx(316_850_000 / 2.53**0.5, rel=1e-6), True)


def test_a_dsr_that_passes_only_as_a_wage_is_not_assessed_for_nobody_known():
    result = diagnosis(members=None, loans=[loan(monthly_payment=2_400_000)])
    assert {it.rule_code: it.missing for it in result.not_assessed}["FH_DSR_CRITICAL"] == "birth_date"
