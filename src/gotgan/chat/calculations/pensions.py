"""The national pension, what it leaves to a survivor, and how long it may be drawn."""

import re
from dataclasses import replace

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact, Person
from gotgan.household.model import Member, Role
from gotgan.law import national_pension, occupational
from gotgan.retirement.inputs.entitlements import taxable_share

PAY = r"세전|월급|급여|연봉|소득|보수|수입|earns?|salary|pay|income"
BUSINESS = "사업|장사|임대|월세|business|rent"
_DIES = r" (?:먼저 |지금 |만약 |갑자기 )*(?:죽|사망|가|세상)"
I_DIE = rf"(?:제가|내가|나|저){_DIES}|\bi (?:die|pass)"
SPOUSE_DIES = rf"(?:남편|아내|집사람|배우자|와이프)[이가]{_DIES}|(?:wife|husband) die"
EARNS = r"^[을를씩 ]*(?:벌|버[는니])"
_FIRST_AGE, _USUAL_AGE = 60, 65  # the normal ages, of the oldest and of the young


def is_paid(member: Member) -> bool:
    return bool(member.gross_monthly_income)


def _has_a_public_pension(member: Member) -> bool:
    has_occupational = any(it.kind == "occupational" for it in member.other_pensions or ())
    return has_occupational or bool(member.national_pension and member.national_pension.expected_monthly)


def _months_shifted(sheet: Sheet, sign: int) -> int:
    """Said as a length of time, or as the age at which to start."""
    sheet.idle.add("age_now")
    if sheet.given.keys().isdisjoint(("months_shifted", "start_age")) and sheet.mentions("최대한?|끝까지"):
        months = 12 * int(sheet.law["national_pension.shift_years"])
        sheet.note("months_shifted", Fact(months, sheet.stated), Unit.MONTHS)
    elif "months_shifted" in sheet.given or "start_age" not in sheet.given:
        months = int(sheet.get("months_shifted"))
        normal, start = sheet.optional("normal_age"), sheet.optional("start_age")
        implied = start and start - sign * months / 12  # the normal age, had both been said of one pension
        if start and not (implied == normal if normal else _FIRST_AGE <= implied <= _USUAL_AGE):
            sheet.used.discard("start_age")
    else:
        normal = sheet.get("normal_age", sheet.of_person(lambda it: it.pension_age))
        months = sign * 12 * int(sheet.get("start_age") - normal)
    if not 0 < months <= 12 * sheet.law["national_pension.shift_years"]:
        raise Cannot(say("cannot.shift", years=sheet.law.figure("national_pension.shift_years")), by_law=True)
    return months


def _own_pension(sheet: Sheet) -> float:
    return float(sheet.get("monthly_pension", sheet.of_person(lambda it: it.expected_pension or None)))


def _early(sheet: Sheet) -> Sentence:
    person = sheet.person if "monthly_pension" not in sheet.given else None
    if person and person.age >= min(person.start_age, person.pension_age):
        raise Cannot(say("cannot.already_due"), by_law=True)
    pension, months = _own_pension(sheet), _months_shifted(sheet, -1)
    share = national_pension.timing_factor(sheet.law, -months)
    return sheet.result(
        "early", monthly=pension * share, cut=sheet.figure("cut", 1 - share, Unit.RATE), less=pension * (1 - share)
    )


def _deferral(sheet: Sheet) -> Sentence:
    pension = _own_pension(sheet)
    return sheet.run(
        name="pension-deferral", monthly_pension=pension, months_deferred=_months_shifted(sheet, 1)
    ).statement


def _shifted(sheet: Sheet) -> Sentence:
    """Neither early nor late is said, only the two ages."""
    normal = sheet.given.get("normal_age")
    usual = normal.value(Measure.AGE) if normal else sheet.person and sheet.person.pension_age
    if not usual:
        raise Missing("normal_age")
    if "start_age" not in sheet.given:
        raise Missing("start_age")
    return (_early if sheet.given["start_age"].quantity.value < usual else _deferral)(sheet)


def _earnings(sheet: Sheet) -> Sentence:
    pension, pay = _own_pension(sheet), sheet.get("monthly_pay")
    income = {"business_income": 12 * pay} if sheet.flag("self_employed", BUSINESS) else {"monthly_wage": pay}
    return sheet.run(monthly_pension=pension, **income).statement


def _pension_tax(sheet: Sheet) -> Sentence:
    stored = sheet.of_person(
        lambda it: (it.pension_at_start or 0) + it.other_pensions("occupational", now=False) or None
    )
    age = sheet.get("age", sheet.of_person(lambda it: max(it.age, it.start_age)), _USUAL_AGE)
    public, person = 12 * sheet.get("monthly_pension", stored), sheet.person
    if "taxable_share" in sheet.given or (person and "monthly_pension" not in sheet.given):
        usual = round(taxable_share(sheet.law, person.born.year), 2) if person else None  # as their plan takes it
        share = sheet.get("taxable_share", default=usual)
    else:
        share = 1
        sheet.remarks.append(say("all_taxable"))
    reply = sheet.run(age=age, taxable_public_pension=public * share)
    sheet.amounts["drawn"] = public + sheet.amounts.get("private_pension", 0)
    return sheet.taxed(reply)


