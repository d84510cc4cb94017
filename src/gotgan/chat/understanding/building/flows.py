"""Frames about money that comes or goes: once, or every month for a while."""

from itertools import pairwise
from typing import Any

from gotgan.chat.understanding.building.scenario import Scenario, length_in_years, level, size, stepped_or_set, won
from gotgan.chat.understanding.frames import Frame, Measure, Value
from gotgan.chat.understanding.joining import OLD_AGE
from gotgan.chat.understanding.model import Doubt, Reason
from gotgan.chat.understanding.slots import LARGEST_MONTHLY, MAN, way_in
from gotgan.household.events import Flow
from gotgan.retirement.changes import Stress

LARGE_HELP = 5_000 * MAN  # above this, it matters whether help to a child is a gift or a cost
_SMALLEST_SURE_SUM = 300 * MAN  # less, with no word of how often, may well be monthly
_LEAST_UNNAMED_LIVING_COST = 0.5  # of the planned one: spending less than that is likelier to be on top of it
_YEARS_TO_A_NEAR_RETIREMENT = 10  # beyond which new work, with no date, may as well be from now
_NEARLY_GROWN = 17
_ON_RETIRING = Value(measure=Measure.RETIREMENT)


def _name(frame: Frame) -> str | None:
    return " ".join(frame.labels[:2]) or None


def _is_bounded(frame: Frame) -> bool:
    return bool(frame.slots.keys() & {"end", "years", "months"})


def living(frame: Frame, scenario: Scenario) -> None:
    baseline, time = scenario.baseline, frame.slots.get("start")
    retiring, end = scenario.age_at(_ON_RETIRING, "self"), frame.slots.get("end")
    if (
        end
        and end.measure is Measure.AGE
        and end.number >= OLD_AGE
        and not time
        and len(scenario.frames("living")) == 1
    ):
        scenario.set("plan_to_age", round(end.number))  # 100세까지 월 350 쓰려면
        scenario.guessed += [frame] * (end.number < (baseline.values.get("plan_to_age") or 0))
        frame = frame.but(slots={name: it for name, it in frame.slots.items() if name != "end"})
    adds_to_today = frame.money and frame.money.step > 0 and not time and _is_bounded(frame) and baseline.is_working()
    is_on_top = frame.has("added") or not frame.has("living", "live", "spend")
    if adds_to_today or (_is_bounded(frame) and frame.money and is_on_top):
        scenario.guessed.append(frame)  # on top of the living cost, or all of it
        outflow(frame, scenario)
        return
    from_retiring = time is None or scenario.start_age(frame) == retiring
    is_the_setting = from_retiring and not _is_bounded(frame)
    present = baseline.values.get("monthly_expense") if is_the_setting else scenario.get("monthly_expense")
    frame = stepped_or_set(frame, present, scenario)
    if (monthly := won(frame, present, "monthly", "amount", "rate")) is None:
        raise Doubt(Reason.MISSING, "monthly", field="monthly_expense")
    least = 1 / 5 if frame.has("living", "live") else _LEAST_UNNAMED_LIVING_COST
    if present and not present * least < monthly < present * 5:
        scenario.guessed.append(frame)
    value = frame.money
    if (
        value
        and present
        and not value.step
        and (monthly - present) * way_in(set(frame.cues) - {"more"}, in_time=False) < 0
    ):
        scenario.guessed.append(frame)  # 줄여서 400으로, from 300
    if is_the_setting:
        scenario.set("monthly_expense", monthly)
        return
    if scenario.start_age(frame) < retiring and time:
        scenario.guessed.append(frame)  # the living cost that the plan holds is that of retirement
    scenario.add(
        "living_cost", frame if time else frame.setting(start=_ON_RETIRING), monthly=monthly, **scenario.end(frame)
    )


def _is_unchanged(frame: Frame) -> bool:
    return frame.has("keep") and not frame.money and "rate" not in frame.slots


def _carries_on(frame: Frame, scenario: Scenario) -> bool:
    """농사는 72까지만, or 66까지 월급 그대로: the present work, until then."""
    member = scenario.baseline.member(frame.who)
    is_their_trade = bool(member and member.employment == "self_employed" and frame.has("business"))
    is_the_same = is_their_trade or any(map(_is_unchanged, scenario.frames("pay")))
    return is_the_same and frame.slots.keys() == {"end"} and scenario.baseline.is_working(frame.who)


