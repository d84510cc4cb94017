"""Headlines from Yahoo's RSS feed and Naver's news search."""

import html
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from email.utils import parsedate_to_datetime

import feedparser
from pydantic_core import from_json
from typing_extensions import TypedDict

from gotgan.base.errors import NotConfigured
from gotgan.base.messages import Catalog
from gotgan.research.sources.cache import HOUR
from gotgan.research.sources.model import Company, Headline
from gotgan.research.sources.remote import Remote
from gotgan.research.unreadable import shaped

_text = Catalog(__file__)


class _Results(TypedDict):
    items: list[dict[str, str | None]]


@dataclass(frozen=True)
class Feed:
    remote: Remote
    url: str


@dataclass(frozen=True)
class NewsFeeds:
    yahoo: Feed | None
    naver: Feed | None

    def of(self, company: Company, as_of: date) -> list[Headline]:
        """Newest first. The feeds hold recent items only, so a past date may leave none."""
        if company.market == "US" and not company.symbol:
            return []  # the feed is by ticker
        if company.market == "US" and (feed := self.yahoo):
            items = feed.remote.get(feed.url, _rss, fresh_for=HOUR, s=company.symbol, region="US", lang="en-US")
        elif company.market == "KR" and (feed := self.naver):
            items = feed.remote.get(feed.url, _search, fresh_for=HOUR, query=company.name, display=30, sort="date")
        else:
            raise NotConfigured(_text(f"setup.news_{company.market}"))
        distinct = {item.title: item for item in items if item.published <= as_of}
        return sorted(distinct.values(), key=lambda item: item.published, reverse=True)


def _rss(body: bytes) -> list[Headline]:
    feed = feedparser.parse(io.BytesIO(body))  # given bytes, it would first try them as a file's name
    if not feed.get("version") or (feed.bozo and not feed.entries):
        raise ValueError("not a feed")
    return _headlines(map(entry.get, ("title", "link", "published")) for entry in feed.entries)


def _search(body: bytes) -> list[Headline]:
    items = shaped(_Results, from_json(body))["items"]
    return _headlines(map(item.get, ("title", "link", "pubDate")) for item in items)


def _headlines(rows: Iterable[Iterable[str | None]]) -> list[Headline]:
    """An item with no readable date is left out: it might be from after the as-of date."""
    return [
        Headline(title=_plain(title), url=url, published=day)
        for title, url, at in rows
        if title and url and at and (day := _day(at))
    ]


def _day(stamp: str) -> date | None:
    for parse in (parsedate_to_datetime, datetime.fromisoformat):
        with suppress(ValueError, OverflowError):
            return parse(stamp).date()
    return None


def _plain(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?[a-zA-Z][^>]*>", "", markup)).split())
