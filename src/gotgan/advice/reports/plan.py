"""The action plan as blocks: the first page of a report, or all of it."""

from collections.abc import Iterator

from gotgan.advice.plans.model import Standing, Status
from gotgan.advice.plans.results import Action, ActionPlan
from gotgan.advice.plans.wording import leading, runs_out
from gotgan.advice.reports.outline import Block, Items, Paragraph, Table, Task
from gotgan.base.figures import Unit, display
from gotgan.base.messages import Catalog, Text

_text = Catalog(__file__)


def plan_blocks(plan: ActionPlan, *, brief: bool) -> Iterator[Block]:
    yield Paragraph(plan.scenario.text)
    yield Paragraph(plan.verdict.text, strong=True)
    if plan.since:
        yield Paragraph(plan.since.statement.text)
    if plan.promise:
        yield Paragraph(plan.promise.text)
    shown = leading(plan) if brief else plan.actions
    yield from (_task(plan.actions.index(it) + 1, it, brief) for it in shown)
    if others := [numbered(plan, it) for it in plan.actions if it not in shown]:
        yield Paragraph(_text("plan.others", titles=Text.join(" · ", others)))
    if is_compared(plan):
        yield _comparison(plan)
        if plan.comparison_note:
            yield Paragraph(plan.comparison_note.text)
    if plan.remedies:
        yield Items(_text("plan.remedies"), tuple(it.statement.text for it in plan.remedies))
    if not brief:
        yield Paragraph(_text("plan.note", confidence=display(plan.confidence, Unit.RATE)))
    if plan.closed and not brief:
        yield Items(_text("plan.closed"), tuple(with_status(it.title, it.status) for it in plan.closed))


def numbered(plan: ActionPlan, action: Action) -> Text:
    return _text("plan.numbered", number=plan.actions.index(action) + 1, title=action.title)


def with_status(title: Text, status: Status) -> Text:
    return title if status is Status.PROPOSED else _text(f"plan.{status}", title=title)


def titled(action: Action) -> Text:
    return with_status(_text("plan.to_check", title=action.title) if action.to_check else action.title, action.status)


def _task(number: int, action: Action, brief: bool) -> Task:
    worth = [action.worth.text] if action.worth else []
    if brief:
        return Task(number, titled(action), (Text.join(" · ", [action.when.text, *worth, action.where]),), None)
    lines = (Text.join(" · ", [action.when.text, *worth]), action.why.text)
    return Task(number, titled(action), lines, Text.join(" · ", filter(None, (action.where, action.article))))


def is_compared(plan: ActionPlan) -> bool:
    """Not where the proposed plan is today's, or both rest on a guess."""
    return bool(plan.promise and plan.together.changes.stated())


def _comparison(plan: ActionPlan) -> Table:
    def cells(it: Standing) -> tuple[Text, ...]:
        lasts = runs_out(it).text if it.depletion_age else _text("lasts")
        spending, bequest = display(it.monthly_spending, Unit.WON), display(round(it.bequest, -6), Unit.WON)
        return spending, display(it.success_probability, Unit.PROBABILITY), lasts, bequest

    columns = tuple(_text(f"plan.column.{name}") for name in ("case", "affordable", "success", "depletion", "bequest"))
    rows = ((_text("as_planned"), *cells(plan.before)), (_text("plan.together"), *cells(plan.together)))
    return Table(None, columns, rows)