def pay(frame: Frame, scenario: Scenario) -> None:
    who, member = frame.who, scenario.baseline.member(frame.who)
    if _is_unchanged(frame):
        return
    if scenario.start_age(frame) >= (scenario.get("retirement_age", who) or 0):
        if frame.has("wage_peak", "leave") or "rate" in frame.slots or (frame.money and frame.money.step):
            raise Doubt(Reason.NOT_WORKING)
        income(frame, scenario)
        return
    present = member.gross_monthly_income if member else None
    frame = stepped_or_set(frame, present, scenario)
    value = frame.slots.get("monthly") or frame.slots.get("rate")
    if value is None and frame.has("negated", "unpaid"):
        value = Value(measure=Measure.WON)
    if value is None:
        raise Doubt(Reason.MISSING, "monthly", field="pay.monthly")
    if frame.has("a_year") and not _is_bounded(frame):
        frame = frame.setting(years=Value(measure=Measure.YEARS, number=1))
    if frame.has("leave") and not _is_bounded(frame):
        raise Doubt(Reason.MISSING, "years")
    if frame.has("net") or (frame.has("wage_peak") and "start" not in frame.slots):
        scenario.guessed.append(frame)
    if (
        value.measure is Measure.PERCENT
        and not value.step
        and not value.firm
        and value.number < 50
        and not frame.has("leave", "compared")
    ):
        value = value.but(step=-1)  # 임금피크 30%
        scenario.guessed += [frame] * (not frame.has("wage_peak"))
    ends = {} if frame.slots.get("end") == _ON_RETIRING else scenario.end(frame)
    if (
        frame.has("work")
        and not scenario.frames("retire")
        and ends.get("until_age", 0) > scenario.get("retirement_age", who)
    ):
        scenario.set("retirement_age", ends["until_age"], who)  # 20% 깎이는 대신 62세까지 다니면
        scenario.guessed.append(frame)
    if value.measure is Measure.WON or value.upon:
        scenario.add("pay", frame, monthly=round(level(value, present)), **ends)
    else:
        scenario.add("pay", frame, share=round(level(value, 1), 4), **ends)


def _pension_credit(frame: Frame, scenario: Scenario) -> bool | None:
    """The last word on it, in any of that person's frames."""
    told = [it for it in scenario.frames("income") if it.who == frame.who and it.has("credit", "no_credit")]
    return not told[-1].has("no_credit", "negated") if told else None


def _unemployment_benefit(frame: Frame, scenario: Scenario) -> None:
    """실업크레딧 comes only with the benefit, so the two are one event."""
    if frame.money or "rate" in frame.slots:  # the credit goes by the law's days, which a stated sum does not give
        raise Doubt(Reason.MISSING, "days", field="unemployment_benefit.days")
    credit = _pension_credit(frame, scenario)
    if credit is None or all(it.who != frame.who for it in scenario.of_kind("unemployment_benefit")):
        scenario.add("unemployment_benefit", frame, pension_credit=credit)


def income(frame: Frame, scenario: Scenario) -> None:
    who, value = frame.who, frame.slots.get("monthly") or frame.slots.get("rate")
    is_working = scenario.baseline.is_working(who)
    is_today = scenario.start_age(frame) < (scenario.get("retirement_age", who) or 0)
    if frame.has("benefit") and (not value or _pension_credit(frame, scenario) is not None):
        _unemployment_benefit(frame, scenario)
        return
    if frame.has("freeze"):
        raise Doubt(Reason.UNSUPPORTED)
    if _carries_on(frame, scenario):
        scenario.set("retirement_age", scenario.age_at(frame.slots["end"], who), who)
        scenario.guessed.append(frame)
        return
    if value is None:
        raise Doubt(Reason.MISSING, "monthly", field="income.monthly")
    if value.measure is Measure.WON and value.number >= LARGEST_MONTHLY and not frame.has("monthly", "yearly", "job"):
        _once(frame, scenario, round(value.number))  # 공제회에서 1400만원 나오면
        return
    changes_what_is = value.step < 0 or value.measure is not Measure.WON or (value.firm and frame.has("up", "down"))
    if frame.has("other_pension") and (changes_what_is or _is_on_file(frame, scenario)):
        raise Doubt(Reason.UNSUPPORTED)
    is_ones_pay = (
        frame.topic == "income" and is_today and _nature(frame) in ("wage", "business") and not frame.has("side")
    )
    says_when = "start" in frame.slots or changes_what_is or frame.has("up") or (value.firm and frame.has("income"))
    if is_ones_pay and says_when:
        replaces = not frame.has("more") and (
            not frame.has("job") or frame.has("vary", "pay", "down") or changes_what_is
        )
        scenario.guessed += [frame] * (
            not frame.has("more")
            and ((frame.has("job") and not changes_what_is) or not frame.has("income", "pay", "job"))
        )
        if replaces:
            pay(frame.but(topic="pay"), scenario)
            return
    scenario.guessed += [frame] * (frame.has("up") and not value.step)  # from what, the plan does not say
    monthly, years = size(frame, "monthly"), length_in_years(frame)
    if monthly is None:
        raise Doubt(Reason.MISSING, "monthly", field="income.monthly")
    nature = _nature(frame)
    scenario.guessed += [frame] * (frame.has("apiece") and frame.has("several"))  # from each of them, or each month
    end = frame.slots.get("end")
    ends_at_work = end is not None and scenario.age_at(end, who) <= (scenario.get("retirement_age", who) or 0)
    if "start" not in frame.slots and is_working and not frame.has("side") and not ends_at_work:
        frame = frame.setting(start=_ON_RETIRING)
        is_far_off = scenario.start_age(frame) - scenario.baseline.age(who) > _YEARS_TO_A_NEAR_RETIREMENT
        is_far_off &= not frame.has("retire") and not scenario.frames("retire")
        scenario.guessed += [frame] * ((nature in ("untaxed", "pension") or is_far_off) and not frame.has("benefit"))
    if years and years % 1:
        scenario.guessed += [frame] * (nature != "untaxed")
        scenario.add("sum", frame, amount=round(monthly * years * 12), name=_name(frame))
    elif nature == "wage" and scenario.start(frame) == {"at": "retirement"} and _is_the_only_job(frame, scenario):
        scenario.set("post_retirement_income", monthly, who)
        if ends := scenario.end(frame):
            until = ends.get("until_age") or scenario.start_age(frame) + ends["years"]
            scenario.set("post_retirement_until_age", until, who)
    elif nature == "wage" and not (_is_bounded(frame) or frame.has("for_life")):
        raise Doubt(Reason.MISSING, "end")  # or it would be earned for life
    else:
        scenario.add("income", frame, monthly=monthly, nature=nature, name=_name(frame), **scenario.end(frame))
    scenario.guessed += [frame] * (frame.has("net") and nature != "untaxed")
    scenario.guessed += [frame] * frame.has("fees")  # which may also be paid as a wage


