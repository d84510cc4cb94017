"""Frames that set a field of the plan."""

from gotgan.chat.understanding.building.scenario import Scenario, field_of, size, won
from gotgan.chat.understanding.frames import Frame, Measure, Value
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.model import Doubt, Reason
from gotgan.chat.understanding.slots import way_in
from gotgan.retirement.changes import NO_CHANGES, Stress

CLAIM_AGES = range(55, 71)


def _age(frame: Frame, scenario: Scenario, field: str) -> int:
    time, planned = frame.slots.get("start"), scenario.baseline.value(field, frame.who)
    if time is None or time.measure is Measure.THEN:
        raise Doubt(Reason.MISSING, "start", field=field_of(field, frame.who))
    try:
        age = scenario.moved(time, frame.who, planned)
    except Doubt as doubt:
        raise Doubt(doubt.reason, "start", field=field_of(field, frame.who)) from None
    way = way_in({it for it in frame.cues if it in ("later", "earlier")}, in_time=True)
    if (
        way
        and time.measure in (Measure.AGE, Measure.FROM_NOW)
        and planned
        and (age - planned) * way < 0
        and field != "death_age"
    ):
        scenario.guessed.append(frame)  # 68세로 당기면
    return age


def retire(frame: Frame, scenario: Scenario) -> None:
    time = frame.slots.get("start")
    if time and time.measure is Measure.YEARS and not time.upon and time.step >= 0:
        is_the_last_stint = frame.has("only") and frame.has("work") and frame.has("retire", "depart")
        if not frame.has("compared", "later") and (frame.has("from_now", "ahead") or is_the_last_stint):
            frame = frame.setting(start=Value(measure=Measure.FROM_NOW, number=time.number))
        elif frame.has("more", "work") and not time.step:
            frame = frame.setting(start=time.but(step=1))
            scenario.guessed += [frame] * (not frame.has("more"))
    age = _age(frame, scenario, "retirement_age")
    if not scenario.baseline.is_working(frame.who) and scenario.baseline.values:
        raise Doubt(Reason.NOT_WORKING)
    scenario.set("retirement_age", age, frame.who)


def pension(frame: Frame, scenario: Scenario) -> None:
    who, baseline, rate = frame.who, scenario.baseline, frame.slots.get("rate")
    if frame.has("negated") and not frame.slots:
        scenario.set("pension_cut", 1.0)
        return
    if (monthly := won(frame, baseline.value("pension_monthly", who), "monthly")) is not None:
        scenario.set("pension_monthly", monthly, who)
    if "start" in frame.slots or not frame.slots:
        scenario.set("pension_start_age", _claim_age(frame, scenario), who)
    if rate and "start" in frame.slots and frame.has("later") and rate.step >= 0:
        share = rate.number if rate.measure is Measure.TIMES else rate.number / 100
        scenario.set("pension_deferred_share", round(share, 4), who)
        scenario.guessed += [frame] * (not frame.has("only"))  # or the rise that deferring earns
    if rate and "start" not in frame.slots:  # beside an age, it is the cut that the engine makes anyway
        share = rate.number if rate.measure is Measure.TIMES else rate.number / 100
        if rate.step > 0:
            raise Doubt(Reason.UNSUPPORTED)
        scenario.set("pension_cut", round(share if rate.step else 1 - share, 4))


def _claim_age(frame: Frame, scenario: Scenario) -> int:
    if "start" in frame.slots or not (frame.has("extreme") and frame.has("earlier", "later")):
        return _age(frame, scenario, "pension_start_age")
    field = field_of("pension_start_age", frame.who)
    ages = reversed(CLAIM_AGES) if frame.has("later") else CLAIM_AGES
    return next((it for it in ages if not scenario.baseline.problems(NO_CHANGES.plus(**{field: it}))), 0)


def life(frame: Frame, scenario: Scenario) -> None:
    """Each spouse is taken to live through that age."""
    if time := frame.slots.get("start"):
        frame = frame.setting(start=time.but(whose=None))
    scenario.set("plan_to_age", _age(frame.but(who="self"), scenario, "plan_to_age"))


def death(frame: Frame, scenario: Scenario) -> None:
    """Of a couple, one dies and the plan runs on for the other."""
    if frame.has("both") or not scenario.baseline.member("spouse"):
        life(frame, scenario)
    else:
        scenario.set("death_age", _age(frame, scenario, "death_age"), frame.who)


def a_rate(frame: Frame, scenario: Scenario) -> None:
    field = lexicon().topics[frame.topic].field or ""
    rate = frame.slots.get("rate")
    if rate is None and frame.has("negated") and frame.topic != "allocation":
        rate = Value(measure=Measure.PERCENT)
    elif rate is None and frame.topic == "allocation" and frame.has("all", "negated"):
        rate = Value(measure=Measure.PERCENT, number=0 if frame.has("negated") else 100)
    if rate is None:
        raise Doubt(Reason.MISSING, "rate", field=field)
    if frame.topic == "allocation" and rate.measure is Measure.TIMES and not frame.has("weight"):
        rate = Value(measure=Measure.PERCENT, number=rate.number * 100)  # 절반을 주식에
    elif (
        frame.has("prices") and rate.measure is Measure.PERCENT and rate.step > 0 and not frame.has("more", "compared")
    ):
        rate = rate.but(step=0)  # prices that rise 3% are inflation of 3%
    scenario.set(field, round(_fraction(rate, scenario.baseline.values.get(field), field), 6))


