"""Each rule on a household that it is for. Dates and amounts are worked out from the statutes."""

import re
import tomllib
from datetime import date
from importlib.resources import files

import pytest

from gotgan.advice.plans import wording
from gotgan.advice.plans.model import Status
from gotgan.advice.plans.statements import seen_in
from gotgan.app.guards import compliance
from gotgan.household.checks import parse_household
from gotgan.household.ledger import Purpose, Transaction
from gotgan.household.model import Role
from gotgan.retirement.changes import Changes
from testbed.plans import (
    CARD_LOAN,
    CLEANER,
    JUST_CLAIMED,
    MANAGER,
    ON,
    WEALTHY,
    draft,
    living_on,
    months_of,
    retired,
    steps,
    worker,
)
from testbed.retirement import account, home, household, member, planner

ACTIONS = tomllib.loads(files("gotgan.advice.plans").joinpath("actions.toml").read_text(encoding="utf-8"))
CASH = [account("checking", 5_000_000), account("savings", 60_000_000)]
FIELD = {"name": "고추밭", "kind": "real_estate", "type": "land", "market_value": 80_000_000}
FIELD |= {"bought_on": "1995-01-01", "purchase_price": 5_000_000}


def one(person, spends=1_500_000, events=(), saving=0, **sections):
    plan = living_on(spends, monthly_saving=saving, events=list(events))
    return household(person, plan=plan, **{"accounts": CASH} | sections)