def _is_on_file(frame: Frame, scenario: Scenario) -> bool:
    member = scenario.baseline.member(frame.who)
    names = [it.name.replace(" ", "") for it in (member.other_pensions if member else None) or ()]
    return any(word.replace(" ", "") in name for word in frame.things for name in names)


def _is_the_only_job(frame: Frame, scenario: Scenario) -> bool:
    end = frame.slots.get("end")
    jobs = [it for it in scenario.frames("income", "pay") if it.who == frame.who and _nature(it) == "wage"]
    return len(jobs) == 1 and not (end and end.measure is Measure.CALENDAR_YEAR)


def _nature(frame: Frame) -> str:
    if frame.has("allowance", "benefit", "untaxed") or (
        frame.has("child", "kin", "parent") and not frame.has("job", "pay", "earn")
    ):
        return "untaxed"
    if frame.has("rent", "let"):
        return "rent"
    if frame.has("other_pension"):
        return "pension"
    return "business" if frame.has("business") and not frame.has("pay") else "wage"


def outflow(frame: Frame, scenario: Scenario) -> None:
    if "start" not in frame.slots and frame.money and _is_of_a_grown_child(frame, scenario):
        raise Doubt(Reason.MISSING, "start")
    amount, monthly, years = size(frame, "amount"), size(frame, "monthly"), length_in_years(frame)
    if frame.money and frame.money.step < 0 and not frame.money.upon:
        raise Doubt(Reason.UNSUPPORTED)  # a saving on something that the plan does not itemise
    if (
        amount
        and amount < LARGEST_MONTHLY
        and (frame.has("allowance", "care") or (frame.has("apiece") and not frame.has("child")))
    ):
        amount, monthly = None, amount
        scenario.guessed += [frame] * (not frame.has("allowance"))
    if monthly is not None:
        if frame.has("schooling") and not _is_bounded(frame):
            raise Doubt(Reason.MISSING, "years")
        if not _is_bounded(frame) and monthly > (scenario.get("monthly_expense") or monthly):
            scenario.guessed.append(frame)  # on top of the living cost, or all of it
        if years and years % 1:
            scenario.add("sum", frame, amount=-round(monthly * years * 12), name=_name(frame))
        else:
            scenario.add("cost", frame, monthly=monthly, name=_name(frame), **scenario.end(frame))
        return
    scenario.guessed += [frame] * (frame.has("give") and frame.has("child") and (amount or 0) > LARGE_HELP)
    _once(frame, scenario, amount and -amount)


def _is_of_a_grown_child(frame: Frame, scenario: Scenario) -> bool:
    """A wedding or a university, where every child is still small."""
    born = [it.birth_date for it in scenario.baseline.household.children or ()]
    are_small = bool(born) and all(it and scenario.baseline.on.year - it.year < _NEARLY_GROWN for it in born)
    is_for_later = frame.has("wedding") or any("대학" in it or it in ("college", "university") for it in frame.labels)
    return are_small and is_for_later and not frame.has("kin", "self")


