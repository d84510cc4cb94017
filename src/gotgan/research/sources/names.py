"""Finding a company from what a person typed."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz, process

from gotgan.base.errors import NotFound
from gotgan.base.messages import Catalog, Text
from gotgan.research.sources.model import Company, Market

_text = Catalog(__file__)

_LEGAL_FORMS = re.compile(r"\(주\)|주식회사|/\w+/?$|\b(?:inc|corp|corporation|co|company|ltd|limited|plc)\b")


def normal(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip()


def plain(name: str) -> str:
    """Without case, spacing, punctuation or the legal form: `삼성전자(주)` and `NVIDIA Corp.` match as typed."""
    return re.sub(r"[\W_]", "", _LEGAL_FORMS.sub("", normal(name).lower()))


def nicknamed(typed: str) -> Company | None:
    """The company that people call so, as far as it is known without its regulator: with no `id`."""
    return _nicknames().get(plain(typed))


def unregistered(market: Market, symbol: str) -> Company:
    known = next((it for it in _nicknames().values() if (it.market, it.symbol) == (market, symbol)), None)
    return known or Company(market=market, id="", symbol=symbol, name=symbol)


def is_in_both_markets(typed: str) -> bool:
    return ticker(typed) in _table()["in_both"]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("nicknames.toml").read_text(encoding="utf-8"))


@cache
def _nicknames() -> dict[str, Company]:
    markets: tuple[Market, ...] = ("US", "KR")
    return {
        plain(name): Company(market=market, id="", symbol=symbol, name=called[0] if market == "KR" else symbol)
        for market in markets
        for symbol, called in _table()[market].items()
        for name in called
    }


def stock_code(typed: str) -> str:
    """Without a broker's prefix or Yahoo's suffix."""
    return re.sub(r"^A(?=\d{6}$)|\.K[SQ]$", "", typed.upper())


def ticker(typed: str) -> str:
    return re.sub(r"[./]", "-", typed.upper())


def unknown(typed: str, source: str, listed: Iterable[Company]) -> NotFound:
    """A near name is offered, never taken: a report on the wrong company is worse than none."""
    labels: Mapping[str, str] = {f"{company.name} ({company.symbol})": plain(company.name) for company in listed}
    wanted = plain(typed)
    alike = [label for *_, label in process.extract(wanted, labels, scorer=fuzz.ratio, score_cutoff=70)]
    longer = sorted((label for label, name in labels.items() if wanted and name.startswith(wanted)), key=len)
    near = list(dict.fromkeys([*longer[:3], *alike]))
    missing = _text("unknown_company", typed=typed[:60], source=source)
    return NotFound(Text.join(" ", [missing, _text("did_you_mean", names=", ".join(near[:5]))]) if near else missing)
