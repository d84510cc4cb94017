"""Who is on the other side of a row, however the bank spelled it that day."""

import hashlib
import re
from functools import cache
from string import ascii_lowercase

from gotgan.base.precomputed import regex
from gotgan.household.ledger import Basis, Price, Purpose, Transaction
from gotgan.importers.cells import plain, squeezed
from gotgan.importers.reading import Entry

Row = Entry | Transaction

ONE_ROW = "row-"
LUMP_SUM = 5_000_000  # won; unexplained, it would distort a monthly mean
UNEXPLAINED = frozenset({Purpose.UNSORTED, Purpose.TRANSFER, Purpose.BORROWED})  # the words name no cost or income

_NOTES = regex(r"\(주\)|\(유\)|주식회사|유한회사|(?<=..)[(\[].*|\d+ ?(?:[년월일호차]분?|회차?)|\d")
_BANK = r"(?:국민|신한|우리|하나|농협|기업|카카오|토스|케이|새마을|신협|수협|우체국|kb|nh|sc|ibk)(?:은행|뱅크)?"
_ROUTE = regex(rf"^(?:{_BANK}|cms|타행|당행|오픈뱅킹|이체|인터넷|모바일)[ )_:/-]+(?=\w\w)|(?<=\w\w)[ _/-]?cms$")
_NOT_LETTERS = regex(r"[^\w*]|_")
_NOBODY = regex(
    "(?:인터넷|모바일|스마트폰?|전자금융|타행환?|당행|오픈|뱅킹|폰|펌|자동|대체|이체|송금|입금|출금|지급|현금|창구|cms|fbs|atm|cd|ib|mb|number)*"
)
_CLAIMED_SAVING = regex("저축|투자|적금")


def party_name(description: str) -> str:
    """(주)가상정밀, 가상정밀 3월 and 토스 가상정밀 are one payer."""
    name = _ROUTE.sub("", plain(_NOTES.sub("", description.casefold())))
    return _NOT_LETTERS.sub("", name).replace("저축은행", "저축") or squeezed(description)


def is_nameless(description: str) -> bool:
    """It tells only how the money was sent, so like rows need not be one party's."""
    return bool(_NOBODY.fullmatch(re.sub(r"[\W\d]", "", description.casefold())))


def claims_saving(entry: Entry) -> bool:
    return entry.purpose is Purpose.SAVING or (
        entry.verdict == "transfer" and bool(_CLAIMED_SAVING.search(entry.category))
    )


class Parties:
    """Keeps its lookups for one household only, so that no name outlives its erasure."""

    def __init__(self) -> None:
        self._name, self._id = cache(party_name), cache(letters)

    def of(self, row: Row) -> str:
        return row.party or self._name(row.description)

    def question_id(self, row: Row) -> str:
        """A party's lump sums are asked about apart: a tenant's deposit is not rent.

        So is what its own words sort, since an answer about an employer's odd payment is none about the pay.
        """
        by_its_words = () if row.purpose in UNEXPLAINED else (row.purpose.value,)
        return self._id(self.of(row), row.amount > 0, abs(row.whole) >= LUMP_SUM, *by_its_words)

    def row_id(self, row: Row) -> str:
        """For an answer about one payment. Like a party's, it is the same in whichever file lists that payment."""
        return ONE_ROW + letters(self.of(row), row.day, row.whole if row.priced_by is Price.FILE else row.foreign)

    def id_in_force(self, row: Row) -> str:
        """That of the answer which sorts this row, or would."""
        return self.row_id(row) if row.basis is Basis.SINGLED_OUT else self.question_id(row)


def letters(*facts: object) -> str:
    """No digits, which masking could take for an account's number."""
    return "".join(ascii_lowercase[byte % 26] for byte in hashlib.sha256(repr(facts).encode()).digest()[:12])
