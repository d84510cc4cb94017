"""Reasons why the periods shown may not compare with each other."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import chain, combinations, pairwise

from gotgan.base.messages import Catalog, Text
from gotgan.research.statements.book import Book, whole_quarters
from gotgan.research.statements.items import SHOWN
from gotgan.research.statements.model import Period
from gotgan.research.statements.tags import concept_of, interchangeable

_text = Catalog(__file__)

SPLIT_RATIO = 1.45  # under three for two


def notices(book: Book, periods: Sequence[Period]) -> list[Text]:
    found = (_bases(periods), _calendar(periods), _splits(periods), _mixed_tags(book, periods))
    return list(chain(*found))


def _bases(periods: Sequence[Period]) -> Iterator[Text]:
    bases = {period.basis for period in periods}
    if "separate" in bases:
        yield _text("notice.separate" if len(bases) == 1 else "notice.mixed_bases")


def _calendar(periods: Sequence[Period]) -> Iterator[Text]:
    gaps, changes = [], []
    for before, after in pairwise(periods):
        first_day = before.period_end + timedelta(1)
        quarters = whole_quarters(first_day, after.period_end)
        if not quarters or ((after.fiscal_quarter or 4) - (before.fiscal_quarter or 4) - quarters) % 4:
            changes.append(str(before.period_end))
        elif quarters > (1 if after.fiscal_quarter else 4):
            gaps.append(f"{before.period_end} – {after.period_end}")
    if changes:
        yield _text("notice.new_year_end", days=", ".join(changes))
    if gaps:
        yield _text("notice.gaps", spans=", ".join(gaps))


def _splits(periods: Sequence[Period]) -> Iterator[Text]:
    """A jump that no filing restated for, as after a large issue."""
    counts = [(period, shares) for period in periods if (shares := period.items["shares_diluted"].value)]
    for (earlier, before), (_, after) in pairwise(counts):
        if max(before / after, after / before) >= SPLIT_RATIO:
            yield _text("notice.split", period=earlier.label)


def _mixed_tags(book: Book, periods: Sequence[Period]) -> Iterator[Text]:
    """Cash may be filed with restricted cash in some quarters and without it in others."""
    mixed = []
    for name, item in SHOWN.items():
        cited = {operand.concept for period in periods for operand in period.items[name].operands}
        used = [line for line in book.lines.get(name, ()) if concept_of(line) in cited]
        if not item.is_composed and not all(
            interchangeable(*pair, periods[-1].period_end) for pair in combinations(used, 2)
        ):
            mixed.append(item.title)
    if mixed:
        yield _text("notice.mixed_tags", items=Text.join(", ", mixed))
