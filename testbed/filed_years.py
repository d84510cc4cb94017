"""A US company's 2024, filed one tag at a time, and the statements that come of it."""

from gotgan.research.statements.assemble import assemble
from gotgan.research.statements.companyfacts import read_companyfacts
from testbed.market_files import Facts

CASH_FLOW = "NetCashProvidedByUsedInOperatingActivities"
CONTRACTS = "RevenueFromContractWithCustomerExcludingAssessedTax"
ENDS = ("2024-03-31", "2024-06-30", "2024-09-30", "2024-12-31")
FILED = ("2024-05-01", "2024-08-01", "2024-11-01", "2025-02-01")


def year(tag="Revenues", to_date=(10, 30, 60, 100), facts=None):
    facts = facts or Facts()
    for end, filed, value in zip(ENDS, FILED, to_date, strict=True):
        if value is not None:
            facts.add(tag, "2024-01-01", end, value, filed, "10-K" if end == ENDS[3] else "10-Q")
    return facts


def balance(**values):
    facts = year()
    for tag, value in values.items():
        facts.add(tag, None, ENDS[3], value, FILED[3], "10-K")
    return facts


def read(facts, as_of=None):
    return assemble(read_companyfacts(facts.document, as_of), 12, as_of)


def values(facts, item="revenue", as_of=None):
    return [quarter.items[item].value for quarter in read(facts, as_of).quarters]
