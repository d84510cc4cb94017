import shlex
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Catalog, Text
from gotgan.interfaces.cli import asking, terminal
from gotgan.interfaces.cli.importing import CustomerOption, PasswordOption, SpouseOption

_text = Catalog(terminal.__file__, "advice.toml")


def command(
    files: Annotated[list[Path] | None, typer.Argument(help="Exports, statements and household files.")] = None,
    example: Annotated[bool, typer.Option("--example", help="Advise the example couple.")] = False,
    spouse: SpouseOption = None,
    customer: CustomerOption = None,
    password: PasswordOption = None,
    on: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The evaluation date.")] = None,
    prefill: Annotated[Path | None, typer.Option(help="Write a household file here, with blanks to fill.")] = None,
    html: Annotated[Path | None, typer.Option(help="Also write the report here, as one HTML file.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Print the whole report, not only its first page.")] = False,
    every_year: Annotated[bool, typer.Option("--every-year", help="As --full, and with every year.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Compute afresh even if the same run is stored.")] = False,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Import files, diagnose the household, plan its retirement and say what to do."""
    from gotgan.advice.reports import household as report
    from gotgan.advice.reports.outline import Items, Section
    from gotgan.advice.reports.rows import Rows
    from gotgan.advice.supervisor.model import RunRequest, RunResponse, Workflow
    from gotgan.app.advice import plan_beside, supervisor
    from gotgan.app.household import households
    from gotgan.base.clock import today
    from gotgan.base.validation import parse
    from gotgan.importers.uploads import EXAMPLE
    from gotgan.importers.writing import prefilled_file
    from gotgan.interfaces.cli.drawing import draw_report
    from gotgan.interfaces.cli.importing import import_paths, print_report, write_file

    paths = [EXAMPLE] * example + (files or [])
    if not (paths or spouse or customer is not None):
        raise BadInput(_text("nothing_to_read"))
    if prefill and prefill.exists():
        raise BadInput(Problem(_text("form_exists"), file=str(prefill)))
    with terminal.open_app() as app:
        imported = import_paths(app, paths, spouse or (), customer, password) if paths or spouse else None
        if imported and not as_json:
            imported = asking.once_answered(app, imported)
        version = imported.version if imported else households(app).get(customer or 0)
        if imported and not as_json:
            print_report(imported.report, brief=True)
        if prefill:
            write_file(prefill, prefilled_file(version.household, terminal.language()).encode())
        request = {"workflow_type": Workflow.FULL_DIAGNOSIS, "customer_id": version.customer_id, "on": on}
        document = supervisor(app).run(parse(RunRequest, request | {"force": force}), terminal.language())
        run = RunResponse.model_validate(document)
        plan = plan_beside(app, document)
        if html:
            from gotgan.interfaces.web.report import report_html

            write_file(html, report_html(app, run, terminal.language()).encode(), force=True)
    if as_json:
        terminal.print_json(document | {"plan": plan and plan.document()})
    else:
        whole, who = full or every_year, {"customer": run.customer_id}
        steps = [_text("follow_up", **who)] if plan else []
        steps += [_text("chat", **who), _text("explain", run=run.run_id) if whole else _text("full", **who)]
        steps.append(_text("reference", reference=run.reference or ""))
        if prefill or report.questions(run):
            steps.insert(0, _how_to_fill_gaps(run.customer_id, prefill))
        lead = (*report.staleness(run.on, today()), *report.first_page(run, plan, brief=not whole))
        sections = [Section(report.heading(run.customer_id, version.household, run.on), lead)]
        sections += report.detail(run, Rows(version.household), every_year=every_year) if whole else ()
        draw_report([*sections, Section(_text("next"), (Items(None, tuple(steps)), report.disclaimer()))])
    if run.status == "FAILED":
        raise typer.Exit(1)


def _how_to_fill_gaps(customer_id: int, form: Path | None) -> Text:
    if form is None:
        return _text("ask_for_form")
    return _text(
        "fill_form", form=str(form), command=shlex.join(["gotgan", "advise", str(form), "--customer", str(customer_id)])
    )
