import pytest

from gotgan.app.health import health_policy
from gotgan.base.errors import BadInput
from gotgan.importers.klosa import build_peers
from testbed.statements import as_csv

HEADER = [
    "HHID22",
    "w09A002_age",
    "w09wgt_ac",
    "w09hhnetassets",
    "w09hhassets",
    "w09hhliabilities",
    "w09hhinc",
    "w09national",
    "w09Ea_resp",
    "w09E201",
]


def survey():
    """Household n has n × 100만 won. Its representative is 62, and the other member is 67 and draws a pension."""
    rows = [HEADER]
    for n in range(1, 101):
        money = [n * 100, n * 125, n * 25, 2_400]
        rows += [[n, 62, 3 if n <= 50 else 1, *money, "", 1, 100], [n, 67, 1, *money, n * 12, 0, ""]]
    unsure = [[200 + n, 62, 1_000, 5, -9, 0, -8, "", 1, -9] for n in range(5)]
    return as_csv([*rows, *unsure, [300, 81, 1, 1, 1, 0, 1, 1, 1, 1]], "Lt09.csv")


def test_quartiles_are_weighted_and_leave_out_non_answers_and_small_groups():
    assert build_peers(survey()).content.decode().splitlines()[1:] == [
        "net_worth,60,64,2022,100,17000000,34000000,50000000,0",  # of a weight of 200, the first 50 people hold 150
        "net_worth,65,69,2022,100,25000000,50000000,75000000,0",
        "monthly_income,60,64,2021,100,2000000,2000000,2000000,0",
        "monthly_income,65,69,2021,100,2000000,2000000,2000000,0",
        "monthly_pension,65,69,2021,100,250000,500000,750000,0",
        "living_cost_to_income,60,64,,100,0.5,0.5,0.5,0",
        "living_cost_to_income,65,69,,100,0.5,0.5,0.5,0",
        "debt_to_assets,60,64,,100,0.2,0.2,0.2,0",
        "debt_to_assets,65,69,,100,0.2,0.2,0.2,0",
    ]


def test_those_who_live_alone_get_rows_of_their_own():
    people = [[n, 72, 1, n, n, 0, 1_200, "", 1, 50, 1 if n <= 100 else 3] for n in range(1, 201)]
    rows = build_peers(as_csv([[*HEADER, "w09hhsize"], *people])).content.decode().splitlines()
    assert rows[1:3] == [
        "net_worth,70,74,2022,200,500000,1000000,1500000,0",
        "net_worth,70,74,2022,100,250000,500000,750000,1",
    ]


def test_health_then_compares_with_the_operators_own_table(app, gotgan, tmp_path):
    (tmp_path / "Lt09.csv").write_bytes(survey().content)
    assert gotgan("peers", "build", "Lt09.csv").returncode == 0
    assert health_policy(app).klosa[0].p50 == 34_000_000


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["이름", "나이"], ["가", 1]], "is not KLoSA data"),
        ([HEADER[:-1], [1] * 9], "lacks these variables: w09e201"),
        ([HEADER, [1, "예순", *[1] * 8]], "row 2, a002_age: is not a number"),
        ([HEADER, [1, 62, "1.234", "2.400", *[1] * 6]], "row 2, hhnetassets: the dot in 2.400"),
        ([HEADER, [1, 62, *[1] * 8]], "no age group of at least 100"),
    ],
)
def test_a_file_that_cannot_give_quartiles_says_why(rows, cause):
    with pytest.raises(BadInput, match=cause):
        build_peers(as_csv(rows))
