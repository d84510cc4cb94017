"""Loans: the payment, a change of rate, the fee for repaying early, and the most that can be borrowed."""

from fractions import Fraction
from typing import Any

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations import stored
from gotgan.chat.calculations.home_count import keeps_a_home
from gotgan.chat.calculations.homes import is_regulated
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact, computed
from gotgan.household.model import PENSION_KINDS, AccountKind, Loan
from gotgan.law import loans

_A_NEW_LOAN = r"받[으을아고]|빌[리려릴]|(?:대출|융자)[을를]? ?내|새로|추가|borrow|take out|new loan"
_REPAYMENTS = {"level_payment": "level", "level_principal": "equal_principal", "bullet": "bullet"}
_PRICE_STEP = 1_000_000
_USUAL_RATE, _USUAL_YEARS = 0.045, 30


def _payment(sheet: Sheet) -> Sentence:
    if sheet.mentions("체증"):
        raise Cannot(say("cannot.rising"))
    is_theirs = "amount" not in sheet.given and not sheet.mentions(_A_NEW_LOAN)
    held = stored.one(sheet, "loans") if is_theirs else None
    amount, rate = (
        sheet.get("amount", stored.fact(sheet, held, "balance")),
        sheet.get("rate", _rate(sheet, held, "rate")),
    )
    if (repaid := sheet.optional("repaid") or 0) >= amount > 0:
        raise Missing("repaid")
    amount = sheet.amounts["amount"] = amount - repaid
    way = sheet.choose(
        "repayment",
        equal_principal=r"원금 ?균등|(?:equal|level) principal",
        bullet=r"만기 ?일시|이자만|interest.only",
        level="원리금",
    )
    if held and held.repayment and not way:
        way = sheet.chosen("repayment", _REPAYMENTS[held.repayment], stored.source(sheet, held))
    left = _years_left(sheet, held)
    if held:
        sheet.mentions(r"줄이|줄여|늘리|늘려|바[꾸꿔뀌]|남은|앞으로|오르|올라|내리|내려")
    if "years" not in sheet.given and not left and "interest" in sheet.notions and way in (None, "bullet"):
        return sheet.result("interest_only", monthly=amount * rate / 12, yearly=amount * rate)
    years = sheet.get("years", left)
    sheet.amounts["first_interest"] = amount * rate / 12
    if grace := sheet.optional("grace_years") or 0:
        return _after_a_grace(sheet, amount, rate, years, way, grace)
    if years % 1:
        statement = _by_the_month(sheet, amount, rate, years, way)
    else:
        statement = sheet.run(amount=amount, rate=rate, years=years, repayment=way).statement
    months, balance, paid, charged = round(12 * years), float(amount), 0.0, 0.0
    for month in range(min(months, 12)):
        interest = balance * float(rate) / 12
        parts = {"bullet": balance * (month == months - 1), "equal_principal": float(amount) / months}
        part = parts.get(way or "", sheet.amounts["monthly_won"] - interest)
        balance, paid, charged = balance - part, paid + part + interest, charged + interest
    if repaid:
        saved = repaid * rate / 12 if "interest" in sheet.notions else sheet.amounts["monthly_won"] * repaid / amount
        sheet.amounts["saved"] = saved
    sheet.amounts |= {"first_year": paid, "first_years_interest": charged}
    return statement


def _rate(sheet: Sheet, held: Loan | None, attribute: str) -> Fact | None:
    known = stored.fact(sheet, held, attribute)
    return known and known._replace(value=float(known.value))


def _years_left(sheet: Sheet, held: Loan | None) -> Fact | None:
    if not (held and held.maturity):
        return None
    months = 12 * (held.maturity.year - sheet.law.day.year) + held.maturity.month - sheet.law.day.month
    return Fact(Fraction(months, 12), stored.source(sheet, held)) if months > 0 else None


def _due(amount: float, rate: float, years: float, way: Any) -> loans.Payments:
    if round(12 * years) < 1:
        raise Missing("years")
    return loans.payments(float(amount), float(rate), round(12 * years), way or "level")


