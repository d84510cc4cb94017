"""Deposits: their interest, its tax and their insurance, and what saving comes to."""

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations import stored
from gotgan.chat.calculations.savings import with_local_tax
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact
from gotgan.household.model import Account


def _deposit(sheet: Sheet) -> Account | None:
    """With an amount stated, only one that holds just so much."""
    if "deposited" not in sheet.given:
        return stored.one(sheet, "deposits") if stored.spoken_of(sheet, "deposits") else None
    amount = sheet.given["deposited"].value(Measure.SUM)
    return None if "rate" in sheet.given else stored.one(sheet, "deposits", lambda it: it.balance == amount)


def _interest(sheet: Sheet) -> Sentence:
    """Paid at maturity, and simple unless said to compound, as Korean deposits and instalment savings quote it."""
    interest, principal, months = sheet.optional("interest"), 0, 12
    if interest is None:
        instalment = sheet.mentions(r"적금|(?:매달|매월|다달이|월|달에) ?(?=\d[\d만원 ]*(?:씩|넣|부))|씩")
        held = None if instalment else _deposit(sheet)
        amount, known = sheet.get("deposited", stored.fact(sheet, held, "balance")), stored.fact(sheet, held, "rate")
        rate, months = (
            sheet.get("rate", known and known._replace(value=float(known.value))),
            sheet.get("term", default=12),
        )
        if months < 1:
            raise Missing("term")
        principal = amount * (months if instalment else 1)
        if sheet.mentions("복리|compound"):
            interest = _grown(sheet, float(amount), float(rate), float(months), bool(instalment)) - float(principal)
        else:
            interest = amount * rate * (months * (months + 1) / 24 if instalment else months / 12)
        sheet.flag("instalment_savings", "", Fact(bool(instalment), sheet.stated))
    limit = sheet.law["savings_terms.tax_free_limit"] if sheet.mentions(r"비과세 ?(?:종합)? ?(?:저축|통장)") else 0
    taxed = interest * (max(principal - limit, 0) / principal if principal else not limit)
    due = with_local_tax(sheet, taxed, sheet.law["tax.financial_rate"])
    if taxed > sheet.law["tax.financial_threshold"]:
        sheet.remarks.append(say("over_the_line", threshold=sheet.law.figure("tax.financial_threshold")))
    result = sheet.result("interest", interest=interest, tax=due, net=interest - due)
    matured = [sheet.result("matured", total=principal + interest - due)] if principal else []
    sheet.amounts |= {"net_a_month": (interest - due) / months, "tax_a_month": due / months}
    if principal and sheet.mentions("한 ?달|월 ?(?:이자|얼마)|매달 (?:이자|얼마)|a month|monthly"):
        matured.append(sheet.result("by_month", gross=interest / months, after=(interest - due) / months))
    return sheet.with_parts(Sentence.join(" ", [result, *matured]), due)


def _grown(sheet: Sheet, amount: float, rate: float, months: float, is_monthly: bool) -> float:
    """Instalments are paid at the start of each month. A single sum compounds yearly unless it is said otherwise."""
    by_month = sheet.flag(
        "monthly_compounding", "월 ?복리|compounded monthly", sheet.assumption("compounding", is_monthly)
    )
    step = 1 + rate / 12 if by_month else (1 + rate) ** (1 / 12)
    return float(sum(amount * step**it for it in range(1, int(months) + 1)) if is_monthly else amount * step**months)


def _growth(sheet: Sheet) -> Sentence:
    is_monthly = bool(sheet.mentions("매달|매월|다달이|월 ?(?=\\d)|달에|씩|a month|monthly(?! comp)"))
    if sheet.mentions("매년|해마다|[1일] ?년에|a year for|each year|every year"):
        raise Cannot(say("cannot.yearly_saving"))
    amount, rate, months = float(sheet.get("deposited")), float(sheet.get("rate")), float(sheet.get("term"))
    total = _grown(sheet, amount, rate, months, is_monthly)
    return sheet.result("growth", total=total, gain=total - amount * (months if is_monthly else 1))


