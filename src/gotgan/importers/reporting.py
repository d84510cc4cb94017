"""What a stored version says of its sources: the report of an import, and the list of them all."""

from datetime import date

from gotgan.base.errors import Problem
from gotgan.base.messages import Text
from gotgan.household.balance import balance_sheet
from gotgan.household.sources import History, Source, SourceKind
from gotgan.importers.drafting import CORRECTIONS, correction_of, files_of
from gotgan.importers.report import Change, FileReport, ImportReport, SourceList, SourceReport
from gotgan.importers.wording import message


def import_report(history: History, given: list[FileReport] | None = None, repeated: int = 0) -> ImportReport:
    """`given` are the files to report on: by default, those that came with this version."""
    stored, household = history.report or {}, history.version.household
    held = [_as_merged(file, history) for source in history.sources for file in files_of(source)]
    standing = {(file.name, file.owner): file for file in held}.values()
    if given is None:
        given = [file for file in standing if file.digest in stored.get("given", ())]
    by_digest = {file.digest: file for file in held}
    files = [by_digest.get(file.digest, file) for file in given]
    of_files = [Problem(cause, file=file.name).text for file in files for cause in file.warnings]
    net_worth, months = balance_sheet(household).net_worth, household.cashflow or ()
    estimated = sum(month.estimated_spending or 0 for month in months)
    return ImportReport(
        customer_id=history.version.customer_id,
        version=history.version.number,
        income_won=sum((month.income or 0) - (month.estimated_income or 0) for month in months),
        spending_won=sum(month.spending for month in months) - estimated,
        estimated_won=estimated,
        prices=stored.get("prices", ()),
        net_worth_won=int(net_worth.won) if net_worth else None,
        unsorted_share=stored.get("unsorted_share", 0),
        questions=stored.get("questions", ()),
        files=files,
        earlier_files=[file for file in standing if all(file.name != it.name for it in files)],
        notes=[*([message("note.repeated", count=repeated)] if repeated else []), *stored.get("notes", ())],
        warnings=[*of_files, *(it for it in stored.get("warnings", ()) if Text(**it) not in of_files)],
    )


def source_list(history: History) -> SourceList:
    def rank(source: Source) -> tuple[date, int]:
        return date.min if source.kind is SourceKind.STATEMENT else _date_of(source), source.source_id

    standing = {source.name: source.source_id for source in sorted(history.sources, key=rank)}
    about = (history.report or {}).get("about", {})
    items = []
    for source in history.sources:
        replaced = standing[source.name] != source.source_id
        files = [_as_merged(file, history) for file in files_of(source)]
        edits = correction_of(source).edits if source.kind in CORRECTIONS else ()
        names = () if replaced else dict.fromkeys([source.name, *(file.name for file in files)])
        items.append(
            SourceReport(
                source_id=source.source_id,
                name=source.name,
                kind=source.kind,
                version=source.version,
                given_at=source.given_at,
                as_of=_date_of(source),
                replaced=replaced,
                files=files,
                changes=[Change(place=edit.place, value=edit.value, was=edit.was) for edit in edits],
                notes=[note for name in names for note in about.get(name, ())],
            )
        )
    return SourceList(customer_id=history.version.customer_id, version=history.version.number, items=items)


def _date_of(source: Source) -> date:
    days = [day for it in (source.content or {}).get("readings", ()) if (day := it["as_of"])]
    return date.fromisoformat(max(days)) if days else source.given_on


def _as_merged(file: FileReport, history: History) -> FileReport:
    dropped = (history.report or {}).get("rows_merged", {}).get(file.digest, 0)
    return file.model_copy(update={"rows_merged": file.rows_merged + dropped})
