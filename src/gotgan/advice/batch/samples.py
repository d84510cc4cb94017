"""Invented households for trying a deployment. They are plausible one by one, and are no model of the population."""

import math
import random
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from gotgan.household.model import Household

_MONTHS = 6


def sample_households(count: int, as_of: date, seed: int) -> Iterator[Household]:
    dice = random.Random(seed)
    for _ in range(count):
        yield Household.model_validate(_household(dice, as_of))


def _won(dice: random.Random, median: float, spread: float) -> int:
    return int(round(median * dice.lognormvariate(0, spread), -4))


def _household(dice: random.Random, as_of: date) -> dict[str, Any]:
    age, means = dice.randint(30, 82), dice.lognormvariate(0, 0.4)
    sexes = dice.sample(["male", "female"], 2)
    members = [_member(dice, "self", age, sexes[0], means, as_of)]
    if dice.random() < 0.65:
        members.append(_member(dice, "spouse", age + dice.randint(-5, 3), sexes[1], means * 0.55, as_of))
    income = sum(
        member["gross_monthly_income"] * 0.84 or member["national_pension"]["expected_monthly"] + 300_000
        for member in members
    )
    wealth = means * min(age - 22, 38) * 2_500_000
    home = _won(dice, 380_000_000 * means, 0.5) if dice.random() < 0.25 + age / 140 else 0
    loans = (
        [_loan(dice, "주택담보대출", "mortgage", home * 0.25, 0.04, 20, as_of)] if home and dice.random() < 0.45 else []
    )
    if dice.random() < 0.12:
        loans.append(_loan(dice, "카드론", "card", 8_000_000, 0.14, 3, as_of))
    covers = [cover for cover in ("indemnity", "cancer", "death") if dice.random() < 0.7]
    living = income * dice.uniform(0.5, 0.9) + sum(loan["monthly_payment"] for loan in loans) * 0.6
    return {
        "as_of": as_of,
        "members": members,
        "accounts": _accounts(dice, wealth, as_of),
        "properties": [{"name": "집", "kind": "home", "market_value": home, "official_value": home * 7 // 10}]
        if home
        else [],
        "loans": loans,
        "insurance": [{"name": "보험", "monthly_premium": _won(dice, 70_000 * len(covers), 0.4), "covers": covers}]
        if covers
        else [],
        "cashflow": list(_months(dice, income, living, age, as_of)),
    }


def _member(dice: random.Random, role: str, age: int, sex: str, means: float, as_of: date) -> dict[str, Any]:
    retirement_age = dice.randint(58, 67)
    return {
        "role": role,
        "birth_date": date(as_of.year - age - 1, dice.randint(1, 12), dice.randint(1, 28)),
        "sex": sex,
        "retirement_age": retirement_age,
        "gross_monthly_income": _won(dice, 4_500_000 * means, 0.25) if age + 1 < retirement_age else 0,
        "national_pension": {"expected_monthly": min(_won(dice, 900_000 * math.sqrt(means), 0.3), 2_800_000)},
    }


def _accounts(dice: random.Random, wealth: float, as_of: date) -> list[dict[str, Any]]:
    maturity = as_of + timedelta(days=dice.randint(1, 365))
    deposit = {
        "name": "정기예금",
        "kind": "time_deposit",
        "balance": _won(dice, wealth * 0.35, 0.8),
        "maturity": maturity,
    }
    others = [deposit | {"rate": round(dice.uniform(0.025, 0.036), 3)}] + [
        {"name": name, "kind": kind, "balance": _won(dice, wealth * 0.3, 0.9)}
        for name, kind in (("증권계좌", "brokerage"), ("연금저축", "pension_savings"), ("IRP", "irp"))
    ]
    checking = {"name": "입출금 통장", "kind": "checking", "balance": _won(dice, 7_000_000, 0.7)}
    return [
        checking,
        *(account for account, share in zip(others, (0.8, 0.5, 0.4, 0.3), strict=True) if dice.random() < share),
    ]


def _loan(
    dice: random.Random, name: str, kind: str, size: float, rate: float, most_years: int, as_of: date
) -> dict[str, Any]:
    balance, rate = _won(dice, size, 0.5), round(rate * dice.uniform(0.8, 1.3), 3)
    months = dice.randint(most_years * 5, most_years * 12)
    payment = round(balance * rate / 12 / (1 - (1 + rate / 12) ** -months))
    maturity = as_of + timedelta(days=round(months * 365.25 / 12))
    return {
        "name": name,
        "kind": kind,
        "balance": balance,
        "rate": rate,
        "monthly_payment": payment,
        "maturity": maturity,
    }


def _months(dice: random.Random, income: float, living: float, age: int, as_of: date) -> Iterator[dict[str, Any]]:
    this_month = as_of.year * 12 + as_of.month - 1
    for index in range(this_month - _MONTHS, this_month):
        spending = _won(dice, living, 0.1)
        medical = min(_won(dice, 1_800 * age, 0.7), spending)
        yield {
            "month": f"{index // 12}-{index % 12 + 1:02}",
            "income": round(income),
            "spending": spending,
            "medical": medical,
        }
