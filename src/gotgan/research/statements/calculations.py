"""A filing's calculation links: which tags are lines of its balance sheet and cash-flow statement, and under what."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date

_LINK, _XLINK = "{http://www.xbrl.org/2003/linkbase}", "{http://www.w3.org/1999/xlink}"
_STANDARD = "us-gaap_"
_TOTALS = {
    "balance": ("LiabilitiesAndStockholdersEquity",),
    "cash_flow": (
        "NetCashProvidedByUsedInInvestingActivities",
        "NetCashProvidedByUsedInInvestingActivitiesContinuingOperations",
    ),
}


@dataclass(frozen=True)
class Calculations:
    end: date  # of the filing's period
    annual: bool
    parents: Mapping[str, Mapping[str, str]]  # by statement, each line's total; a company's own tag keeps its prefix

    def outermost(self, statement: str, tags: Iterable[str]) -> set[str]:
        """Those of the tags that are lines of the statement, less any that adds up into another of them."""
        lines = {tag for tag in tags if tag in self.parents.get(statement, ())}
        return {tag for tag in lines if lines.isdisjoint(self.totals_over(statement, tag))}

    def own_lines(self, statement: str) -> list[str]:
        """The company's own tags, which SEC's facts leave out. A subtotal hides nothing, and is not among them."""
        parents = self.parents.get(statement, {})
        return [tag for tag in parents if "_" in tag and tag not in parents.values()]

    def totals_over(self, statement: str, tag: str) -> Iterator[str]:
        parents = self.parents[statement]
        for _ in parents:  # bounded, should the links run in a circle
            if not (tag := parents.get(tag, "")):
                return
            yield tag


def read_calculations(body: bytes, end: date, annual: bool) -> Calculations:
    """From a `_cal.xml` linkbase, or from a schema that holds its linkbases."""
    from lxml import etree  # only a company that is fetched has links, so a saved file does not load it

    parents: dict[str, dict[str, str]] = {}
    for link in etree.fromstring(body, etree.XMLParser(resolve_entities=False)).iter(f"{_LINK}calculationLink"):
        tags = {
            it.get(f"{_XLINK}label"): it.get(f"{_XLINK}href", "").rpartition("#")[2].removeprefix(_STANDARD)
            for it in link.iter(f"{_LINK}loc")
        }
        arcs = {
            tags.get(it.get(f"{_XLINK}to"), ""): tags.get(it.get(f"{_XLINK}from"), "")
            for it in link.iter(f"{_LINK}calculationArc")
        }
        for statement, totals in _TOTALS.items():
            if any(total in arcs.values() for total in totals):
                parents.setdefault(statement, arcs)  # notes, such as the parent company's own statements, come later
    return Calculations(end, annual, parents)