def _by_the_month(sheet: Sheet, amount: float, rate: float, years: float, way: Any) -> Sentence:
    due = _due(amount, rate, years, way)
    return sheet.result("part_years", monthly_won=due.first, last_payment_won=due.last, total_interest_won=due.interest)


def _after_a_grace(sheet: Sheet, amount: float, rate: float, years: float, way: Any, grace: float) -> Sentence:
    """The term includes the grace period, unless it is said as 3년 거치 27년 상환."""
    term = years if sheet.mentions(r"거치 ?(?:후 ?)?\d+ ?년 ?(?:간 ?)?(?:분할 ?)?상환") else years - grace
    due, interest = _due(amount, rate, term, way), amount * rate
    length = sheet.figure("term", term, Unit.YEARS)
    in_all = due.interest + float(interest * grace)
    return sheet.result("grace", meanwhile=interest / 12, term=length, then=due.first, total_interest_won=in_all)


def _rate_change(sheet: Sheet) -> Sentence:
    held = [] if "amount" in sheet.given else stored.taken(sheet, stored.every(sheet, "loans"))
    change = sheet.get("amount", stored.total(sheet, held)) * sheet.get("rate_change")
    return sheet.result("rate_change", monthly=change / 12, yearly=change)


def _refinanced(sheet: Sheet) -> Sentence:
    def fits(loan: Loan) -> bool:
        return sheet.is_as_on_file("amount", stored.fact(sheet, loan, "balance"))

    held = None if {"amount", "old_rate"} <= sheet.given.keys() else stored.one(sheet, "loans", fits)
    amount = sheet.get("amount", stored.fact(sheet, held, "balance"))
    old = sheet.get("old_rate", _rate(sheet, held, "rate"))
    change = amount * (sheet.get("new_rate") - old)
    return sheet.result(
        "interest_rises" if change > 0 else "interest_falls", monthly=abs(change) / 12, yearly=abs(change)
    )


def _prepayment(sheet: Sheet) -> Sentence:
    def fits(loan: Loan) -> bool:
        repaid = sheet.given["amount"].value(Measure.WON) if "amount" in sheet.given else None
        return not (repaid and loan.balance) or repaid <= loan.balance

    is_anybodys = {"amount", "since_borrowed"} <= sheet.given.keys() and not stored.is_named(sheet, "loans")
    held = None if is_anybodys else stored.one(sheet, "loans", fits)
    amount, rate = sheet.get("amount", stored.fact(sheet, held, "balance")), _rate(sheet, held, "prepayment_fee_rate")
    if "since_borrowed" not in sheet.given and (taken_on := stored.fact(sheet, held, "taken_on")):
        borrowed_on = sheet.note("borrowed_on", taken_on, Unit.DATE)
    else:
        borrowed_on = sheet.years_ago(sheet.get("since_borrowed"))
    is_mortgage = Fact(held.kind == "mortgage", stored.source(sheet, held)) if held else None
    secured = sheet.flag("is_mortgage", "주담대|담보|mortgage", is_mortgage)
    secured = False if sheet.mentions("신용") else secured
    return sheet.run({"fee_rate": rate}, amount=amount, borrowed_on=borrowed_on, is_mortgage=secured).statement


def _borrower(sheet: Sheet) -> dict[str, Any]:
    facts, pay, payments = sheet.facts, None, None
    if facts and all(it.pay is not None for it in facts.people) and any(it.pay for it in facts.people):
        pay = Fact(12 * sum(it.pay or 0 for it in facts.people), facts.rows("members"))
    # A loan on a lease deposit is repaid with the deposit, and a mortgage with the home that is sold.
    kept = [it for it in facts.household.loans or () if not it.secured_on and it.kind != "mortgage"] if facts else []
    if "other_yearly_payments" in sheet.given:
        payments = sheet.get("other_yearly_payments")
    elif (
        facts
        and sheet.is_as_on_file("yearly_income", pay)
        and (paid := 12 * sum(it.monthly_payment or 0 for it in kept))
    ):
        payments = sheet.note("other_yearly_payments", Fact(paid, facts.rows("loans", kept)))
    provinces = Fact(False, sheet.stated) if sheet.mentions("지방") else None
    counted = keeps_a_home(sheet)
    keeps = sheet.flag("keeps_a_home", "" if counted else "다주택|2주택|한 ?채 더|추가로|second home", counted)
    return {
        "yearly_income": sheet.get("yearly_income", pay),
        "other_yearly_payments": payments,
        "regulated_area": is_regulated(sheet, "regulated_area", provinces),
        "capital_area": sheet.flag("capital_area", "수도권|경기|인천|capital", provinces),
        "first_home": sheet.flag("first_home", "생애 ?최초|첫 ?집|first"),
        "homes_kept": 1 if keeps else None,
    }


