"""Months in the national pension: bought back, paid for by choice, credited or refunded."""

import re
from datetime import date, timedelta

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations.pensions import INSURED_INCOME, PAY
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact

_THE_LEAST = "최저|최소|제일 (?:적|싸|낮)|minimum"


def _back_payment(sheet: Sheet) -> Sentence:
    months = sheet.get("months", sheet.of_person(lambda it: it.record and it.record.back_payable_months))
    stated, least = sheet.given.get("monthly_income"), sheet.law["national_pension.income_floor"]
    if stated and not re.search(PAY, stated.before) and (stated.value(Measure.MONTHLY) or 0) < least:
        # Under the least insured income, an unnamed monthly sum can only be the contribution.
        sheet.given["monthly_contribution"] = sheet.given.pop("monthly_income")
    if sheet.mentions(_THE_LEAST) and sheet.given.keys() <= {"months"}:
        return sheet.run(months=months, voluntary_member=True).statement
    if premium := sheet.optional("monthly_contribution"):
        income = premium / sheet.law["national_pension.contribution_rate"]
        return sheet.run(months=months, monthly_income=income, voluntary_member=False).statement
    pay = sheet.of_person(lambda it: it.pay or None) if "monthly_income" not in sheet.given else None
    working = pay is not None or ("monthly_income" in sheet.given and not sheet.mentions("임의|주부|voluntary"))
    reply = sheet.run({"monthly_income": pay}, months=months, voluntary_member=not working)
    rate = "national_pension.contribution_rate"
    now, due = sheet.law[rate], sheet.law.law.on(sheet.law.day + timedelta(days=31))[rate]
    if sheet.law.day.month == 12 and due != now:  # it is paid next month, at next year's rate
        sheet.remarks.append(sheet.result("at_this_years_rate", total=float(reply.figures[0].value) * now / due))
    return reply.statement


def _voluntary(sheet: Sheet) -> Sentence:
    premium = sheet.optional("monthly_contribution")
    sheet.mentions(_THE_LEAST)  # which is what the calculator takes where no income is stated
    if (
        premium
        and premium > sheet.law["national_pension.income_ceiling"] * sheet.law["national_pension.contribution_rate"]
    ):
        raise Missing("monthly_income")  # more than anyone may pay, so it is not the contribution
    income = {"monthly_income": premium / sheet.law["national_pension.contribution_rate"]} if premium else {}
    return sheet.run(**income).statement


def _credits(sheet: Sheet) -> Sentence:
    """On stated dates, or the birth dates on file: the credit turns on the day."""
    if sheet.mentions("군|army|military") or sheet.given.keys() & {"service_began_on", "service_ended_on"}:
        began, ended = sheet.get("service_began_on"), sheet.get("service_ended_on")
        return sheet.run(service_began_on=began, service_ended_on=ended).statement
    if sheet.given:
        return sheet.run().statement
    children = sheet.facts.household.children if sheet.facts else None
    born: list[date] = [it.birth_date for it in children or () if it.birth_date]
    if not (sheet.facts and born):
        raise Cannot(say("cannot.birth_dates"))
    for day in born:
        sheet.note("children_born_on", Fact(day, sheet.facts.rows("household")), Unit.DATE)
    return sheet.run(children_born_on=born).statement


_SINCE = Slot("first_year", Measure.YEAR, loose=True)
CALCULATIONS = (
    Calculation(
        "back-payment",
        ("back_payment",),
        "national_pension insured_income lump_sum premium voluntary homemaker wage",
        (
            Slot("months", Measure.MONTHS, loose=True),
            Slot("monthly_contribution", Measure.MONTHLY, before="보험료"),
            INSURED_INCOME,
        ),
        _back_payment,
        of_a_person=lambda it: it.national_pension and it.national_pension.back_payable_months,
        reads="least",
        quotes=("national_pension.contribution_rate",),
    ),
    Calculation(
        "voluntary-pension",
        ("voluntary", "continuation national_pension"),
        "national_pension insured_income premium homemaker duration",
        (
            Slot("years", Measure.YEARS, loose=True),
            Slot("monthly_income", Measure.MONTHLY, before="소득|income", after="^ ?(?:소득|기준)"),
            Slot("monthly_contribution", Measure.MONTHLY, before="보험료", loose=True),
        ),
        _voluntary,
        reads="least",
        unprompted=True,
        quotes=("national_pension.contribution_rate",),
    ),
    Calculation(
        "refund-return",
        ("pay_back",),
        "national_pension refund interest lump_sum record rise duration",
        (Slot("amount", Measure.WON, "반납금?", loose=True), Slot("months", Measure.MONTHS, loose=True), _SINCE),
        cue="반납",
    ),
    Calculation(
        "pension-refund",
        ("refund",),
        "national_pension premium interest",
        (Slot("contributions_paid", Measure.WON, loose=True), Slot("months", Measure.MONTHS, loose=True)),
    ),
    Calculation(
        "pension-credits",
        ("credit birth", "credit army"),
        "national_pension",
        (
            Slot("service_began_on", Measure.DATE, "입대|시작일|enlisted", "^ ?(?:에 ?)?입대|부터"),
            Slot("service_ended_on", Measure.DATE, "제대|전역|종료일|discharged", "^ ?(?:에 ?)?(?:제대|전역)|까지"),
            Slot("children_born_on", Measure.DATE, "생년월일|born", "^ ?(?:에 ?)?(?:낳|태어|출산|출생)", several=True),
        ),
        _credits,
        unprompted=True,
        cue=r"저희|우리|제|내|\bmy\b|\d년",
        parties="child spouse",
    ),
)