def _fraction(rate: Value, planned: float | None, field: str) -> float:
    if rate.measure is Measure.PERCENT and not rate.step:
        return rate.number / 100
    origin = _fraction(rate.upon, planned, field) if rate.upon else planned
    if origin is None:
        raise Doubt(Reason.MISSING, "rate", field=field)
    if rate.measure is Measure.TIMES:
        return origin * rate.number
    if not rate.step and rate.number > 0:
        raise Doubt(Reason.NO_DIRECTION, "rate", field=field)
    return origin + (rate.step or 1) * rate.number / 100


def a_monthly_level(frame: Frame, scenario: Scenario) -> None:
    field = lexicon().topics[frame.topic].field or ""
    amount = won(frame, scenario.baseline.value(field, frame.who) or 0, "monthly", "rate")
    if amount is None and not frame.has("negated"):
        raise Doubt(Reason.MISSING, "monthly", field=field_of(field, frame.who))
    if frame.has("instalments") and not frame.has("more", "up", "down"):
        scenario.guessed.append(frame)  # one 적금, or all the saving
    scenario.set(field, amount or 0, frame.who)


def home_pension(frame: Frame, scenario: Scenario) -> None:
    if ("amount" in frame.slots or frame.has("at_once", "drawn")) and not frame.has("negated", "undrawn"):
        _draw_a_lump_sum(frame, scenario)
        return
    scenario.guessed += [frame] * frame.has("cash_in")  # which may mean a lump sum
    scenario.set("housing_pension", not frame.has("negated"))
    if (time := frame.slots.get("start")) and not frame.has("negated"):
        age = scenario.moved(time, "self", scenario.baseline.values.get("housing_pension_age"))
        if age != scenario.age_at(Value(measure=Measure.RETIREMENT), "self") or time.measure is Measure.AGE:
            scenario.set("housing_pension_age", age)


def _draw_a_lump_sum(frame: Frame, scenario: Scenario) -> None:
    """Only the event has a place for it."""
    if "amount" not in frame.slots:
        raise Doubt(Reason.MISSING, "amount", field="home_pension.lump_sum")
    age = scenario.get("housing_pension_age")
    if time := frame.slots.get("start"):
        age = scenario.moved(time, "self", age)
    if age is None:
        raise Doubt(Reason.MISSING, "start", field="housing_pension_age")
    scenario.guessed += [frame] * (not frame.has("at_once", "cash_in"))
    scenario.add("home_pension", frame, age=age, lump_sum=size(frame, "amount"))


def severance(frame: Frame, scenario: Scenario) -> None:
    who, planned = frame.who, scenario.baseline.value("severance", frame.who)
    amount = won(frame, planned, "amount", "rate")
    if frame.has("at_once", "as_pension", "pension_account"):
        scenario.set("severance_as", "pension" if frame.has("as_pension", "pension_account") else "lump_sum", who)
    elif amount is None and frame.has("negated"):
        amount = 0
    elif amount is None and not planned:
        raise Doubt(Reason.MISSING, "amount", field=field_of("severance", who))
    if amount is not None and not _is_a_plain_sum(frame, scenario, amount):
        scenario.set("severance", amount, who)


def buyout(frame: Frame, scenario: Scenario) -> None:
    """It comes on top of the severance."""
    if "amount" not in frame.slots:
        raise Doubt(Reason.MISSING, "amount")
    amount = round(frame.slots["amount"].number)
    if not _is_a_plain_sum(frame, scenario, amount):
        scenario.set("severance", (scenario.get("severance", frame.who) or 0) + amount, frame.who)


def _is_a_plain_sum(frame: Frame, scenario: Scenario, amount: int) -> bool:
    """Severance comes on retiring. After that, or at another time, it is only money coming in."""
    if not scenario.baseline.is_working(frame.who):
        scenario.add("sum", frame, amount=amount)
        return True
    if "start" in frame.slots and (age := scenario.start_age(frame)) != scenario.get("retirement_age", frame.who):
        scenario.set("retirement_age", age, frame.who)
        scenario.guessed.append(frame)
    return False


def withdrawal_order(frame: Frame, scenario: Scenario) -> None:
    scenario.set("withdrawal_order", "pension_first" if frame.has("pension_account") else "savings_first")


def guardrails(frame: Frame, scenario: Scenario) -> None:
    scenario.set("spending_rule", "fixed" if frame.has("negated") else "guardrails")
    if floor := frame.slots.get("rate"):
        scenario.set("spending_floor", round(1 - floor.number / 100 if floor.step < 0 else floor.number / 100, 4))


def life_table(frame: Frame, scenario: Scenario) -> None:
    scenario.set("lifespan", "life_table")


def stress(frame: Frame, scenario: Scenario) -> None:
    scenario.set("stress", next((it for it in Stress if frame.has(it)), Stress.BENEFIT_CUT))


def spare(frame: Frame, scenario: Scenario) -> None:
    if scenario.start(frame):
        scenario.set("lump_sum_age", scenario.start_age(frame))


def confidence(frame: Frame, scenario: Scenario) -> None:
    """It belongs to the question, and not to the scenario."""


BUILDERS = {
    "retire": retire,
    "pension": pension,
    "life": life,
    "death": death,
    **dict.fromkeys(("return", "inflation", "volatility", "allocation"), a_rate),
    **dict.fromkeys(("saving", "pension_account"), a_monthly_level),
    "home_pension": home_pension,
    "severance": severance,
    "buyout": buyout,
    "withdrawal_order": withdrawal_order,
    "guardrails": guardrails,
    "life_table": life_table,
    "stress": stress,
    "spare": spare,
    "confidence": confidence,
}
