"""Health premiums outside a payslip, being a dependant, and the cost of care."""

from gotgan.base.figures import Sentence
from gotgan.chat.calculations.sheet import Calculation, Missing, Sheet
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.calculations.work import A_WEEK, monthly_pay
from gotgan.chat.rules.facts import Fact, Person, computed
from gotgan.law.holding import Holding, tax_base

_WEEKS_A_MONTH = 4.345
_AGE = Slot("age", Measure.AGE, loose=True)


def _incomes(sheet: Sheet, *, whole_household: bool) -> dict[str, Fact | None]:
    """From the data only where the message states no income: a stated case is complete in itself."""
    facts, has_none = sheet.facts, sheet.mentions("소득|수입|income") is False
    if not facts or sheet.given.keys() - {"age"} or has_none:
        return {}
    people = facts.people if whole_household else [it for it in facts.people if it is sheet.person]
    now = not sheet.mentions("연금|pension")  # "once the pension starts" means the pensions to come as well
    drawn = sum(
        ((it.pension_drawn if now else it.pension_at_start) or 0) + it.other_pensions("occupational", "split", now=now)
        for it in people
    )
    interests = [found for it in people if (found := facts.interest(it.role))]
    counted = sum(it.value for it in interests if it.value > sheet.law["health.financial_threshold"])
    let = [it for it in facts.real_estate if it.monthly_rent_income or it.tenant_deposit]
    business = 12 * sum(it.pay or 0 for it in people if it.member.employment == "self_employed")
    business += round(sum(facts.rental_income(it.role) for it in people))
    return {
        "public_pension": Fact(round(12 * drawn), facts.rows("members")),
        "financial_income": computed("interest", round(counted), *interests),
        "business_income": computed("business", round(business), facts.rows("members"), facts.rows("properties", let)),
    }


def _stated_pension(sheet: Sheet, known: dict[str, Fact | None]) -> float | None:
    if monthly := sheet.optional("monthly_pension"):
        return float(12 * monthly)
    return sheet.note("public_pension", fact) if (fact := known.get("public_pension")) else None


def _regional(sheet: Sheet) -> Sentence:
    known = _incomes(sheet, whole_household=True)
    pension = _stated_pension(sheet, known)
    if official := sheet.optional("official_price"):
        base = computed("tax_base", round(tax_base(sheet.law, Holding(official), sole_home=True)), sheet.stated)
        sheet.flag("sole_home", "", sheet.assumption("sole_home", True))
    elif sheet.mentions("재산|집|property") is False:
        base = Fact(0, sheet.stated)
    elif sheet.facts and (stored := sheet.facts.property_tax_base()):
        base = stored._replace(value=round(stored.value))
    elif "property_tax_base" not in sheet.given:
        raise Missing("official_price")
    else:
        base = None
    if pension is None:
        pension = sheet.note("public_pension", sheet.assumption("public_pension", 0))
    price, rural = official if "home_loan" in sheet.given else None, None
    if known and (facts := sheet.facts) and facts.people:
        known["age"] = Fact(max(it.age for it in facts.people), facts.rows("members"))
        if farms := [it.registered_farmer for it in facts.household.members or () if it.registered_farmer is not None]:
            known["registered_farmer"] = Fact(any(farms), facts.rows("members"))
        by_region = {"rural": True, "large_city": False}.get(facts.household.region or "")
        if (is_rural := by_region if facts.household.in_township is None else facts.household.in_township) is not None:
            rural = sheet.flag("rural", "", Fact(is_rural, facts.rows("household")))
    known["property_tax_base"] = base
    return sheet.run(known, public_pension=pension, official_price=price, rural=rural).statement


def _insured_pay(person: Person) -> int | None:
    return None if person.work == "self_employed" else person.last_pay


def _continued(sheet: Sheet) -> Sentence:
    known = _incomes(sheet, whole_household=False)
    return sheet.run(
        known, mean_monthly_pay=monthly_pay(sheet, _insured_pay), public_pension=_stated_pension(sheet, known)
    ).statement


def _on_other_income(sheet: Sheet) -> Sentence:
    sheet.idle.add("monthly_pay")
    return sheet.run(public_pension=_stated_pension(sheet, {})).statement


def _dependant(sheet: Sheet) -> Sentence:
    known = _incomes(sheet, whole_household=False)
    if (pension := _stated_pension(sheet, known)) is None:
        raise Missing("monthly_pension")
    base = sheet.facts.property_tax_base(sheet.person.role) if sheet.facts and sheet.person else None
    return sheet.run({**known, "property_tax_base": base}, public_pension=pension).statement


