"""Saving, and the tax on it: pension accounts, ISA, 노란우산 and deposits."""

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations.pensions import PAY
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact
from gotgan.language import Kind
from gotgan.law import payroll
from gotgan.law.scales import floor10, row_from


def _yearly_pay(sheet: Sheet) -> Fact | None:
    return sheet.of_person(lambda it: 12 * it.pay if it.pay else None)


def _with_local_tax(sheet: Sheet, amount: float, rate: float) -> int:
    national = floor10(amount * rate)
    return national + floor10(national * sheet.law["tax.local_share"])


def _credit(sheet: Sheet) -> Sentence:
    if not sheet.given.keys() & {"into_pension_savings", "into_irp", "isa_rollover"}:
        raise Missing("into_irp" if "irp" in sheet.notions else "into_pension_savings")
    stored = sheet.of_person(lambda it: it.member.employment == "self_employed" or None)
    own_business = sheet.flag(
        "self_employed", "사업|자영|프리랜서|self.employed", None if sheet.mentions("연봉|총급여") else stored
    )
    return sheet.taxed(sheet.run({"yearly_income": _yearly_pay(sheet)}, self_employed=own_business))


def _pension_tax(sheet: Sheet) -> Sentence:
    law, drawn = sheet.law, sheet.get("yearly_drawn")
    if drawn > law["tax.private_pension_threshold"]:
        due = _with_local_tax(sheet, drawn, law["tax.private_pension_high_rate"])
        line = law.figure("tax.private_pension_threshold")
        return sheet.with_parts(sheet.result("pension_tax_high", tax=due, threshold=line), due)
    age = sheet.get("age", sheet.of_person(lambda it: it.age if it.age >= law["pension_account.access_age"] else None))
    if age < law["pension_account.access_age"]:
        raise Cannot(say("cannot.too_young", age=law.figure("pension_account.access_age")), by_law=True)
    for_life = sheet.flag("life_annuity", "종신|for life|life annuity", sheet.assumption("life_annuity", False))
    rate = (
        law["pension_account.life_annuity_rate"] if for_life else row_from(law["pension_account.rate_by_age"], age)[1]
    )
    shown = sheet.figure("rate", rate * (1 + law["tax.local_share"]), Unit.RATE)
    due = _with_local_tax(sheet, drawn, rate)
    return sheet.with_parts(sheet.result("pension_tax", tax=due, monthly=due / 12, rate=shown), due)


def _cancelled(sheet: Sheet) -> Sentence:
    amount, uncredited = sheet.get("withdrawn"), sheet.get("uncredited", default=0)
    due = _with_local_tax(sheet, max(amount - uncredited, 0), sheet.law["tax.early_withdrawal_rate"])
    return sheet.with_parts(sheet.result("cancelled", tax=due, left=amount - due), due)


def _yearly_limit(sheet: Sheet) -> Sentence:
    law, balance = sheet.law, sheet.get("balance")
    left = law["pension_account.limit_years"] + 1 - sheet.get("drawing_year", default=1)
    if not 0 < left <= law["pension_account.limit_years"]:
        raise Cannot(say("cannot.no_limit", years=law.figure("pension_account.limit_years")), by_law=True)
    return sheet.result("yearly_limit", limit=balance / left * law["pension_account.limit_multiple"])


def _isa(sheet: Sheet) -> Sentence:
    return sheet.taxed(sheet.run(low_income_type=sheet.flag("low_income_type", "서민형|low.income")))


def _umbrella(sheet: Sheet) -> Sentence:
    stored = _yearly_pay(sheet) if sheet.person and sheet.person.member.employment == "self_employed" else None
    income = float(sheet.get("business_income", stored))
    reply = sheet.run(business_income=income)
    taxes = [
        payroll.take_home(sheet.law, income, payroll.Earner("self_employed")),
        payroll.take_home(sheet.law, income - float(reply.figures[0].value), payroll.Earner("self_employed")),
    ]
    saved = taxes[0].income_tax + taxes[0].local_tax - taxes[1].income_tax - taxes[1].local_tax
    return Sentence.join(
        " ", [reply.statement, sheet.result("umbrella", saved=sheet.figure("saved", round(saved, -4), Unit.WON))]
    )


