"""What is paid on a stated income: pension contributions, health and care premiums, and a share of care fees."""

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations.pensions import PAY, is_paid
from gotgan.chat.calculations.sheet import Calculation, Missing, Sheet
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact, Person
from gotgan.law import care, payroll

_ON_THEIR_OWN = "지역|자영|사업|프리랜서|장사|농사|농어?업인|self.employed|regional"


def _wage(sheet: Sheet) -> float:
    return float(sheet.get("monthly_pay", sheet.of_person(lambda it: it.wage if it.pay else None)))


def _insured(sheet: Sheet) -> payroll.Insurances:
    """Age ends some of them, so it goes with the pay on file."""
    wage = _wage(sheet)
    age = None if "monthly_pay" in sheet.given else sheet.of_person(lambda it: it.age)
    earner = payroll.Earner(age=sheet.note("age", age, Unit.AGE)) if age else payroll.EMPLOYEE
    return payroll.insurances(sheet.law, wage, earner)


def _pension(sheet: Sheet) -> Sentence:
    def insured_pay(person: Person) -> int | None:
        is_insured = person.work != "official" and person.age < sheet.law["national_pension.contribution_age"]
        return (person.pay or None) if is_insured else None

    pay = float(sheet.get("monthly_pay", sheet.of_person(insured_pay)))
    is_of_a_wage = sheet.mentions("월급|연봉|급여|직장|회사|salary|wage")
    stored = None if is_of_a_wage else sheet.of_person(lambda it: it.member.employment == "self_employed" or None)
    if sheet.flag("self_employed", _ON_THEIR_OWN, stored):
        return _on_their_own(sheet, pay)
    due = payroll.insurances(sheet.law, pay).pension
    return sheet.result("contribution", own=due, total=2 * due)


def _on_their_own(sheet: Sheet, income: float) -> Sentence:
    known: dict[str, Fact | None] = {}
    if sheet.facts and "monthly_pay" not in sheet.given:
        known["registered_farmer"] = sheet.of_person(lambda it: it.member.registered_farmer)
    reply = sheet.run(known, name="regional-contribution", monthly_income=income)
    sheet.amounts["own"] = sheet.amounts["monthly_won"]
    return reply.statement


def _health(sheet: Sheet) -> Sentence:
    due = _insured(sheet)
    return sheet.result("employee_health", health=due.health, care=due.care, total=due.health + due.care)


def _employment(sheet: Sheet) -> Sentence:
    due = _insured(sheet)
    return sheet.result("employment_premium", own=due.employment)


def _insurances(sheet: Sheet) -> Sentence:
    due = _insured(sheet)
    return sheet.result(
        "insurances", total=due.total, pension=due.pension, health=due.health, care=due.care, employment=due.employment
    )


def _care_premium(sheet: Sheet) -> Sentence:
    premium = float(sheet.get("health_premium"))
    due = payroll.care_premium(sheet.law, premium)
    return sheet.result("care_premium", care=due, total=premium + due)


def _copay(sheet: Sheet) -> Sentence:
    law, grade = sheet.law, sheet.optional("grade")
    place = sheet.choose("place", facility="요양원|시설|nursing|facility", home="방문|재가|주간|집에서|home")
    if not place:
        raise Missing("place")
    if grade and not 1 <= grade <= len(law["care.home_limit"]):
        raise Missing("grade")
    limit = law["care.home_limit"][int(grade) - 1] if grade and place == "home" else None
    fees = sheet.get("care_fees", default=limit)
    if limit:
        sheet.mentions("한도|limit")
        return sheet.result("copay_within_limit", own=care.at_home(law, int(grade), fees).own_cost, limit=limit)
    return sheet.result("copay", own=fees * law["care.home_share" if place == "home" else "care.facility_share"])


_PAY = Slot("monthly_pay", Measure.MONTHLY, before=PAY, loose=True)
_NOT_OF_A_WAGE = (
    r"받으면|받을|받아|받게|받는|받나|수령|타[면는]|퇴직|은퇴|임의|추납|깎|감액"
    r"|(?<!\d)(?!1 ?년에)\d\d? ?년(?! ?생)|receive|retire|years"
)
_OF_AN_INCOME = rf"{PAY}|벌|버는|make|(?<![가-힣])[제내] 국민 ?연금 ?보험료"
_IS_PAID = (
    "보험료|신고 ?소득|내[요나야는면게주줘]|[냄냅낼뗄뗍]|떼|납부|부담|몫|공제|빠[져지]"
    "|contribut|pay|goes to|deduct|withh"
)
CALCULATIONS = (
    Calculation(
        "pension-contribution",
        ("national_pension",),
        "premium wage business employee_member regional insured_income copay deduction work limit lose",
        (_PAY,),
        _pension,
        of_a_person=is_paid,
        cue=rf"^(?!.*(?:{_NOT_OF_A_WAGE}))(?=.*(?:{_OF_AN_INCOME}))(?=.*(?:{_IS_PAID}))",
        aside=(),
        quotes=("national_pension.contribution_rate",),
        reads="farming countryside",
        words="declared",
    ),
    Calculation(
        "employee-health-premium",
        ("wage health premium", "wage health pay", "wage health withheld"),
        "health_premium care_premium care employee_member copay work",
        (_PAY,),
        _health,
        of_a_person=is_paid,
        cue=r"^(?!.*(?:지역|퇴직|은퇴|임의|월급 ?외|말고|regional|retire))",
        quotes=("health.rate",),
    ),
    Calculation(
        "employment-premium",
        ("unemployment",),
        "wage work copay premium",
        (_PAY,),
        _employment,
        of_a_person=is_paid,
        cue=r"고용 ?보험료|고용 ?보험.{0,8}(?:떼|내[요나야는])|employment insurance premium",
        quotes=("employment.rate",),
        aside=(),
    ),
    Calculation(
        "insurances",
        ("take_home",),
        "wage work copay premium employee_member",
        (_PAY,),
        _insurances,
        of_a_person=is_paid,
        cue=r"^(?!.*(?:실수령|세후|세금|[떼빼]고|[떼빼]면)).*[4사]대 ?보험",
        aside=(),
    ),
    Calculation(
        "care-premium",
        ("care_premium health_premium",),
        "premium health care",
        (Slot("health_premium", Measure.MONTHLY, before="건강보험료|건보료"),),
        _care_premium,
    ),
    Calculation(
        "care-copay",
        ("care", "grade limit"),
        "home_care nursing_home grade copay dementia wage limit home",
        (Slot("grade", Measure.GRADE, before="grade", loose=True), Slot("care_fees", Measure.MONTHLY, loose=True)),
        _copay,
        cue=r"^(?=.*(?:부담|copay|내[요나는]|낼|냅|내 ?돈|나가))"
        r"(?=.*(?:[\d십백] ?[만원]|월 ?\d\d|won|한도.{0,5}(?:다 |꽉|채|쓰)))",
        quotes=("care.home_share", "care.facility_share"),
    ),
)
