"""The action plan as blocks: the first page of a report, or all of it."""

from collections.abc import Iterator

from gotgan.advice.plans.model import Standing, Status
from gotgan.advice.plans.results import Action, ActionPlan
from gotgan.advice.plans.wording import runs_out
from gotgan.advice.reports.outline import Block, Items, Paragraph, Table, Task
from gotgan.base.figures import Unit, display
from gotgan.base.messages import Catalog, Text

_text = Catalog(__file__)

ON_THE_FIRST_PAGE = 4


def leading(plan: ActionPlan) -> list[Action]:
    """The first few, and always the one that the promise rests on most."""
    most = max(plan.actions, key=lambda it: it.monthly_gain or 0)
    first = list(plan.actions[:ON_THE_FIRST_PAGE])
    return first if most in first else [*first[:-1], most]


def plan_blocks(plan: ActionPlan, *, brief: bool) -> Iterator[Block]:
    yield Paragraph(plan.verdict.text, strong=True)
    if plan.since:
        yield Paragraph(plan.since.statement.text)
    if plan.promise:
        yield Paragraph(plan.promise.text)
    shown = leading(plan) if brief else plan.actions
    yield from (_task(plan.actions.index(it) + 1, it, brief) for it in shown)
    if others := [numbered(plan, it) for it in plan.actions if it not in shown]:
        yield Paragraph(_text("plan.others", titles=Text.join(" · ", others)))
    if table := comparison(plan):
        yield table
    if plan.remedies:
        yield Items(_text("plan.remedies"), tuple(it.statement.text for it in plan.remedies))
    if plan.closed and not brief:
        yield Items(_text("plan.closed"), tuple(with_status(it.title, it.status) for it in plan.closed))


def numbered(plan: ActionPlan, action: Action) -> Text:
    return _text("plan.numbered", number=plan.actions.index(action) + 1, title=action.title)


def with_status(title: Text, status: Status) -> Text:
    return title if status is Status.PROPOSED else _text(f"plan.{status}", title=title)


def _task(number: int, action: Action, brief: bool) -> Task:
    title = _text("plan.to_check", title=action.title) if action.to_check else action.title
    worth = [action.worth.text] if action.worth else []
    lines = [Text.join(" · ", [action.when.text, *worth])]
    if not brief:
        lines.append(action.why.text)
    aside = [action.where, *([action.article] if action.article and not brief else [])]
    return Task(number, with_status(title, action.status), tuple(lines), Text.join(" · ", aside))


def comparison(plan: ActionPlan) -> Table | None:
    """Today's plan beside the proposed one. None where they are the same, or rest on a guess."""
    if plan.promise is None or not plan.together.changes.stated():
        return None

    def cells(it: Standing) -> tuple[Text, ...]:
        lasts = runs_out(it).text if it.depletion_age else _text("lasts")
        spending, bequest = display(it.monthly_spending, Unit.WON), display(round(it.bequest, -6), Unit.WON)
        return spending, display(it.success_probability, Unit.PROBABILITY), lasts, bequest

    columns = tuple(_text(f"plan.column.{name}") for name in ("case", "affordable", "success", "depletion", "bequest"))
    rows = ((_text("as_planned"), *cells(plan.before)), (_text("plan.together"), *cells(plan.together)))
    return Table(None, columns, rows)
