"""Occupational pensions, the basic pension and the home pension."""

import re

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations import fields, stored
from gotgan.chat.calculations.homes import OFFICIAL
from gotgan.chat.calculations.pensions import BUSINESS, EARNS, I_DIE, INSURED_INCOME, MONTHLY_PAY, PENSION, SCHEMES
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact, computed
from gotgan.law import basic_pension, payroll

_SCHEME_WORDS = fields.table()["fields"]["scheme"]
_BOTH = "부부|내외|둘 ?다|둘이|두 ?분|couple|both"
IN_ALL = "합[이쳐해치][가-힣 ]{0,8}얼마(?!나)"
_USUAL_INFLATION = 0.02
_OF_MEANS = {"deposit", "loan", "debt", "property", "home", "wage", "work", "retire"}


def _net_pay(sheet: Sheet) -> float:
    pay = float(sheet.get("monthly_pay"))
    if sheet.flag("self_employed", BUSINESS):
        return pay
    net = pay - payroll.wage_deduction(sheet.law, 12 * pay) / 12
    return float(sheet.note("net_monthly_income", computed("net_pay", round(net), sheet.stated)))


def _occupational(sheet: Sheet) -> Sentence:
    is_mine = "spouse" not in sheet.notions or re.search(f"{I_DIE}|(?<![가-힣])[제내] ", sheet.text)
    pensions = sheet.person.member.other_pensions if sheet.person and is_mine else None
    own = next((it for it in pensions or () if it.kind == "occupational"), None)
    scheme = sheet.choose("scheme", **_SCHEME_WORDS)
    share, earlier = sheet.optional("stated_share"), sheet.law["occupational.earlier_military_survivor_share"]
    is_military = (scheme or (own and own.scheme)) == "military"
    if (
        share
        and share != sheet.law["national_pension.occupational_survivor_share"]
        and not (is_military and share == earlier)
    ):
        raise Cannot(say("cannot.survivor_share"))
    return sheet.run(
        {
            "monthly_pension": sheet.of_person(lambda _: own and own.monthly),
            "income_line": sheet.of_person(lambda _: own and own.income_line),
        },
        scheme=scheme or (own and own.scheme),
        served_before_july_2013=share == earlier if share and is_military else None,
        net_monthly_income=_net_pay(sheet) if "monthly_pay" in sheet.given else None,
        months_early=sheet.get("months_early") if "early" in sheet.notions else None,
    ).statement


def _occupational_change(sheet: Sheet) -> Sentence:
    sheet.choose("scheme", **_SCHEME_WORDS)
    pension = sheet.get(
        "monthly_pension", sheet.of_person(lambda it: it.other_pensions("occupational", now=False) or None)
    )
    if "frozen" in sheet.notions:
        years = float(sheet.get("years_frozen"))
        after = pension / (1 + float(sheet.get("inflation", default=_USUAL_INFLATION))) ** years
    else:
        after = pension * (1 - sheet.get("cut_share"))
    less = pension - after
    return sheet.result("occupational_change", monthly=after, less=less, yearly=12 * less)


def _occupational_start(sheet: Sheet) -> Sentence:
    scheme = sheet.choose("scheme", **_SCHEME_WORDS)
    return sheet.run(scheme=scheme).statement


def _recognised(sheet: Sheet) -> float:
    facts, pay = sheet.facts, sheet.optional("monthly_pay")
    known = facts.recognised_income(None if pay is None else float(pay)) if facts else None
    return float(sheet.get("recognised_income", known))


def _recognised_income(sheet: Sheet) -> Sentence:
    if sheet.given:  # a stated case is complete in itself
        pension = sheet.optional("monthly_pension")
        couple = sheet.flag("couple", "부부|couple")
        return sheet.run(public_pension=pension and 12 * pension, couple=couple).statement
    if sheet.notions & _OF_MEANS and sheet.mentions("면(?![가-힣])|\\bif\\b"):
        raise Cannot(say("cannot.means_as_they_are"))
    if not sheet.facts or not (known := sheet.facts.recognised_income()):
        raise Cannot(say("cannot.means"))
    income, line = sheet.note("recognised_income", known, Unit.WON), sheet.facts.threshold
    key = "means_under" if income <= line.value else "means_over"
    return sheet.result(key, income=sheet.figure("recognised_income", income, Unit.WON), threshold=line.value)


