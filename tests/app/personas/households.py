"""Four invented households that an adviser meets. Their ages are those on ON."""

from datetime import date

ON = date(2026, 11, 30)
만, 억 = 10_000, 100_000_000


def _member(role, born, sex, **fields):
    return {"role": role, "birth_date": born, "sex": sex} | fields


def _accounts(owner="self", **balances):
    return [{"name": kind, "kind": kind, "balance": won, "owner": owner} for kind, won in balances.items()]


def _home(market, official):
    return {"name": "집", "kind": "home", "market_value": market, "official_value": official}


def _household(income, spending, **sections):
    months = [{"month": f"2026-{month:02}", "income": income, "spending": spending} for month in range(6, 12)]
    return {"as_of": "2026-11-30", "region": "large_city", "cashflow": months, "loans": [], "insurance": []} | sections


COUPLE = _household(
    560 * 만,
    400 * 만,
    employed_relative=True,
    members=[
        _member(
            "self",
            "1968-11-30",
            "male",
            employment="employee",
            retirement_age=60,
            gross_monthly_income=680 * 만,
            national_pension={"expected_monthly": 175 * 만, "insured_years": 32},
            severance={"amount": 2 * 억, "service_years": 25},
        ),
        _member(
            "spouse",
            "1971-11-30",
            "female",
            employment="none",
            national_pension={"expected_monthly": 45 * 만, "insured_years": 12},
        ),
    ],
    accounts=_accounts(checking=1000 * 만, time_deposit=1 * 억, brokerage=5000 * 만, pension_savings=8000 * 만),
    properties=[_home(9 * 억, 6 * 억)],
    plan={"monthly_expense": 330 * 만, "monthly_saving": 150 * 만},
)

WIDOW = _household(
    70 * 만,
    110 * 만,
    employed_relative=False,
    members=[
        _member(
            "self",
            "1954-11-30",
            "female",
            employment="none",
            national_pension={"expected_monthly": 0},
            other_pensions=[{"name": "유족연금", "kind": "survivor", "monthly": 35 * 만, "start_age": 68}],
        )
    ],
    accounts=_accounts(checking=800 * 만),
    properties=[_home(4 * 억, 27_000 * 만)],
    plan={"monthly_expense": 110 * 만},
)

RENTER = _household(
    330 * 만,
    345 * 만,
    monthly_rent=65 * 만,
    members=[
        _member(
            "self",
            "1981-11-30",
            "male",
            employment="self_employed",
            retirement_age=65,
            gross_monthly_income=380 * 만,
            national_pension={"expected_monthly": 70 * 만, "insured_years": 22},
        )
    ],
    accounts=_accounts(checking=300 * 만),
    properties=[{"name": "보증금", "kind": "lease_deposit", "market_value": 2000 * 만}],
    loans=[
        {"name": "사업자대출", "kind": "credit", "balance": 5000 * 만, "rate": 0.068, "monthly_payment": 77 * 만},
        {"name": "카드론", "kind": "card", "balance": 1200 * 만, "rate": 0.16, "monthly_payment": 42 * 만},
    ],
    plan={"monthly_expense": 220 * 만, "monthly_saving": 0},
)

RICH = _household(
    600 * 만,
    780 * 만,
    employed_relative=False,
    members=[
        _member(
            "self",
            "1976-11-30",
            "female",
            employment="none",
            retirement_age=49,
            national_pension={"expected_monthly": 130 * 만, "insured_years": 22},
        )
    ],
    accounts=_accounts(checking=2000 * 만, time_deposit=10 * 억, brokerage=20 * 억, irp=4 * 억, pension_savings=2 * 억),
    properties=[_home(25 * 억, 17 * 억)],
    plan={"monthly_expense": 700 * 만},
)
