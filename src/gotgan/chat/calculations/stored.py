"""The stored row that a calculation is about. The reply names it, and where it is in doubt the person is asked."""

from collections.abc import Callable
from typing import Any

from gotgan.base.figures import Figure, Source, Unit
from gotgan.chat.calculations.naming import Mention, meant, of_section, table_of
from gotgan.chat.calculations.sheet import Cannot, Missing, Sheet, say
from gotgan.chat.rules.facts import Fact
from gotgan.household.model import Account, Loan, Property, Role

_MOST_LISTED = 8
_TABLES: dict[type, str] = {Property: "properties", Loan: "loans", Account: "accounts"}


def spoken_of(sheet: Sheet, section: str) -> list[Mention]:
    """In the latest message that speaks of any."""
    household = sheet.facts.household if sheet.facts else None
    return next((found for text in reversed(sheet.messages) if (found := meant(household, section, text))), [])


def is_named(sheet: Sheet, section: str) -> bool:
    """아파트 alone may be any flat, even if the household's is on file under that name."""
    return any(it.by_name for it in spoken_of(sheet, section))


def every(sheet: Sheet, section: str) -> list[Any]:
    """All that the message speaks of, or else all that there are. None, if it speaks of one that is not on file."""
    if not sheet.facts:
        return []
    household, found = sheet.facts.household, spoken_of(sheet, section)
    places = sorted({row for it in found for row in it.rows}) if found else of_section(household, section)
    rows = [getattr(household, table_of(section))[it] for it in places] if all(it.rows for it in found) else []
    theirs = [it for it in rows if it.owner is sheet.role]
    if section == "pension_accounts" and not is_named(sheet, section):
        return theirs  # which are never shared
    return (theirs or rows) if sheet.role is Role.SPOUSE else rows


def one(sheet: Sheet, section: str, fits: Callable[[Any], bool] = lambda _: True) -> Any:
    """None if it is not on file, or if the message's own figures do not `fit` it."""
    rows = [it for it in every(sheet, section) if fits(it)]
    if len(rows) > 1 and len(spoken_of(sheet, section)) > 1:
        raise Cannot(say("cannot.one_at_a_time", names=_names(sheet, rows)))
    if len(rows) > 1:
        raise Missing("which_row", say("ask.which_row", names=_names(sheet, rows[:_MOST_LISTED])))
    return taken(sheet, rows)[0] if rows else None


def taken(sheet: Sheet, rows: list[Any]) -> list[Any]:
    if rows:
        sheet.about = _names(sheet, rows)
    return rows


def fact(sheet: Sheet, row: Any, attribute: str) -> Fact | None:
    value = getattr(row, attribute, None)
    return None if value is None else Fact(value, source(sheet, row))


def total(sheet: Sheet, rows: list[Any]) -> Fact | None:
    """Of their balances, where each is known."""
    if not rows or any(it.balance is None for it in rows):
        return None
    return Fact(sum(it.balance for it in rows), source(sheet, *rows))


def source(sheet: Sheet, *rows: Any) -> Source:
    assert sheet.facts  # which the rows came from
    return sheet.facts.rows(_TABLES[type(rows[0])], rows)


def _names(sheet: Sheet, rows: list[Any]) -> Figure:
    return Figure.of("rows", ", ".join(it.name for it in rows), Unit.WORDS, source(sheet, *rows))