def _financial(sheet: Sheet) -> Sentence:
    parts = [it for name in ("interest_a_year", "dividends") if (it := sheet.optional(name))]
    income = sum(parts) or sheet.get("financial_income")
    korean = 0 if parts and "dividends" not in sheet.given else sheet.optional("of_which_korean_dividends")
    high = sheet.optional("of_which_high_dividends")
    if high is None and "dividends" in sheet.given and sheet.mentions("고배당|high.dividend"):
        high = sheet.note("of_which_high_dividends", Fact(sheet.amounts["dividends"], sheet.stated))
    reply = sheet.run(
        financial_income=income,
        of_which_korean_dividends=korean if high is None else korean or high,
        of_which_high_dividends=high,
    )
    sheet.amounts["financial_income"] = income
    over = max(income - sheet.law["tax.financial_threshold"], 0)
    return Sentence.join(" ", [reply.statement, sheet.result("financial", over=over)])


def _goal(sheet: Sheet) -> Sentence:
    goal, months = sheet.get("goal"), int(sheet.get("term"))
    if months < 1:
        raise Missing("term")
    rate = float(sheet.get("rate", default=0)) / 12
    monthly = goal * rate / ((1 + rate) ** months - 1) if rate else goal / months
    return sheet.result("goal", goal=goal, monthly=sheet.figure("monthly", monthly, Unit.WON))


_RATE, _TERM = Slot("rate", Measure.RATE, loose=True), Slot("term", Measure.MONTHS, loose=True)
_HOLDERS = ("deposit", "savings_bank", "bank", "cooperative")
CALCULATIONS = (
    Calculation(
        "deposit-insurance",
        ("deposit_insurance", *(f"{it} {fate}" for it in _HOLDERS for fate in ("protected", "failure"))),
        "failure savings_bank cooperative deposit protected interest limit lose",
        (Slot("deposits_at_one_institution", Measure.WON, loose=True),),
    ),
    Calculation(
        "financial-income-tax",
        ("financial_income global_tax", "financial_income tax"),
        "global_tax tax interest dividend exceed deposit pay_more",
        (
            Slot("other_comprehensive_income", Measure.YEARLY, before="다른 ?소득|other income", telling=True),
            Slot("interest_a_year", Measure.YEARLY, before="이자[가는]? ?(?:연 ?)?$|interest"),
            Slot("dividends", Measure.YEARLY, before="배당|dividends?"),
            Slot("financial_income", Measure.YEARLY, before="금융 ?소득", loose=True),
        ),
        _financial,
        cue="종합|고배당|금종세|금융 ?소득|global|comprehensive|financial income",
    ),
    Calculation(
        "interest",
        (
            "deposit interest",
            "financial_income tax",
            "dividend tax",
            "deposit maturity",
            "deposit take_home",
            "tax_free_savings interest",
        ),
        "tax deposit interest dividend financial_income maturity take_home savings_bank lump_sum severance",
        (
            Slot(
                "interest",
                Measure.WON,
                before="(?:이자|배당)(?:금|소득)?[가이]? ?(?=$|연|[1일] ?년에|한 ?해)|interest of",
                after="^(?: won)?(?: of| in)?(?: \\w+)? (?:dividends|interest)\\b(?! (?:on|at))",
            ),
            Slot("deposited", Measure.SUM, loose=True),
            _RATE,
            _TERM,
        ),
        _interest,
        quotes=("tax.financial_rate",),
        reads="tax_free_savings",
        words="(?<=얼마 )찾|붙[는었어으]",
        rows="deposits",
    ),
    Calculation(
        "growth",
        ("",),
        "interest deposit save_up fund shares lump_sum rise",
        (Slot("deposited", Measure.SUM, loose=True), _RATE, _TERM),
        _growth,
        cue=r"^(?=.*\d ?(?:%|프로|퍼))(?=.*\d ?(?:년|개월|years))(?!.*(?:노후|은퇴|생활비|retire|대출|빌))"
        r".*(?:굴리면|복리로|모[여이]|모으면|grow to|compound)",
        words=r"굴[리려]|복리|모[여이]|수익률|투자|grow|compound\w*|invest\w*|return",
    ),
    Calculation(
        "goal",
        ("save_up",),
        "interest deposit buy home",
        (Slot("goal", Measure.WON, loose=True), _RATE, _TERM),
        _goal,
        cue=r"(?:모으|만들|마련하)(?:려|고 싶)|to save|save up",
        words="려면",
        aside=(),
    ),
)
