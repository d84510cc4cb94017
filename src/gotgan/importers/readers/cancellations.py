"""What is left of a purchase that was cancelled. Files show that as a row of its own, or as a mark on the purchase."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from gotgan.base.precomputed import regex
from gotgan.importers.cells import squeezed
from gotgan.importers.reading import Entry, Gap, Reading
from gotgan.importers.report import row_list
from gotgan.importers.wording import message

_CANCELLED = regex(
    r"(?<!미)취소(?!안|없|아님|불가|가능|수수료|위약|료|보험)|환불(?!불가|수수료)|반품(?!배송|비)"
    r"|cancel+ed|refunded|^void$"
)
_REFUNDED = regex("취소매입|매입취소|매출취소|취소매출|취소전표|환불|반품|refund")
_DECLINED = regex("거절|거부|실패|불능|declined")
# 환불 and 반품 count only as words of their own, since shops are named after them.
_IN_TEXT = regex(
    r"(?:부분|일부|전체|승인|매입|매출|결제|거래)?(?<!미)취소(?! ?(?:수수료|위약|료|보험|불가))"
    r"(?:전표|매입|완료|된거래|분|건)?"
    r"|(?<![가-힣])(?:부분)?(?:환불|반품)(?![가-힣]| ?(?:수수료|배송))|(?<=[가-힣])환불$"
    r"|\b(?:cancel(?:l?ed)?|refund)\b",
    re.IGNORECASE,
)
_A_HINT = regex("취소|환불|반품|[cC][aA][nN][cC]|[rR][eE][fF]").search  # ten times quicker to rule out
_NOT_LETTERS = regex(r"[\W_]")
_CANDIDATES = 50


class Said(Enum):
    """Where a row says that it is cancelled, which tells whether it is the purchase or its undoing."""

    STATE = auto()  # a column such as 상태, which describes the purchase
    FLAG = auto()  # the same, with only a Y
    KIND = auto()  # a column such as 구분, which says what the row is
    TEXT = auto()  # the other party's name


class Mark(NamedTuple):
    said: Said
    words: str

    @property
    def declined(self) -> bool:
        return bool(_DECLINED.search(self.words))

    @property
    def partly(self) -> bool:
        return "부분" in self.words or "일부" in self.words


class Charge(NamedTuple):
    entry: Entry
    mark: Mark | None
    cancelled_amount: int = 0


def is_a_mark(status: str) -> bool:
    return bool(_CANCELLED.search(status) or _DECLINED.search(status))


def mark_in(description: str) -> Mark | None:
    found = _A_HINT(description) and _IN_TEXT.search(description)
    return Mark(Said.TEXT, squeezed(found[0])) if found else None


def unmarked(description: str) -> str:
    """The form in which a cancellation and its purchase have the same name."""
    return _NOT_LETTERS.sub("", squeezed(_IN_TEXT.sub("", description)))


def settled(charges: Sequence[Charge], void: Iterable[str], reading: Reading) -> list[Entry]:
    """Money out is negative. `void` are the statuses with which the layout lists what was never charged."""
    never = set(map(squeezed, void))
    marked = [it for it in charges if it.mark or it.cancelled_amount]
    dropped = {it.entry for it in marked if it.mark and (it.mark.declined or never & set(it.mark.words.split("\n")))}
    if marked := [it for it in marked if it.entry not in dropped and it.entry.amount <= 0]:
        dropped |= _Settlement([it for it in charges if it.entry not in dropped], marked, reading).void()
    if dropped:
        reading.skipped[message("skip.void")] += sorted(entry.row for entry in dropped)
    return [it.entry for it in charges if it.entry not in dropped]


class _Settlement:
    """Each refund undoes one purchase, so that a purchase repeated after it stands."""

    def __init__(self, charges: list[Charge], marked: list[Charge], reading: Reading) -> None:
        self.marked, self.reading = sorted(marked, key=lambda it: it.entry.moment()), reading
        self.names = {text: unmarked(text) for text in {it.entry.description for it in charges}}
        self.standing: defaultdict[object, dict[Entry, None]] = defaultdict(dict)
        self.refunds: defaultdict[object, dict[Entry, None]] = defaultdict(dict)
        self.doubts: defaultdict[str, list[Entry]] = defaultdict(list)
        self.originals = {self._keys(it.entry)[1] for it in marked if it.mark and "취소된" in it.mark.words}
        for entry, mark, cancelled_amount in sorted(charges, key=lambda it: it.entry.moment()):
            if entry.amount > 0 or not (mark or cancelled_amount):
                for key in self._keys(entry):
                    (self.refunds if entry.amount > 0 else self.standing)[key][entry] = None

    def _keys(self, entry: Entry) -> tuple[object, object, object]:
        """Its approval, its shop and amount, and its shop."""
        name = self.names[entry.description]
        return ("approval", entry.reference or entry), (name, abs(entry.amount)), name

    def _take(self, rows: defaultdict[object, dict[Entry, None]], key: object) -> bool:
        if (entry := next(iter(rows[key]), None)) is None:
            return False
        for own in self._keys(entry):
            del rows[own][entry]
        return True

    def _earlier(self, entry: Entry, key: object, strictly: bool = False) -> bool:
        first = next(iter(self.standing[key]), None)
        return first is not None and (first.moment() < entry.moment() if strictly else first.moment() <= entry.moment())

    def void(self) -> set[Entry]:
        open_rows = [it for it in self.marked if not self._has_its_refund(it)]
        alone = sum(not any(self.standing[key] for key in self._keys(it.entry)) for it in open_rows)
        # A file that has marked rows with no purchase beside them puts its marks on the purchases.
        void = {it.entry for it in open_rows if not self._stays(it, marks_purchases=2 * alone >= len(open_rows))}
        for key, rows in (it for it in self.doubts.items() if it[1]):
            self.reading.warnings.append(message(f"warn.{key}", rows=row_list(it.row for it in rows)))
            self.reading.gaps += [Gap(it.day, it.day, abs(it.amount)) for it in rows]
        return void

    def _has_its_refund(self, charge: Charge) -> bool:
        approval, twin, shop = self._keys(charge.entry)
        partly = charge.cancelled_amount or (charge.mark and charge.mark.partly)
        by_amount = (shop, charge.cancelled_amount) if charge.cancelled_amount else shop if partly else twin
        return bool(charge.entry.amount) and (self._take(self.refunds, approval) or self._take(self.refunds, by_amount))

    def _stays(self, charge: Charge, marks_purchases: bool) -> bool:
        """As a refund, or as what is left of a purchase."""
        entry, mark, cancelled_amount = charge
        if self.standing[self._keys(entry)[0]] or not entry.amount:
            entry.amount = cancelled_amount or -entry.amount
        elif cancelled_amount or mark is None:
            entry.amount += min(cancelled_amount, -entry.amount)
        elif self._is_a_refund(entry, mark, marks_purchases):
            entry.amount = -entry.amount
        elif mark.partly:
            self.doubts["partly_cancelled"].append(entry)
        else:
            return False
        return True

    def _is_a_refund(self, entry: Entry, mark: Mark, marks_purchases: bool) -> bool:
        _, twin, shop = self._keys(entry)
        if twin in self.originals:  # the purchase is marked 취소된거래 and left out, so its undoing goes too
            return False
        if "취소전표" in mark.words:
            return True
        refund_word = bool(_REFUNDED.search(mark.words))
        if mark.said in (Said.STATE, Said.FLAG):
            if (
                marks_purchases
                or not self._earlier(entry, twin, strictly=True)
                or (entry.reference and not refund_word)
            ):
                return False
            self.doubts["taken_for_void" if mark.said is Said.FLAG else "taken_for_refund"].append(entry)
            return mark.said is Said.STATE and self._take(self.standing, twin)
        if self._earlier(entry, twin) and not (entry.reference and marks_purchases and mark.said is Said.KIND):
            return self._take(self.standing, twin)
        if refund_word:
            return True
        larger = (it for it in islice(self.standing[shop], _CANDIDATES) if it.amount < entry.amount)
        if (mark.partly or mark.said is Said.TEXT) and any(it.moment() <= entry.moment() for it in larger):
            self.doubts["taken_for_refund"] += [] if mark.partly else [entry]
            return True
        self.doubts["taken_for_void"] += [entry] if mark.said is Said.TEXT and not mark.partly else []
        return False
