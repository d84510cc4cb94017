"""Loans: the payment, a change of rate, the fee for repaying early, and the most that can be borrowed."""

from datetime import timedelta
from typing import Any

from gotgan.base.figures import Sentence, Source, Unit
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact
from gotgan.household.model import Loan
from gotgan.law import loans

REGULATED = r"조정 ?(?:대상)? ?지역|규제 ?지역|투기 ?과열|서울|강남|regulated|seoul"
_PAY = Slot("yearly_pay", Measure.YEARLY, before="연봉|소득|월급|수입|income|salary|earn")
_LOAN_WORDS = {"mortgage": "주담대|담보", "card": "카드론", "credit": "신용", "overdraft": "마통|마이너스"}
_PRICE_STEP = 1_000_000


def _payment(sheet: Sheet) -> Sentence:
    principal, rate, months = sheet.get("principal"), sheet.get("rate"), int(sheet.get("term"))
    if months < 1:
        raise Missing("term")
    way: loans.Repayment = "level"
    if sheet.mentions(r"원금 ?균등|(?:equal|level) principal"):
        way = "equal_principal"
    elif sheet.mentions(r"만기 ?일시|이자만|interest.only|bullet"):
        way = "bullet"
    if sheet.mentions("거치|체증|grace"):
        raise Cannot(say("cannot.grace"))
    sheet.choose("repayment", way, assumed=way == "level" and not sheet.mentions("원리금|level"))
    due = loans.payments(float(principal), float(rate), months, way)
    last = {} if way == "level" else {"last": due.last}
    return sheet.result(f"loan.{way}", first=due.first, interest=due.interest, **last)


def _loans_named(sheet: Sheet) -> list[Loan]:
    held = list(sheet.facts.household.loans or ()) if sheet.facts else []
    unspaced = sheet.text.replace(" ", "")
    by_name = [it for it in held if it.name.replace(" ", "").lower() in unspaced]
    kinds = [kind for kind, words in _LOAN_WORDS.items() if sheet.mentions(words)]
    return by_name or [it for it in held if not kinds or it.kind in kinds]


def _balance(sheet: Sheet, held: list[Loan]) -> Fact | None:
    if not (sheet.facts and held) or any(it.balance is None for it in held):
        return None
    return Fact(sum(it.balance or 0 for it in held), sheet.facts.rows("loans", held))


def _rate_change(sheet: Sheet) -> Sentence:
    change = sheet.get("principal", _balance(sheet, _loans_named(sheet))) * sheet.get("rate_change")
    return sheet.result("rate_change", monthly=change / 12, yearly=change)


def _prepayment(sheet: Sheet) -> Sentence:
    held = _loans_named(sheet)
    loan = held[0] if len(held) == 1 else None
    known = _balance(sheet, held) if loan else None
    amount, today = sheet.get("repaid", known), sheet.law.day
    since = (
        Fact(round((today - loan.taken_on).days / 30.44), known.source) if loan and known and loan.taken_on else None
    )
    borrowed = today - timedelta(days=round(sheet.get("since_borrowed", since) * 365 / 12))
    own_rate = (
        Fact(float(loan.prepayment_fee_rate), known.source) if loan and known and loan.prepayment_fee_rate else None
    )
    usual = loans.typical_fee_rate(sheet.law, borrowed, mortgage=not sheet.mentions("신용"))
    fee = loans.prepayment_fee(sheet.law, amount, sheet.get("fee_rate", own_rate, usual), borrowed, today)
    return sheet.result("prepayment", fee=fee)


