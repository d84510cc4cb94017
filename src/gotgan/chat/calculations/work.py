"""Pay, and what is due on leaving work."""

from collections.abc import Callable

from gotgan.base.figures import Sentence
from gotgan.base.precomputed import regex
from gotgan.chat.calculations.pensions import PAY, is_paid
from gotgan.chat.calculations.portions import as_a_pension
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot, pattern
from gotgan.chat.rules.facts import Fact, Person, computed
from gotgan.household.model import age_on
from gotgan.law import leaving_work, payroll

_NOT_PAY = "퇴직금|실업 ?급여|연금|severance(?: of)?"
A_WEEK = "(?<![가-힣])(?:주|일주일에|주에) ?$"
LEAST_WAGE = r"최저 ?(?:임금|시급)(?=[을만]? ?(?:받|으로|이면|인데))|on (?:the )?minimum wage"
_DAYS_A_YEAR, _DAYS_A_MONTH = 365, 30
_WORKED = regex(r"[가-힣 ]{0,4}(?:일[했하]|다[녔니]|근무|가입)")
_LEAVES_NOW = (
    r"(?:지금|올해|금년|오늘|당장|연말|이번|다음 ?달|내년)[가-힣 ]{0,6}?"
    r"(?:그만|관두|퇴직[하해할]|퇴사|나가|나오|받|잘리)"
    r"|(?:quit|leave|retire) (?:now|today)"
)
_ALL_TOLD = r"(?:위로금|명퇴금|퇴직금)[가-힣]{0,2} ?(?:다 )?(?:포함|합[쳐치해계])[가-힣]{0,3} ?(?:총 ?)?\d"


def monthly_pay(sheet: Sheet, on_file: Callable[[Person], int | None] = lambda it: it.wage) -> float:
    if sheet.given.keys().isdisjoint(("monthly_pay", "pay_in_last_3_months")) and sheet.mentions(LEAST_WAGE):
        full_day, hours = sheet.law["severance.ordinary_hours"]
        day = sheet.get("hours_a_day") if "hours_a_day" in sheet.given else full_day
        pay = sheet.law["employment.minimum_wage"] * hours * min(day / full_day, 1)
        return float(
            sheet.note("monthly_pay", computed("pay", round(pay), sheet.law.source("employment.minimum_wage")))
        )
    if "pay_in_last_3_months" in sheet.given:
        return float(sheet.get("pay_in_last_3_months")) / 3
    if any(it.value(Measure.MONTHS) == 3 and not _WORKED.match(it.after) for it in sheet.given.values()):
        raise Missing("pay_in_last_3_months")  # those months are no length of service
    return float(sheet.get("monthly_pay", sheet.of_person(on_file)))


def _is_own_job(sheet: Sheet) -> bool:
    if not (person := sheet.person) or pattern(LEAST_WAGE).search(sheet.text):
        return False
    on_file = {"monthly_pay": person.last_pay, "amount": person.member.severance and person.member.severance.amount}
    if "pay_in_last_3_months" in sheet.given:
        on_file["pay_in_last_3_months"] = 3 * (person.last_pay or 0)
    return all(sheet.is_as_on_file(name, person.fact(it)) for name, it in on_file.items())


def _service(sheet: Sheet, *, at_retirement: bool = False) -> Fact | None:
    person = sheet.person if _is_own_job(sheet) else None
    if not (person and person.member.severance and person.member.severance.service_years):
        return None
    until = max(person.member.retirement_age or 0, person.age) if at_retirement else person.age
    return person.fact(person.member.severance.service_years + max(until - person.age_on_file, 0))


def _take_home(sheet: Sheet) -> Sentence:
    pay = monthly_pay(sheet, lambda it: it.pay or None)
    work = sheet.choose("work", self_employed="사업|자영|프리랜서|self.employed", official="공무원|교사|official")
    known = _earner(sheet, person) if (person := sheet.person) and "monthly_pay" not in sheet.given else {}
    if not work and (on_file := known.get("work")):
        work = sheet.chosen("work", *on_file)
    return sheet.run(known, yearly_pay=12 * pay, work=work).statement


def _earner(sheet: Sheet, person: Person) -> dict[str, Fact | None]:
    """As in the plan, the children are claimed by whoever earns more, and a spouse with no income is claimed too."""
    assert sheet.facts  # which the person came from
    household, others = sheet.facts.household, [it for it in sheet.facts.people if it is not person]
    claims = all((it.pay or 0) <= (person.pay or 0) for it in others)
    ages = [age_on(it.birth_date, sheet.law.day) for it in household.children or () if it.birth_date and claims]
    kept = [it for it in others if it.pay == 0 and not (it.pension_drawn or it.other_pensions())]
    return {
        "age": person.fact(person.age),
        "work": person.fact(None if person.work == "employee" else person.work),
        "dependants": Fact(len(kept), sheet.facts.rows("members")) if kept else None,
        "ages_of_children": Fact(ages, sheet.facts.rows("household")) if ages else None,
    }


