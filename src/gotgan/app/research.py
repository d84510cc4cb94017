"""Company research and its outside sources."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

import httpx
from pydantic import AfterValidator, Field, HttpUrl, SecretStr

from gotgan.app.clock import today
from gotgan.app.core import App, wired
from gotgan.app.settings import SettingsGroup
from gotgan.research.sources.cache import DiskCache
from gotgan.research.sources.dart import Dart
from gotgan.research.sources.edgar import Edgar
from gotgan.research.sources.regulators import Regulators
from gotgan.research.sources.remote import Patience, Remote

if TYPE_CHECKING:
    from gotgan.research.branches import Sources
    from gotgan.research.service import Research
    from gotgan.storage.runs.model import Run

Address = Annotated[str, AfterValidator(lambda url: str(HttpUrl(url)).rstrip("/"))]
HeaderText = Annotated[str, Field(pattern=r"^[!-~]([ -~]*[!-~])?$")]


class ResearchSettings(SettingsGroup):
    sec_user_agent: HeaderText | None = Field(None, description="`Name e-mail`, in ASCII, which SEC requires")
    sec_data_url: Address = Field("https://data.sec.gov", description="SEC's facts and filing lists")
    sec_www_url: Address = Field("https://www.sec.gov", description="SEC's tickers and documents")
    dart_key: SecretStr | None = Field(None, description="An OpenDART key")
    dart_url: Address = Field("https://opendart.fss.or.kr/api", description="OpenDART")
    yahoo_url: Address | None = Field(None, description="US prices; not asked if unset")
    naver_chart_url: Address | None = Field(None, description="Korean prices; not asked if unset")
    yahoo_news_url: Address | None = Field(None, description="US news; not asked if unset")
    naver_news_url: Address = Field("https://naverapihub.apigw.ntruss.com/search/v1/news", description="Korean news")
    naver_news_id: HeaderText | None = Field(None, description="The id of a NAVER API HUB key")
    naver_news_key: SecretStr | None = Field(None, description="That key")
    source_requests_per_second: float = Field(5, gt=0, description="For each service; SEC blocks at ten")
    source_timeout_seconds: float = Field(30, gt=0, description="For one whole response")
    source_attempts: int = Field(3, ge=1, le=10, description="How often a transient failure is tried")
    source_retry_seconds: float = Field(0.5, ge=0, description="The first wait before trying again; it then doubles")
    research_concurrency: int = Field(4, ge=1, description="Branches of one report at work at once")


@wired
def filings(app: App) -> Regulators:
    settings = app.settings(ResearchSettings)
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
    from gotgan.app.compliance import compliance
    from gotgan.app.llm import gateway
    from gotgan.app.runs import artifacts, runs
    from gotgan.research.report.publish import Publisher
    from gotgan.research.service import Research

    concurrency = app.settings(ResearchSettings).research_concurrency
    publisher = Publisher(gateway(app), compliance(app))
    service = Research(sources(app), runs(app), artifacts(app), publisher, concurrency=concurrency, today=today)
    app.on_close(service.close)
    return service


def recompute(app: App, run: "Run") -> dict[str, Any]:
    return research(app).recompute(run)


@wired
def sources(app: App) -> "Sources":
    from gotgan.research.branches import Sources
    from gotgan.research.sources.news import Feed, NewsFeeds
    from gotgan.research.sources.prices import NaverChart, PriceFeeds, Yahoo

    settings = app.settings(ResearchSettings)
    naver_news = None
    if settings.naver_news_id and (key := settings.naver_news_key):
        headers = {"X-NCP-APIGW-API-KEY-ID": settings.naver_news_id, "X-NCP-APIGW-API-KEY": key.get_secret_value()}
        naver_news = Feed(_remote(app, "Naver News", headers), settings.naver_news_url)
    prices = PriceFeeds(
        Yahoo(_remote(app, "Yahoo Finance"), url) if (url := settings.yahoo_url) else None,
        NaverChart(_remote(app, "Naver Finance"), url) if (url := settings.naver_chart_url) else None,
    )
    yahoo_news = Feed(_remote(app, "Yahoo News"), url) if (url := settings.yahoo_news_url) else None
    return Sources(filings(app), prices, NewsFeeds(yahoo_news, naver_news))


def _remote(
    app: App, name: str, headers: Mapping[str, str] | None = None, query: Mapping[str, str] | None = None
) -> Remote:
    settings = app.settings(ResearchSettings)
    patience = Patience(settings.source_timeout_seconds, settings.source_attempts, settings.source_retry_seconds)
    rate = settings.source_requests_per_second
    return Remote(name, _client(app), _cache(app), patience, rate, headers or {}, query or {})


_certificates = cache(httpx.create_ssl_context)


@wired
def _client(app: App) -> httpx.Client:
    client = httpx.Client(verify=_certificates())
    app.on_close(client.close)
    return client


@wired
def _cache(app: App) -> DiskCache:
    return DiskCache(app.home / "cache" / "sources")
