from datetime import date

import pytest

from gotgan.language import read_day, read_month, read_rate, read_whole, read_won


@pytest.mark.parametrize(
    ("reader", "cell", "value"),
    [
        (read_won, " 300만원 ", 3_000_000),
        (read_won, "8억 4,816만 원", 848_160_000),
        (read_won, "3,000,000", 3_000_000),
        (read_won, "-1,200원", -1_200),
        (read_won, "0원", 0),
        (read_rate, "연 4.1%", 0.041),
        (read_rate, "0.041", 0.041),
        (read_day, "1968.3.15", date(1968, 3, 15)),
        (read_day, "1968. 3. 15.", date(1968, 3, 15)),
        (read_day, "1968년 3월 15일", date(1968, 3, 15)),
        (read_day, "19680315", date(1968, 3, 15)),
        (read_month, "2026년 6월", "2026-06"),
    ],
)
def test_reads_a_whole_cell(reader, cell, value):
    assert reader(cell) == value


@pytest.mark.parametrize(
    ("reader", "cell"),
    [
        *((read_won, cell) for cell in ("3천", "300만원쯤", "3,00,000", "1.5원", "$100", "4%", "", "200~300만원")),
        (read_rate, "2%p"),
        (read_day, "1968.2.30"),
        (read_day, "3/15/68"),
        (read_month, "2026-13"),
    ],
)
def test_refuses_what_it_would_have_to_guess(reader, cell):
    assert reader(cell) is None


@pytest.mark.parametrize(
    ("cell", "field", "value"),
    [
        ("만 65세", "age", 65),
        ("65.5세", "age", None),
        ("30년", "years", 30),
        ("2030년", "until_year", 2030),
        ("36개월", "insured_years", 3),
        ("18개월", "years", None),
        ("5년", "back_payable_months", 60),
        ("9년 11개월", "months", 119),
        ("20년", "days_employed", None),
    ],
)
def test_a_length_is_read_in_its_fields_unit(cell, field, value):
    assert read_whole(cell, field) == value
