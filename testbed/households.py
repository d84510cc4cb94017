"""A plain household for tests to vary. It fires no health rule."""

import copy

from gotgan.household.checks import parse_household

SOUND = {
    "as_of": "2026-09-30",
    "members": [
        {
            "role": "self",
            "birth_date": "1966-04-02",
            "sex": "female",
            "retirement_age": 63,
            "gross_monthly_income": 7_000_000,
            "national_pension": {"expected_monthly": 1_250_000, "start_age": 64},
        }
    ],
    "accounts": [
        {"name": "월급 통장", "kind": "checking", "balance": 9_000_000},
        {"name": "예금", "kind": "time_deposit", "balance": 45_000_000, "rate": 0.029, "maturity": "2027-06-01"},
        {"name": "주식", "kind": "brokerage", "balance": 150_000_000},
        {"name": "IRP", "kind": "irp", "balance": 96_000_000},
    ],
    "properties": [{"name": "집", "kind": "home", "market_value": 480_000_000, "official_value": 330_000_000}],
    "loans": [
        {
            "name": "집 대출",
            "kind": "mortgage",
            "balance": 30_000_000,
            "rate": 0.038,
            "monthly_payment": 700_000,
            "maturity": "2030-08-15",
        }
    ],
    "insurance": [{"name": "건강보험 특약", "monthly_premium": 180_000, "covers": ["cancer", "indemnity"]}],
    "cashflow": [
        {"month": month, "income": 5_600_000, "spending": 4_200_000, "medical": 120_000}
        for month in ("2026-07", "2026-08", "2026-09")
    ],
    "plan": {"monthly_expense": 2_300_000, "monthly_saving": 1_200_000, "plan_to_age": 94},
}


def document(**sections):
    """SOUND with sections replaced; None removes one."""
    return copy.deepcopy({name: value for name, value in (SOUND | sections).items() if value is not None})


def household(**sections):
    return parse_household(document(**sections), members_required=False)


def months(*incomes_and_spending, **other):
    """Consecutive months that end with SOUND's last."""
    last = 2026 * 12 + 8
    first = last - len(incomes_and_spending) + 1
    return [
        {"month": f"{index // 12}-{index % 12 + 1:02}", "income": income, "spending": spending} | other
        for index, (income, spending) in enumerate(incomes_and_spending, first)
    ]


def loan(**fields):
    return SOUND["loans"][0] | fields


def member(**fields):
    return SOUND["members"][0] | fields


# Fires FH_HIGH_RATE_LOAN and FH_DSR_CRITICAL on the same loan, and FH_COVERAGE_GAP_CANCER.
TROUBLED = {"loans": [loan(name="카드론", kind="card", rate=0.16, monthly_payment=3_000_000)], "insurance": []}
