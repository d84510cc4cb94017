from datetime import date

import pytest

from testbed.statements import as_text, as_xlsx, typical_export

AGES = range(55, 91)
NO_INFLATION = as_text("as_of: 2026-06-30\nplan: {inflation_rate: 0}")


def portal(total=None, unit="단위 : 천원", step=1):
    products = [
        (
            ["3", "본인", "\u3000국민연금\u3000", "노령연금", "2029년 02월"],
            {64: 11_000} | dict.fromkeys(range(65, 91), 12_000),
        ),
        (["2", "본인", "누리은행", "퇴직 IRP", "2027년"], dict.fromkeys(range(62, 72), 6_000)),
        (
            ["1", "본인", "누리생명", "행복연금보험", "2030년 07월"],
            {65: 1_200, 75: 1_200} | dict.fromkeys(range(66, 75), 2_400),
        ),
        (["2", "본인", "바른상사", "확정급여형(DB)", ""], {}),
    ]
    rows = [[*labels, *(yearly.get(age, 0) for age in AGES)] for labels, yearly in products]
    sums = [total or sum(row[column] for row in rows) for column in range(5, 5 + len(AGES))]
    header = ["", "연령", "", "", "", *(f"{age}세" for age in AGES), "소 계"]
    table = [
        [*row, *[""] * (len(header) - len(row))][::step] for row in (header, *rows, ["", "합계", "", "", "", *sums])
    ]
    return as_xlsx({"통합연금포탈_예시연금액": [["", unit, "1965년01월"], *table]}, "portal.xlsx")


def streams(imported):
    return [
        (it.kind, it.monthly, it.start_age, it.end_age) for it in imported.version.household.members[0].other_pensions
    ]


@pytest.mark.parametrize("step", [1, -1], ids=["as exported", "columns reversed"])
def test_yearly_thousands_become_monthly_won_despite_partial_years(load, step):
    imported = load(portal(step=step), NO_INFLATION)
    member = imported.version.household.members[0]
    assert (member.birth_date, member.origin.row) == (date(1965, 1, 15), 3)
    assert (member.national_pension.expected_monthly, member.national_pension.start_age) == (1_000_000, 64)
    assert streams(imported) == [("retirement", 500_000, 62, 71), ("private", 200_000, 65, 74)]
    assert "row 6" in imported.report.warnings[0].en


def test_amounts_come_to_todays_won_and_a_known_balance_replaces_its_payout(load):
    imported = load(portal(), typical_export())
    assert imported.version.household.members[0].national_pension.expected_monthly == 942_322  # 1,000,000 / 1.02³
    assert streams(imported) == [("private", 184_769, 65, 74)]  # 200,000 / 1.02⁴


def test_a_stated_pension_wins(load):
    stated = as_text(
        "as_of: 2026-06-30\n"
        "members: [{role: self, birth_date: 1965-01-03, national_pension: {expected_monthly: 900000}}]"
    )
    member = load(portal(), stated).version.household.members[0]
    assert (member.birth_date.day, member.national_pension.expected_monthly, member.national_pension.start_age) == (
        3,
        900_000,
        64,
    )


def test_a_wrong_total_is_pointed_out(load):
    assert any("total differs" in warning.en for warning in load(portal(total=1)).report.warnings)


def test_the_unit_is_never_assumed(refusal):
    assert "lacks the unit" in refusal(portal(unit=""))


@pytest.mark.parametrize(
    ("born", "starts", "first_age", "start_age"),
    [("1965년12월", "2030년 01월", 65, 64), ("1965년12월", "", 65, 64), ("1958년03월", "2020년 04월", 68, None)],
    ids=["born in December", "with no month of starting", "being paid"],
)
def test_the_first_column_paid_is_not_taken_for_a_deferral(load, born, starts, first_age, start_age):
    header = ["연령", "", *(f"{age}세" for age in AGES)]
    row = ["국민연금", starts or "노령연금", *(12_000 * (age >= first_age) for age in AGES)]
    file = as_xlsx({"예시연금액": [["단위 : 천원", born], header, row]}, "portal.xlsx")
    pension = load(file, NO_INFLATION).version.household.members[0].national_pension
    assert (pension.expected_monthly, pension.start_age) == (1_000_000, start_age)
