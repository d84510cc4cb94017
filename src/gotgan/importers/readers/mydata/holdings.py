"""Accounts, loans and policies. One without consent, or whose call failed, has an unknown balance and not a zero."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from gotgan.base.precomputed import regex
from gotgan.importers.readers.brokerage import position
from gotgan.importers.readers.mydata.calls import Bundle, Item
from gotgan.importers.reading import Fields, Reading, WholeWon
from gotgan.importers.rules import kind_by_name
from gotgan.importers.wording import message

_DEPOSITS = {"1001": "checking", "1002": "time_deposit", "1003": "installment_savings"}
_LOANS = {"3100": "credit", "3220": "mortgage"}
_PENSIONS = {"105": "pension_savings", "107": "dc"}
_REPAYMENTS = {"02": "level_principal"}  # the one code for which a source was found
_MONTHS_BETWEEN_PREMIUMS = {"1M": 1, "2M": 2, "3M": 3, "6M": 6, "1Y": 12}
_IN_FORCE, _LEASE = "02", "3710"
_LOAN_LIST = regex(r"(?!card/)\w+/(?:loans|bonds)")
_LOAN_DETAIL = regex(r"(?!card/)\w+/(?:loans|bonds|accounts/loan)/detail")
_CARD_LOANS = {
    "revolving": ("is_trans_revolving", "remained_amt"),
    "short-term": ("is_short_loan", "balance_amt"),
    "long-term": ("is_long_loan", "balance_amt"),
}


def read_holdings(bundle: Bundle, reading: Reading) -> None:
    holdings = _Holdings(bundle, reading)
    for number, name, account in holdings.listed("bank/accounts", "account_list", "account_num", "prod_name"):
        if account.text("account_type").startswith("3"):
            holdings.loan("bank/accounts/loan", number, name, account)
        else:
            holdings.deposit(number, name, account)
    holdings.other_loans()
    irps = set()
    for industry in ("bank", "invest", "insu"):
        for number, name, irp in holdings.listed(f"{industry}/irps", "irp_list", "account_num", "prod_name"):
            irps.add(number)
            balance = holdings.total(name, bundle.responses(f"{industry}/irps/basic", number)[-1:], "eval_amt")
            reading.add("accounts", irp.call, name=name, kind="irp", balance=balance)
    for number, name, account in holdings.listed("invest/accounts", "account_list", "account_num", "account_name"):
        if number not in irps:
            holdings.securities(number, name, account)
    for number, name, policy in holdings.listed("insu/insurances", "insu_list", "insu_num", "prod_name"):
        holdings.policy(number, name, policy)
    holdings.card_loans()


def _position(product: Item, name: str) -> Fields:
    value, cost = (product.number(field) if product.in_won else None for field in ("eval_amt", "purchase_amt"))
    return position(name, product.text("prod_code"), product.number("holding_num"), value, cost)


class _Holdings:
    def __init__(self, bundle: Bundle, reading: Reading) -> None:
        self.bundle, self.reading, self.whole = bundle, reading, WholeWon()

    def listed(self, path: str, list_name: str, id_field: str, name_field: str) -> Iterator[tuple[str, str, Item]]:
        items = self.bundle.items(path, list_name)
        for number, item in {self.bundle.asset(item, id_field): item for item in items}.items():
            name = item.text(name_field) or message("name.account").ko
            if not item.flag("is_consent", default=True):
                self.reading.warnings.append(message("mydata.no_consent", name=name))
            yield number, name, item

    def total(self, name: str, items: Sequence[Item], *fields: str) -> int | None:
        if not all(item.in_won for item in items):
            self.reading.warnings.append(message("mydata.foreign", name=name))
        amounts = [item.number(field) for item in items if item.in_won for field in fields]
        known = [amount for amount in amounts if amount is not None]
        return self.whole(sum(known, Decimal(0))) if known else None

    def foreign_part(self, name: str, kind: str, items: Sequence[Item], *fields: str) -> None:
        """An account of its own with no balance, so that the part in won does not pass for the whole."""
        if held := [it for it in items if not it.in_won and any(map(it.number, fields))]:
            self.reading.add("accounts", held[0].call, name=message("name.foreign", account=name).ko, kind=kind)

    def deposit(self, number: str, name: str, account: Item) -> None:
        code = account.text("account_type")
        invested = code.startswith("2")
        path = "bank/accounts/invest" if invested else "bank/accounts/deposit"
        details = self.bundle.items(f"{path}/detail", "detail_list", number)
        details = list({detail.text("currency_code"): detail for detail in details}.values())
        basic = next(iter(self.bundle.items(f"{path}/basic", "basic_list", number)), account)
        balance = self.total(name, details, "eval_amt" if invested else "balance_amt")
        owed = self.total(name, self.bundle.responses("bank/accounts/loan/detail", number)[-1:], "balance_amt")
        if owed or (balance and balance < 0):
            rate = self.bundle.latest("bank/accounts/loan/basic", number).rate("last_offered_rate")
            owed = abs(min(balance or 0, 0) or owed or 0)
            self.reading.add("loans", account.call, name=name, kind="overdraft", balance=owed, rate=rate)
            return
        named = kind_by_name("accounts", name)
        by_code = "brokerage" if invested else _DEPOSITS.get(code, named or "savings")
        self.reading.add(
            "accounts",
            (details or [account])[0].call,
            name=name,
            kind=named if named in ("isa", "pension_savings", "irp") else by_code,
            balance=balance,
            rate=details[0].rate("offered_rate") if details else None,
            maturity=basic.day("exp_date"),
            opened=basic.day("issue_date"),
        )
        if balance is not None:
            self.foreign_part(name, by_code, details, "eval_amt", "balance_amt")

    def other_loans(self) -> None:
        """Those of insurers, finance companies and other lenders, and any whose list was not saved."""
        names = self.bundle.names()
        for path in filter(_LOAN_LIST.fullmatch, names):
            id_field = "bond_num" if path.endswith("bonds") else "account_num"
            for number, name, account in self.listed(path, "account_list", id_field, "prod_name"):
                if number in self.bundle.assets(f"{path}/oplease/basic") or account.text("account_type") == _LEASE:
                    self.reading.warnings.append(message("mydata.lease", name=name))
                    self.bundle.responses(f"{path}/oplease/basic", number)
                else:
                    self.loan(path, number, name, account)
        for path in (name.removesuffix("/detail") for name in names if _LOAN_DETAIL.fullmatch(name)):
            for number in self.bundle.unread(f"{path}/detail"):
                self.loan(path, number, message("name.loan").ko, Item(0, {}))

    def loan(self, path: str, number: str, name: str, account: Item) -> None:
        basic, detail = (
            next(reversed(self.bundle.items(f"{path}/{part}", f"{part}_list", number)), account)
            for part in ("basic", "detail")
        )
        if detail.number("balance_amt") is None:
            self.reading.warnings.append(message("mydata.no_loan_balance", name=name))
        paid = self.bundle.items(f"{path}/transactions", "trans_list", number)
        # The median, since one payment may be an early repayment or the loan's own payout.
        amounts = sorted(amount for item in paid if item.number("int_amt") and (amount := item.number("trans_amt")))
        self.reading.add(
            "loans",
            detail.call or account.call,
            name=name,
            kind=_LOANS.get(account.text("account_type")) or kind_by_name("loans", name) or "other",
            balance=self.total(name, [detail], "balance_amt"),
            rate=basic.rate("last_offered_rate") or basic.rate("int_rate"),
            monthly_payment=round(amounts[(len(amounts) - 1) // 2]) if amounts else None,
            maturity=basic.day("exp_date"),
            repayment=_REPAYMENTS.get(basic.code("repay_method")),
        )

    def securities(self, number: str, name: str, account: Item) -> None:
        basics = self.bundle.items("invest/accounts/basic", "basic_list", number)
        products = self.bundle.items("invest/accounts/products", "prod_list", number)
        named = kind_by_name("accounts", name)
        kind = named if named in ("isa", "irp") else _PENSIONS.get(account.text("account_type"), "brokerage")
        cash = self.total(name, basics, "withholdings_amt")
        if kind == "brokerage" and products:  # one row a holding, as 뱅크샐러드 lists them
            for product in products:
                title = product.text("prod_name") or name
                value = self.total(title, [product], "eval_amt")
                held = [_position(product, title)] if product.number("holding_num") else None
                self.reading.add("accounts", product.call, name=title, kind=kind, balance=value, holdings=held)
            if cash and cash > 0:
                self.reading.add("accounts", account.call, name=name, kind=kind, balance=cash)
            self.foreign_part(name, kind, basics, "withholdings_amt")
        else:
            answered = self.bundle.responses("invest/accounts/products", number)
            value = (self.total(name, products, "eval_amt") or 0) + max(cash or 0, 0) if answered else None
            held = [_position(it, it.text("prod_name") or name) for it in products if it.number("holding_num")]
            terms = {"opened": account.day("issue_date"), "holdings": held or None}
            self.reading.add("accounts", account.call, name=name, kind=kind, balance=value, **terms)
            self.foreign_part(name, kind, [*basics, *products], "withholdings_amt", "eval_amt")
        if owed := (self.total(name, basics, "credit_loan_amt", "mortgage_amt") or 0) - min(cash or 0, 0):
            self.reading.add("loans", account.call, name=name, kind="other", balance=owed)

    def policy(self, number: str, name: str, policy: Item) -> None:
        if policy.text("insu_status") and policy.code("insu_status") != _IN_FORCE:
            self.reading.warnings.append(message("mydata.policy_status", name=name, code=policy.code("insu_status")))
        payment = self.bundle.latest("insu/insurances/payment", number)
        amount, months = self.total(name, [payment], "pay_amt"), _MONTHS_BETWEEN_PREMIUMS.get(payment.text("pay_cycle"))
        premium = round(amount / months) if amount is not None and months else None
        self.reading.add(
            "insurance", policy.call, name=name, monthly_premium=premium, premium_until=payment.day("pay_end_date")
        )

    def card_loans(self) -> None:
        """A bill not yet due is no debt; what is carried over or borrowed is."""
        for path, (flag, field) in _CARD_LOANS.items():
            loans = self.bundle.items(f"card/loans/{path}", f"{path.replace('-', '_')}_list")
            if not self.bundle.responses(f"card/loans/{path}"):
                loans = [it for it in self.bundle.responses("card/loans") if it.flag(flag, default=False)]
            for loan in loans:
                name = loan.text("loan_name") or message(f"name.{path}").ko
                if (balance := self.total(name, [loan], field)) is None:
                    self.reading.warnings.append(message("mydata.no_loan_balance", name=name))
                if balance != 0:
                    terms = {"rate": loan.rate("int_rate"), "maturity": loan.day("exp_date")}
                    self.reading.add("loans", loan.call, name=name, kind="card", balance=balance, **terms)