def _gross(sheet: Sheet) -> Sentence:
    gross = payroll.gross_for(sheet.law, 12 * float(sheet.get("take_home")))
    return sheet.result("gross", gross=round(gross / 12, -3), yearly=round(gross, -4))


def _severance_on_file(sheet: Sheet, *, is_dated: bool) -> Fact | None:
    """The amount on file is for retirement. At another time, or without one, it goes by pay and service."""
    if not ((person := sheet.person) and (terms := person.member.severance)):
        return None
    is_another_time = is_dated and person.wage and (person.member.retirement_age or person.age) != person.age
    if terms.amount and not is_another_time:
        return sheet.of_person(lambda _: terms.amount)
    if not (person.wage and (service := _service(sheet, at_retirement=not is_dated))):
        return None
    pay = sheet.note("monthly_pay", Fact(person.wage, person.source))
    fields = {"pay_in_last_3_months": 3 * pay, "days_employed": _DAYS_A_YEAR * service.value}
    fields["monthly_ordinary_wage"] = terms.monthly_ordinary_wage
    due = sheet.calculated("severance-pay", {name: it for name, it in fields.items() if it})
    return computed("severance", due.figures[0].value, service)


def _severance_tax(sheet: Sheet) -> Sentence:
    if sheet.mentions(_ALL_TOLD) and sheet.given.keys() & {"amount", "payout"} in ({"amount"}, {"payout"}):
        sheet.given["amount"] = sheet.given.pop("payout" if "payout" in sheet.given else "amount")
        payout = 0
    else:
        payout = sheet.get("payout") if "redundancy" in sheet.notions else 0
    is_dated = bool(sheet.mentions(_LEAVES_NOW)) or "on" in sheet.amounts
    amount = sheet.get("amount", None if "amount" in sheet.given else _severance_on_file(sheet, is_dated=is_dated))
    years = sheet.get("years", _service(sheet, at_retirement="amount" not in sheet.given and not is_dated))
    terms = sheet.person.member.severance if sheet.person and _is_own_job(sheet) else None
    as_executive = sheet.of_person(lambda it: 12 * it.pay if it.pay else None) if terms and terms.executive else None
    reply = sheet.run({"executive_yearly_pay": as_executive}, amount=amount + payout, years=years)
    due = float(reply.figures[0].value)
    parts = [reply.statement, sheet.result("net", net=amount + payout - due)]
    if "as_pension" in sheet.notions or (sheet.mentions("irp로|irp에 ?넣") and "cancel" not in sheet.notions):
        parts.append(as_a_pension(sheet, due))
    return Sentence.join(" ", parts)


def _severance_pay(sheet: Sheet) -> Sentence:
    pay = monthly_pay(sheet)
    if {"hours_a_day", "days_a_week"} <= sheet.given.keys():
        least = sheet.law.figure("severance_terms.severance_hours")
        if sheet.get("hours_a_day") * sheet.get("days_a_week") < least.value:
            raise Cannot(say("cannot.too_few_hours", hours=least), by_law=True)
    if "joined_on" in sheet.given:
        joined, left = sheet.get("joined_on"), sheet.get("left_on", default=sheet.law.day)
        if (years := (left - joined).days / _DAYS_A_YEAR) <= 0:
            raise Missing("left_on")
    else:
        years = sheet.get("years", _service(sheet))
    days = sheet.optional("days_in_those_months")
    if sheet.mentions("평균 ?임금"):  # already thirty days' worth
        days = 3 * sheet.law["severance.days_a_year"]
    terms = sheet.person.member.severance if sheet.person and "monthly_pay" not in sheet.given else None
    known = {"monthly_ordinary_wage": sheet.of_person(lambda _: terms and terms.monthly_ordinary_wage)}
    reply = sheet.run(
        known, pay_in_last_3_months=3 * pay, days_employed=_DAYS_A_YEAR * years, days_in_those_months=days
    )
    if days or years < 1 or sheet.given.keys() & {"yearly_bonus", "yearly_unused_leave_pay"}:
        return reply.statement
    return Sentence.join(" ", [reply.statement, sheet.result("rule_of_thumb", rough=pay * years)])


