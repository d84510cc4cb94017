"""Frames that add months to a record of the national pension."""

from gotgan.chat.understanding.building.scenario import Scenario, length_in_years, size
from gotgan.chat.understanding.frames import Frame, Measure, Value
from gotgan.chat.understanding.model import Doubt, Reason
from gotgan.chat.understanding.slots import LARGEST_MONTHLY, MAN


def back_payment(frame: Frame, scenario: Scenario) -> None:
    member, years = scenario.baseline.member(frame.who), length_in_years(frame)
    months = round(years * 12) if years else None
    if months is None and member and member.national_pension:
        months = member.national_pension.back_payable_months
        scenario.guessed += [frame] * (not frame.has("all", "extreme"))
    terms = {"monthly_income": _declared_income(frame, scenario), "instalments": _instalments(frame, scenario)}
    scenario.add("back_payment", frame, months=months, **terms)


def return_refund(frame: Frame, scenario: Scenario) -> None:
    """The year that is named is that of the months, and the money is paid back now."""
    years, first = length_in_years(frame), frame.slots.get("start")
    if not (frame.money and years and first and first.measure is Measure.CALENDAR_YEAR):
        raise Doubt(Reason.MISSING)
    terms = {"amount": size(frame, "amount"), "months": round(years * 12), "first_year": round(first.number)}
    scenario.add("return_refund", frame.but(slots={}), instalments=_instalments(frame, scenario), **terms)


def _instalments(frame: Frame, scenario: Scenario) -> int | None:
    count = frame.slots.get("count")
    if count is None and frame.has("in_parts") and not frame.has("at_once"):
        raise Doubt(Reason.MISSING, "count", field="back_payment.instalments")
    if count is None:
        return None
    scenario.guessed += [frame] * (frame.has("at_once") or not frame.has("in_parts"))
    return round(count.number * (12 if count.measure is Measure.YEARS else 1))


def voluntary(frame: Frame, scenario: Scenario) -> None:
    if frame.has("from_sixty") and "start" not in frame.slots and scenario.baseline.age(frame.who) < 60:
        frame = frame.setting(start=Value(measure=Measure.AGE, number=60))
    scenario.add("voluntary_pension", frame, monthly_income=_declared_income(frame, scenario), **scenario.end(frame))


def _declared_income(frame: Frame, scenario: Scenario) -> int | None:
    """An amount that is not called an income is the contribution, from which the income cannot simply be told."""
    amount = size(frame, "monthly")
    if amount and not frame.has("base_income", "income", "pay"):
        if frame.has("premium") or not 50 * MAN < amount < LARGEST_MONTHLY:
            raise Doubt(Reason.MISSING, "monthly", field="back_payment.monthly_income")
        scenario.guessed.append(frame)
    return amount


BUILDERS = {"voluntary": voluntary, "back_payment": back_payment, "return_refund": return_refund}
