import json
from datetime import date

import pytest

from testbed.statements import as_text, bank


def call(path, request=None, code="00000", **response):
    return {"path": f"/v2/{path}", "request": request or {}, "response": {"rsp_code": code, **response}}


def bundle(*calls):
    return as_text(json.dumps({"as_of": "20260531", "calls": calls}), "mydata.json")


def accounts(*listed):
    fields = ("account_num", "prod_name", "account_type", "is_consent")
    return call("bank/accounts", account_list=[dict(zip(fields, account, strict=True)) for account in listed])


def transactions(*rows, request=None, **paging):
    fields = ("trans_dtime", "trans_type", "trans_amt", "balance_amt", "trans_memo")
    asked = {"account_num": "1", "from_date": "20260501", "to_date": "20260531", **(request or {})}
    return call(
        "bank/accounts/deposit/transactions",
        asked,
        trans_list=[dict(zip(fields, row, strict=True)) for row in rows],
        **paging,
    )


CHECKING = accounts(("1", "월급통장", "1001", "true"))
FIRST_PAGE = transactions(("20260526120000", "02", "30000.000", "2970000", "관리비"), next_page="p2")
LAST_PAGE = transactions(("20260525", "03", 3_000_000, 3_000_000, "급여"), request={"next_page": "p2"}, next_page=None)


def test_balances_from_strings_or_numbers_and_unknown_ones_stay_unknown(load):
    imported = load(
        bundle(
            accounts(
                ("1", "예금", "1002", True),
                ("2", "숨긴 통장", "1001", "false"),
                ("3", "고장", "1001", "true"),
                ("4", "집 대출", "3220", "true"),
            ),
            call("bank/accounts/deposit/basic", {"account_num": "1"}, exp_date="20270105"),
            call(
                "bank/accounts/deposit/detail",
                {"account_num": "1"},
                detail_list=[{"balance_amt": "20000000.000", "offered_rate": 3.1}],
            ),
            call("bank/accounts/deposit/detail", {"account_num": "3"}, code="50001"),
            call("bank/accounts/loan/basic", {"account_num": "4"}, last_offered_rate="3.90000", exp_date="99991231"),
            call("bank/accounts/loan/detail", {"account_num": "4"}, balance_amt=5_000_000),
            call("bank/irps", irp_list=[{"account_num": "5", "prod_name": "IRP"}]),
            call("bank/irps/basic", {"account_num": "5"}, eval_amt="7000000"),
            call("bank/irps/detail", {"account_num": "5"}, irp_list=[{"eval_amt": "7000000"}]),
            call("invest/accounts", account_list=[{"account_num": "6", "account_name": "위탁", "account_type": "102"}]),
            call("invest/accounts/basic", {"account_num": "6"}, withholdings_amt="500", credit_loan_amt="100000"),
            call(
                "invest/accounts/products",
                {"account_num": "6"},
                prod_list=[
                    {"prod_name": "주식", "eval_amt": "900000.6"},
                    {"prod_name": "미국", "eval_amt": 50, "currency_code": "USD"},
                ],
            ),
            call("insu/insurances", insu_list=[{"insu_num": "7", "prod_name": "종신", "insu_status": "02"}]),
            call("insu/insurances/basic", {"insu_num": "7"}, face_amt=100_000_000),
            call("insu/insurances/payment", {"insu_num": "7"}, pay_cycle="3M", pay_amt=300_000),
            call("card/cards/payment", pay_list=[{"pay_amt": 800_000}]),
            call("card/loans/long-term", long_term_list=[{"balance_amt": "2000000", "int_rate": "13.5"}]),
        )
    )
    household = imported.version.household
    assert imported.report.net_worth_won == 20_000_000 + 7_000_000 + 900_501 - 5_000_000 - 100_000 - 2_000_000
    assert [it.name for it in household.accounts if it.balance is None] == ["숨긴 통장", "고장", "미국"]
    assert (household.accounts[0].rate, household.accounts[0].maturity) == (0.031, date(2027, 1, 5))
    assert [(it.kind, it.rate) for it in household.loans] == [("mortgage", 0.039), ("other", None), ("card", 0.135)]
    assert (household.insurance[0].monthly_premium, household.as_of) == (100_000, date(2026, 5, 31))
    warnings = " ".join(warning.en for warning in imported.report.warnings)
    assert all(cause in warnings for cause in ("50001: the provider's fault", "without consent", "no won value"))


def test_an_overdrawn_account_is_one_debt(load):
    asked = {"account_num": "1"}
    deposit = call("bank/accounts/deposit/detail", asked, detail_list=[{"balance_amt": "-700000"}])
    assert (
        load(
            bundle(CHECKING, deposit, call("bank/accounts/loan/detail", asked, balance_amt=700_000))
        ).report.net_worth_won
        == -700_000
    )