def _unemployment(sheet: Sheet) -> Sentence:
    most = (
        leaving_work.daily_benefit(sheet.law, sheet.law["employment.daily_wage_cap"])
        if sheet.given.keys() == {"days"} and sheet.mentions("상한|최대")
        else None
    )
    if "days" in sheet.given and (most or "daily_benefit" in sheet.given):
        return sheet.result("benefit_in_all", total=sheet.get("daily_benefit", default=most) * sheet.get("days"))
    known = {"age": sheet.of_person(lambda it: it.age), "years_insured": _service(sheet)}
    statement = sheet.run(known, pay_in_last_3_months=3 * monthly_pay(sheet)).statement
    sheet.amounts["for_a_month"] = _DAYS_A_MONTH * sheet.amounts["daily_benefit_won"]
    return statement


_MONTHLY_PAY = Slot(
    "monthly_pay", Measure.MONTHLY, before=f"(?<!실업)(?<!실업 )(?<!구직)(?:{PAY})", loose=True, unless=_NOT_PAY
)
_QUARTERS_PAY = Slot(
    "pay_in_last_3_months",
    Measure.WON,
    before=r"(?:석 ?달|3 ?개월)[가-힣 ]{0,10}(?:(?:합|총)[가-힣 ]*|(?:동안|간|치)에? ?$)|months[a-z' ]*total",
)
_AGE = Slot("age", Measure.AGE, loose=True)
CALCULATIONS = (
    Calculation(
        "gross-pay",
        ("take_home wage",),
        "tax work",
        (Slot("take_home", Measure.MONTHLY, before="세후|실수령|take.home|net"),),
        _gross,
        cue=r"(?:세전|연봉)[은는이]? ?(?:으로는? ?|월급[은이]? ?)?얼마|what.{0,12} gross",
    ),
    Calculation(
        "take-home-pay",
        ("take_home", "wage tax"),
        "wage tax business civil_service work copay premium alone",
        (Slot("tax_free_monthly", Measure.MONTHLY, before="비과세|식대"), _MONTHLY_PAY, _AGE),
        _take_home,
        unprompted=True,
        of_a_person=is_paid,
        cue=r"월급|연봉|급여|실수령|세전|[4사]대 ?보험|take.home|net pay|salary",
        reads="tax_free meals",
        fed="yearly_pay",
        parties="child",
    ),
    Calculation(
        "severance-tax",
        ("severance",),
        """tax severance_tax lump_sum work redundancy as_pension irp pension_account cancel business resign wage_peak
        duration""",
        (
            Slot("payout", Measure.WON, before="위로금|명퇴금|payout"),
            Slot("amount", Measure.WON, before="퇴직금|severance", loose=True),
            Slot("years", Measure.YEARS, loose=True),
        ),
        _severance_tax,
        dated=True,
        of_a_person=lambda it: it.severance,
        words="빠[져지]",
        cue=r"세[금액후]|[득방]세|과세|원천|떼|뗍|뗄|손에|찍히|실수령|tax|take.home|net",
        unprompted=True,
    ),
    Calculation(
        "severance-pay",
        ("severance",),
        "wage work business resign jobless contract_end lump_sum beforehand duration tax",
        (
            Slot("yearly_bonus", Measure.YEARLY, before="상여|보너스|bonus", telling=True),
            Slot("joined_on", Measure.DATE, "입사일?|since|joined", "^ ?(?:에 ?)?(?:입사|들어|부터)"),
            Slot("hours_a_day", Measure.HOURS, loose=True),
            Slot("days_a_week", Measure.DAYS, before=A_WEEK),
            Slot("left_on", Measure.DATE, "퇴사일?|퇴직일|until", "^ ?(?:에 ?|말 ?)?(?:퇴사|퇴직|그만|까지)"),
            _QUARTERS_PAY,
            _MONTHLY_PAY,
            Slot("years", Measure.YEARS, loose=True),
        ),
        _severance_pay,
        dated=True,
        of_a_person=lambda it: it.severance,
        unprompted=True,
        cue=rf"\d|[일이삼사오육칠팔구십백천] ?[년만]|[a-z]|{_LEAVES_NOW}",
        fed="days_employed",
    ),
    Calculation(
        "unemployment-benefit",
        ("unemployment",),
        "wage work jobless contract_end record insurance redundancy closure duration",
        (
            _QUARTERS_PAY,
            _MONTHLY_PAY,
            _AGE,
            Slot("years_insured", Measure.YEARS, loose=True),
            Slot("daily_benefit", Measure.WON, before="하루에? ?$"),
            Slot("days", Measure.DAYS, loose=True),
            Slot("hours_a_day", Measure.HOURS, loose=True),
        ),
        _unemployment,
        dated=True,
        of_a_person=is_paid,
        cue=r"^(?!.*(?:최소|최저(?! ?임금| ?시급)|하한))",
        unprompted=True,
        reads="limit",
    ),
)