def _survivor(sheet: Sheet) -> Sentence:
    """For the household's own couple, with both kinds of public pension."""
    facts = sheet.facts
    if not facts or len(facts.people) < 2:
        raise Cannot(say("cannot.no_spouse"))
    i_die = re.search(I_DIE, sheet.text)
    if not i_die and "spouse" not in sheet.notions:
        raise Missing("who_dies")
    dead, living = sorted(facts.people, key=lambda it: (it.role is Role.SELF) != bool(i_die))
    sheet.chosen_person("deceased", dead)
    own = living.pension_at_start or 0
    from_service = _from_service(sheet, dead, living)
    national = 0.0
    if dead.pension_at_start and dead.expected_pension:
        sheet.note("deceased_pension", Fact(dead.pension_at_start, dead.source))
        years = sheet.get("years_insured", dead.fact(dead.insured_years))
        earned = national_pension.Entitlement(dead.expected_pension, 0, int(12 * years), 0)
        national = national_pension.survivor_pension(sheet.law, earned, dead.pension_at_start)
    sheet.note("survivors_own_pension", Fact(own, living.source))
    own, national = national_pension.with_survivor_pension(own, national, sheet.law["national_pension.overlap_share"])
    own += living.other_pensions("occupational", now=False)
    return sheet.result("survivor", survivors=national + from_service, own=own, total=own + national + from_service)


def _survivors(sheet: Sheet) -> Sentence:
    """제 연금 is the dead person's where it is the speaker who dies."""
    given = sheet.given
    if "survivors_own_pension" in given and ("monthly_pension" not in given or re.search(I_DIE, sheet.text)):
        other = given.pop("monthly_pension", None)
        given["monthly_pension"] = given.pop("survivors_own_pension")
        given |= {"survivors_own_pension": other} if other else {}
    return sheet.run().statement


def _from_service(sheet: Sheet, dead: Person, living: Person) -> float:
    has_own = bool(living.other_pensions("occupational", now=False))
    return sum(
        sheet.note("deceased_occupational", Fact(it.monthly, dead.source))
        * occupational.survivor_share(sheet.law, it.scheme or "civil_service", has_own=has_own)
        for it in dead.member.other_pensions or ()
        if it.kind == "occupational"
    )


def _old_age(sheet: Sheet) -> Sentence:
    income, years = sheet.get("monthly_income"), sheet.get("years")
    first = sheet.get("first_year", default=sheet.law.day.year)
    sign = ("defer" in sheet.notions) - ("early" in sheet.notions)
    late = sign * sheet.get("months_shifted") if sign else None
    return sheet.run(monthly_income=income, years=years, first_year=first, months_late=late).statement


def _credit_out_of_work(sheet: Sheet) -> Sentence:
    statement = sheet.run().statement
    sheet.amounts["cost_a_month"] = sheet.amounts["cost_won"] / (sheet.amounts["credited_months"] or 1)
    return statement


def _life(sheet: Sheet) -> Sentence:
    sex = sheet.choose("sex", female="여자|여성|woman|female", male="남자|남성|\\bman\\b|\\bmale")
    if not sex and sheet.person and sheet.person.member.sex and "age" not in sheet.given:
        sex = sheet.chosen("sex", sheet.person.member.sex, sheet.person.source)
    if not sex:
        raise Missing("sex")
    return sheet.run({"age": sheet.of_person(lambda it: it.age)}, sex=sex).statement


