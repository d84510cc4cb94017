import copy

import pytest

from benchmarks.understanding import HOUSEHOLD, baseline_of


@pytest.fixture(scope="session")
def single():
    """Aged 58 in 2027; retires and claims at 65, spends 300만 and saves 100만 a month, at 4% and 2%, to 95."""
    return baseline_of(HOUSEHOLD)


@pytest.fixture(scope="session")
def couple():
    """With a wife of 55, who retires at 60, and a severance on file."""
    household = copy.deepcopy(HOUSEHOLD)
    household["members"][0]["severance"] = {"amount": 100_000_000, "service_years": 25}
    household["members"].append(
        {
            "role": "spouse",
            "birth_date": "1972-01-10",
            "sex": "female",
            "retirement_age": 60,
            "gross_monthly_income": 2_500_000,
            "national_pension": {"expected_monthly": 600_000, "start_age": 65},
        }
    )
    return baseline_of(household)