def _basic(sheet: Sheet) -> Sentence:
    facts = sheet.facts if "recognised_income" not in sheet.given else None
    if facts and facts.has_occupational_pension:
        raise Cannot(say("cannot.occupational"), by_law=True)
    people = sorted(facts.people, key=lambda it: -it.age) if facts else []  # the elder comes of age first
    pensions = [it.fact(it.pension_at_start) for it in people]
    known = dict(zip(("national_pension", "spouse_national_pension"), pensions, strict=False))
    is_married = Fact(len(people) > 1, facts.rows("members")) if facts else None
    if sheet.mentions("혼자|단독 ?가구|독거|홀로|single|alone"):
        if len(people) > 1:
            raise Missing("recognised_income")  # that on file is of two
        is_married = Fact(False, sheet.stated)
    couple = sheet.flag("couple", _BOTH, is_married)
    of_age = None
    if len(people) > 1 and people[0].age >= sheet.law["basic_pension.start_age"]:
        of_age = people[1].fact(people[1].age >= sheet.law["basic_pension.start_age"])
    elif people and people[0].age < sheet.law["basic_pension.start_age"]:
        sheet.remarks.append(say("means_today", age=sheet.law.figure("basic_pension.start_age")))
    both = sheet.flag("spouse_is_of_age", "둘 ?다|both", of_age) if couple else None
    reply = sheet.run(known, recognised_income=_recognised(sheet), couple=couple, spouse_is_of_age=both)
    if couple and sheet.amounts.get("own_won") == sheet.amounts.get("spouse_won", -1):
        sheet.amounts["each"] = sheet.amounts["own_won"]
    return reply.statement


def _most_for_both(sheet: Sheet) -> Sentence:
    rules = sheet.law.rules("basic_pension", basic_pension.BasicPensionRules)
    total = basic_pension.household_amount(rules, 2 * rules.standard, 2, 2, 0)
    return sheet.result("basic_most", total=total, each=total / 2)


def _welfare(sheet: Sheet) -> Sentence:
    people = sheet.optional("people")
    couple = sheet.flag("couple", _BOTH)
    adults = 2 if couple or "spouse_monthly_wage" in sheet.given else 1
    if people and people < adults:
        raise Missing("people")
    benefits = sheet.get("monthly_benefits", default=0 if "monthly_wage" in sheet.given else None)
    return sheet.run(monthly_benefits=benefits, couple=couple, others_in_household=people and people - adults).statement


def _joining_ages(sheet: Sheet, *, own_home: bool) -> list[int]:
    """One age said of the household's own home is the speaker's, and the spouse's moves with it."""
    stated = [int(it) for name in ("other_age", "age") if (it := sheet.optional(name))]
    people = sheet.facts.people if sheet.facts else []
    if len(stated) == 1 and sheet.mentions("살 ?(?:어[리립려린]|적|아래|차이)|연하|years? younger"):
        raise Cannot(say("cannot.age_gap"))
    if not people or len(stated) > 1 or (stated and not (own_home and len(people) > 1)):
        return stated or [sheet.get("age")]
    years_on = stated[0] - people[0].age if stated else int(sheet.optional("years_on") or 0)
    ages = [it.age + years_on for it in people]
    sheet.note("younger_age", computed("age", min(ages), *(it.source for it in people)), Unit.AGE)
    return ages


def _home_pension(sheet: Sheet) -> Sentence:
    facts = sheet.facts
    home = facts.residence if facts and "market_value" not in sheet.given else None
    if facts and not home and "market_value" not in sheet.given and facts.household.properties is not None:
        raise Cannot(say("cannot.no_home"))
    if home and home not in stored.every(sheet, "properties"):
        raise Cannot(say("cannot.not_lived_in"))
    stored.taken(sheet, [home] if home else [])
    known: dict[str, Fact | None] = {"market_value": stored.fact(sheet, home, "market_value")}
    if facts and home:
        secured = [
            it
            for it in facts.household.loans or ()
            if it.secured_on == home.name or (it.kind == "mortgage" and not it.secured_on)
        ]
        known["mortgage"] = Fact(
            sum(it.balance or 0 for it in secured) + (home.tenant_deposit or 0), facts.rows("loans", secured)
        )
        known["official_price"] = facts.official_value(facts.homes)
    ages = _joining_ages(sheet, own_home=bool(home))
    is_general = sheet.mentions("아파트|빌라|단독|집|주택(?! ?연금)|flat|apartment|house") or (
        home and "오피스텔" not in home.name
    )
    known["dwelling"] = stored.fact(sheet, home, "dwelling")
    older = max(ages) if len(ages) > 1 else None
    return sheet.run(known, age=min(ages), older_spouse_age=older, dwelling="general" if is_general else None).statement