PENSION = Slot("monthly_pension", Measure.MONTHLY, before="연금|원래|pension", loose=True)
MONTHLY_PAY = Slot("monthly_pay", Measure.MONTHLY, before=PAY, after=EARNS)
_SHIFT = (
    PENSION,
    Slot("months_shifted", Measure.MONTHS, loose=True),
    # 64세에 158만원 나온다는: an age that comes just ahead of the amount is the one at which that is paid.
    Slot(
        "normal_age",
        Measure.AGE,
        before="원래|정상|(?:won|^) ?at",
        after="^(?:부터|에| ?기준)[은는]? ?(?:받으면 |타면 )?(?:월 ?)?$",
    ),
    Slot("age_now", Measure.AGE, before="올해|지금|현재", after="^ ?(?:인데|이고|입니다|이에요|예요)"),
    Slot(
        "start_age",
        Measure.AGE,
        before="(?:start\\w*|from|until|\\bto|claim\\w*|t[ao]+ke? it)(?: at)?",
        after="^(?:부터|에|으?로|까지)",
    ),
)
_NOT_FOR_EACH_YEAR = r"^(?!.*(?:년 ?(?:마다|씩)|해마다|each year))"
INSURED_INCOME = Slot("monthly_income", Measure.MONTHLY, before=PAY, loose=True)
SCHEMES = "civil_service private_school military_pension"
CALCULATIONS = (
    Calculation(
        "split-pension",
        ("split national_pension", "divorce national_pension"),
        "marriage record cohabit duration",
        (
            Slot("ex_spouse_monthly_pension", Measure.MONTHLY, loose=True),
            Slot(
                "years_married_while_insured", Measure.YEARS, "혼인|결혼|married", "^[간 ]*(?:같이 ?)?(?:살|결혼|혼인)"
            ),
            Slot("years_insured", Measure.YEARS, "가입|납입|insured", "^[간 ]*(?:가입|냈|부)"),
        ),
    ),
    Calculation(
        "survivor-pension",
        ("death national_pension", "survivor national_pension"),
        "survivor death record together duration transfer",
        (
            Slot("survivors_own_pension", Measure.MONTHLY, before="(?:본인|[제내]) ?(?:국민)?연금|my own"),
            Slot("monthly_pension", Measure.MONTHLY, loose=True),
            Slot("years_insured", Measure.YEARS, loose=True),
        ),
        _survivors,
        cue=r"[\d백] ?만|won|million|\d ?(?:받|나[오와]|인데|이면|이고)",
        parties="spouse",
    ),
    Calculation(
        "pension-income-tax",
        ("national_pension tax", "occupational tax", "national_pension take_home", "occupational take_home"),
        SCHEMES,
        (
            PENSION,
            Slot("age", Measure.AGE, loose=True),
            Slot("taxable_share", Measure.SHARE, "과세 ?(?:대상)? ?(?:비율)?"),
        ),
        _pension_tax,
        of_a_person=_has_a_public_pension,
        fed="taxable_public_pension",
    ),
    Calculation(
        "unemployment-credit",
        ("credit jobless", "credit unemployment"),
        "national_pension wage premium",
        (Slot("mean_monthly_pay", Measure.MONTHLY, loose=True), Slot("months", Measure.MONTHS, loose=True)),
        _credit_out_of_work,
    ),
    Calculation(
        "survivor",
        ("death national_pension", "death occupational", "survivor national_pension"),
        f"survivor record {SCHEMES}",
        (Slot("years_insured", Measure.YEARS, loose=True),),
        _survivor,
        unprompted=True,
        cue=r"^(?!.*\d ?(?:만|받|나[오와])).*"
        r"(?:(?:제가|내가|(?:남편|아내|집사람|와이프)[이가]) (?:먼저 |지금 |만약 |갑자기 )*(?:죽|사망|가면|세상)"
        r"|(?:\bi|wife|husband) dies?)",
        parties="spouse",
    ),
    Calculation(
        "early",
        ("early national_pension",),
        "early_pension cut",
        _SHIFT,
        _early,
        reads="limit",
        cue=_NOT_FOR_EACH_YEAR,
        aside=(),
    ),
    Calculation(
        "pension-deferral",
        ("defer national_pension",),
        "deferred_pension rise limit",
        (*_SHIFT, Slot("share_deferred", Measure.SHARE, "일부|절반|half|part", loose=True, telling=True)),
        _deferral,
        reads="partial",
        fed="months_deferred",
        cue=_NOT_FOR_EACH_YEAR,
        aside=(),
    ),
    Calculation(
        "shifted",
        ("national_pension",),
        "cut rise",
        _SHIFT,
        _shifted,
        cue=r"\d ?[세살](?:에|부터)?[은는]? ?(?:월 ?)?\d.*\d ?[세살](?:에|부터)|\bat \d\d\b.*\bat \d\d\b",
        aside=(),
    ),
    Calculation(
        "earnings-test",
        tuple(f"national_pension {it} cut" for it in ("work", "wage", "business", "rent")),
        "wage work business rent",
        (replace(MONTHLY_PAY, before=f"{PAY}|월세"), PENSION),
        _earnings,
        fed="monthly_wage business_income",
        aside=(),
    ),
    Calculation(
        "national-pension",
        ("national_pension wage", "national_pension insured_income", "national_pension income"),
        "record work duration early defer",
        (
            INSURED_INCOME,
            Slot("months_shifted", Measure.MONTHS, after="^ ?(?:일찍|먼저|[당땡][기겨]|늦|미[루뤄]|연기|earl|late)"),
            Slot("years", Measure.YEARS, loose=True),
            Slot("first_year", Measure.YEAR, "첫해", after="^ ?부터"),
        ),
        _old_age,
        cue=r"\d ?년(?!에 얼)|years",
        fed="months_late",
    ),
    Calculation(
        "life-expectancy", ("life_expectancy",), "", (Slot("age", Measure.AGE, loose=True),), _life, True, aside=()
    ),
)
