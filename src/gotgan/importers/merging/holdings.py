"""One list of accounts, properties, loans and policies, though several files name the same ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gotgan.household.model import HOLDINGS
from gotgan.importers.cells import squeezed
from gotgan.importers.merging.corrections import Said
from gotgan.importers.merging.duplicates import Overlaps
from gotgan.importers.merging.precedence import is_whole, newest_first
from gotgan.importers.merging.remarks import Remarks, wording
from gotgan.importers.readers.brokerage import BALANCES
from gotgan.importers.reading import Fields, Kind, Reading

_ONE_OF_A_KIND = ("mortgage", "irp", "dc", "pension_savings", "isa", "overdraft", "vehicle")
_CLOSE, _NEAR = 0.03, 0.25  # as shares of the larger value
_ROUND = 10_000


@dataclass(eq=False)
class _Row:
    fields: Fields
    reading: Reading
    value_field: str

    def __post_init__(self) -> None:
        self.name = squeezed(self.fields["name"])
        self.door = self.reading.doors.get(self.fields["name"])
        self.sources = {self.reading: dict(self.fields)}  # newest first

    def absorb(self, older: "_Row") -> None:
        cited = older if self.value is None and older.value is not None else self
        self.fields = older.fields | self.fields | {"origin": cited.fields.get("origin")}
        if "holdings" in cited.fields:  # a balance knows them all, and a trade history only those of its period
            self.fields["holdings"] = cited.fields["holdings"]
        # An export's kind is a guess, and a person's events and loans refer to the name that they gave.
        if not any(source.kind is Kind.STATED for source in self.sources):
            kept = ("name", "kind") if older.reading.kind is Kind.STATED else ("kind",) if older.reading.stored else ()
            self.fields |= {name: older.fields[name] for name in kept if name in older.fields}
        self.sources |= older.sources
        self.door = self.door or older.door

    @property
    def value(self) -> int | None:
        value: int | None = self.fields.get(self.value_field)
        return value


def _continues(earlier: Reading, later: Reading) -> bool:
    closing = {row.get("balance") for row in earlier.facts.get("accounts") or ()}
    first_day = min((entry.day for entry in later.entries), default=None)
    opening = {it.balance - it.amount for it in later.entries if it.day == first_day and it.balance is not None}
    return bool(closing & opening - {0})


def _gap(row: _Row, other: _Row) -> float:
    values = row.value or 0, other.value or 0
    return abs(values[0] - values[1]) / max(values)


def _only_masked_alike(row: _Row, other: _Row) -> bool:
    """Two flats of one estate have one name once masked, so a person's two files may well mean two."""
    stated = row.reading.kind is other.reading.kind is Kind.STATED and not (row.door and row.door == other.door)
    if not (stated and row.name == other.name and "[address]" in row.name and row.value and other.value):
        return False
    return {it.fields.get("kind") for it in (row, other)} != {"home"}  # of which there is one


def _two_doors(row: _Row, other: _Row) -> bool:
    """A household has one home, however its address is written."""
    is_the_home = {it.fields.get("kind") for it in (row, other)} == {"home"}
    return bool(row.door and other.door and row.door != other.door and row.name == other.name) and not is_the_home


def _shares(row: _Row) -> set[str]:
    return {squeezed(held["name"]) for held in row.fields.get("holdings") or ()}


def _two_portfolios(row: _Row, other: _Row) -> bool:
    """Brokers' files seldom name their account. Two are one only if they share a security and differ in date."""
    one, another = row.reading, other.reading
    if {one.layout, another.layout} != {BALANCES} or (row.value, _shares(row)) == (other.value, _shares(other)):
        return False
    at_one_time = one.as_of == another.as_of and (one.as_of is not None or one.given == another.given)
    return at_one_time or _shares(row).isdisjoint(_shares(other))


