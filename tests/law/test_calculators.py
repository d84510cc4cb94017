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
        (["home-pension", "--age"], "--field VALUE"),
    ],
)
def test_the_command_says_what_it_needs(arguments, named):
    result = calc(*arguments)
    assert result.exit_code == 2
    assert named in result.stderr
