"""Saving, and the tax on it: pension accounts, ISA, 노란우산 and shares."""

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations import stored
from gotgan.chat.calculations.pensions import PAY
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact, computed
from gotgan.household.model import Account, AccountKind
from gotgan.language import Kind
from gotgan.law import payroll, pension_account
from gotgan.law.scales import floor10, row_from


def _yearly_pay(sheet: Sheet) -> Fact | None:
    return sheet.of_person(lambda it: 12 * it.pay if it.pay else None)


def with_local_tax(sheet: Sheet, amount: float, rate: float) -> int:
    national = floor10(amount * rate)
    return national + floor10(national * sheet.law["tax.local_share"])


def _credit(sheet: Sheet) -> Sentence:
    known = {"yearly_income": _yearly_pay(sheet)}
    if not sheet.given.keys() & {"into_pension_savings", "into_irp", "isa_rollover"}:
        kinds = {it.kind for it in stored.every(sheet, "pension_accounts")}
        paid = sheet.of_person(lambda it: 12 * (it.member.pension_contribution or 0) or None)
        into = "into_irp" if "irp" in (*sheet.notions, *kinds) else "into_pension_savings"
        if not paid or len(kinds) != 1:  # the file does not say how a sum is split between the two
            raise Missing(into)
        known[into] = paid
    if sheet.optional("years") not in (None, 1):
        sheet.used.discard("years")  # the credit is a year's
    on_file = sheet.of_person(lambda it: it.member.employment == "self_employed" or None)
    own_business = sheet.flag(
        "self_employed", "사업|자영|프리랜서|self.employed", None if sheet.mentions("연봉|총급여") else on_file
    )
    return sheet.taxed(sheet.run(known, self_employed=own_business))


def _pension_tax(sheet: Sheet) -> Sentence:
    law = sheet.law
    drawn = sheet.get("yearly_drawn", sheet.of_person(lambda it: 12 * it.other_pensions("private") or None))
    if drawn > law["tax.private_pension_threshold"]:
        due = with_local_tax(sheet, drawn, law["tax.private_pension_high_rate"])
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
    due = with_local_tax(sheet, drawn, rate)
    return sheet.with_parts(sheet.result("pension_tax", tax=due, monthly=due / 12, rate=shown), due)


def _accounts(sheet: Sheet) -> list[Account]:
    return stored.taken(sheet, stored.every(sheet, "pension_accounts"))


def _cancelled(sheet: Sheet) -> Sentence:
    is_partly = "uncredited" in sheet.notions
    held = [] if "withdrawn" in sheet.given or sheet.mentions("일부|조금|some") else _accounts(sheet)
    amount = sheet.get("withdrawn", stored.total(sheet, held))
    if any(it.kind is AccountKind.IRP for it in held):
        if (holds_severance := sheet.flag("holds_severance")) is None:
            raise Missing("holds_severance")
        if holds_severance:
            raise Cannot(say("cannot.severance_inside"), by_law=True)
    else:
        sheet.remarks.append(say("unless_severance"))
    uncredited = sheet.get("uncredited", default=None if is_partly else 0)
    due = with_local_tax(sheet, max(amount - uncredited, 0), sheet.law["tax.early_withdrawal_rate"])
    return sheet.with_parts(sheet.result("cancelled", tax=due, left=amount - due), due)


def _yearly_limit(sheet: Sheet) -> Sentence:
    law, held = sheet.law, None if "balance" in sheet.given else stored.one(sheet, "pension_accounts")
    balance = sheet.get("balance", stored.fact(sheet, held, "balance"))
    counted = _drawing_year(sheet, held) if held and "drawing_year" not in sheet.given else None
    left = law["pension_account.limit_years"] + 1 - sheet.get("drawing_year", counted, default=1)
    if not 0 < left <= law["pension_account.limit_years"]:
        raise Cannot(say("cannot.no_limit", years=law.figure("pension_account.limit_years")), by_law=True)
    return sheet.result("yearly_limit", limit=balance / left * law["pension_account.limit_multiple"])


def _drawing_year(sheet: Sheet, held: Account) -> Fact:
    """They count from the year in which a pension could first be drawn, whether or not it was."""
    law, opened = sheet.law, sheet.get("opened_on", stored.fact(sheet, held, "opened"))
    owner = sheet.facts and sheet.facts.person(held.owner)
    if not owner:
        raise Missing("drawing_year")
    first = max(owner.born.year + law["pension_account.access_age"], opened.year + law["pension_account.holding_years"])
    year = max(law.day.year - first, 0) + 1 + pension_account.head_start(law, opened)
    return computed("drawing_year", year, owner.source, stored.source(sheet, held))


def _isa(sheet: Sheet) -> Sentence:
    gain = max(sheet.get("net_gain") - (sheet.optional("loss") or 0), 0)
    statement = sheet.taxed(
        sheet.run(net_gain=gain, low_income_type=sheet.flag("low_income_type", "서민형|low.income"))
    )
    sheet.amounts["net_gain"] = gain
    return statement


