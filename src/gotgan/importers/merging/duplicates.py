"""Drops the rows that another of the same owner's files already has.

Accounts are recognised by their rows, since each file names them differently. Rows are then matched one to one, so
two identical purchases in one file both stay, as do like purchases on two different cards.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import chain, islice

from gotgan.importers.cells import squeezed
from gotgan.importers.merging.precedence import download_of
from gotgan.importers.reading import Entry, Kind, Period, Reading, seconds_apart
from gotgan.importers.rules import kind_by_name

Stream = tuple[Reading, str]  # one account in one file
_Kept = tuple[Entry, Stream]

_CLOCKS_DIFFER_BY = 600  # seconds
_POSTED_WITHIN_DAYS, _REFUNDED_WITHIN_DAYS = 3, 31
_ENOUGH_COINCIDENCES = 3
_CANDIDATES = 50  # looked at for one row, so that thousands of like rows cost no more than others


@dataclass
class Overlaps:
    merged: Counter[tuple[Reading, Reading]] = field(default_factory=Counter)  # (dropped from, kept in): rows
    superseded: Counter[tuple[Reading, Reading]] = field(default_factory=Counter)
    same_account: list[tuple[Stream, Stream]] = field(default_factory=list)  # (dropped from, kept in), surest first


def drop_duplicates(readings: Sequence[Reading], overlaps: Overlaps) -> None:
    """The version of a row that stays is a 가계부's, which knows its category, and otherwise the latest file's."""
    ranked = _ranked([reading for reading in readings if reading.entries])
    for position, reading in enumerate(ranked):
        rivals = [
            other
            for other in ranked[:position]
            if other.owner is reading.owner and not (other.stored and reading.stored) and _overlap(other, reading)
        ]
        if rivals:
            _Comparison(reading, rivals, overlaps).drop()


def _ranked(readings: list[Reading]) -> list[Reading]:
    fullest: Counter[str] = Counter()
    for reading in readings:
        fullest |= {download_of(reading): len(reading.entries)}

    def rank(it: Reading) -> tuple[object, ...]:
        last, download = it.period.last if it.period else date.min, download_of(it)
        among_copies = it.given, len(it.entries), it.digest, it.sheet or ""
        return it.kind is Kind.LEDGER, last, not it.stored, fullest[download], download, among_copies

    return sorted(readings, key=rank, reverse=True)


def _overlap(one: Reading, other: Reading) -> Period | None:
    return one.period.overlap(other.period) if one.period and other.period else None


def alike(one: str, other: str) -> bool:
    if one == other:
        return True
    short, long = sorted((squeezed(one), squeezed(other)), key=len)
    return short == long or (len(short) > 1 and short in long)


def _differ(entry: Entry, twin: Entry) -> bool:
    if entry.reference and twin.reference:
        return entry.reference != twin.reference
    if entry.balance is not None and twin.balance is not None:
        return entry.balance != twin.balance
    return (seconds_apart(entry, twin) or 0) > _CLOCKS_DIFFER_BY


def _certain(entry: Entry, twin: Entry) -> bool:
    """Of two rows with one day and amount, which do not differ."""
    if (entry.reference and twin.reference) or (entry.balance and twin.balance):
        return True
    apart = seconds_apart(entry, twin)
    return apart is not None and apart < 60 and _read_alike(entry, twin)


def _read_alike(entry: Entry, twin: Entry) -> bool:
    """One person's name may be masked in two ways, and two people's in one."""
    return entry.party == twin.party if entry.person and twin.person else alike(entry.description, twin.description)


class _Comparison:
    def __init__(self, reading: Reading, rivals: list[Reading], overlaps: Overlaps) -> None:
        self.reading, self.rivals, self.overlaps = reading, rivals, overlaps
        self.buckets: defaultdict[tuple[date, int], dict[Entry, Stream]] = defaultdict(dict)
        self.days: defaultdict[Stream, list[date]] = defaultdict(list)
        for source in (*rivals, reading):
            for entry in sorted(source.entries, key=Entry.moment):
                self.days[source, entry.account].append(entry.day)
                if source is not reading:
                    self.buckets[entry.day, entry.amount][entry] = source, entry.account
        self.entries = sorted(reading.entries, key=Entry.moment)
        self.twins: dict[Entry, Reading] = {}
        self.compatible = cache(self._compatible)

    def drop(self) -> None:
        votes: Counter[tuple[str, Stream]] = Counter()
        for entry in self.entries:
            if found := next((kept for kept in self._candidates(entry) if _certain(entry, kept[0])), None):
                self._claim(entry, *found)
                votes[entry.account, found[1]] += 1
        linked = self._linked(votes)
        for named_alike in (True, False):
            for entry in self._unmatched():
                for twin, stream in self._candidates(entry):
                    if (entry.account, stream) in linked and (not named_alike or _read_alike(entry, twin)):
                        self._claim(entry, twin, stream)
                        break
        self._match_nearly(linked)
        self.overlaps.merged.update((self.reading, rival) for rival in self.twins.values())
        self.reading.entries = [entry for entry in self.reading.entries if entry not in self.twins]
        self._drop_superseded()

    def _unmatched(self) -> list[Entry]:
        return [entry for entry in self.entries if entry not in self.twins]

    def _candidates(self, entry: Entry) -> Iterator[_Kept]:
        for twin, stream in islice(self.buckets.get((entry.day, entry.amount), {}).items(), _CANDIDATES):
            if self.compatible(entry.account, stream) and not _differ(entry, twin):
                yield twin, stream

    def _compatible(self, account: str, stream: Stream) -> bool:
        rival, theirs = stream
        if self.reading.kind is rival.kind is Kind.CARD:
            return len({kind_by_name("card_issuers", name) for name in (account, theirs)} - {None}) < 2
        numbers = {
            number for reading in (self.reading, rival) if (number := reading.account_number) and "*" not in number
        }
        return len(numbers) < 2

    def _claim(self, entry: Entry, twin: Entry, stream: Stream) -> None:
        del self.buckets[twin.day, twin.amount][twin]
        self.twins[entry] = stream[0]

    def _linked(self, votes: Counter[tuple[str, Stream]]) -> set[tuple[str, Stream]]:
        """Two accounts are one if, on the days that both cover, most rows of the shorter list are in the other."""
        told = set(votes)
        for entry in self._unmatched():
            candidates = list(self._candidates(entry))
            votes.update({(entry.account, stream) for _, stream in candidates})
            told |= {(entry.account, stream) for twin, stream in candidates if _read_alike(entry, twin)}
        linked, matched = set(), Counter(account for account, _ in votes.elements())
        for (account, stream), count in votes.most_common():
            shared = _overlap(self.reading, stream[0]) or Period(date.min, date.max)
            mine, theirs = (
                bisect_right(days, shared.last) - bisect_left(days, shared.first)
                for days in (self.days[self.reading, account], self.days[stream])
            )
            # A few coincidences must also read alike and, between two full statements, leave little unexplained.
            both_full = self.reading.kind is stream[0].kind is not Kind.LEDGER
            explained = not both_full or 2 * matched[account] > max(mine, theirs)
            if 2 * count > min(mine, theirs) and (
                count >= _ENOUGH_COINCIDENCES or (explained and (account, stream) in told)
            ):
                linked.add((account, stream))
                self.overlaps.same_account.append(((self.reading, account), stream))
        return linked

    def _match_nearly(self, linked: set[tuple[str, Stream]]) -> None:
        """One file has the day of purchase and the other that of posting, or one the price before a discount."""
        streams = {stream for _, stream in linked}
        left: defaultdict[tuple[str, int], list[_Kept]] = defaultdict(list)
        for (day, _), bucket in self.buckets.items():
            for twin, stream in bucket.items():
                if stream in streams and self.reading.period and self.reading.period.holds(day):
                    left[squeezed(twin.description), day.toordinal() // _REFUNDED_WITHIN_DAYS].append((twin, stream))
        for entry in self._unmatched() if left else ():
            name, span = squeezed(entry.description), entry.day.toordinal() // _REFUNDED_WITHIN_DAYS
            nearby = chain.from_iterable(left.get((name, span + step), ()) for step in (0, -1, 1))
            for twin, stream in islice(nearby, _CANDIDATES):
                covered = stream[0].period and stream[0].period.holds(entry.day)
                free = twin in self.buckets[twin.day, twin.amount]
                if covered and free and (entry.account, stream) in linked and _nearly(entry, twin):
                    self._claim(entry, twin, stream)
                    break

    def _drop_superseded(self) -> None:
        """A later export of the same 가계부 is right about its days: rows have been edited and deleted since."""
        reading = self.reading
        for rival in self.rivals:
            if reading.kind is Kind.LEDGER and rival.layout == reading.layout and rival.entries:
                days, accounts = [entry.day for entry in rival.entries], {entry.account for entry in rival.entries}
                first, last = min(days), max(days)
                # An account that has been renamed since is known by its rows.
                same = self.overlaps.same_account
                accounts |= {account for (mine, account), (theirs, _) in same if mine is reading and theirs is rival}
                gone = {entry for entry in reading.entries if first < entry.day < last and entry.account in accounts}
                if gone and len(gone) <= self.overlaps.merged[reading, rival]:
                    self.overlaps.superseded[reading, rival] += len(gone)
                    reading.entries = [entry for entry in reading.entries if entry not in gone]


def _nearly(entry: Entry, twin: Entry) -> bool:
    if entry.amount * twin.amount <= 0 or (entry.reference and twin.reference and entry.reference != twin.reference):
        return False
    if entry.balance is not None and twin.balance is not None:
        return False
    if entry.amount == twin.amount and entry.day != twin.day:
        return abs((entry.day - twin.day).days) <= (_REFUNDED_WITHIN_DAYS if entry.amount > 0 else _POSTED_WITHIN_DAYS)
    apart = seconds_apart(entry, twin)
    return entry.day == twin.day and apart is not None and apart < 60