def _care(sheet: Sheet) -> Sentence:
    by_the_visit = "hours_a_visit" in sheet.given and "grade" not in sheet.given
    # A visit costs the same at any grade, so the grade with the highest limit stands in for one that is not given.
    grade = sheet.get(
        "grade", Fact(6, sheet.stated) if sheet.mentions("인지 ?지원") else None, 1 if by_the_visit else None
    )
    place = sheet.choose("place", facility="요양원|시설|nursing|facility", home="방문|재가|집에서|home")
    if not place:
        raise Missing("place")
    relief = sheet.choose("relief", livelihood="기초 ?(?:생활)? ?수급|의료 ?급여")
    if not relief and sheet.mentions("감경|경감|relief"):
        cuts = dict(zip(sheet.law["care.relief"], ("lowest_quarter", "second_quarter"), strict=True))
        if (relief := cuts.get(sheet.get("relief_share"))) is None:
            raise Missing("relief_share")
    weekly = sheet.optional("days_a_week") or sheet.optional("visits_a_week")
    days = round(weekly * _WEEKS_A_MONTH) if weekly else sheet.optional("visits") or sheet.optional("days")
    statement = sheet.run(grade=grade, place=place, relief=relief, days=days).statement
    sheet.amounts["own_a_day"] = sheet.amounts["own_cost_won"] / sheet.amounts["care_days"]
    return statement


_OTHER_INCOME = (
    Slot("monthly_pension", Measure.MONTHLY, before="연금|pension"),
    Slot("financial_income", Measure.YEARLY, before="이자|배당|금융 ?소득|interest|dividends?"),
    Slot("business_income", Measure.YEARLY, before="사업|임대|business"),
)
_INSURED = """health_premium premium national_pension occupational civil_service private_school military_pension
financial_income interest dividend business rent care care_premium"""
CALCULATIONS = (
    Calculation(
        "health-continuation",
        ("continuation health", "continuation care", "continuation care_premium"),
        f"{_INSURED} wage",
        (*_OTHER_INCOME, Slot("monthly_pay", Measure.MONTHLY, before="월급|급여|연봉|보수|salary|pay", loose=True)),
        _continued,
        dated=True,
        fed="public_pension mean_monthly_pay",
        unprompted=True,
    ),
    Calculation(
        "other-income-premium",
        ("employee_member health", "wage health", "work health", "employee_member premium", "company health"),
        f"{_INSURED} wage work employee_member insured_income",
        (*_OTHER_INCOME, Slot("monthly_pay", Measure.MONTHLY, before="월급|연봉|salary")),
        _on_other_income,
        fed="public_pension",
        cue=r"(?:월급|연봉).*(?:추가|더 )|직장인|회사원|(?:직장|회사) ?(?:가입|다니)"
        r"|월급 ?(?:외|말고)|보수 ?외|employee",
    ),
    Calculation(
        "health-dependant",
        ("dependant",),
        f"{_INSURED} health property property_tax",
        (*_OTHER_INCOME, Slot("property_tax_base", Measure.WON, before="과세 ?표준|과표|tax base")),
        _dependant,
        fed="public_pension",
        parties="child",
        cue=r"계산|판정|따져|work out",
        supposed=True,
    ),
    Calculation(
        "health-premium",
        ("health_premium", "health premium", "regional", "health property"),
        f"{_INSURED} regional property official_price property_tax home lose couple alone",
        (
            *_OTHER_INCOME,
            Slot("property_tax_base", Measure.WON, before="과세 ?표준|과표|tax base"),
            Slot("official_price", Measure.WON, before="공시|official"),
            _AGE,
        ),
        _regional,
        dated=True,
        fed="public_pension",
        words="피부양자.{0,5}(?:탈락|빠[지져]|상실|안 ?[되돼])",
        parties="spouse",
        unprompted=True,
        cue=r"^(?=.*(?:건강|건보|의료|보험료|health|premium))"
        r"(?=.*(?:지역|퇴직|은퇴|연금|공시|과표|과세|탈락|regional|retire|pension))",
    ),
    Calculation(
        "long-term-care",
        ("care", "home_care", "nursing_home"),
        "grade copay relief welfare dementia cohabit home",
        (
            Slot("grade", Measure.GRADE, before="grade", loose=True),
            Slot("days", Measure.DAYS, loose=True),
            Slot("days_a_week", Measure.DAYS, before=A_WEEK),
            Slot("visits_a_week", Measure.TIMES, before=A_WEEK),
            Slot("visits", Measure.TIMES, before="한 ?달에?|월"),
            Slot("hours_a_visit", Measure.HOURS, loose=True),
            Slot("relief_share", Measure.RATE, loose=True),
        ),
        _care,
        quotes=("care.home_share", "care.facility_share"),
    ),
)