def test_pages_are_joined_and_one_fetched_twice_counts_once(load):
    imported = load(bundle(CHECKING, FIRST_PAGE, LAST_PAGE, FIRST_PAGE))
    month = imported.version.household.cashflow[0]
    assert (month.income, month.spending, month.complete, imported.report.warnings) == (3_000_000, 30_000, True, ())


def test_a_later_statement_of_an_account_in_the_bundle_only_updates_its_balance(load):
    listed = call("bank/accounts", account_list=[{"account_num": "1", "seqno": "1", "prod_name": "월급통장"}])
    detail = call("bank/accounts/deposit/detail", {"account_num": "1"}, balance_amt=2_970_000)
    later = bank(("2026-05-26 12:00", "관리비", -30_000), ("2026-06-10 12:00", "관리비", -20_000), opening=3_000_000)
    imported = load(bundle(listed, detail, FIRST_PAGE, LAST_PAGE), later)
    assert [(it.name, it.balance) for it in imported.version.household.accounts] == [("월급통장", 2_950_000)]
    assert imported.report.spending_won == 50_000


def test_a_missing_page_is_reported_and_its_month_is_not_whole(load):
    imported = load(bundle(CHECKING, FIRST_PAGE))
    assert "only part of that list was read" in imported.report.warnings[0].en
    assert not imported.version.household.cashflow[0].complete


def test_approvals_with_their_cancellations_and_corrections(load):
    def approval(number, status, amount, **more):
        return {
            "approved_num": number,
            "approved_dtime": "20260504120000",
            "status": status,
            "approved_amt": amount,
            **more,
        }

    domestic = [
        approval("1", "01", 10_000),
        approval("1", "02", 10_000, trans_dtime="20260506090000"),
        approval("2", "02", 20_000),
        approval("3", "01", 40_000),
        approval("3", "03", 40_000, modified_amt=35_000),
        approval("4", "04", 1_500),
    ]
    abroad = [approval("5", "01", 10, currency_code="USD", krw_amt=14_000), approval("6", "01", 7, currency_code="EUR")]
    calls = (
        call(f"card/cards/c1/approval-{where}", approved_list=rows)
        for where, rows in (("domestic", domestic), ("overseas", abroad))
    )
    report = load(bundle(*calls)).report
    assert (report.spending_won, [(it.currency, it.units) for it in report.prices]) == (50_500, [("EUR", 7)])


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        (bundle(call("bank/accounts", code="40101")), "40101: bad token"),
        (bundle(call("bank/accounts", code="00001")), "ask again with search_timestamp 0"),  # a success with no data
        (bundle(call("bank/accounts", code="40305")), "closed or suspended"),
        (bundle(CHECKING, transactions(("20260525", "77", 1, 1, ""))), "call 2, trans_type"),
        (bundle(CHECKING, transactions(("20260525", "03", "lots", 1, ""))), "call 2, trans_amt: is not an amount"),
        (bundle(call("bank/accounts", account_list="none")), "must be a list"),
        (as_text('{"rsp_code": "00000", "account_list": []}', "one.json"), "not the calls that they answer"),
        (as_text('{"rsp_code":\n"00000",', "cut.json"), "line 2: is not valid JSON"),
    ],
)
def test_a_bundle_that_cannot_be_used_says_why(refusal, upload, cause):
    assert cause in refusal(upload)


@pytest.mark.parametrize(("policy", "counts_as"), [("누리 종신보험", "transfer"), ("누리 어린이보험", "living")])
def test_money_sent_to_the_one_adult_insured_is_held_and_asked_about(load, rows_of, policy, counts_as):
    insured = (
        call("insu/insurances", insu_list=[{"insu_num": "7", "prod_name": policy}]),
        call("insu/insurances/basic", {"insu_num": "7"}, insured_list=[{"insured_name": "박하늘"}]),
    )
    sent = transactions(
        ("20260520", "02", 500_000, 2_500_000, "박하늘"), ("20260502", "02", 900_000, 3_000_000, "관리비")
    )
    imported = load(bundle(CHECKING, sent, *insured))
    assert [it.counts_as for it in rows_of(imported) if it.amount == -500_000] == [counts_as]
    assert [it.party for it in imported.report.questions] == ["박*늘"]


@pytest.mark.parametrize(("code", "balances"), [("50001", [None]), ("40403", [])])
def test_a_lender_that_did_not_answer_leaves_a_debt_of_unknown_size(load, code, balances):
    household = load(bundle(CHECKING, call("capital/loans", code=code))).version.household
    assert [it.balance for it in household.loans or ()] == balances