CALCULATIONS = (
    Calculation(
        "retirement-allowance",
        ("service_allowance",),
        f"occupational {SCHEMES} wage work insured_income duration",
        (INSURED_INCOME, Slot("years", Measure.YEARS, loose=True)),
    ),
    Calculation(
        "occupational-start-age",
        ("occupational age", "occupational when"),
        f"{SCHEMES} mandatory_retirement",
        (
            Slot("appointed_in", Measure.YEAR, "appointed", "임용|입직|들어"),
            Slot("retired_in", Measure.YEAR, "retire", "퇴직|은퇴|그만|명퇴"),
            Slot("age_at_retirement", Measure.AGE, loose=True),
        ),
        _occupational_start,
        cue=r"20\d\d",
    ),
    Calculation(
        "occupational-pension",
        ("occupational work", "occupational wage", "occupational early", "occupational survivor", "occupational death"),
        f"{SCHEMES} early_pension business death cut lose exceed",
        (
            MONTHLY_PAY,
            PENSION,
            Slot("months_early", Measure.MONTHS, loose=True),
            Slot("stated_share", Measure.RATE, loose=True),
        ),
        _occupational,
        fed="net_monthly_income",
        parties="spouse",
    ),
    Calculation(
        "occupational-change",
        ("occupational cut", "occupational frozen"),
        f"{SCHEMES} prices",
        (
            PENSION,
            Slot("inflation", Measure.RATE, before="물가|inflation"),
            Slot("cut_share", Measure.SHARE, loose=True),
            Slot("years_frozen", Measure.YEARS, loose=True),
        ),
        _occupational_change,
        cue=r"(?:깎|삭감|줄|동결)[가-힣]{0,3}면|(?:is|were|gets?) (?:cut|frozen)",
        supposed=True,
    ),
    Calculation(
        "basic-pension-most",
        ("basic_pension",),
        "together couple limit cut",
        (),
        _most_for_both,
        unprompted=True,
        cue=rf"^(?=.*(?:{_BOTH}))(?!.*(?:기준액|소득|재산))"
        rf"(?:(?!.*(?:깎|감액)).*(?:최대|최고|만액|전액|maximum|full)|(?!.*(?:우리|저희)).*{IN_ALL})",
    ),
    Calculation(
        "basic-pension",
        ("basic_pension",),
        "recognised_income national_pension wage work alone cut",
        (
            Slot("recognised_income", Measure.MONTHLY, before="인정액|recogni[sz]ed"),
            Slot("national_pension", Measure.MONTHLY, before="국민연금|national pension"),
            Slot("monthly_pay", Measure.MONTHLY, before="월급|급여|wage|salary", after=EARNS),
        ),
        _basic,
        cue=r"^(?!.*인정액[이은]? ?(?:월 ?)?(?:얼마|계산))",
        reads="together couple",
        parties="spouse",
    ),
    *(
        Calculation(
            name,
            ("",),
            "welfare basic_pension national_pension wage work official_price deposit loan debt property home alone",
            (
                Slot("age", Measure.AGE, loose=True),
                Slot("financial_assets", Measure.WON, before="예금|통장|금융|savings"),
                Slot("people", Measure.COUNT, "식구|가족", "^ ?(?:가구|가족|식구)"),
                *slots,
            ),
            _welfare,
            cue=cue,
            reads="couple rent jeonse",
            words=cue,
            parties="spouse",
        )
        for name, cue, slots in (
            ("livelihood-benefit", "생계 ?급여|livelihood", ()),
            ("housing-benefit", "주거 ?급여|housing benefit", (Slot("monthly_rent", Measure.MONTHLY, "월세|rent"),)),
        )
    ),
    Calculation(
        "recognised-income",
        ("recognised_income",),
        "basic_pension national_pension wage work official_price deposit loan debt property home alone",
        (
            Slot("monthly_wage", Measure.MONTHLY, before="월급|급여|wage|salary", after=EARNS),
            Slot("monthly_pension", Measure.MONTHLY, before="연금|pension"),
            Slot("official_price", Measure.WON, before="공시|official"),
            Slot("financial_assets", Measure.WON, before="예금|통장|금융|savings"),
            Slot("debts", Measure.WON, before="빚|대출|debts?"),
        ),
        _recognised_income,
        unprompted=True,
        fed="public_pension",
        parties="spouse",
    ),
    Calculation(
        "home-pension",
        ("home_pension",),
        "house_price official_price mortgage loan debt lifelong one_home residence joint together home couple limit",
        (
            Slot("official_price", Measure.WON, before=OFFICIAL),
            Slot("mortgage", Measure.WON, before="대출|주담대|빚|(?<!reverse )mortgage", telling=True),
            Slot("market_value", Measure.WON, loose=True),
            Slot("other_age", Measure.AGE, one_of_two=True),
            Slot("age", Measure.AGE, loose=True),
            Slot("years_on", Measure.YEARS, after="^ ?(?:뒤|후|있다)"),
        ),
        _home_pension,
        unprompted=True,
        cue=r"^(?!.*(?:남겨|남기|물려|leave))",
        aside=(),
        words="둘 ?중|적[은어]|대출 ?한도|혼자|단독|alone",
        fed="older_spouse_age",
        rows="properties",
        parties="spouse",
    ),
)
