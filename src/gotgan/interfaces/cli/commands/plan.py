from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gotgan.base.errors import BadInput
from gotgan.base.messages import Catalog
from gotgan.interfaces.cli import terminal

if TYPE_CHECKING:
    from gotgan.advice.plans.results import ActionPlan

_text = Catalog(terminal.__file__, "advice.toml")


def _actions(help: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="ACTION", help=f"{help} Its number in the plan seen last, or its id or code.")  # type: ignore[no-any-return]


def command(
    customer: Annotated[int, typer.Argument(help="The customer's id.")],
    on: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The evaluation date.")] = None,
    accept: Annotated[list[str] | None, _actions("Mark an action as accepted.")] = None,
    done: Annotated[list[str] | None, _actions("Mark one as done, which changes the household.")] = None,
    decline: Annotated[list[str] | None, _actions("Leave one out of this and later plans.")] = None,
    reopen: Annotated[list[str] | None, _actions("Take back an acceptance or a refusal.")] = None,
    ics: Annotated[Path | None, typer.Option(help="Also write its dates here, as a calendar.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Say what a household should do and by when, and follow it up."""
    from gotgan.advice.batch.service import Order
    from gotgan.advice.plans.model import Status
    from gotgan.advice.reports.household import heading, staleness
    from gotgan.advice.reports.outline import Items, Section
    from gotgan.advice.reports.plan import plan_blocks
    from gotgan.app.advice import plans
    from gotgan.app.household import households
    from gotgan.base.clock import today
    from gotgan.base.validation import parse
    from gotgan.interfaces.cli.drawing import draw_report
    from gotgan.interfaces.cli.importing import write_file

    day = parse(Order, {"on": on}).on if on else None
    named = {Status.ACCEPTED: accept, Status.DONE: done, Status.DECLINED: decline, Status.PROPOSED: reopen}
    with terminal.open_app() as app:
        plan = None
        if any(named.values()):
            last, numbered = plans(app).latest(customer), plans(app).numbered(customer)
            # Read before any is recorded, since each decision renumbers the rest.
            decided = [
                (numbered.get(name) or _id_of(last, name), status)
                for status, names in named.items()
                for name in names or ()
            ]
            for action_id, status in decided:
                plan = plans(app).decide(customer, action_id, status)
        if plan is None or day:
            plan = plans(app).plan(customer, day)
        household = households(app).get(customer, plan.household_version).household
    if ics:
        from gotgan.advice.plans.calendar import to_ics

        write_file(ics, to_ics(plan, terminal.language()), force=True)
    if as_json:
        terminal.print_json(plan.document())
        return
    steps = [_text(name, customer=customer) for name in ("follow_up", "calendar")]
    steps.append(_text("reference", reference=plan.reference))
    blocks = (*staleness(plan.on, today()), *plan_blocks(plan, brief=False), Items(None, tuple(steps)))
    draw_report([Section(heading(customer, household, plan.on), blocks)])


def _id_of(plan: "ActionPlan", name: str) -> str:
    codes = {it.id: it.code for it in plan.actions} | {it.id: it.code for it in plan.closed}
    found = [name] if name in codes else [action_id for action_id, code in codes.items() if code == name.upper()]
    if len(found) != 1:
        raise BadInput(_text("which_action", name=name, known=", ".join(found or codes)))
    return found[0]
