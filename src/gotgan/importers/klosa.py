"""Peer quartiles from an operator's own download of KLoSA (고령화연구패널, 한국고용정보원), the light file of one wave.

The unit is the person, by their own age and cross-section weight. Nothing is imputed.
"""

import csv
import io
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from typing import NamedTuple

from gotgan.base.errors import BadInput, Problem
from gotgan.base.validation import Refusal
from gotgan.importers import containers
from gotgan.importers.cells import number, plain
from gotgan.importers.containers import Cells
from gotgan.importers.uploads import Upload
from gotgan.importers.wording import message, place

AGE_GROUPS = ((59, 59), (60, 64), (65, 69), (70, 74), (75, 79), (80, 120))
FEWEST_PEOPLE = 100  # in a cell that is published

_UNIT = 10_000  # won
_NOT_ANSWERED = (-9, -8)  # don't know, refused
_VARIABLES = ("a002_age", "wgt_ac", "hhnetassets", "hhassets", "hhliabilities", "hhinc", "national", "ea_resp", "e201")
_HEADER_WITHIN_ROWS = 10
# For each measure: how many years before the survey its prices are. A ratio has none.
_PRICE_LAG = {
    "net_worth": 0,
    "monthly_income": 1,
    "monthly_pension": 1,
    "living_cost_to_income": None,
    "debt_to_assets": None,
}

_Answers = dict[str, float | None]


class PeerTable(NamedTuple):
    content: bytes
    people: int
    rows: int


def build_peers(upload: Upload) -> PeerTable:
    try:
        year, households = _survey(upload)
    except BadInput as error:
        raise BadInput(problem.in_file(upload.name) for problem in error.problems) from None
    people = [(person, _measures(person, members)) for members in households for person in members]
    rows = []
    for measure, lag in _PRICE_LAG.items():
        for alone, (youngest, oldest) in product((0,) if measure == "monthly_pension" else (0, 1), AGE_GROUPS):
            cell = [
                (value, weight)
                for person, measures in people
                if youngest <= (person["a002_age"] or 0) <= oldest
                and (not alone or person.get("hhsize") == 1)
                and (weight := person["wgt_ac"])
                and (value := measures[measure]) is not None
            ]
            if len(cell) >= FEWEST_PEOPLE:
                quartiles = [round(value, 4 if lag is None else None) for value in _quartiles(cell)]
                rows.append(
                    [measure, youngest, oldest, "" if lag is None else year - lag, len(cell), *quartiles, alone]
                )
    if not rows:
        raise BadInput(Problem(message("klosa.too_few", fewest=FEWEST_PEOPLE), file=upload.name))
    text = io.StringIO()
    header = ["measure", "from_age", "to_age", "price_year", "people", "p25", "p50", "p75", "alone"]
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return PeerTable(text.getvalue().encode(), len(people), len(rows))


def _quartiles(cell: list[tuple[float, float]]) -> Iterator[float]:
    """Each is the smallest value at which the cumulative weight reaches its share."""
    values, weights = zip(*sorted(cell), strict=True)
    reached = list(accumulate(weights))
    return (values[bisect_left(reached, reached[-1] * share * (1 - 1e-12))] for share in (0.25, 0.5, 0.75))


def _measures(person: _Answers, household: Sequence[_Answers]) -> dict[str, float | None]:
    assets, debt, income, pension = (person[name] for name in ("hhassets", "hhliabilities", "hhinc", "national"))
    net = person["hhnetassets"] if assets is not None and debt is not None else None
    # Only the household's representative is asked what it spends.
    living_cost = next((member["e201"] for member in (person, *household) if member["ea_resp"] == 1), None)
    return {
        "net_worth": None if net is None else net * _UNIT,
        "monthly_income": None if income is None else income * _UNIT / 12,
        "monthly_pension": pension * _UNIT / 12 if pension and pension > 0 else None,  # among those who draw 국민연금
        "living_cost_to_income": living_cost * 12 / income
        if living_cost is not None and income and income > 0
        else None,
        "debt_to_assets": debt / assets if debt is not None and assets and assets > 0 else None,
    }


def _survey(upload: Upload) -> tuple[int, list[list[_Answers]]]:
    """The survey's year, and its people by household."""
    for document in containers.Unpacker(None).documents(upload):
        if document.is_workbook:
            sheets = containers.workbook_sheets(document)
        else:
            sheets = [containers.text_sheet(containers.document_text(document), document.name)]
        for sheet in sheets:
            for row, cells in enumerate(sheet.rows[:_HEADER_WITHIN_ROWS], 1):
                names = [plain(cell).lower() for cell in cells]
                if wave := re.search(r"\bw(\d\d)a002_age\b", " ".join(names)):
                    year = 2004 + 2 * int(wave[1])
                    wanted = {name: f"w{wave[1]}{name}" for name in _VARIABLES} | {"household": f"hhid{year % 100:02}"}
                    if missing := [name for name in wanted.values() if name not in names]:
                        raise BadInput(
                            Problem(message("klosa.missing", names=", ".join(missing)), place(sheet.name, row))
                        )
                    if (size := f"w{wave[1]}hhsize") in names:  # without it, there is no table for those who live alone
                        wanted["hhsize"] = size
                    return year, _households(sheet, row, {name: names.index(full) for name, full in wanted.items()})
    raise BadInput(message("klosa.not_klosa"))


def _households(sheet: containers.Sheet, header_row: int, columns: dict[str, int]) -> list[list[_Answers]]:
    households: dict[object, list[_Answers]] = {}
    for row, cells in enumerate(sheet.rows[header_row:], header_row + 1):
        if any(cells):
            person = {name: _answer(cells, column, row, name) for name, column in columns.items()}
            households.setdefault(person["household"] or f"row {row}", []).append(person)
    return list(households.values())


def _answer(cells: Cells, column: int, row: int, name: str) -> float | None:
    text = plain(cells[column]) if column < len(cells) else ""
    if text.lower() in (".", "na", "nan", "#null!"):  # how statistics packages write a blank
        return None
    try:
        # Answers are whole numbers. Only in a weight is the dot of 1.234 sure to be a decimal point.
        answer = number(float(text) if name == "wgt_ac" and re.fullmatch(r"\d*\.\d+", text) else text)
    except Refusal as refusal:
        cause = refusal.cause if re.fullmatch(r"[\d.]+", text) else message("klosa.not_a_number")
        raise BadInput(Problem(cause, place(None, row, name))) from None
    return None if answer is None or answer in _NOT_ANSWERED else float(answer)