def inflow(frame: Frame, scenario: Scenario) -> None:
    if frame.has("goes_out", "pay_out") and not frame.has("receive", "comes_out", "windfall"):
        outflow(frame, scenario)
    elif "monthly" in frame.slots:
        income(frame, scenario)
    elif frame.has("lump") and not frame.has("receive", "comes_out", "windfall") and "amount" in frame.slots:
        raise Doubt(Reason.NO_DIRECTION, "amount")
    else:
        _once(frame, scenario, size(frame, "amount"))


def _once(frame: Frame, scenario: Scenario, amount: int | None) -> None:
    if amount and (
        _is_bounded(frame) or (abs(amount) < _SMALLEST_SURE_SUM and not frame.labels and not frame.has("at_once"))
    ):
        raise Doubt(Reason.HOW_OFTEN, "amount")
    is_part_of_a_deal = not frame.labels and bool(scenario.frames("sell", "buy", "downsize", "lease"))
    if frame.has("apiece") or is_part_of_a_deal or 0 < abs(amount or 0) < _SMALLEST_SURE_SUM / 3:
        scenario.guessed.append(frame)
    scenario.add("sum", frame, amount=amount, name=_name(frame))


def inherit(frame: Frame, scenario: Scenario) -> None:
    scenario.guessed += [frame] * frame.has("dwelling", "estate")
    scenario.add("inherit", frame, amount=size(frame, "amount"))


def care(frame: Frame, scenario: Scenario) -> None:
    monthly, ends = size(frame, "monthly"), scenario.end(frame)
    if "amount" in frame.slots:
        _once(frame, scenario, -(size(frame, "amount") or 0))
    elif "start" in frame.slots:
        scenario.add("care", frame, monthly=monthly, **ends)
    elif not frame.slots:
        scenario.set("stress", Stress.LONG_CARE)
    elif frame.who == "spouse" or "end" in frame.slots:
        raise Doubt(Reason.MISSING, "start")
    else:  # in the last years of life
        scenario.what_ifs |= {
            name: it for name, it in {"care_monthly": monthly, "care_years": ends.get("years")}.items() if it
        }
        scenario.guessed.append(frame)


def planned(frame: Frame, scenario: Scenario) -> None:
    """One of the plan's own events is resized, moved or left out."""
    events: list[Any] = [it for it in scenario.baseline.household.plan.events if it.name in frame.things]
    drops = frame.has("negated", "remove") and not frame.money
    if len(events) > 1 and not (drops or frame.has("both", "all", "apiece")):
        raise Doubt(Reason.WHICH, "things", names=frame.things)
    for event in events:
        if not event.id:
            raise Doubt(Reason.UNSUPPORTED)
        if drops:
            scenario.without.append(event.id)
            continue
        if not frame.slots:
            raise Doubt(Reason.MISSING, "amount")
        edits: dict[str, Any] = (
            scenario.end(frame) if isinstance(event, Flow) and not frame.has("later", "earlier") else {}
        )
        shift = frame.slots.get("years") if frame.has("later", "earlier") else None
        if time := frame.slots.get("start") or shift:
            age = event.age or (event.year and event.year - scenario.baseline.born_in(event.who))
            edits["age"] = scenario.moved(time, event.who, age)
        field = "monthly" if isinstance(event, Flow) else "amount"
        old = getattr(event, field, None) or 0
        if (amount := won(frame, abs(old), field, "rate")) is not None:
            edits[field] = -amount if old < 0 else amount
        elif frame.money:
            raise Doubt(Reason.HOW_OFTEN, field)
        scenario.events = [it for it in scenario.events if it.id != event.id] + [event.but(**edits)]


def end_each_step_at_the_next(scenario: Scenario) -> None:
    """Of 75세부터 320, 85세부터 260, the first ends at 85."""
    for kind in ("living_cost", "pay"):
        for who in ("self", "spouse"):
            today = scenario.baseline.age(who)
            steps = [it for it in scenario.of_kind(kind) if it.who == who and not (it.year or it.at)]
            for one, other in pairwise(sorted(steps, key=lambda it: it.age or today)):
                if not (one.years or one.until_age or one.until_year) and (other.age or today) > (one.age or today):
                    scenario.events[scenario.events.index(one)] = one.but(until_age=other.age)


BUILDERS = {
    "living": living,
    "pay": pay,
    "income": income,
    "outflow": outflow,
    "inflow": inflow,
    "inherit": inherit,
    "care": care,
    "planned": planned,
}
