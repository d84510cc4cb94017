"""Things to ask next. Each is a whole message that the chat understands and that this household can ask."""

from collections.abc import Iterator
from typing import Any

from gotgan.base.figures import display
from gotgan.base.messages import Catalog, Text
from gotgan.chat.context import Context, CurrentPlan
from gotgan.chat.model import Ask
from gotgan.chat.understanding.model import Act
from gotgan.retirement.changes import WHAT_IFS, Changes
from gotgan.retirement.results import Answer, Outlook, Question

_text = Catalog(__file__, "suggestions.toml")

_MOST = 3
_MAN = 10_000
_LATEST_USUAL_RETIREMENT = 70
_TO_START_WITH = {
    "death_age": (75, 85),
    "downsize_amount": (10_000 * _MAN, 20_000 * _MAN),
    "monthly_saving": (30 * _MAN, 100 * _MAN),
    "post_retirement_income": (50 * _MAN, 100 * _MAN),
}


def openers() -> tuple[Text, ...]:
    return _text("ask.verdict"), _text(f"ask.{Question.MAX_SPENDING}"), _text(f"ask.{Act.SHOW_PLAN}")


def after_the_plan(*, can_apply: bool, in_part: bool) -> tuple[Text, ...]:
    keys = (
        *["apply"] * can_apply,
        *[Act.SHOW_PLAN] * in_part,
        Act.SHOW_LEVERS,
        Question.MAX_SPENDING,
        Act.SHOW_STRESSES,
    )
    return tuple(_text(f"ask.{it}") for it in keys[:_MOST])


def yes_or_no() -> tuple[Text, ...]:
    return _text("answer.yes"), _text("answer.no")


def save_or_not() -> tuple[Text, ...]:
    return _text("answer.save"), _text("answer.no")


def examples(field: str | None, plan: CurrentPlan, changes: Changes) -> tuple[Text, ...]:
    """Values either side of the present one, or else usual ones, for a question back about `field`."""
    if field is None or f"set.{field}" not in _text:
        return ()
    now = (plan.values | changes.stated()).get(field)
    tries = _either_side(field, now) if now else _TO_START_WITH.get(field.removeprefix("spouse_"), ())
    return tuple(_set(field, it) for it in tries if _possible(plan, changes, field, it))


def next_questions(ask: Ask, context: Context, answer: Answer | None, *, can_apply: bool) -> tuple[Text, ...]:
    just_asked = (f"ask.{ask.question}", f"ask.{ask.act}")
    worth_asking = (_text(key) for key in _questions(context) if key not in just_asked)
    first = [_text("ask.apply")] if can_apply and not answer else _what_ifs(context, answer)
    ideas = [*first, *worth_asking][:_MOST]
    return (*ideas, _text("ask.reset")) if context.changes.stated() else tuple(ideas)


def _what_ifs(context: Context, answer: Answer | None) -> Iterator[Text]:
    """One at most: the solver's answer tried out, or else a first step for a plan that falls short."""
    plan, changes = context.baseline, context.changes
    now = plan.values | changes.stated()
    if answer:
        tries = answer.changes.what_ifs()
    elif context.simulation.outlook is Outlook.SECURE:
        tries = {}
    else:
        tries = {"monthly_expense": _either_side("monthly_expense", now["monthly_expense"])[0]}
        if plan.study.age < now["retirement_age"] < _LATEST_USUAL_RETIREMENT:
            tries = {"retirement_age": now["retirement_age"] + 2} | tries
        tries = {field: value for field, value in tries.items() if field not in changes.stated()}
    for field, value in tries.items():
        if value != now.get(field) and f"set.{field}" in _text and _possible(plan, changes, field, value):
            yield _text("as_well", question=_set(field, value)) if changes.stated() else _set(field, value)
            return


def _questions(context: Context) -> Iterator[str]:
    now, age = context.baseline.values | context.changes.stated(), context.baseline.study.age
    working, secure = now["retirement_age"] > age, context.simulation.outlook is Outlook.SECURE
    yield f"ask.{Question.MAX_SPENDING}"
    if not secure:
        yield f"ask.{Act.EXPLAIN_WHY}"
        yield f"ask.{Act.SHOW_LEVERS}"
    if working:
        yield f"ask.{Question.EARLIEST_RETIREMENT}"
    if now.get("pension_monthly") and now.get("pension_start_age", 0) > age:
        yield f"ask.{Question.BEST_PENSION_AGE}"
    yield f"ask.{Act.SHOW_STRESSES}"


def _either_side(field: str, now: Any) -> tuple[Any, Any]:
    if field.endswith("_rate"):
        return round(now - 0.01, 4), round(now + 0.01, 4)
    if field.endswith("_age"):
        return now - 2, now + 2
    step = max(round(now / _MAN / 100), 1) * 10  # about a tenth, in round tens of 만 원
    return max(round(now / _MAN) - step, 0) * _MAN, (round(now / _MAN) + step) * _MAN


def _possible(plan: CurrentPlan, changes: Changes, field: str, value: Any) -> bool:
    return value > 0 and not plan.study.problems(changes.plus(**{field: value}))


def _set(field: str, value: Any) -> Text:
    return _text(f"set.{field}", value=display(value, WHAT_IFS[field].unit))
