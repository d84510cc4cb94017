import json

import pytest
from typer.testing import CliRunner

from gotgan.interfaces.cli.root import build


def calc(*arguments):
    return CliRunner().invoke(build("calc"), ["calc", *arguments])


def test_a_calculator_answers_over_http_with_its_articles(client):
    fields = {"amount": 100_000_000, "years": 10, "on": "2026-08-01"}
    reply = client.post("/api/calculators/severance-tax?lang=en", json=fields).json()
    assert (reply["income_tax_won"], reply["total_won"]) == (3_875_000, 4_262_500)
    assert any("Income Tax Act art. 48" in source["note"] for source in reply["parameters"])


@pytest.mark.parametrize(
    ("name", "fields", "status", "named"),
    [
        ("severance-tax", {"amount": -1, "years": 0}, 422, "years"),
        (
            "national-pension",
            {"monthly_income": 1, "years": 10, "first_year": 2000, "on": "2001-01-01"},
            422,
            "a_value",
        ),
        ("life-expectancy", {"age": 60, "sex": "m"}, 422, "female"),
        ("lottery", {}, 404, ""),
    ],
)
def test_bad_fields_are_refused_by_name(client, name, fields, status, named):
    reply = client.post(f"/api/calculators/{name}", json=fields)
    assert reply.status_code == status
    assert named in reply.text


def test_the_command_takes_fields_as_people_type_them():
    result = calc(
        "health-premium", "--public-pension", "21,600,000", "--property_tax_base=2억 2천만원", "--on", "2026-08-01"
    )
    assert "190,460원" in result.stdout
    assert "국민건강보험법 시행령" in result.stdout
    reply = calc("basic-pension", "--recognised-income", "2300000", "--on", "2026-03-01", "--json")
    assert json.loads(reply.stdout)["monthly_won"] == 170_000


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["home-pension"], "market_value"),
        (["pension"], "national-pension"),
        (["home-pension", "--age", "70", "--market-value", "3억", "--lump-sum", "1억"], "79,650,000"),
        (["home-pension", "--age"], "--field VALUE"),
    ],
)
def test_the_command_says_what_it_needs(arguments, named):
    result = calc(*arguments)
    assert result.exit_code == 2
    assert named in result.stderr


def test_the_command_reads_flags_lists_rates_and_days():
    loan = calc(
        "prepayment-fee", "--amount", "1억", "--fee-rate", "1.2%", "--borrowed-on", "2025.12.1", "--on", "2026-12-01"
    )
    assert "800,000원" in loan.stdout
    estate = ("--estate", "10억", "--ages-of-minor-children", "2, 4", "--spouse-survives", "no", "--json")
    assert json.loads(calc("inheritance-tax", *estate).stdout)["tax_base_won"] == 375_000_000


def test_the_command_lists_the_calculators_and_the_fields_of_one():
    assert "gift-tax" in calc().stdout
    assert "[--recipient-is-minor]" in calc("gift-tax").stderr


def test_a_relief_that_may_lapse_is_shown_both_ways(client):
    fields = {"official_price": 500_000_000, "sole_home": True}
    this_year, next_year = (
        client.post("/api/calculators/property-tax?lang=en", json=fields | {"on": f"{year}-06-01"}).json()
        for year in (2026, 2027)
    )
    assert (this_year["if_lapsed"], next_year["total_won"]) == ([], 620_000 + 29_100)
    assert "not renewed, it is ₩1,149,100" in next_year["statement"]["text"]


def test_a_field_that_would_change_the_answer_is_shown_both_ways_and_asked_for(client):
    def asked(**fields):
        fields |= {"bought_on": "2016-06-01", "homes_in_household": 1, "expenses": 0, "on": "2026-12-01"}
        reply = client.post("/api/calculators/capital-gains-tax?lang=en", json=fields).json()
        return reply["statement"]["text"], [it["field"] for it in reply["assumptions"] if it["question"]]

    words, questions = asked(sale_price=2_000_000_000, purchase_price=800_000_000)
    assert questions == ["years_lived_in"]
    assert "If you lived in it throughout, it is ₩19,013,500" in words  # (96M − 2.5M) × 35% − 15.44M, and a tenth
    assert asked(sale_price=1_000_000_000, purchase_price=800_000_000)[1] == []
    assert asked(sale_price=2_000_000_000)[1][0] == "purchase_price"