def _terms(sheet: Sheet) -> loans.Mortgage:
    facts, pay = sheet.facts, None
    if facts and all(it.pay is not None for it in facts.people) and any(it.pay for it in facts.people):
        pay = Fact(12 * sum(it.pay or 0 for it in facts.people), facts.rows("members"))
    income, others = sheet.get("yearly_pay", pay), 0
    # A loan on a lease deposit is repaid with the deposit, and a mortgage with the home that is sold.
    kept = [it for it in facts.household.loans or () if not it.secured_on and it.kind != "mortgage"] if facts else []
    if facts and (paid := 12 * sum(it.monthly_payment or 0 for it in kept)):
        others = sheet.note("other_payments", Fact(paid, facts.rows("loans", kept)))
    regulated = sheet.flag("regulated", REGULATED, default=True)
    return loans.Mortgage(
        price=0,
        rate=float(sheet.get("rate", default=0.04)),
        years=max(int(sheet.get("term", default=360)) // 12, 1),
        yearly_income=float(income),
        other_payments=others,
        regulated=regulated,
        capital_area=regulated
        or sheet.flag("capital_area", "수도권|경기|인천|capital", default=not sheet.mentions("지방")),
        first_home=sheet.flag("first_home", "생애 ?최초|첫 ?집|first", default=False),
        homes_kept=int(sheet.flag("keeps_home", "다주택|2주택|한 ?채 더|추가로|second home", default=False)),
    )


def _limit(sheet: Sheet) -> Sentence:
    price = float(sheet.get("price"))
    limit = loans.loan_limit(sheet.law, _terms(sheet)._replace(price=price))
    return sheet.result("loan_limit", most=limit.most, by_value=limit.by_value, by_income=limit.by_income or 0)


def _affordable(sheet: Sheet) -> Sentence:
    cash, terms = float(sheet.get("own_money", _own_money(sheet))), _terms(sheet)

    def lent(steps: int) -> int:
        return loans.loan_limit(sheet.law, terms._replace(price=steps * _PRICE_STEP)).most

    # The cap falls as the price rises, so the price within reach is sought from the top down.
    top = int(cash + min(loans.loan_limit(sheet.law, terms).by_income or 0, 4 * cash)) // _PRICE_STEP
    while top and (reach := int(cash + lent(top)) // _PRICE_STEP) < top:
        top = max(reach, top - top // 100 - 1)
    return sheet.result("affordable", price=sheet.figure("price", top * _PRICE_STEP, Unit.WON), loan=lent(top))


def _own_money(sheet: Sheet) -> Fact | None:
    """Without pension accounts. An owner's equity depends on the tax on a sale, so an owner is asked."""
    if not sheet.facts or sheet.facts.homes or sheet.facts.household.accounts is None:
        return None
    household = sheet.facts.household
    free: list[Any] = [
        it.balance
        for it in household.accounts or ()
        if it.kind not in ("pension_savings", "irp", "dc", "yellow_umbrella")
    ]
    free += [it.market_value for it in household.properties or () if it.kind == "lease_deposit"]
    owed = sum(it.balance or 0 for it in household.loans or () if it.secured_on)
    rows = (sheet.facts.rows(it) for it in ("accounts", "properties", "loans"))
    return None if None in free else Fact(max(sum(free) - owed, 0), Source.computed("own_money", *rows))


_RATE, _TERM = Slot("rate", Measure.RATE, loose=True), Slot("term", Measure.MONTHS, loose=True)
_BUYING = """buy regulated first_home many_homes house_price dsr ltv stress interest financial_income wage mortgage loan
borrow limit"""
CALCULATIONS = (
    Calculation(
        "loan_payment",
        ("loan", "borrow", "level_payment"),
        "mortgage interest financial_income repay level_payment borrow jeonse maturity loan buy",
        (Slot("principal", Measure.WON, loose=True), _RATE, _TERM),
        _payment,
        cue=r"달|월|상환|갚|이자|원리금|month|payment|interest",
    ),
    Calculation(
        "rate_change",
        ("loan interest rise", "loan interest cut"),
        "mortgage financial_income jeonse",
        (Slot("principal", Measure.WON, loose=True), Slot("rate_change", Measure.POINTS, loose=True)),
        _rate_change,
        cue=r"%p|포인트|point",
    ),
    Calculation(
        "prepayment",
        ("prepay",),
        "loan mortgage fee repay",
        (
            Slot("repaid", Measure.WON, loose=True),
            Slot("since_borrowed", Measure.MONTHS, loose=True),
            Slot("fee_rate", Measure.RATE, loose=True),
        ),
        _prepayment,
    ),
    Calculation(
        "loan_limit",
        ("loan limit", "borrow limit", "loan can", "borrow can"),
        _BUYING,
        (_PAY, Slot("price", Measure.WON, loose=True), _RATE, _TERM),
        _limit,
    ),
    Calculation(
        "affordable",
        ("home",),
        _BUYING,
        (_PAY, Slot("own_money", Measure.WON, loose=True), _RATE, _TERM),
        _affordable,
        unprompted=True,
        cue=r"얼마 ?짜리.{0,12}(?:살|사도|구입|매수)|(?:집|아파트).{0,4}얼마까지.{0,3}살 ?수"
        r"|how (?:much|expensive).{0,20}afford",
    ),
)
