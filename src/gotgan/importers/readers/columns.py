"""Reads a row's cells by their role."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

from gotgan.base.messages import Text
from gotgan.base.precomputed import regex
from gotgan.base.validation import Refusal
from gotgan.importers.cells import Foreign, plain, squeezed, won
from gotgan.importers.containers import Cells
from gotgan.importers.currencies import ForeignSum
from gotgan.importers.readers.cancellations import Mark, Said, is_a_mark
from gotgan.importers.reading import CATEGORY_SEPARATOR, Verdict
from gotgan.importers.wording import message

_LABEL_ROLES = ("category", "account", "status", "direction", "currency")
_WON = ("krw", "원", "₩", "원화")
_OUT = regex(r"^(지급|인출|지출|out|debit|withdrawal|expense)$|입금취소$|출금$")
_IN = regex(r"^(수입|in|credit|deposit|income)$|출금취소$|입금$")
_VERDICTS: dict[str, Verdict] = {
    "수입": "income", "입금": "income", "지출": "spending", "출금": "spending", "이체": "transfer", "차액": "transfer",
}  # fmt: skip
_YES, _NO = ("y", "yes", "예", "o", "○", "v", "1", "true", "유", "여"), ("n", "no", "아니오", "x", "false", "부")
_OF_A_STATE = regex("여부|유무|상태|결과|^취소$|status")
_LONGEST_TEXT = 200


class Unreadable(Exception):
    def __init__(self, role: str, cause: Text) -> None:
        self.role, self.cause = role, cause


class Labels(NamedTuple):
    """What a row says apart from its numbers and its description."""

    category: str
    account: str
    status: str  # one line for each status column
    mark: Mark | None  # that it was cancelled or declined
    direction: int  # 1 for money in, -1 for money out, 0 if untold
    verdict: Verdict | None
    currency: str  # blank for won


class Columns:
    def __init__(self, by_role: dict[str, list[int]], names: list[str]) -> None:
        self._names = names
        self.first = {role: columns[0] for role, columns in by_role.items()}
        self.two_sided = "money_in" in by_role and "money_out" in by_role
        self._named = [*by_role.get("merchant", ()), *by_role.get("description", ())]
        self._labelled = [(role, column) for role in _LABEL_ROLES for column in by_role.get(role, ())]
        # Rows repeat their words, so each distinct set is read once.
        self._description, self._labels = cache(_first_text), cache(self._read_labels)
        self._won = lru_cache(None, typed=True)(won)

    def description(self, cells: Cells) -> str:
        return self._description(tuple(cells[it] for it in self._named))

    def words(self, rows: Sequence[Cells]) -> tuple[list[str], Iterator[Labels]]:
        """Each row's description and labels, with no Python call for a row that repeats another's."""
        descriptions = list(map(self._description, _picked(self._named, rows)))
        return descriptions, map(self._labels, _picked([it for _, it in self._labelled], rows))

    def _read_labels(self, picked: tuple[Any, ...]) -> Labels:
        texts: dict[str, list[str]] = {role: [] for role in _LABEL_ROLES}
        marks = []
        for (role, column), cell in zip(self._labelled, picked, strict=True):
            if text := plain(cell):
                texts[role].append(text[:_LONGEST_TEXT])
                if role == "status" and (mark := _mark(self._names[column], squeezed(text))):
                    marks.append(mark)
        said = min((mark.said for mark in marks), key=list(Said).index, default=None)
        ways = [text.lower().replace(" ", "") for text in texts["direction"]]
        return Labels(
            category=CATEGORY_SEPARATOR.join(dict.fromkeys(texts["category"])),
            account=next(iter(texts["account"]), ""),
            status="\n".join(map(squeezed, texts["status"])),
            mark=said and Mark(said, "\n".join(mark.words for mark in marks)),
            direction=next((-1 if out else 1 for way in ways if (out := _OUT.search(way)) or _IN.search(way)), 0),
            verdict=next((_VERDICTS[way[:2]] for way in ways if way[:2] in _VERDICTS), None),
            currency=next((text for text in texts["currency"] if text.lower().strip(".") not in _WON), ""),
        )

    def text(self, cells: Cells, role: str) -> str:
        return plain(cells[self.first[role]]) if role in self.first else ""

    def won(self, cells: Cells, role: str) -> int | None:
        """None for a blank, or where the table has no such column."""
        try:
            return won(cells[self.first[role]]) if role in self.first else None
        except Foreign:
            raise
        except Refusal as refusal:
            raise Unreadable(role, refusal.cause) from None

    def foreign(self, cells: Cells, role: str, currency: str) -> ForeignSum:
        if (column := self.first.get(role)) is None:
            raise Unreadable(role, message("cell.no_amount"))
        try:
            return ForeignSum.read(cells[column], currency, self._names[column])
        except Refusal as refusal:
            raise Unreadable(role, refusal.cause) from None

    def amount(self, cells: Cells) -> int:
        try:
            amount = self._won(cells[self.first["amount"]])
        except (Refusal, KeyError):
            amount = self.won(cells, "amount")
        if amount is None:
            raise Unreadable("amount", message("cell.no_amount"))
        return amount

    def in_and_out(self, cells: Cells) -> tuple[int, int]:
        try:
            money_in, money_out = self._won(cells[self.first["money_in"]]), self._won(cells[self.first["money_out"]])
        except Refusal:  # again, to say which
            money_in, money_out = self.won(cells, "money_in"), self.won(cells, "money_out")
        if money_in is None and money_out is None:
            raise Unreadable("money_out", message("cell.no_amount"))
        return money_in or 0, money_out or 0


def _mark(column: str, text: str) -> Mark | None:
    if (text in _YES and "취소" in column) or (text in _NO and column in ("정상여부", "승인여부")):
        return Mark(Said.FLAG, "취소")
    return Mark(Said.STATE if _OF_A_STATE.search(column) else Said.KIND, text) if is_a_mark(text) else None


def _picked(columns: list[int], rows: Sequence[Cells]) -> Iterator[tuple[Any, ...]]:
    return zip(*(map(itemgetter(it), rows) for it in columns), strict=True) if columns else repeat((), len(rows))


def _first_text(cells: tuple[Any, ...]) -> str:
    return next(filter(None, map(plain, cells)), "")[:_LONGEST_TEXT]