def _limit(sheet: Sheet) -> Sentence:
    return sheet.run(purchase_price=sheet.get("purchase_price"), **_borrower(sheet)).statement


def _terms(sheet: Sheet, borrower: dict[str, Any]) -> loans.Mortgage:
    if (regulated := borrower["regulated_area"]) is None:
        regulated = sheet.flag("regulated_area", "", sheet.assumption("regulated_area", True))
    return loans.Mortgage(
        price=0,
        rate=float(sheet.get("rate", default=_USUAL_RATE)),
        years=max(int(sheet.get("years", default=_USUAL_YEARS)), 1),
        yearly_income=float(borrower["yearly_income"]),
        other_payments=borrower["other_yearly_payments"] or 0,
        regulated=bool(regulated),
        capital_area=bool(borrower["capital_area"]),
        first_home=bool(borrower["first_home"]),
        homes_kept=borrower["homes_kept"] or 0,
        fixed_rate=bool(sheet.flag("fixed_rate", "고정 ?금리|fixed")),
    )


def _by_income(sheet: Sheet) -> Sentence:
    limit = loans.loan_limit(sheet.law, _terms(sheet, _borrower(sheet)))
    return sheet.result("income_limit", most=sheet.figure("most", limit.by_income, Unit.WON))


def _affordable(sheet: Sheet) -> Sentence:
    cash, terms = float(sheet.get("own_money", _own_money(sheet))), _terms(sheet, _borrower(sheet))

    def lent(steps: int) -> int:
        return loans.loan_limit(sheet.law, terms._replace(price=steps * _PRICE_STEP)).most

    # The cap falls as the price rises, so the price within reach is sought from the top down.
    top = int(cash + (loans.loan_limit(sheet.law, terms).by_income or 0)) // _PRICE_STEP
    while top and (reach := int(cash + lent(top)) // _PRICE_STEP) < top:
        top = max(reach, top - top // 100 - 1)
    return sheet.result("affordable", price=top * _PRICE_STEP, loan=sheet.figure("loan", lent(top), Unit.WON))


def _own_money(sheet: Sheet) -> Fact | None:
    """Without retirement accounts. An owner's equity depends on the tax on a sale, so an owner is asked."""
    if not sheet.facts or sheet.facts.homes or sheet.facts.household.accounts is None:
        return None
    household, locked = sheet.facts.household, {*PENSION_KINDS, AccountKind.YELLOW_UMBRELLA}
    free = [it.balance for it in household.accounts or () if it.kind not in locked]
    free += [it.market_value for it in household.properties or () if it.kind == "lease_deposit"]
    owed = sum(it.balance or 0 for it in household.loans or () if it.secured_on)
    rows = (sheet.facts.rows(it) for it in ("accounts", "properties", "loans"))
    return None if None in free else computed("own_money", max(sum(it or 0 for it in free) - owed, 0), *rows)


_AMOUNT = Slot("amount", Measure.WON, loose=True)
_RATE, _YEARS = Slot("rate", Measure.RATE, loose=True), Slot("years", Measure.YEARS, loose=True)
_INCOME = Slot("yearly_income", Measure.YEARLY, before="연봉|소득|월급|수입|income|salary|earn")
_BUYING = "buy regulated first_home many_homes house_price dsr ltv stress interest wage mortgage loan borrow limit home"
_OTHER_PAYMENTS = Slot("other_yearly_payments", Measure.YEARLY, before="(?:기존|다른)[가-힣 ]{0,6}(?:원리금|상환액)")
CALCULATIONS = (
    Calculation(
        "loan-limit",
        ("loan limit", "borrow limit", "loan can", "borrow can", "ltv"),
        _BUYING,
        (_INCOME, _OTHER_PAYMENTS, Slot("purchase_price", Measure.WON, loose=True), _RATE, _YEARS),
        _limit,
        cue=r"^(?!.*주택 ?연금).*(?:집|아파트|주택(?! ?담보)|ltv|home|house|flat)",
        quotes=("lending.dsr",),
        reads="sell one_home",
        fed="homes_kept",
        parties="spouse",
    ),
    Calculation(
        "income-limit",
        ("loan limit", "borrow limit", "loan can", "borrow can"),
        _BUYING,
        (_INCOME, _OTHER_PAYMENTS, _RATE, _YEARS),
        _by_income,
        cue=r"dsr|주담대|담보|mortgage",
        quotes=("lending.dsr",),
        parties="spouse",
    ),
    Calculation(
        "prepayment-fee",
        ("prepay fee", "prepay", "repay fee"),
        "loan mortgage fee repay partial penalty borrow early",
        (_AMOUNT, Slot("since_borrowed", Measure.YEARS, loose=True), Slot("fee_rate", Measure.RATE, loose=True)),
        _prepayment,
        unprompted=True,
        cue=r"수수료|fee|penalty",
        fed="borrowed_on",
        dated=True,
        rows="loans",
    ),
    Calculation(
        "rate-change",
        ("loan interest rise", "loan interest cut"),
        "mortgage jeonse",
        (_AMOUNT, Slot("rate_change", Measure.POINTS, loose=True)),
        _rate_change,
        cue=r"%p|포인트|point",
        rows="loans",
        parties="spouse",
        supposed=True,
    ),
    Calculation(
        "new-rate",
        ("loan interest",),
        "mortgage jeonse transfer rise cut change",
        (_AMOUNT, Slot("old_rate", Measure.RATE, "from", "^ ?에서"), Slot("new_rate", Measure.RATE, "to", "^ ?으?로")),
        _refinanced,
        cue=r"\d ?(?:%|프로|퍼)?로 ?(?:갈아|대환|바[꾸뀌꿔]|내[리려]|낮|오르|올[라리]|인[상하])|% to \d",
        rows="loans",
        parties="spouse",
    ),
    Calculation(
        "loan-payment",
        ("loan", "borrow", "level_payment"),
        "mortgage interest repay borrow jeonse maturity buy business car first_home home duration transfer",
        (
            Slot("grace_years", Measure.YEARS, "거치|grace", "^ ?(?:거치|grace)", telling=True),
            Slot("repaid", Measure.WON, after="^[을를만 ]*(?:먼저 |미리 |더 |중도 ?)?(?:갚으면|갚고|상환하[면고])"),
            _AMOUNT,
            _RATE,
            Slot("years", Measure.YEARS, "만기|상환", "^ ?(?:간 ?)?(?:분할 ?)?(?:상환|만기)", loose=True),
        ),
        _payment,
        cue=r"^(?!.*증여세)(?=.*(?:\d|[년프퍼]|이자|interest)).*(?:달|월|상환|갚|이자|원리금|month|payment|interest)",
        words="고정 ?금리|fixed|(?:납입|납부)액",
        never=r"지금까지|그동안|여태|이제껏|so far",
        rows="loans",
    ),
    Calculation(
        "affordable",
        ("home",),
        _BUYING,
        (_INCOME, _OTHER_PAYMENTS, Slot("own_money", Measure.WON, loose=True), _RATE, _YEARS),
        _affordable,
        unprompted=True,
        cue=r"얼마 ?짜리.{0,12}(?:살|사도|구입|매수)|(?:집|아파트).{0,4}얼마까지.{0,3}살 ?수"
        r"|how (?:much|expensive).{0,20}afford",
        words="afford|expensive|구입|살 ?수",
        parties="spouse",
    ),
)
