"""Deposit transactions and card approvals, as one statement for each account and card."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from gotgan.base.precomputed import regex
from gotgan.household.ledger import Purpose
from gotgan.importers.cells import rounded
from gotgan.importers.currencies import ForeignSum
from gotgan.importers.readers import cards, proof
from gotgan.importers.readers.mydata.calls import Bundle, Item
from gotgan.importers.reading import Entry, Kind, Reading
from gotgan.importers.rules import Sorter
from gotgan.importers.wording import message

_TRANSACTIONS = "bank/accounts/deposit/transactions"
_SIGNS = dict.fromkeys(("01", "03", "04", "06", "98"), 1) | dict.fromkeys(("02", "05", "07", "99"), -1)
_UNDOING = ("04", "05", "06", "07")
_CANCELLED, _CORRECTED = "02", "03"
_FOR_ANOTHER = regex("어린이|자녀|태아|키즈|아이|주니어|꿈나무|교육|부모|효도|실버")


def read_activity(bundle: Bundle, sorter: Sorter) -> Iterator[Reading]:
    accounts = bundle.items("bank/accounts", "account_list")
    names = {bundle.asset(item, "account_num"): item.text("prod_name") for item in accounts}
    holder = _holder(bundle)
    for index, number in enumerate(bundle.assets(_TRANSACTIONS), 1):
        reading = Reading("mydata", Kind.BANK, f"bank {index}")
        _read_account(reading, bundle.items(_TRANSACTIONS, "trans_list", number), names.get(number), sorter)
        for entry in (it for it in reading.entries if it.description == holder and it.purpose is Purpose.UNSORTED):
            entry.verdict = "transfer"  # a claim, which counts as nothing and is asked about
        proof.set_period(reading, bundle.period(_TRANSACTIONS, number))
        yield reading
    names = {item.text("card_id"): item.text("card_name") for item in bundle.items("card/cards", "card_list")}
    paths = ("card/approval-domestic", "card/approval-overseas")
    for index, card in enumerate(dict.fromkeys(asset for path in paths for asset in bundle.assets(path)), 1):
        reading = Reading("mydata", Kind.CARD, f"card {index}")
        approvals = [item for path in paths for item in bundle.items(path, "approved_list", card)]
        _read_card(reading, approvals, names.get(card) or message("name.card").ko, sorter)
        proof.set_period(reading, bundle.period(paths[0], card))
        yield reading


def _holder(bundle: Bundle) -> str | None:
    """No response names the customer. If their policies insure just one adult, that may well be they."""
    policies = bundle.items("insu/insurances", "insu_list")
    insured = {
        person.text("insured_name")
        for policy in policies
        if not _FOR_ANOTHER.search(policy.text("prod_name"))
        for person in bundle.items("insu/insurances/basic", "insured_list", bundle.asset(policy, "insu_num"))
    }
    return insured.pop() or None if len(insured) == 1 else None


def _read_account(reading: Reading, items: list[Item], name: str | None, sorter: Sorter) -> None:
    account, purpose_of = name or message("name.account").ko, cache(sorter.purpose)
    for item in _once(items, reading, "trans_no", "balance_amt"):
        if not item.in_won:
            reading.skipped[message("skip.foreign")].append(item.call)
            continue
        if (sign := _SIGNS.get(item.code("trans_type"))) is None:
            raise item.refused("mydata.unknown_code", "trans_type")
        if (amount := item.number("trans_amt")) is None:
            raise item.refused("cell.no_amount", "trans_amt")
        description, category, balance = item.text("trans_memo"), item.text("trans_class"), item.number("balance_amt")
        if item.code("trans_type") in _UNDOING:
            category = f"{category} 취소".strip()
        purpose = purpose_of(Kind.BANK, None, sign > 0, category, description)
        entry = Entry(
            *item.moment("trans_dtime"), sign * rounded(amount), purpose, description, category, account, item.call
        )
        entry.balance = None if balance is None else rounded(balance)
        reading.entries.append(entry)
    reading.rows_read = len(reading.entries)
    proof.check_running_balance(reading, proof.in_order(reading.entries))


def _read_card(reading: Reading, items: list[Item], name: str, sorter: Sorter) -> None:
    """A cancellation or correction comes as a second row, or in place of the first: `approved_num` ties them."""
    items, purpose_of = list(_once(items, reading, "approved_num")), cache(sorter.purpose)
    approved = {item.text("approved_num") for item in items if item.code("status") != _CANCELLED}
    corrected = {item.text("approved_num") for item in items if item.code("status") == _CORRECTED}
    for item in items:
        number, status = item.text("approved_num"), item.code("status")
        amount = item.number("modified_amt" if status == _CORRECTED else "approved_amt")
        abroad = None if item.in_won or not amount else ForeignSum.read(float(amount), item.text("currency_code"))
        in_won = amount if item.in_won else item.number("krw_amt") or None
        if in_won is None and abroad is None:
            raise item.refused("cell.no_amount", "approved_amt")
        if status not in (_CANCELLED, _CORRECTED) and number and number in corrected:
            reading.skipped[message("mydata.corrected")].append(item.call)
        elif status == _CANCELLED and number not in approved:
            reading.skipped[message("skip.void")].append(item.call)
        else:
            when = ("trans_dtime", "cancel_dtime") if status == _CANCELLED else ()
            day, at = item.moment(next(filter(item.text, when), "approved_dtime"))
            won = abroad.estimate if abroad and in_won is None else rounded(in_won or Decimal(0))
            merchant, signed = item.text("merchant_name"), abs(won) * (1 if status == _CANCELLED else -1)
            purpose = cards.borrowing(merchant, "", billed=False) or purpose_of(
                Kind.CARD, "spending", False, "", merchant
            )
            entry = Entry(day, at, signed, purpose, merchant, "", name, item.call, number.lstrip("0"))
            entry.foreign = str(abroad or "")
            if abroad and in_won is None:
                abroad.stand_in(entry)
            reading.entries.append(entry)
    reading.rows_read = len(reading.entries)


def _once(items: list[Item], reading: Reading, *identifiers: str) -> Iterator[Item]:
    """Requests for overlapping days repeat a row, identifier and all."""
    first_seen_in: dict[str, int] = {}
    for item in items:
        if any(map(item.text, identifiers)) and first_seen_in.setdefault(str(item.fields), item.call) != item.call:
            reading.skipped[message("mydata.repeated")].append(item.call)
        else:
            yield item