def bought(on, price, value=600_000_000, **fields):
    return home(value, value * 7 // 10, bought_on=on, purchase_price=price, regulated=False) | fields


def with_record(person, **record):
    return person | {"national_pension": record}


TENANT = one(worker(52, 2_800_000, 62, pension=700_000), saving=600_000, monthly_rent=500_000)
STRAINED = one(
    worker(45, 3_000_000, 60, pension=900_000),
    accounts=[account("checking", 500_000)],
    loans=[CARD_LOAN | {"balance": 60_000_000, "monthly_payment": 2_200_000}],
    insurance=[{"name": it, "monthly_premium": 200_000, "covers": ["cancer"]} for it in "가나"],
    cashflow=months_of(2_600_000, 3_400_000, medical=400_000, debt_service=2_200_000),
)
SAVER = one(
    worker(48, 6_000_000, 60, pension=1_400_000),
    saving=2_000_000,
    accounts=[
        account("checking", 60_000_000),
        account("time_deposit", 24_000_000, maturity="2026-11-02"),
        account("isa", 50_000_000, maturity="2027-01-10"),
    ],
    properties=[home(500_000_000)],
    cashflow=months_of(4_900_000, 2_900_000),
)
EVENTFUL = one(
    retired(62, pension=2_000_000),
    accounts=[account("brokerage", 2_000_000_000)],
    properties=[bought("2025-12-01", 500_000_000)],
    events=[
        {"kind": "sell", "property": "집", "age": 63},
        {"kind": "buy", "property": "새집", "price": 300_000_000, "age": 63},
        {"kind": "gift", "amount": 150_000_000, "to": "딸"},
        {"kind": "inherit", "amount": 50_000_000, "age": 63},
        {"name": "아들 결혼", "amount": -80_000_000, "age": 64},
    ],
)
FARMER = one(retired(72, pension=300_000, start_age=61), properties=[FIELD], accounts=[account("savings", 50_000_000)])
DEAR_HOME = bought("2005-01-01", 400_000_000, 3_500_000_000, years_lived_in=20)

# code: (household, what the action must hold)
CASES = {
    # 6,000,000 at 16% instead of 3% on deposit is 65,000 a month.
    "REPAY_COSTLY_LOAN": (CLEANER, {"won": 65_000, "opens": None}),
    "CLAIM_BASIC_PENSION": (CLEANER, {"opens": date(2027, 2, 1), "due": date(2027, 3, 31), "won": 350_000}),
    "CLAIM_WORK_CREDIT": (
        one(worker(50, 1_500_000, 65, pension=500_000)),
        {"opens": date(2027, 5, 1), "due": date(2027, 5, 31)},
    ),
    # With no income, the whole standard of 생계급여 for one person in 2026.
    "CLAIM_WELFARE": (one(member(55, employment="none"), accounts=[]), {"won": 820_000, "opens": None}),
    "OPEN_TAX_FREE_SAVINGS": (CLEANER, {"opens": date(2027, 3, 15), "due": date(2028, 12, 31)}),
    "START_HOME_PENSION": (CLEANER, {}),
    "COMPLETE_PENSION_RECORD": (MANAGER, {"who": "spouse", "due": date(2026, 11, 30)}),
    "ROLL_OVER_SEVERANCE": (MANAGER, {"due": date(2027, 4, 11)}),
    # March's bill is due on 10 April, and two months from then end on 9 June.
    "CONTINUE_HEALTH_INSURANCE": (MANAGER, {"opens": date(2027, 2, 10), "due": date(2027, 6, 9)}),
    "CLAIM_UNEMPLOYMENT_BENEFIT": (MANAGER, {"won": 18_390_000, "due": date(2027, 5, 9)}),  # 270 days at 68,100
    "CLAIM_UNEMPLOYMENT_CREDIT": (MANAGER, {"due": date(2027, 12, 15)}),  # the benefit ends on 14 November
    "REGISTER_DEPENDANT": (
        one(worker(59, 3_000_000, 60, pension=900_000), employed_relative=True),
        {"opens": date(2027, 9, 30), "due": date(2027, 12, 29)},
    ),
    "CHECK_AFTER_LEAVING": (one(retired(60, pension=900_000, retirement_age=60)), {"due": None}),
    "SPREAD_DEPOSITS": (WEALTHY, {"won": 1_400_000_000, "won_kind": "at_risk"}),
    "PLAN_GIFTS": (WEALTHY, {"won": pytest.approx(48_500_000, rel=0.05)}),  # two allowances at 50%, less 3%
    "BUY_PENSION_MONTHS": (
        one(
            with_record(retired(56), expected_monthly=400_000, insured_years=11, back_payable_months=80),
            900_000,
            accounts=[account("savings", 250_000_000)],
        ),
        {"lapses": 410_000},  # half a point on 80 months of 1,013,000
    ),
    "TIME_NATIONAL_PENSION": (
        one(retired(62, pension=1_800_000), 2_500_000, accounts=[account("savings", 400_000_000)]),
        {"due": date(2027, 9, 30)},
    ),
    "CHECK_PENSION_RECORD": (one(with_record(worker(40, 4_000_000, 60))), {}),
    "CLAIM_NATIONAL_PENSION": (
        one(retired(62, pension=500_000), accounts=[account("savings", 25_000_000)]),
        {"opens": date(2027, 9, 30), "due": date(2032, 9, 30)},
    ),
    "CLAIM_SPLIT_PENSION": (
        one(retired(58, other_pensions=[{"name": "분할연금", "kind": "split", "monthly": 400_000, "start_age": 64}])),
        {"opens": date(2032, 9, 30), "due": date(2037, 9, 30)},
    ),
    "CLAIM_PENSION_REFUND": (one(with_record(retired(59), expected_monthly=0, insured_years=3)), {}),
    "WATCH_BASIC_PENSION": (one(retired(70, pension=2_450_000, start_age=61), 2_000_000), {}),
    "ADJUST_HEALTH_PREMIUM": (
        one(member(63, pension=600_000, employment="self_employed", gross_monthly_income=3_000_000, retirement_age=65)),
        {"opens": date(2028, 9, 30)},
    ),
    "FILE_INCOME_TAX": (
        one(member(50, pension=600_000, employment="self_employed", gross_monthly_income=3_000_000)),
        {"due": date(2027, 5, 31)},
    ),
    "CLAIM_RENT_CREDIT": (TENANT, {"won": 870_000}),  # 18.7% of 6,000,000 is more than all the tax on that pay
    "FILL_PENSION_ACCOUNTS": (SAVER, {"won": 1_190_000, "due": date(2026, 12, 31)}),  # 13.2% of 9,000,000
    "ROLL_OVER_ISA": (SAVER, {"won": 400_000, "due": date(2027, 3, 11)}),  # 13.2% of 3,000,000
    "RENEW_DEPOSIT": (SAVER, {"opens": date(2026, 11, 2), "won": 50_000}),
    "MOVE_IDLE_CASH": (SAVER, {"won": 110_000}),  # 2.5% on all but three months' 8,700,000
    "OPEN_PENSION_ACCOUNT": (one(worker(48, 3_000_000, 60, pension=900_000)), {"due": date(2028, 9, 30)}),
    "ORDER_WITHDRAWALS": (
        one(retired(60, pension=900_000), 2_000_000, accounts=[*CASH, account("pension_savings", 400_000_000)]),
        {},
    ),
    "DRAW_SEVERANCE_YEARLY": (
        one(retired(60, pension=900_000), accounts=[*CASH, account("irp", 10_000_000)]),
        {"due": date(2026, 12, 31)},
    ),
    "PREPARE_FOR_MATURITY": (
        TENANT | {"loans": [CARD_LOAN | {"rate": 0.03, "repayment": "bullet", "maturity": "2027-06-01"}]},
        {"opens": date(2027, 4, 1), "due": date(2027, 6, 1), "won": 6_000_000},
    ),
    "SEEK_DEBT_ADVICE": (STRAINED, {}),
    "STOP_THE_DEFICIT": (STRAINED, {"won": 800_000}),
    "BUILD_RESERVE": (STRAINED, {}),
    "ASK_FOR_LOWER_RATE": (STRAINED, {"won": None}),
    "REVIEW_INSURANCE": (STRAINED, {}),
    "CLAIM_MEDICAL_COSTS": (STRAINED, {"to_check": True}),
    "CHECK_OTHER_INCOME": (FARMER | {"cashflow": months_of(1_300_000, 1_300_000)}, {}),
    "APPLY_FOR_CARE": (one(retired(83, pension=300_000, start_age=60)), {"to_check": True}),
    "SELL_FORMER_HOME": (
        one(
            retired(62, pension=900_000),
            properties=[
                bought("2010-01-01", 200_000_000, name="옛집", kind="real_estate", type="housing"),
                bought("2025-03-01", 600_000_000),
            ],
        ),
        {"due": date(2028, 3, 1)},
    ),
    "REPORT_SALE": (EVENTFUL, {"opens": date(2027, 9, 30)}),
    "WAIT_FOR_EXEMPTION": (EVENTFUL, {"opens": date(2027, 12, 1)}),
    "SHELTER_SALE_PROCEEDS": (EVENTFUL, {}),
    "PAY_ACQUISITION_TAX": (EVENTFUL, {"won": 3_300_000}),  # 1.1%
    "REPORT_GIFT": (EVENTFUL, {"won": 9_700_000}),  # 10% past the allowance, less 3%
    "SETTLE_INHERITANCE": (EVENTFUL, {}),
    "USE_MARRIAGE_ALLOWANCE": (EVENTFUL, {}),
    "ASK_ABOUT_FARMLAND_PENSION": (FARMER, {"to_check": True}),
    "CREDIT_SALE_PROCEEDS": (
        FARMER | {"plan": living_on(1_500_000, events=[{"kind": "sell", "property": "고추밭", "age": 73}])},
        {"due": date(2027, 12, 31)},
    ),
    "DEFER_HOLDING_TAX": (
        one(retired(66, pension=900_000), properties=[DEAR_HOME | {"bought_on": "2020-01-01", "years_lived_in": 6}]),
        {"due": date(2026, 12, 12)},
    ),
    "ELECT_JOINT_TITLE": (
        household(
            *(retired(72, pension=900_000, role=it) for it in ("self", "spouse")),
            accounts=CASH,
            properties=[DEAR_HOME | {"joint": True, "official_value": 3_000_000_000}],
            plan=living_on(1_000_000),
        ),
        {"due": date(2026, 9, 30)},
    ),
    "REVIEW_YEARLY": (one(retired(70, pension=3_000_000, start_age=61)), {"opens": date(2027, 9, 30)}),
}


@pytest.mark.parametrize("code", CASES)
def test_an_action_is_found_dated_priced_and_worded_lawfully(code, app):
    data, wanted = CASES[code]
    step = steps(data)[code]
    assert {name: getattr(step, name) for name in wanted} == wanted
    action = wording.action(step, Status.PROPOSED, planner().law.on(ON), ON)
    assert action.sources
    for text in (action.title, action.where, *(it.text for it in (action.why, action.when, action.worth) if it)):
        assert [compliance(app).check(it).verdict for it in (text.ko, text.en)] == ["PASS", "PASS"]


def sentences(table):
    for it in table.values():
        yield from it.values() if "ko" in it else sentences(it)


@pytest.mark.parametrize("catalogue", ["plans/actions.toml", "plans/messages.toml", "reports/messages.toml"])
def test_every_sentence_passes_the_compliance_check(catalogue, app):
    table = tomllib.loads(files("gotgan.advice").joinpath(catalogue).read_text(encoding="utf-8"))
    filled = (re.sub(r"\{.*?\}", "5%", it) for it in sentences(table) if it)
    assert [it for it in filled if compliance(app).check(it).verdict != "PASS"] == []


def test_every_action_has_a_case():
    assert ACTIONS.keys() - CASES.keys() == {"REVIEW_SUBSCRIPTIONS"}  # which needs statements


def test_the_windows_of_leaving_work_stay_once_the_job_has_ended():
    left = steps(MANAGER, on=date(2027, 3, 20))
    assert (left["ROLL_OVER_SEVERANCE"].due, left["CONTINUE_HEALTH_INSURANCE"].due) == (
        date(2027, 4, 11),
        date(2027, 6, 9),
    )
    assert "ROLL_OVER_SEVERANCE" not in steps(MANAGER, on=date(2027, 4, 12))


def test_only_what_is_within_an_executives_limit_is_rolled_over():
    severance = {"amount": 440_000_000, "service_years": 4, "executive": True}
    step = steps(one(worker(59, 20_000_000, 60, severance=severance)))["ROLL_OVER_SEVERANCE"]
    assert step.won == pytest.approx(42_500_000 * 1.1, rel=0.03)  # the tax on a year's 240M, for five years


def test_a_pension_begun_months_ago_may_be_put_off_and_rises_only_for_the_months_to_come():
    step = steps(JUST_CLAIMED)["TIME_NATIONAL_PENSION"]
    assert (step.variant, step.changes.pension_start_age, step.due) == ("suspended", 68, None)
    assert step.value("pension") == 1_300_000  # 50 months at 0.6%, since ten of the 60 have been drawn
    assert "already drawn" in wording.action(step, Status.PROPOSED, planner().law.on(ON), ON).why.text.en


def test_a_part_of_the_pension_is_put_off_where_savings_cannot_bridge_all_of_it():
    data = one(retired(62, pension=2_400_000), 2_300_000, accounts=[account("savings", 120_000_000)])
    step = steps(data)["TIME_NATIONAL_PENSION"]
    share, age = step.changes.pension_deferred_share, step.changes.pension_start_age
    assert (step.variant, step.value("meanwhile")) == ("partly", round(2_400_000 * (1 - share)))
    assert step.value("pension") == round(2_400_000 * (1 + share * 0.072 * (age - 63)), -4)
    study = planner().study(parse_household(data), paths=1_000)
    partly, *whole = study.scores([step.changes, *(Changes(pension_start_age=it) for it in range(63, 69))])
    assert partly.monthly_spending > max(it.monthly_spending for it in whole)
    assert f"{share:.0%}" in wording.action(step, Status.PROPOSED, planner().law.on(ON), ON).title.en


def test_two_credits_never_claim_the_same_tax():
    assert "FILL_PENSION_ACCOUNTS" not in steps(TENANT)
    assert "FILL_PENSION_ACCOUNTS" in steps(TENANT | {"monthly_rent": 0})


def test_money_that_is_needed_sooner_is_not_locked_away():
    assert not {"FILL_PENSION_ACCOUNTS", "REPAY_COSTLY_LOAN"} & steps(STRAINED).keys()
    assert steps(SAVER | {"properties": []})["FILL_PENSION_ACCOUNTS"].changes.pension_contribution == 500_000


def test_nothing_hard_to_take_back_rests_on_a_guess_or_lies_decades_off():
    owner = {"properties": [home(500_000_000)], "spends": 3_000_000}
    assert "START_HOME_PENSION" in steps(one(worker(58, 4_000_000, 60, pension=900_000), **owner))
    assert "START_HOME_PENSION" not in steps(one(with_record(worker(58, 4_000_000, 60)), **owner))
    young = draft(one(worker(33, 4_000_000, 60, pension=1_400_000), saving=800_000, **owner | {"spends": 2_200_000}))
    assert not {"START_HOME_PENSION", "TIME_NATIONAL_PENSION"} & {it.code for it in young.steps}
    assert "HOME_PENSION" in {it.code for it in young.remedies}


@pytest.mark.parametrize("data", [TENANT, FARMER, MANAGER | {"plan": living_on(5_500_000)}])
def test_each_remedy_closes_the_gap(data):
    made, study = draft(data), planner().study(parse_household(data), paths=1_000)
    assert made.together.success_probability < 0.85 and made.remedies
    for remedy in made.remedies:
        assert study.simulate(made.together.changes.then(remedy.changes)).success_probability >= 0.85


def with_statement(data, *monthly):
    rows = [
        Transaction(date(2026, month, 25), None, won, purpose, purpose, name, "", "", Role.SELF, "bank.csv", None, 1)
        for month in (6, 7, 8)
        for name, won, purpose in monthly
    ]
    flows = [it | {"origin": {"file": "bank.csv"}} for it in months_of(4_900_000, 2_900_000)]
    return steps(data, seen=seen_in(parse_household(data | {"cashflow": flows}), rows))


def test_what_the_statements_show_to_be_in_hand_is_not_proposed_again():
    assert "CLAIM_BASIC_PENSION" in with_statement(FARMER, ("국민연금공단", 300_000, Purpose.INCOME))
    assert "CLAIM_BASIC_PENSION" not in with_statement(FARMER, ("기초연금", 349_700, Purpose.INCOME))


def test_only_the_credit_that_is_still_unused_is_promised():
    paying = steps(SAVER | {"members": [SAVER["members"][0] | {"pension_contribution": 500_000}]})
    assert paying["FILL_PENSION_ACCOUNTS"].won == 400_000  # 13.2% of the 3,000,000 that is left


def test_recurring_charges_are_listed_with_their_sum():
    found = with_statement(SAVER, ("넷플릭스", -17_000, Purpose.LIVING), ("멜론", -11_000, Purpose.LIVING))
    assert (found["REVIEW_SUBSCRIPTIONS"].won, found["REVIEW_SUBSCRIPTIONS"].value("names")) == (
        28_000,
        "넷플릭스, 멜론",
    )


DRIVER = {
    "as_of": "2026-11-30",
    "region": "city",
    "members": [
        {"role": "self", "birth_date": "1960-05-02", "employment": "self_employed", "retirement_age": 72}
        | {"gross_monthly_income": 2_200_000, "national_pension": {"expected_monthly": 620_000}},
        {"role": "spouse", "birth_date": "1963-09-14", "employment": "none"}
        | {"national_pension": {"expected_monthly": 0, "insured_years": 7, "back_payable_months": 60}},
    ],
    "accounts": [account("savings", 50_000_000)],
    "properties": [{"name": "집", "kind": "home", "market_value": 400_000_000, "official_value": 275_000_000}],
    "loans": [],
    "plan": {"monthly_expense": 2_350_000},
}


def test_past_sixty_paying_back_needs_rejoining_and_ends_on_the_eve_of_sixty_five():
    step = steps(DRIVER)["COMPLETE_PENSION_RECORD"]
    assert (step.variant, step.due) == ("rejoining", date(2028, 9, 13))


def test_a_basic_pension_due_today_is_given_as_it_stands_though_another_action_will_cut_it():
    claim = next(it for it in draft(DRIVER).steps if it.code == "CLAIM_BASIC_PENSION" and it.who == "self")
    # 2,200,000 + 620,000 + 64,000 of interest + (275M - 85M + 30M) x 4% / 12 is 3,617,000, and the limit 3,952,000.
    assert claim.value("income") == pytest.approx(3_617_000, rel=0.01)
    assert claim.won == 280_000  # 349,700 x 1.5, less two thirds of the pension's A part of 367,000


def test_money_already_left_over_counts_towards_saving_more():
    def remedies(spending):
        data = one(worker(34, 3_000_000, 65, pension=850_000), cashflow=months_of(2_650_000, spending))
        plan = {"monthly_expense": 2_000_000, "monthly_saving": 0}
        return {it.code: it.amount for it in draft(data | {"plan": plan}).remedies}

    assert remedies(1_400_000)["SAVE_MORE"] > 600_000  # a fifth of the pay
    assert "SAVE_MORE" not in remedies(2_650_000)


@pytest.mark.parametrize(
    ("names", "won"),
    [
        (("국민은행 정기예금", "KB Star 정기예금"), 40_000_000),
        (("예금", "적금 만기 예금"), None),  # they may be at one bank
        (("국민은행 정기예금", "신한은행 정기예금"), "no action"),
        (("신한은행 정기예금", "신한저축은행 정기예금"), "no action"),
        (("우체국 예금", "우체국 예금 2"), "no action"),
    ],
)
def test_deposits_are_added_up_by_bank(names, won):
    accounts = [account("time_deposit", 70_000_000) | {"name": it} for it in names]
    step = steps(one(retired(70, pension=1_500_000), accounts=accounts)).get("SPREAD_DEPOSITS")
    assert (step.won if step else "no action") == won


def test_a_gift_to_nobody_named_has_a_title_in_each_language():
    step = steps(one(retired(70, pension=1_500_000), events=[{"kind": "gift", "amount": 60_000_000, "age": 71}]))
    assert wording.title(step["REPORT_GIFT"]).en == "Report the gift"


@pytest.mark.parametrize(
    ("more", "told"), [({}, True), ({"marriage_or_birth": True}, False), ({"name": "전세 보태기"}, False)]
)
def test_a_taxed_gift_for_a_wedding_is_told_of_the_allowance(more, told):
    gift = {"kind": "gift", "name": "아들 결혼", "amount": 70_000_000, "age": 63} | more
    rich = one(retired(62, pension=2_000_000), accounts=[account("brokerage", 500_000_000)], events=[gift])
    assert ("USE_MARRIAGE_ALLOWANCE" in steps(rich)) is told


def test_a_tax_return_is_ranked_by_the_penalty_for_not_filing():
    assert steps(EVENTFUL)["REPORT_GIFT"].lapses == 1_940_000  # a fifth of 9,700,000


def test_cash_that_repays_a_loan_is_not_idle():
    accounts = [account("checking", 80_000_000), account("time_deposit", 90_000_000)]
    person, loan = retired(66, pension=2_000_000), CARD_LOAN | {"balance": 20_000_000}
    step = steps(one(person, accounts=accounts, loans=[loan]))
    assert "REPAY_COSTLY_LOAN" in step
    assert step["MOVE_IDLE_CASH"].value("amount") <= 80_000_000 - 20_000_000 - 3 * 1_500_000


@pytest.mark.parametrize(("savings", "said"), [(10_000_000, True), (2_000_000_000, False)])
def test_the_verdict_says_when_savings_could_not_pay_the_tax_on_the_first_death(savings, said):
    couple = member(80, pension=3_000_000), member(78, role="spouse", pension=3_000_000)
    owned = {"properties": [home(3_000_000_000)], "accounts": [account("savings", savings)]}
    made = draft(household(*couple, plan={"plan_to_age": 82, "monthly_expense": 1_000_000}, **owned))
    assert ("on the first death, the chance is 0%" in wording.verdict(made).text.en) is said
