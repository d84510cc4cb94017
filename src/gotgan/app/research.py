"""Company research and its outside sources."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import TYPE_CHECKING

from gotgan.app.core import App, wired
from gotgan.base.clock import KOREA, today
from gotgan.research.sources.cache import DiskCache
from gotgan.research.sources.dart import Dart
from gotgan.research.sources.edgar import Edgar
from gotgan.research.sources.regulators import Regulators
from gotgan.research.sources.remote import Patience, Remote

if TYPE_CHECKING:
    from gotgan.household.model import Household
    from gotgan.research.branches import Sources
    from gotgan.research.positions import Customers
    from gotgan.research.service import Research


@wired
def filings(app: App) -> Regulators:
    settings = app.settings
    edgar = dart = None
    if agent := settings.sec_user_agent:
        sec = _remote(app, "SEC EDGAR", headers={"User-Agent": agent})
        edgar = Edgar(sec, settings.sec_data_url, settings.sec_www_url)
    if key := settings.dart_key:
        dart = Dart(
            _remote(app, "OpenDART", query={"crtfc_key": key.get_secret_value().strip()}), settings.dart_url, today
        )
    return Regulators(edgar, dart)


@wired
def research(app: App) -> "Research":
    # Imported here so that `gotgan statements` loads no database and no model.
    from gotgan.app.guards import compliance, gateway
    from gotgan.app.storage import artifacts, runs
    from gotgan.research.report.publish import Publisher
    from gotgan.research.service import Research

    concurrency = app.settings.research_concurrency
    publisher = Publisher(gateway(app), compliance(app))
    service = Research(
        sources(app), runs(app), artifacts(app), publisher, _customers(app), concurrency=concurrency, today=today
    )
    app.on_close(service.close)
    return service


def _customers(app: App) -> "Customers":
    from gotgan.app.household import households
    from gotgan.app.law import law
    from gotgan.research.positions import Customers

    def success(household: "Household", on: date) -> float:
        from gotgan.app.retirement import planner  # only a customer's report loads the engine

        return planner(app).study(household, on).simulate().success_probability

    return Customers(households(app).get, lambda: law(app), success)


@wired
def sources(app: App) -> "Sources":
    from gotgan.research.branches import Sources
    from gotgan.research.sources.news import Feed, NewsFeeds
    from gotgan.research.sources.prices import NaverChart, PriceFeeds, Yahoo

    settings = app.settings
    naver_news = None
    if settings.naver_news_id and (key := settings.naver_news_key):
        headers = {
            "X-NCP-APIGW-API-KEY-ID": settings.naver_news_id.strip(),
            "X-NCP-APIGW-API-KEY": key.get_secret_value().strip(),
        }
        naver_news = Feed(_remote(app, "Naver News", headers), settings.naver_news_url)
    prices = PriceFeeds(
        Yahoo(_remote(app, "Yahoo Finance"), url) if (url := settings.yahoo_url) else None,
        NaverChart(_remote(app, "Naver Finance"), url) if (url := settings.naver_chart_url) else None,
        lambda: datetime.now(KOREA),
    )
    yahoo_news = Feed(_remote(app, "Yahoo News"), url) if (url := settings.yahoo_news_url) else None
    return Sources(filings(app), prices, NewsFeeds(yahoo_news, naver_news))


def _remote(
    app: App, name: str, headers: Mapping[str, str] | None = None, query: Mapping[str, str] | None = None
) -> Remote:
    settings = app.settings
    patience = Patience(settings.source_timeout_seconds, settings.source_attempts, settings.source_retry_seconds)
    rate = settings.source_requests_per_second
    return Remote(name, _cache(app), patience, rate, headers or {}, query or {})


@wired
def _cache(app: App) -> DiskCache:
    return DiskCache(app.home / "cache" / "sources")