def _umbrella_payout(sheet: Sheet) -> Sentence:
    cancelled = False if sheet.mentions("폐업|clos") else sheet.flag("cancelled", "해지|해약|깨|cancel")
    return sheet.run(cancelled=cancelled, years=sheet.get("years", default=1 if cancelled else None)).statement


def _shares(sheet: Sheet) -> Sentence:
    foreign = sheet.flag(
        "foreign_shares",
        r"해외|미국|미장|테슬라|엔비디아|애플|외국|foreign|\bus\b",
        Fact(False, sheet.stated) if sheet.mentions("국내") else None,
    )
    if foreign and "gain" in sheet.given:  # only the gain is taxed, whatever the prices were
        gain = max(sheet.get("gain") - (sheet.optional("loss") or 0), 0)
        return sheet.taxed(sheet.run(sale_price=gain, purchase_price=0, foreign_shares=True))
    return sheet.run(foreign_shares=foreign).statement


def _rate_on_file(sheet: Sheet, amount: float) -> Fact | None:
    """That of the one account which holds just this much."""
    held = (
        [it for it in sheet.facts.household.accounts or () if it.balance == amount and it.rate] if sheet.facts else []
    )
    return (
        Fact(float(held[0].rate or 0), sheet.facts.rows("accounts", held)) if sheet.facts and len(held) == 1 else None
    )


def _interest(sheet: Sheet) -> Sentence:
    """Simple interest, paid at maturity, as Korean deposits and instalment savings quote it."""
    interest = sheet.optional("interest")
    principal = months = 0
    if interest is None:
        instalment = sheet.mentions("적금|매달|매월|씩")
        amount = sheet.get("deposited")
        rate, months = sheet.get("rate", _rate_on_file(sheet, amount)), sheet.get("term", default=12)
        interest = amount * rate * (months * (months + 1) / 24 if instalment else months / 12)
        principal = amount * (months if instalment else 1)
        sheet.flag("instalment_savings", "", Fact(bool(instalment), sheet.stated))
    due = _with_local_tax(sheet, interest, sheet.law["tax.financial_rate"])
    if interest > sheet.law["tax.financial_threshold"]:
        sheet.remarks.append(say("over_the_line", threshold=sheet.law.figure("tax.financial_threshold")))
    result = sheet.result("interest", interest=interest, tax=due, net=interest - due)
    matured = [sheet.result("matured", total=principal + interest - due)] if principal else []
    if months and sheet.mentions("한 ?달|월 ?(?:이자|얼마)|매달 (?:이자|얼마)|a month|monthly"):
        matured.append(sheet.result("by_month", gross=interest / months, net=(interest - due) / months))
    return Sentence.join(" ", [result, *matured])


def _goal(sheet: Sheet) -> Sentence:
    goal, months = sheet.get("goal"), int(sheet.get("term"))
    if months < 1:
        raise Missing("term")
    rate = float(sheet.get("rate", default=0)) / 12
    monthly = goal * rate / ((1 + rate) ** months - 1) if rate else goal / months
    return sheet.result("goal", goal=goal, monthly=sheet.figure("monthly", monthly, Unit.WON))


