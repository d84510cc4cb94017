"""A card's name, the borrowing among its rows, and a bill's shares of a purchase."""

import re

from dateutil.relativedelta import relativedelta

from gotgan.base.precomputed import regex
from gotgan.household.ledger import Purpose
from gotgan.importers.cells import squeezed
from gotgan.importers.reading import Entry
from gotgan.importers.rules import kind_by_name

INSTALMENT = regex(r"(?P<merchant>.*) \(할부 (?P<number>\d+)/(?P<months>\d+)\)")

_BORROWING = regex(
    r"현금[서써]비스|카드대출|[장단]기대출|cashadvance|^대출|대출$|^론$|^현금$|^현서$"
    r"|(?:카드|스피드|이지|마이너스|프라임|다이렉트|대환)론",
    re.MULTILINE,
)
_CARRIED_OVER = regex("리볼빙|이월약정|전월이월|이월잔액")
_PAID_FOR_IT = regex("수수료|이자|상환")
_LAST_DIGITS = regex(r"\([\d*]+\)|[\d*]{3,}(-[\d*]+)*")


def card_name(name: str, issuer: str) -> str:
    """Without digits of its number, and with its issuer, by which the bank's payment of its bill is recognised."""
    name = _LAST_DIGITS.sub("", name).strip()
    return name if kind_by_name("card_issuers", name) else f"{issuer} {name}".strip()


def is_debit_card(words: str) -> bool:
    return "체크" in words and "신용" not in words


def names_borrowing(words: str) -> bool:
    return bool(_BORROWING.search(words))


def borrowing(merchant: str, status: str, billed: bool) -> Purpose | None:
    """Cash from a card is spent from the account that it goes into. A bill's share of it is a repayment."""
    merchant = squeezed(merchant)
    costs = _PAID_FOR_IT.search(f"{merchant}\n{status}".replace("무이자", ""))
    if _CARRIED_OVER.search(merchant):  # earlier purchases, which were counted then
        return Purpose.DEBT_SERVICE if costs else Purpose.TRANSFER
    if names_borrowing(status) or (names_borrowing(merchant) and merchant != "현금"):
        return Purpose.DEBT_SERVICE if costs or billed else Purpose.BORROWED
    return None


def mark_instalment(entry: Entry, counts: str) -> None:
    """Moves a bill's share of a purchase to its own month. `counts` holds the months and the share's number."""
    numbers = [int(digits) for digits in re.findall(r"(?<![\d.])\d{1,2}", counts)]
    if len(numbers) > 1 and min(numbers) > 0 and max(numbers) > 1:
        entry.day += relativedelta(months=min(numbers) - 1)
        entry.description += f" (할부 {min(numbers)}/{max(numbers)})"
