import pytest

from gotgan.app.advice import plans
from gotgan.app.importers import sources
from testbed.statements import as_text, bank

MONTHS = (3, 4, 5, 6)
WORKER = """
as_of: 2026-06-30
members:
  - {role: self, birth_date: 1978-03-15, retirement_age: 60, employment: employee, gross_monthly_income: 6000000,
     national_pension: {expected_monthly: 1400000}%s}
accounts: [{name: 예금, kind: savings, balance: 60000000}]
properties: [{name: 집, kind: home, market_value: 500000000}]
plan: {monthly_expense: 2500000, monthly_saving: 2000000}
"""


def statement(*more):
    usual = [(f"2026-{it:02}-01", "급여", 4_900_000) for it in MONTHS]
    usual += [(f"2026-{it:02}-30", "관리비", -2_900_000) for it in MONTHS]
    return bank(*sorted([*usual, *more]))


def monthly(party, amount):
    return [(f"2026-{it:02}-10", party, amount) for it in MONTHS]


@pytest.mark.parametrize(
    ("rows", "stated", "expected"),
    [
        (monthly("연금저축", -300_000) + monthly("개인형IRP", -200_000), "", 500_000),
        ([("2026-05-10", "IRP 입금", -3_000_000)], "", 250_000),
        (monthly("정기적금", -300_000) + monthly("연금저축 지급", 400_000), "", None),
        (monthly("연금저축", -300_000), ", pension_contribution: 0", 0),
    ],
)
def test_transfers_to_pension_accounts_are_the_contribution_unless_one_is_stated(load, rows, stated, expected):
    household = load(as_text(WORKER % stated), statement(*rows)).version.household
    assert household.members[0].pension_contribution == expected


def test_the_plan_starts_from_them_as_if_they_were_stated(app, load):
    rows = statement(*monthly("연금저축", -500_000))
    seen, said = (load(as_text(WORKER % it), rows).version for it in ("", ", pension_contribution: 500000"))
    one, other = (plans(app).plan(it.customer_id) for it in (seen, said))
    assert (one.before, one.together) == (other.before, other.together)


def test_a_correction_holds_over_them(app, load):
    version = load(as_text(WORKER % ""), statement(*monthly("연금저축", -500_000))).version
    member = version.household.members[0].model_copy(update={"pension_contribution": 750_000})
    corrected = version.household.model_copy(update={"members": (member,)})
    sources(app).correct(version.customer_id, corrected, based_on=version.number)
    later = load(bank(("2026-07-10", "연금저축", -500_000)), customer_id=version.customer_id)
    assert later.version.household.members[0].pension_contribution == 750_000