def _put_in_order(rows: list[_Row]) -> None:
    """By file, and then those that corrections added. One source's rows stay as it has them."""
    of_one_source = len({row.reading for row in rows if not row.reading.corrects}) < 2
    files = {row: "" if of_one_source else (row.fields.get("origin") or {}).get("file", "") for row in rows}
    rows.sort(key=lambda row: (row.reading.given, "") if row.reading.corrects else (0, files[row]))


class Holdings:
    def __init__(self, readings: Sequence[Reading], overlaps: Overlaps, remarks: Remarks) -> None:
        self._readings = newest_first(readings)
        self._same_account = overlaps.same_account
        self._share_an_account = {frozenset((one, other)) for (one, _), (other, _) in overlaps.same_account}
        self._remarks = remarks
        self.said: dict[str, list[Said]] = {}  # of each row of each section

    def section(self, section: str) -> list[Fields] | None:
        """None if no file speaks of it."""
        kept: list[_Row] = []
        told = [reading for reading in self._readings if reading.facts.get(section) is not None]
        for reading in told:
            rows = [_Row(self._named(row, reading), reading, HOLDINGS[section]) for row in reading.facts[section]]
            for same in (self._identical, self._same_name, self._same_value, self._similar):
                rows = [row for row in rows if not self._absorbed(row, kept, same)]
            kept += rows
        kept = [row for row in kept if self._still_held(row, told, section)]
        kept = self._without_listed_shares(kept)
        self._warn_of_doubles(kept)
        _put_in_order(kept)
        self.said[section] = [list(row.sources.items()) for row in kept]
        return [row.fields for row in kept] if told else None

    def _named(self, row: Fields, reading: Reading) -> Fields:
        """A statement's account goes by the name that a 가계부 or 마이데이터 has for it, or else a later statement."""
        own = reading, row["name"]
        twins = [theirs for theirs, kept in self._same_account if kept == own and theirs[0].layout == "mydata"]
        twins += [kept for dropped, kept in self._same_account if dropped == own]
        names = [name for twin, name in twins if reading.kind is Kind.BANK and twin.kind is not Kind.CARD]
        return row | {"name": next(iter(names), row["name"])}

    def _absorbed(self, row: _Row, kept: list[_Row], same: Callable[[_Row, _Row], bool]) -> bool:
        for other in kept:
            # A household file that names no owner may mean what the spouse's export lists, but not what they state.
            both_stated = row.reading.kind is other.reading.kind is Kind.STATED
            owners = {it.fields.get("owner", it.reading.owner if both_stated else None) for it in (row, other)} - {None}
            if row.reading in other.sources or len(owners) > 1 or not same(row, other):
                continue
            if _two_portfolios(row, other) or _two_doors(row, other):
                continue
            if any(self._two_accounts(row, source) for source in other.sources):
                continue
            if same == self._similar:
                said = wording("same_holding", name=other.fields["name"], other=row.fields["name"])
                self._remarks.warn(said, row.reading.file, other.reading.file)
            other.absorb(row)
            return True
        return False

    def _two_accounts(self, row: _Row, other: Reading) -> bool:
        """Two statements are of different accounts if their numbers differ, or one lacks the other's rows."""
        one = row.reading
        if one.stored and other.stored:
            return True
        if max(one, other, key=lambda it: it.given).corrects:  # a row added to a household that had the other one
            return True
        if not (one.kind is other.kind is Kind.BANK and one.period and other.period):
            return False
        if one.account_number and other.account_number and "*" not in one.account_number + other.account_number:
            return one.account_number != other.account_number
        if one.holders and other.holders and one.holders.isdisjoint(other.holders):
            return True
        if {one, other} in self._share_an_account:
            return False
        if _continues(one, other) or _continues(other, one):
            return False
        pairs = ((one, other.period), (other, one.period))
        return any(period.holds(entry.day) for reading, period in pairs for entry in reading.entries)

    @staticmethod
    def _identical(row: _Row, other: _Row) -> bool:
        return row.name == other.name and row.value == other.value

    @staticmethod
    def _same_name(row: _Row, other: _Row) -> bool:
        if _only_masked_alike(row, other):
            return False
        numbers = {it.reading.account_number for it in (row, other)}
        return row.name == other.name or (len(numbers) == 1 and None not in numbers)

    @staticmethod
    def _same_value(row: _Row, other: _Row) -> bool:
        if not row.value or abs(row.value - (other.value or 0)) > 1:
            return False
        same_kind = row.fields.get("kind") == other.fields.get("kind")
        return bool(row.value % _ROUND) or (same_kind and (is_whole(row.reading) or is_whole(other.reading)))

    @staticmethod
    def _similar(row: _Row, other: _Row) -> bool:
        """A person writes 아파트 and a round number for what an export calls by its full name."""
        kind = row.fields.get("kind")
        if _only_masked_alike(row, other):
            return kind == other.fields.get("kind") and _gap(row, other) <= _NEAR
        if kind != other.fields.get("kind") or not (is_whole(row.reading) or is_whole(other.reading)):
            return False
        short, long = sorted((row.name, other.name), key=len)
        letters = iter(long)
        abbreviated = all(letter in letters for letter in short)
        stated = Kind.STATED in (row.reading.kind, other.reading.kind)
        if not row.value or not other.value:
            return abbreviated or (stated and kind in (*_ONE_OF_A_KIND, "home"))
        # However much has been repaid or paid in since, a list of everything would show a second one.
        beside_a_list = {it.reading.kind for it in (row, other) if is_whole(it.reading)} == {Kind.STATED, Kind.FACTS}
        if beside_a_list and short in long and kind in _ONE_OF_A_KIND:
            return True
        gap = _gap(row, other)
        if abbreviated or (stated and kind in _ONE_OF_A_KIND):
            return gap <= _NEAR or kind == "home"
        return stated and (gap <= _CLOSE or kind == "home")

    def _still_held(self, row: _Row, told: list[Reading], section: str) -> bool:
        """A row goes if a later export of all its owner's holdings lacks it, or they later state that there is none."""
        valuing = (source for source, said in row.sources.items() if said.get(row.value_field) is not None)
        old = next(valuing, row.reading)
        for newer in told[: told.index(old)]:
            if newer in row.sources or row.fields.get("owner", old.owner) != newer.owner:
                continue
            denied = newer.kind is Kind.STATED and not (newer.stored or newer.facts[section])
            denied = denied and told.index(newer) < told.index(row.reading)
            if denied or (is_whole(old) and old.kind is newer.kind is Kind.FACTS and is_whole(newer)):
                tell = self._remarks.warn if denied else self._remarks.note
                tell(wording("no_longer_held", name=row.fields["name"], file=newer.file), old.file, newer.file)
                return False
        return True

    def _without_listed_shares(self, kept: list[_Row]) -> list[_Row]:
        """뱅크샐러드 and 마이데이터 make a row of each security that a broker's file has within one account."""
        for account in [row for row in kept if row.reading.layout == BALANCES]:
            for held in (it for it in account.fields.get("holdings", ()) if it.get("value")):
                twins = [
                    row
                    for row in kept
                    if row.name == squeezed(held["name"]) and row.fields.get("owner") == account.fields.get("owner")
                ]
                if twin := min(twins, key=lambda row: abs((row.value or 0) - held["value"]), default=None):
                    kept.remove(twin)
                    said = wording("same_holding", name=f"{account.fields['name']} {held['name']}", other=held["name"])
                    self._remarks.note(said, account.reading.file, twin.reading.file)
        return kept

    def _warn_of_doubles(self, kept: list[_Row]) -> None:
        alone = [row for row in kept if len(row.sources) == 1 and row.value]
        for row in (
            row for row in alone if row.reading.kind is Kind.STATED and not (row.reading.stored or row.reading.corrects)
        ):
            like = (
                it
                for it in alone
                if it.reading.kind is not Kind.STATED and it.fields.get("kind") == row.fields.get("kind")
            )
            if other := next(like, None):
                said = wording("maybe_twice", name=row.fields["name"], other=other.fields["name"])
                self._remarks.warn(said, row.reading.file, other.reading.file)
