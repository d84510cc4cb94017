"""The day that a calculation is for: which law applies, and how long a thing on file has been held by then."""

from collections.abc import Sequence
from datetime import date

from dateutil.relativedelta import relativedelta

from gotgan.base.precomputed import regex
from gotgan.chat.calculations.slots import Measure, Said
from gotgan.language import Kind

_YEARS_AHEAD = 10  # that a calendar year may be
_IN_WORDS = {regex("내?후년"): 2, regex("내년|next year"): 1}
_FROM_NOW = regex(r" ?(?:뒤|후|있다가?|더 (?:다니|일하|갖고|가지고|있))| from now| later")
_FROM_THEN = regex(r"(?:사서|사고|산 ?지|받고|받은 ?지|입사)[가-힣 ]{0,3}$")
_AT_THAT_AGE = regex(r"에(?!요)| ?때| ?되|까지|부터")


def of_their_life(said: Sequence[Said], today: date, born: date) -> tuple[date, Said] | None:
    """3년 뒤에, or 62세에."""
    for it in said:
        is_ahead = _FROM_NOW.match(it.after) or it.before.endswith(" in ")
        if is_ahead and not _FROM_THEN.search(it.before) and (months := it.value(Measure.MONTHS)):
            return today + relativedelta(months=int(months)), it
        is_then = _AT_THAT_AGE.match(it.after) or it.before.endswith(" at ")
        if is_then and (age := it.value(Measure.AGE)) and (day := born + relativedelta(years=int(age))) > today:
            return day, it
    return None


def of_the_calendar(text: str, left: list[Said], today: date, so_far: date) -> tuple[date, list[Said]]:
    """A year or month to come, which no slot took. Without one it is the day `so_far`."""
    years = [
        it
        for it in left
        if it.quantity.kind is Kind.CALENDAR_YEAR and 0 <= it.quantity.value - today.year <= _YEARS_AHEAD
    ]
    months = [it for it in left if it.quantity.kind is Kind.CALENDAR_MONTH and 1 <= it.quantity.value <= 12]
    ahead = next((count for words, count in _IN_WORDS.items() if words.search(text)), 0)
    if not (years or months or ahead):
        return so_far, left
    year = int(years[0].quantity.value) if years else today.year + ahead if ahead else so_far.year
    month = int(months[0].quantity.value) if months else today.month if year == today.year else 1
    if years and years[0].day:
        month = years[0].day.month
    if (year, month) < (today.year, today.month):
        return so_far, left
    day = today if (year, month) == (today.year, today.month) else date(year, month, 1)
    return day, [it for it in left if it not in (*years[:1], *months[:1])]