_ACCOUNTS = "pension_account pension_savings irp"
_RATE, _TERM = Slot("rate", Measure.RATE, loose=True), Slot("term", Measure.MONTHS, loose=True)
_AGE = Slot("age", Measure.AGE, loose=True)
CALCULATIONS = (
    Calculation(
        "pension-account-credit",
        (
            "pension_account tax_credit",
            "pension_account get_back",
            "pension_account deduction",
            "pension_account pay tax cut",
        ),
        f"{_ACCOUNTS} tax global_tax lump_sum wage work business isa transfer maturity",
        (
            Slot("yearly_income", Measure.YEARLY, before=f"총급여|{PAY}"),
            Slot(
                "into_irp",
                Measure.YEARLY,
                before="irp|연금 ?계좌",
                after="^(?: won)?(?: a \\w+)? (?:in|into) (?:\\w+ )?irp",
            ),
            Slot(
                "into_pension_savings",
                Measure.YEARLY,
                "연금 ?저축|연저",
                "^(?: won)?(?: a \\w+)? (?:in|into) (?:\\w+ )?(?:연금저축|pension)",
            ),
            Slot("isa_rollover", Measure.WON, before="isa"),
        ),
        _credit,
    ),
    Calculation(
        "yearly-limit",
        ("withdrawal_limit", "pension_account limit as_pension"),
        f"{_ACCOUNTS} limit as_pension severance deposit valuation withdraw",
        (Slot("balance", Measure.WON, loose=True), Slot("drawing_year", Measure.YEARS, after="^ ?[차째]")),
        _yearly_limit,
    ),
    Calculation(
        "cancelled-account",
        ("pension_account cancel", "pension_account withdraw"),
        f"{_ACCOUNTS} tax tax_credit deduction withdraw uncredited withheld",
        (
            Slot(
                "uncredited",
                Measure.WON,
                before="안 ?받은|받지 않은",
                after="^[은는이]? ?(?:세액)? ?공제[를는]? ?(?:안|못|받지)",
            ),
            Slot("withdrawn", Measure.WON, loose=True),
        ),
        _cancelled,
        cue=r"해지|해약|깨|깰|중도|중간에|cancel|clos|early|cash out",
        quotes=("tax.early_withdrawal_rate",),
    ),
    Calculation(
        "pension-tax",
        ("pension_account tax",),
        f"{_ACCOUNTS} as_pension lifelong withdraw withheld separate_tax",
        (Slot("yearly_drawn", Measure.YEARLY, loose=True), _AGE),
        _pension_tax,
        cue=r"연금으로|연금 ?수령|연금 ?소득|받|타[면는]|수령|as a pension|draw",
        quotes=("tax.private_pension_high_rate",),
    ),
    Calculation(
        "isa-tax",
        ("isa tax",),
        "maturity low_income_type cancel",
        (Slot("net_gain", Measure.WON, before="이익|수익|gains?|profit|made", after="^[을를이 ]*(?:벌|수익|이익)"),),
        _isa,
        cue=r"^(?!.*(?:중도|중간|전에|early|(?<!\d)[12] ?년))",
        aside=(Kind.AGE, Kind.YEARS),
    ),
    Calculation(
        "yellow-umbrella-payout",
        ("umbrella cancel", "umbrella closure"),
        "tax business",
        (Slot("amount", Measure.WON, loose=True), Slot("years", Measure.YEARS, loose=True)),
        _umbrella_payout,
    ),
    Calculation(
        "yellow-umbrella",
        ("umbrella",),
        "tax deduction business tax_credit",
        (Slot("business_income", Measure.YEARLY, before="소득|income"), Slot("paid_in", Measure.YEARLY, loose=True)),
        _umbrella,
    ),
    Calculation(
        "share-sale-tax",
        ("shares tax", "shares gains_tax", "fund abroad tax"),
        "gains_tax abroad us_shares fund sell buy withheld work loss deduction",
        (
            Slot("purchase_price", Measure.WON, "bought(?: for)?", "^(?:에|어치| 주고) ?(?:사[서고]|샀|산|매수)"),
            Slot("loss", Measure.WON, "손실[이은]? ?$|loss of|lost", "^[을를이 ]*(?:손실|손해|잃)"),
            Slot(
                "gain",
                Measure.WON,
                "수익|이익|차익|gain|profit|made",
                "^(?:[을를이 ]*(?:벌|수익|이익|익절|남|먹)|(?: won)? (?:gain|profit))",
            ),
            Slot("sale_price", Measure.WON, loose=True),
        ),
        _shares,
    ),
    Calculation(
        "deposit-insurance",
        ("deposit_insurance", "deposit protected", "savings_bank protected", "bank protected", "cooperative protected"),
        "failure savings_bank cooperative deposit protected interest",
        (Slot("deposits_at_one_institution", Measure.WON, loose=True),),
    ),
    Calculation(
        "interest",
        ("deposit interest", "interest tax", "dividend tax", "deposit maturity", "deposit take_home"),
        "tax deposit interest financial_income maturity take_home withheld savings_bank lump_sum severance",
        (
            Slot("interest", Measure.WON, before="(?:이자|배당금?)[가이]? ?(?=$|연|[1일] ?년에|한 ?해)|interest of"),
            Slot("deposited", Measure.SUM, loose=True),
            _RATE,
            _TERM,
        ),
        _interest,
        quotes=("tax.financial_rate",),
    ),
    Calculation(
        "goal",
        ("save_up",),
        "interest deposit buy",
        (Slot("goal", Measure.WON, loose=True), _RATE, _TERM),
        _goal,
        cue=r"(?:모으|만들|마련하)(?:려|고 싶)|to save|save up",
        aside=(),
    ),
)
