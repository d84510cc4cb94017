"""Changing a stored household other than by files: replacing it, correcting it, and withdrawing a source."""

from collections.abc import Callable, Container, Sequence
from datetime import date
from typing import NamedTuple

from gotgan.base.errors import BadInput, NotFound
from gotgan.base.messages import Text
from gotgan.household import checks
from gotgan.household.ledger import Version
from gotgan.household.model import HOLDINGS, Household, Role
from gotgan.household.service import Also, Households, masked
from gotgan.household.sources import History, SourceKind, Stale
from gotgan.importers.drafting import CORRECTIONS, Draft, files_of, on_the_latest
from gotgan.importers.merging.edits import Edit, edits_between
from gotgan.importers.merging.remarks import wording
from gotgan.importers.report import ImportReport, SourceList
from gotgan.importers.reporting import import_report, source_list
from gotgan.importers.wording import message


class Replaced(NamedTuple):
    version: Version
    warnings: Sequence[Text] = ()


class Sources:
    """`seen` has the versions that a caller may have been looking at. If the latest is none of them, `Stale`."""

    def __init__(self, households: Households, today: Callable[[], date]) -> None:
        self._households = households
        self._today = today

    def listed(self, customer_id: int, number: int | None = None) -> SourceList:
        return source_list(self._households.history(customer_id, number))

    def report(self, customer_id: int, number: int | None = None) -> ImportReport:
        return import_report(self._households.history(customer_id, number))

    def withdraw(self, customer_id: int, source_id: int, seen: Container[int] | None = None) -> Version:
        """A new version, as if that source had never been given. Earlier versions keep it."""

        def take_back() -> Version:
            base = self._latest(customer_id, seen)
            draft = self._draft(base)
            draft.sources = [source for source in base.sources if source.source_id != source_id]
            if len(draft.sources) == len(base.sources):
                raise NotFound(message("no_source", customer_id=customer_id, source_id=source_id))
            return self._households.revise(base.version, draft.revision(draft.merge()))

        return on_the_latest(take_back) if seen is None else take_back()

    def undo(self, customer_id: int, number: int) -> Version:
        """A new version with the sources of the one before `number`, which must be the latest."""
        base = self._latest(customer_id, {number})
        draft = self._draft(base)
        draft.sources = list(self._households.history(customer_id, number - 1).sources)
        return self._households.revise(base.version, draft.revision(draft.merge()))

    def remove_spouse(self, customer_id: int, based_on: int) -> Version:
        """In one version: the spouse's files are withdrawn, and so is whatever else is said to be theirs."""
        base = self._latest(customer_id, {based_on})
        owners = {source.source_id: {file.owner for file in files_of(source)} for source in base.sources}
        if set(Role) in owners.values():
            raise BadInput(message("merged_with_spouse"))

        def drafted() -> Draft:
            draft = self._draft(base)
            draft.sources = [source for source in base.sources if Role.SPOUSE not in owners[source.source_id]]
            return draft

        left, draft = drafted().merge().household, drafted()
        if edits := _edits(left, _alone(left)):
            draft.add_edits(SourceKind.CORRECTION, edits, left.as_of)
        if draft.sources == list(base.sources):
            return base.version
        return self._households.revise(base.version, draft.revision(draft.merge()))

    def correct(
        self, customer_id: int, corrected: Household, *, based_on: int | None, also: Also | None = None
    ) -> Version:
        """Keeps what `corrected` changes in version `based_on`, a cleared field or a removed row included.

        A retry finds the household as corrected already, and adds nothing.
        """
        base = self._households.history(customer_id)
        corrected = checks.parse_household(masked(corrected).model_dump(), members_required=False)
        edits = _edits(base.version.household, corrected)
        if not edits:
            return base.version
        if based_on not in (None, base.version.number):
            raise Stale.now_at(base.version.number)
        draft = self._draft(base)
        draft.add_edits(SourceKind.CORRECTION, edits, base.version.household.as_of)
        return self._households.revise(base.version, draft.revision(draft.merge()), also)

    def replace(self, customer_id: int, household: Household, seen: Container[int] | None = None) -> Replaced:
        """Makes the household this one. A caller who names no version does not undo somebody's correction."""
        household = masked(household)
        if seen is None:
            return on_the_latest(lambda: self._replace(self._households.history(customer_id), household, blind=True))
        return self._replace(self._latest(customer_id, seen), household, blind=False)

    def replace_or_create(self, external_id: str, household: Household, seen: Container[int] | None = None) -> Replaced:
        if seen is None:
            customer_id = self._households.create(household, external_id=external_id).customer_id
        elif (found := self._households.find(external_id=external_id)) is None:
            raise Stale.now_at(0)
        else:
            customer_id = found
        return self.replace(customer_id, household, seen)

    def _replace(self, base: History, household: Household, blind: bool) -> Replaced:
        version, kinds = base.version, {source.kind for source in base.sources}
        if household == version.household:
            return Replaced(version)
        if kinds <= {SourceKind.STATEMENT}:
            return Replaced(self._households.replace(version.customer_id, household, based_on=version.number))
        # Beside files only the difference is kept, so that they can still be updated and withdrawn.
        whole = kinds <= {SourceKind.STATEMENT, *CORRECTIONS}

        def drafted() -> Draft:
            draft = self._draft(base)
            if whole:
                draft.add(SourceKind.STATEMENT, {"household": household.model_dump(mode="json")}, None, household.as_of)
            return draft

        edits, warnings = _edits(drafted().merge().household, household), []
        if blind and SourceKind.CORRECTION in kinds:
            plain = drafted()
            plain.sources = [source for source in plain.sources if source.kind is not SourceKind.CORRECTION]
            meant = {edit.place for edit in _edits(plain.merge().household, household)}
            warnings += [wording("correction_kept", place=it.place) for it in edits if it.place not in meant]
            edits = [edit for edit in edits if edit.place in meant]
        if blind and household.as_of < version.household.as_of:
            warnings.append(wording("goes_back", day=str(household.as_of), later=str(version.household.as_of)))
        draft = drafted()
        if edits:
            kind = SourceKind.UPDATE if blind else SourceKind.CORRECTION
            draft.add_edits(kind, edits, household.as_of, given_on=household.as_of)
        merged = draft.merge()
        if merged.household != version.household:
            version = self._households.revise(version, draft.revision(merged))
        return Replaced(version, warnings)

    def _latest(self, customer_id: int, seen: Container[int] | None) -> History:
        history = self._households.history(customer_id)
        if seen is not None and history.version.number not in seen:
            raise Stale.now_at(history.version.number)
        return history

    def _draft(self, base: History) -> Draft:
        return Draft(self._households, base, self._today())


def _alone(household: Household) -> Household:
    fields = household.model_dump(mode="json")
    fields["spouse_known"] = True
    for section, whose in ({"members": "role"} | dict.fromkeys(HOLDINGS, "owner")).items():
        fields[section] = fields[section] and [it for it in fields[section] if it[whose] != Role.SPOUSE]
    fields["plan"]["events"] = [it for it in fields["plan"]["events"] if it.get("who") != Role.SPOUSE]
    return checks.parse_household(fields, members_required=False)


def _edits(before: Household, after: Household) -> list[Edit]:
    return list(edits_between(before.model_dump(mode="json"), after.model_dump(mode="json")))
