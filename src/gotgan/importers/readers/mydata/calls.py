"""The calls of a bundle: their pages joined, their failures reported, and their values read as strings or numbers."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal, InvalidOperation
from typing import Any

from gotgan.base.errors import BadInput, Problem
from gotgan.base.precomputed import regex
from gotgan.base.validation import MAX_WON
from gotgan.importers import limits
from gotgan.importers.cells import clock, day_of, plain
from gotgan.importers.reading import Period, Reading
from gotgan.importers.report import row_list
from gotgan.importers.wording import message

_PATH = regex(r"(?:^|/)((?:bank|card|insu|invest|efin|capital|ginsu|telecom|bond|usury|p2p|finan)/[^?]*)")
_CARD_PATH = regex(r"card/cards/([^/]+)/(approval-\w+)")
_VERSION = regex(r"/v\d[\d.]*(?=/)")
# Editions differ in where they put a card's loans.
_CARD_LOANS = regex(r"card/(?:cards/)?(?:loans/)?(revolving|short-term|long-term)")
_MAY_BE_OWED = regex("loan|revolving|bond|usury|lease|deferred|debt")
_OWED_FIELDS = regex("'(?:loan_principal|loan_amt|remained_amt|loan_balance)'")
_HELD_FIELDS = regex("'(?:total_balance_amt|eval_amt|accum_amt)'")
_BREAKDOWNS = regex("(?:transactions|irps/detail)$")
_ID_FIELDS = ("account_num", "insu_num", "card_id", "bond_num")
_MAY_BE_FLAT = ("basic_list", "detail_list")
_LISTS = regex(r"\w+/(?:accounts|irps|loans|bonds)")
_SUCCESS, _NONE_THERE = "00000", ("40402", "40403", "40404")


@dataclass(frozen=True, slots=True)
class Item:
    """A response, or one item of its list. `call` counts from 1 and stands for the row."""

    call: int
    fields: dict[str, Any]

    def text(self, name: str) -> str:
        value = self.fields.get(name)
        return "" if value is None else plain(value)[:200]

    def code(self, name: str) -> str:
        return self.text(name).zfill(2)

    def flag(self, name: str, default: bool) -> bool:
        return self.text(name).lower() in ("true", "1", "y") if self.text(name) else default

    def number(self, name: str) -> Decimal | None:
        try:
            value = Decimal(self.text(name).replace(",", "")) if self.text(name) else None
            if value is None or abs(value) <= MAX_WON:
                return value
        except InvalidOperation:
            pass
        raise self.refused("cell.amount", name)

    def rate(self, name: str) -> float | None:
        percent = self.number(name)
        return None if percent is None else float(percent / 100)

    def day(self, name: str) -> date | None:
        return day_of(self.text(name)[:8] if self.text(name)[:8].isdecimal() else self.text(name))

    def moment(self, name: str) -> tuple[date, time | None]:
        if (day := self.day(name)) is None:
            raise self.refused("cell.date", name)
        return day, clock(self.text(name)[8:])

    @property
    def in_won(self) -> bool:
        return self.text("currency_code").upper() in ("", "KRW")

    def items(self, name: str) -> list["Item"]:
        listed = self.fields.get(name) or []
        if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
            raise self.refused("mydata.not_a_list", name)
        return [Item(self.call, item) for item in listed]

    def refused(self, key: str, name: str) -> BadInput:
        return BadInput(Problem(message(key), message("mydata.place", call=self.call, field=name)))


class Bundle:
    def __init__(self, text: str, report: Reading) -> None:
        self._report = report
        self._calls: defaultdict[tuple[str, str], list[tuple[Item, Item]]] = defaultdict(list)
        self._read: set[tuple[str, str]] = set()
        self._failed_lists: list[tuple[int, str]] = []
        document = _loaded(text)
        self.as_of = Item(0, document).day("as_of") if isinstance(document, dict) else None
        seen = set()
        for number, call in enumerate(_calls_in(document), 1):
            path = _PATH.search(_VERSION.sub("", str(call.get("path"))))
            if not path or not isinstance(call["response"], dict) or not isinstance(call.get("request") or {}, dict):
                raise BadInput(Problem(message("mydata.bad_call"), message("mydata.place", call=number, field="path")))
            request, response = Item(number, call.get("request") or {}), Item(number, call["response"])
            name, asset = path[1].rstrip("/"), next(filter(None, map(request.text, _ID_FIELDS)), "")
            if card := _CARD_PATH.fullmatch(name):
                name, asset = f"card/{card[2]}", card[1]
            elif loans := _CARD_LOANS.fullmatch(name):
                name, asset = f"card/loans/{loans[1]}", ""
            if (code := response.text("rsp_code").zfill(5)) != _SUCCESS or not response.text("rsp_code"):
                cause = message(f"mydata.code.{code}" if f"mydata.code.{code}" in message else "mydata.code.other")
                report.warnings.append(
                    message("mydata.failed", call=number, path=name[:60], code=code[:5], cause=cause)
                )
                report.skipped[message("mydata.failed_call")].append(number)
                self._failed_lists += [(number, name)] if _LISTS.fullmatch(name) and code not in _NONE_THERE else []
            elif (identity := (name, asset, str(request.fields), str(response.fields))) not in seen:
                seen.add(identity)
                self._calls[name, asset + request.text("seqno")].append((request, response))
        if not self._calls and not report.warnings:
            raise BadInput(message("mydata.no_calls"))
        self._assets = {asset for _, asset in self._calls}
        self._check_pages()

    def _check_pages(self) -> None:
        for (name, _), pages in self._calls.items():
            asked = {request.text("next_page") for request, _ in pages}
            offered = {response.text("next_page") for _, response in pages}
            cut = [response.call for _, response in pages if response.text("next_page") not in {"", *asked}]
            cut += [request.call for request, _ in pages if request.text("next_page") not in {"", *offered}]
            if cut:
                self._report.warnings.append(message("mydata.missing_page", calls=row_list(cut), path=name[:60]))
                self._failed_lists += [(cut[0], name)] if _LISTS.fullmatch(name) else []

    def responses(self, name: str, asset: str = "") -> list[Item]:
        self._read.add((name, asset))
        return [response for _, response in self._calls.get((name, asset), ())]

    def asset(self, listed: Item, id_field: str) -> str:
        """Accounts may share a number and differ in `seqno`, which requests for the others leave out."""
        in_full = listed.text(id_field) + listed.text("seqno")
        return (
            listed.text(id_field) if in_full not in self._assets and listed.text(id_field) in self._assets else in_full
        )

    def names(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self._calls))

    def assets(self, name: str) -> list[str]:
        return [asset for called, asset in self._calls if called == name]

    def unread(self, name: str) -> list[str]:
        return [asset for asset in self.assets(name) if (name, asset) not in self._read]

    def items(self, name: str, list_name: str, asset: str = "") -> list[Item]:
        """Every page's items. Editions name a list differently, or put a single item's fields in the response."""
        items = []
        for response in self.responses(name, asset):
            lists = [field for field in response.fields if field.endswith("_list")]
            if list_name in lists or not (lists or list_name in _MAY_BE_FLAT):
                items += response.items(list_name)
            else:
                flat = not lists or any(field.endswith(("_amt", "_date")) for field in response.fields)
                items += [response] if flat and list_name in _MAY_BE_FLAT else response.items(lists[0])
        return items

    def latest(self, name: str, asset: str) -> Item:
        return next(reversed(self.responses(name, asset)), Item(0, {}))

    def period(self, name: str, asset: str) -> Period | None:
        """The days asked for, if every page of the answer is here."""
        pages = self._calls.get((name, asset), [])
        days = [day for request, _ in pages for field in ("from_date", "to_date") if (day := request.day(field))]
        whole = {request.text("next_page") for request, _ in pages} == {reply.text("next_page") for _, reply in pages}
        return Period(min(days), max(days)) if days and whole else None

    def report_unread(self) -> None:
        """One that may hold a debt or a balance is never passed over in silence."""
        for call, name in self._failed_lists if any(self._report.facts.values()) else ():
            self._report.add_unread("loans" if _MAY_BE_OWED.search(name) else "accounts", call)
        for (name, _), pages in (item for item in self._calls.items() if item[0] not in self._read):
            calls, fields = [it.call for _, it in pages], str([it.fields for _, it in pages])
            owed = _MAY_BE_OWED.search(name) or _OWED_FIELDS.search(fields)
            if (owed or _HELD_FIELDS.search(fields)) and "_amt'" in fields and not _BREAKDOWNS.search(name):
                key = "mydata.unread_debt" if owed else "mydata.unread_balance"
                self._report.warnings.append(message(key, calls=row_list(calls), path=name[:60]))
                self._report.skipped[message("mydata.unknown_call")] += calls
                self._report.add_unread("loans" if owed else "accounts", calls[0])
            else:
                self._report.skipped[message("mydata.not_needed")] += calls


def _loaded(text: str) -> Any:
    limits.check(text.count("{"), limits.MAX_ROWS, "rows")
    try:
        return json.loads(text, parse_float=str, parse_int=str)
    except json.JSONDecodeError as error:
        raise BadInput(Problem(message("document.bad_json"), message("place.line", line=error.lineno))) from None
    except RecursionError:
        raise BadInput(message("limit.depth", limit=limits.MAX_DOCUMENT_DEPTH)) from None


def _calls_in(document: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    """There is no standard bundle, so calls are found under any wrapper."""
    if isinstance(document, dict) and "response" in document:
        yield document
    elif isinstance(document, dict | list) and depth < limits.MAX_DOCUMENT_DEPTH:
        for part in document.values() if isinstance(document, dict) else document:
            yield from _calls_in(part, depth + 1)
