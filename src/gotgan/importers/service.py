"""An import: every file is read and merged first, and then one version is stored, or nothing."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from itertools import chain
from typing import NamedTuple

from gotgan.base.errors import BadInput
from gotgan.household.ledger import Purpose, Version
from gotgan.household.model import Role
from gotgan.household.service import Households
from gotgan.household.sources import History, Source, SourceKind
from gotgan.importers.describing import describe
from gotgan.importers.drafting import Draft, files_of, on_the_latest
from gotgan.importers.intake import File, Intake
from gotgan.importers.masking import Masker
from gotgan.importers.merging.people import strangers
from gotgan.importers.reading import Kind, Reading
from gotgan.importers.report import FileReport, ImportReport
from gotgan.importers.reporting import import_report
from gotgan.importers.sorting.prices import rates_from
from gotgan.importers.sorting.questions import Questions, check_answers, questions
from gotgan.importers.uploads import Upload
from gotgan.importers.wording import message


class Imported(NamedTuple):
    version: Version
    report: ImportReport
    is_new: bool  # or else all of it was known, and the version is one from before


class Importer:
    def __init__(self, households: Households, today: Callable[[], date]) -> None:
        """`today` dates the files that carry no date."""
        self._households = households
        self._today = today

    def run(
        self,
        files: Sequence[Upload],
        *,
        spouse: Sequence[Upload] = (),
        customer_id: int | None = None,
        password: str | None = None,
        replace: bool = False,
        occasion: str = "",
    ) -> Imported:
        """A new customer, or a new version of that one. The same files again change nothing.

        With `replace`, that version holds what these files say and nothing from before.
        Two people may fill in a form alike, so the same files on another `occasion` make another customer.
        """
        if replace and customer_id is None:
            raise BadInput(message("replace_needs_customer"))
        if customer_id is not None:
            self._households.get(customer_id)
        uploads = [(file, Role.SELF) for file in files] + [(file, Role.SPOUSE) for file in spouse]
        return on_the_latest(lambda: self._import(Intake(uploads, password), customer_id, replace, occasion))

    def questions(self, customer_id: int) -> Questions:
        return questions(self._households.transactions(self._households.get(customer_id)))

    def answer(
        self, customer_id: int, answers: Mapping[str, Purpose], prices: Mapping[str, int] | None = None
    ) -> Imported:
        """Keeps what a person said their transactions were, or cost in won, for these and for any that come later."""

        def add() -> Imported:
            base = self._households.history(customer_id)
            rows = self._households.transactions(base.version)
            check_answers(answers, rows)
            draft = Draft(self._households, base, self._today())
            known = {
                key: it for reading in draft.readings() for key, it in {**reading.answers, **reading.rates}.items()
            }
            said = Reading("answers", Kind.FACTS)
            said.answers = {key: it for key, it in answers.items() if known.get(key) != it}
            said.rates = {key: it for key, it in rates_from(prices or {}, rows).items() if known.get(key) != it}
            if new := said.answers or said.rates:
                draft.add_readings(SourceKind.ANSWERS, [said])
                self._households.revise(base.version, draft.revision(draft.merge()))
            latest = self._households.history(customer_id, draft.number if new else base.version.number)
            return Imported(latest.version, import_report(latest, []), bool(new))

        return on_the_latest(add)

    def _import(self, given: Intake, customer_id: int | None, replace: bool, occasion: str) -> Imported:
        base = None if customer_id is None else self._households.history(customer_id)
        draft = Draft(self._households, base, self._today())
        if replace:
            draft.sources = []
        household = base.version.household if base and not replace else None
        held = [file for source in draft.sources for file in files_of(source)]
        # An export that is stored is not read again. A household file is: others may have come between.
        files = {file.digest: file for file in held if not file.is_stated}
        read = given.read(files.keys(), household, self._today())
        known = base and base.version.number
        if read:
            earlier = draft.readings()
            files |= _add(read, draft, held)
            if problems := list(strangers(list(chain.from_iterable(read.values())), earlier, household)):
                raise BadInput(problems)
            version = self._store(draft, base, [file.digest for file in given.files], occasion)
            base = self._households.history(version.customer_id, version.number)
        assert base  # a first import has read something, or was refused
        report = import_report(base, [files[it.digest] for it in given.files], given.repeated)
        # A customer whom the same files made before has another salt.
        return Imported(base.version, report, base.version.number != known if known else base.salt == draft.salt)

    def _store(self, draft: Draft, base: History | None, digests: list[str], occasion: str) -> Version:
        revision = draft.revision(draft.merge(), digests)
        if base is None:
            key = hashlib.sha256("".join([occasion, *sorted(digests)]).encode()).hexdigest()
            return self._households.begin(revision, import_key=key)
        if (_contents(base.sources), base.version.household) == (_contents(revision.sources), revision.household):
            return base.version
        return self._households.revise(base.version, revision)


def _contents(sources: Sequence[Source]) -> set[object]:
    """What tells these sources from others: a file by its content, and anything else by its id."""
    digests = {file["digest"] for source in sources for file in source.files or ()}
    return digests | {source.source_id for source in sources if not source.files}


def _names_beside(file: File, read: dict[File, list[Reading]], described: dict[str, FileReport]) -> set[str]:
    """Those that this import has used. A household file of another date is the same file, earlier or later."""

    def is_a_copy(other: File) -> bool:
        days = {read[it][0].as_of for it in (file, other)} - {None}
        return file.is_stated and other.is_stated and file.owner is other.owner and len(days) == 2

    return {described[other.digest].name for other in read if other.digest in described and not is_a_copy(other)}


def _add(read: dict[File, list[Reading]], draft: Draft, held: list[FileReport]) -> dict[str, FileReport]:
    """Masks each file and makes it a source. Only a household file may take the name of an earlier one."""
    holders = {name for reading in chain.from_iterable(read.values()) for name in reading.holders}
    described: dict[str, FileReport] = {}
    for file, readings in sorted(read.items(), key=lambda item: item[0].digest):
        taken = {it.name for it in held if not (it.is_stated and file.is_stated and it.owner is file.owner)}
        masker = Masker(readings, holders, draft.salt)
        name = masker.file_name(file.document.name, taken | _names_beside(file, read, described))
        masker.mask()
        for reading in readings:
            reading.file_under(name)
        described[file.digest] = describe(readings)
        # Given again, it moves to the end of the list.
        draft.sources = [it for it in draft.sources if _contents([it]) != {file.digest} or it.kind is SourceKind.MERGED]
        kind = SourceKind.FORM if name == SourceKind.FORM.named() else SourceKind.FILE
        draft.add_readings(kind, readings, described[file.digest])
    return described
