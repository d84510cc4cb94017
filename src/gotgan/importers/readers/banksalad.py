"""뱅샐현황, the sheet of balances beside the ledger. Its totals are formulas with no value, so items are added up."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Unit, display
from gotgan.base.precomputed import regex
from gotgan.base.validation import Refusal
from gotgan.importers.cells import day_of, number, plain, squeezed
from gotgan.importers.containers import Cells, Sheet
from gotgan.importers.readers.proof import lenient
from gotgan.importers.readers.tables import column_name, stated_month
from gotgan.importers.reading import CATEGORY_SEPARATOR, Fields, Kind, Reading, WholeWon
from gotgan.importers.rules import kind_by_name
from gotgan.importers.wording import message, place

_TITLE = regex(r"\d?\.?(고객정보|현금흐름현황|재무현황|보험현황|투자현황|대출현황)")
_TITLE_WITHIN_ROWS = 300
_TOTALS = ("총계", "총자산", "총부채", "순자산", "합계")
_SEXES = {"남": "male", "여": "female"}
_ENDED = regex("해지|해약|실효|만기|소멸|철회|취소")
_LEASE = regex("전세|월세|보증금")
_NOT_A_HOME = regex("토지|임야|상가|농지|대지|건물|사무실")
_PROPERTY_GROUPS = {"부동산": "real_estate", "동산": "vehicle", "기타실물자산": "other"}
# For each group of assets: the kinds that a product's name may choose among, the default first.
_ACCOUNT_GROUPS = {
    "자유입출금자산": ("checking", "savings"),
    "현금자산": ("checking",),
    "전자금융자산": ("checking",),
    "저축성자산": ("savings", "time_deposit", "installment_savings", "isa", "pension_savings", "irp", "dc"),
    "투자성자산": ("brokerage", "isa", "savings"),
    "신탁자산": ("brokerage", "isa", "pension_savings", "irp", "dc"),
    "연금자산": ("pension_savings", "irp", "dc"),
}

_Rows = list[tuple[int, Cells]]


def is_overview(sheet: Sheet) -> bool:
    top = Sheet(sheet.name, sheet.rows[:_TITLE_WITHIN_ROWS])
    return "재무현황" in _sections(top)


def read_overview(sheet: Sheet, ledger: Reading | None) -> Reading:
    overview = _Overview(sheet)
    overview.read()
    if ledger:
        overview.reading.as_of = ledger.as_of
        overview.check_against(ledger)
    if overview.problems:
        raise BadInput(overview.problems)
    return overview.reading


def _sections(sheet: Sheet) -> dict[str, _Rows]:
    sections: dict[str, _Rows] = {}
    rows: _Rows = []
    for row, cells in enumerate(sheet.rows, 1):
        first = next((cell for cell in cells if cell != ""), None)
        if type(first) is str and (title := _TITLE.fullmatch(squeezed(first))):
            rows = sections[title[1]] = []
        elif first is not None and sections:
            rows.append((row, cells))
    return sections


def _is_side_by_side(names: list[str]) -> bool:
    """Only their place tells debts from assets, so a header that has lost or moved a column is no header."""
    sides = "".join({"항목": "|", "상품명": "p", "금액": "w"}.get(name, "") for name in names)
    return sides == "|pw|pw"


class _Overview:
    def __init__(self, sheet: Sheet) -> None:
        self.sections = _sections(sheet)
        self.reading = Reading("banksalad", Kind.FACTS, sheet.name)
        self.problems: list[Problem] = []
        self.whole = WholeWon()
        self.totals: dict[tuple[str, int], tuple[int, dict[str, Any]]] = {}

    def read(self) -> None:
        self.reading.facts = {"accounts": [], "properties": [], "loans": [], "insurance": []}
        for row, person in self._records("고객정보", "성별"):
            self.reading.holders.add(plain(person.get("이름", "")))
            if age := re.search(r"\d+", plain(person.get("연령", ""))):
                sex = _SEXES.get(plain(person["성별"])[:1])
                self.reading.add("members", row, role="self", age=int(age[0]), sex=sex)
        self._policies()
        self._loans()
        self._assets()
        homes = [row for row in self.reading.facts["properties"] if row["kind"] == "real_estate"]
        if homes := [row for row in homes if not _NOT_A_HOME.search(row["name"])]:
            max(homes, key=lambda row: row.get("market_value", 0))["kind"] = "home"
        for section in ("properties", "insurance"):  # the app lists only those that its user entered or linked
            self.reading.facts[section] = self.reading.facts[section] or None

    def _records(self, section: str, marker: str, side: int = 0) -> Iterator[tuple[int, dict[str, Any]]]:
        """The rows under the header that holds `marker`. Where it stands twice, `side` picks one of the two tables."""
        columns: dict[str, int] = {}
        starts: list[int] = []
        edges: list[int] = []
        for row, cells in self.sections.get(section, ()):
            names = [column_name(cell) for cell in cells]
            if columns:
                record = {name: cells[column] if column < len(cells) else "" for name, column in columns.items()}
                labels = set(map(squeezed, cells[edges[side] : edges[side + 1] if side + 1 < len(starts) else None]))
                if not labels.isdisjoint(_TOTALS):
                    self.totals[section, side] = row, record
                    return  # what follows is the total's own numbers
                if "소계" not in labels:
                    yield row, record
            elif marker in names and (section != "재무현황" or _is_side_by_side(names)):
                starts = [column for column, name in enumerate(names) if name == marker]
                edges = [0, *starts[1:], len(names), len(names)]
                columns = {names[column]: column for column in range(edges[side], edges[side + 1]) if names[column]}
        if not columns and section == "재무현황":
            self.problems.append(Problem(message("banksalad.no_header"), place(self.reading.sheet, 1)))

    def _number(self, row: int, record: dict[str, Any], name: str) -> Decimal | None:
        try:
            cell = record.get(name, "")
            return number(cell.rstrip("% ") if isinstance(cell, str) else cell)
        except Refusal as refusal:
            self.problems.append(Problem(refusal.cause, place(self.reading.sheet, row, name)))
            return None

    def _items(self, side: int) -> Iterator[tuple[int, str, str, int | None]]:
        group, total = "", Decimal(0)
        for row, item in self._records("재무현황", "항목", side):
            group = squeezed(item["항목"]) or group  # written only on a group's first row
            name, amount = plain(item.get("상품명", "")), self._number(row, item, "금액")
            total += amount or 0
            if name and amount is None:
                self.reading.warnings.append(message("banksalad.no_amount", row=row))
            if name or amount:
                yield (
                    row,
                    group,
                    name or group or message("name.account").ko,
                    None if amount is None else self.whole(amount),
                )
        row, last = self.totals.get(("재무현황", side), (0, {}))
        # Only a workbook that was saved again has a value there.
        if (stated := lenient(last.get("금액", ""))) and abs(abs(stated) - abs(total)) > 1:
            amounts = {"stated": display(stated, Unit.WON_EXACT), "read": display(round(total), Unit.WON_EXACT)}
            self.reading.warnings.append(message("warn.total", row=row, **amounts))
            if abs(stated) > abs(total):
                self.reading.add_unread("loans" if side else "accounts", row)

    def _policies(self) -> None:
        for row, policy in self._records("보험현황", "보험명"):
            if _ENDED.search(plain(policy.get("계약상태", ""))):
                self.reading.skipped[message("skip.ended")].append(row)
            elif name := plain(policy["보험명"]):
                self.reading.add("insurance", row, name=name)

    def _loans(self) -> None:
        """대출현황 repeats the debts of 재무현황, with their terms."""
        debts = [self._loan(row, name, amount and abs(amount)) for row, _, name, amount in self._items(side=1)]
        for row, terms in self._records("대출현황", "대출잔액"):
            name = next(filter(None, (plain(terms.get(it, "")) for it in ("상품명", "금융사", "대출종류"))), "")
            balance = self._number(row, terms, "대출잔액")
            amount = None if balance is None else abs(round(balance))
            if loan := _take(debts, name, "balance", amount) or (
                name and amount != 0 and self._loan(row, name, amount)
            ):
                if rate := self._number(row, terms, "대출금리"):
                    loan["rate"] = float(rate / 100)
                if maturity := day_of(terms.get("대출만기일", "")):
                    loan["maturity"] = maturity

    def _loan(self, row: int, name: str, balance: int | None) -> Fields:
        return self.reading.add("loans", row, name=name, kind=kind_by_name("loans", name) or "other", balance=balance)

    def _assets(self) -> None:
        reading = self.reading
        debts, policies = list(reading.facts["loans"]), list(reading.facts["insurance"])
        for row, group, name, amount in self._items(side=0):
            if amount and amount < 0:
                if listed := _take(debts, name, "balance", -amount):
                    reading.skipped[message("skip.overdraft_twice")].append(row)
                (listed or self._loan(row, name, -amount))["kind"] = "overdraft"
            elif group == "보험자산":
                policy = _take(policies, name, "surrender_value", None) or reading.add("insurance", row, name=name)
                policy["surrender_value"] = amount
            elif group in _PROPERTY_GROUPS:
                kind = "lease_deposit" if _LEASE.search(name) else _PROPERTY_GROUPS[group]
                reading.add("properties", row, name=name, kind=kind, market_value=amount)
            elif amount != 0:
                kinds, named = _ACCOUNT_GROUPS.get(group), kind_by_name("accounts", name)
                if kinds or named:
                    kind = kinds[0] if kinds and named not in kinds else str(named)
                    reading.add("accounts", row, name=name, kind=kind, balance=amount)
                else:
                    reading.add("properties", row, name=name, kind="other", market_value=amount)
                    reading.warnings.append(message("banksalad.unknown_group", row=row))

    def check_against(self, ledger: Reading) -> None:
        """Each cell of 현금흐름현황 is the ledger's sum for that category and month."""
        sums: Counter[tuple[bool, str, int, int]] = Counter()
        for entry in ledger.entries:
            if entry.verdict != "transfer" and not entry.foreign:
                sums[entry.verdict == "income", entry.category, entry.day.year, entry.day.month] += entry.amount
        by_category: Counter[tuple[bool, str, int, int]] = Counter()
        for (income, category, year, month), amount in sums.items():
            by_category[income, squeezed(category.split(CATEGORY_SEPARATOR)[0]), year, month] += amount
        cells = list(self._cashflow_cells())
        wrong = sorted({f"{key[2]}-{key[3]:02}" for key, stated in cells if abs(abs(by_category[key]) - stated) > 1})
        if wrong:
            self.reading.warnings.append(message("banksalad.cashflow_differs", months=", ".join(wrong)))
        elif cells:
            self.reading.checks.append(message("banksalad.cashflow_agrees", count=len(cells)))

    def _cashflow_cells(self) -> Iterator[tuple[tuple[bool, str, int, int], Decimal]]:
        months: dict[int, Any] = {}
        income = True
        for row, cells in self.sections.get("현금흐름현황", ()):
            label = next((squeezed(cell) for cell in cells if cell != ""), "")
            if label == "항목":
                months = {column: month for column, cell in enumerate(cells) if (month := stated_month(plain(cell)))}
            elif label.endswith("총계"):
                income = False
            else:
                for column, month in months.items():
                    stated = self._number(row, {label: cells[column]}, label) if column < len(cells) else None
                    yield (income, label, month.year, month.month), abs(stated or Decimal(0))


def _take(rows: list[Fields], name: str, field: str, amount: int | None) -> Fields | None:
    """Removes and returns the row with this name and amount, or else with either."""

    def likeness(row: Fields) -> int:
        return 2 * (squeezed(row["name"]) == squeezed(name)) + bool(amount and abs(row.get(field, 0) - amount) <= 1)

    best = max(rows, key=likeness, default=None)
    if best is None or not likeness(best):
        return None
    rows.remove(best)
    return best
