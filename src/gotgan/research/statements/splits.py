"""Keeps earnings per share and share counts on one side of a split. Filings restate a split only a year or two back."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from gotgan.base.messages import Catalog
from gotgan.research.statements.book import Book, Fact
from gotgan.research.statements.vintages import is_restated

_text = Catalog(__file__)

_PER_SHARE = ("eps_diluted", "shares_diluted")
_SMALLEST_SPLIT = 1.09
_ROUNDED_CENTS = 0.015


def keep_one_split_basis(book: Book) -> None:
    """The basis kept is that of the latest share count, or of the latest EPS where no count is filed."""
    splits = _splits(book)
    if not splits:
        return
    dated = (
        [versions[-1].filed for line in book.lines.get(name, ()) for versions in line.values()]
        for name in reversed(_PER_SHARE)
    )
    latest = max(next(filter(None, dated)))
    first = max((after for _, after in splits if after <= latest), default=date.min)
    last = max(latest, min((before for before, after in splits if after > latest), default=date.max))
    lost = set()
    for line in (line for name in _PER_SHARE for line in book.lines.get(name, ())):
        for span, versions in list(line.items()):
            line[span] = [fact for fact in versions if first <= fact.filed <= last]
            if not line[span]:
                del line[span]
                lost.add(span.end)
    if lost:
        book.remarks.append((max(lost), _text("notice.before_split", day=str(max(lost)))))


def _splits(book: Book) -> list[tuple[date, date]]:
    """For each split, the last day of filing that is surely before it and the first that is surely after."""
    splits: list[tuple[date, date]] = []
    for before, after in sorted(_refilings(book), key=lambda days: days[1]):
        if splits and before < splits[-1][1]:
            splits[-1] = max(before, splits[-1][0]), splits[-1][1]
        else:
            splits.append((before, after))
    return splits


def _refilings(book: Book) -> Iterator[tuple[date, date]]:
    for name in _PER_SHARE:
        for span, versions in (it for line in book.lines.get(name, ()) for it in line.items()):
            for before, after in pairwise(versions):
                low, high = sorted((abs(before.value), abs(after.value)))
                rescaled = low and high / low >= _SMALLEST_SPLIT and high - low > _ROUNDED_CENTS
                profits = next((line[span] for line in book.lines.get("net_income", ()) if span in line), ())
                if rescaled and before.value * after.value > 0 and not _changed(profits, before, after):
                    yield before.filed, after.filed


def _changed(profits: Sequence[Fact], before: Fact, after: Fact) -> bool:
    """A restated profit moves EPS without any split."""
    between = [fact.value for fact in profits if before.filed <= fact.filed <= after.filed]
    return len(between) > 1 and is_restated(between[0], between[-1])