def _umbrella(sheet: Sheet) -> Sentence:
    on_file = _yearly_pay(sheet) if sheet.person and sheet.person.member.employment == "self_employed" else None
    income = float(sheet.get("business_income", on_file))
    paid = sheet.of_person(lambda it: 12 * (it.member.monthly_umbrella_payment or 0) or None)
    reply = sheet.run({"paid_in": paid}, business_income=income)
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
        sheet.amounts["net_gain"] = gain
        return sheet.taxed(sheet.run(sale_price=gain, purchase_price=0, foreign_shares=True))
    if foreign is False and "gain" in sheet.given and "sale_price" not in sheet.given:
        sheet.idle.add("gain")
        raise Cannot(say("cannot.listed_gain"), by_law=True)
    if foreign is None and "gain" in sheet.given:
        raise Missing("foreign_shares")
    return sheet.run(foreign_shares=foreign).statement


_ACCOUNTS = "pension_account pension_savings irp"
_LOSS = Slot("loss", Measure.WON, "손실|loss of|lost", "^[을를이 ]*(?:손실|손해|잃)")
_AGE = Slot("age", Measure.AGE, loose=True)
CALCULATIONS = (
    Calculation(
        "pension-account-credit",
        (
            "pension_account tax_credit",
            "pension_account get_back",
            "pension_account deduction",
            "pension_account pay tax cut",
            "pension_account pay cut",
        ),
        f"{_ACCOUNTS} tax global_tax lump_sum wage work business isa transfer maturity limit",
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
                "연금 ?저축|연저|pension savings",
                "^(?: won)?(?: a \\w+)? (?:in|into) (?:\\w+ )?(?:연금저축|pension)",
            ),
            Slot("isa_rollover", Measure.WON, before="isa"),
            Slot("years", Measure.YEARS, loose=True),
        ),
        _credit,
        of_a_person=lambda it: it.pension_contribution,
    ),
    Calculation(
        "yearly-limit",
        ("withdrawal_limit", "pension_account limit as_pension", "pension_account limit withdraw"),
        f"{_ACCOUNTS} limit as_pension severance deposit valuation withdraw",
        (
            Slot("balance", Measure.WON, loose=True),
            Slot("drawing_year", Measure.YEARS, after="^ ?[차째]"),
            Slot("opened_on", Measure.DATE, "opened", "만[들든]|가입|개설"),
        ),
        _yearly_limit,
        words="(?<=년) ?차",
        rows="pension_accounts",
    ),
    Calculation(
        "cancelled-account",
        ("pension_account cancel", "pension_account withdraw"),
        f"{_ACCOUNTS} tax tax_credit deduction withdraw uncredited pay_back lump_sum interest lose",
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
        words="둘 ?다",
        rows="pension_accounts",
    ),
    Calculation(
        "pension-tax",
        ("pension_account tax",),
        f"{_ACCOUNTS} as_pension lifelong withdraw withheld separate_tax",
        (Slot("yearly_drawn", Measure.YEARLY, loose=True), _AGE),
        _pension_tax,
        cue=r"연금으로|연금 ?수령|연금 ?소득|받|타[면는]|수령|as a pension|draw",
        quotes=("tax.private_pension_high_rate",),
        of_a_person=lambda member: any(it.kind == "private" for it in member.other_pensions or ()),
    ),
    Calculation(
        "isa-tax",
        ("isa",),
        "tax maturity low_income_type cancel",
        (
            _LOSS,
            Slot("net_gain", Measure.WON, before="이익|수익|gains?|profit|made", after="^[을를이 ]*(?:벌|수익|이익)"),
        ),
        _isa,
        cue=r"^(?!.*(?:중도|중간|전에|early|(?<!\d)[12] ?년)).*(?:세금|세후|세액|과세|떼|아[끼껴낄]|절세|tax)",
        aside=(Kind.AGE, Kind.YEARS),
        reads="loss",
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
        of_a_person=lambda it: it.monthly_umbrella_payment,
    ),
    Calculation(
        "share-sale-tax",
        ("shares tax", "shares gains_tax", "fund abroad tax"),
        "gains_tax abroad us_shares fund sell buy work deduction",
        (
            Slot("purchase_price", Measure.WON, "bought(?: for)?", "^(?:에|어치| 주고) ?(?:사[서고]|샀|산|매수)"),
            _LOSS,
            Slot(
                "gain",
                Measure.WON,
                "수익|이익|차익|gain|profit|made",
                "^(?:[을를이 ]*(?:벌|수익|이익|익절|남|먹)|(?: won)?(?: of| in)? (?:gain|profit))",
            ),
            Slot("sale_price", Measure.WON, loose=True),
        ),
        _shares,
        reads="loss",
        words=r"reali[sz]ed",
    ),
)
