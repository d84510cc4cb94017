"""Every setting, read from GOTGAN_* variables."""

import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import AfterValidator, Field, HttpUrl, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from gotgan.base.errors import BadInput
from gotgan.base.messages import Catalog, Text
from gotgan.base.validation import problem_from

_text = Catalog(__file__)

Address = Annotated[str, AfterValidator(lambda url: str(HttpUrl(url)).rstrip("/"))]
HeaderText = Annotated[str, Field(pattern=r"^[!-~]([ -~]*[!-~])?$")]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GOTGAN_", env_ignore_empty=True, extra="ignore", frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("gotgan"), description="The data folder")
    database_url: SecretStr | None = Field(None, description="SQLite in the data folder if unset")
    environment: Literal["development", "production"] = "development"
    run_lease_seconds: float = Field(30, ge=1, description="How long a silent process keeps its claims")
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    retention_days: int | None = Field(None, ge=1, le=36_500, description="How long answers are kept, if not for ever")

    # Conversations
    redis_url: SecretStr | None = Field(None, description="Keeps conversations in Redis instead of the database")
    conversation_idle_seconds: float = Field(
        24 * 3600, gt=0, description="How long an idle conversation and its message ids are kept"
    )

    # Evidence graphs
    neo4j_url: str | None = Field(
        None, pattern=r"^(bolt|neo4j)(\+s|\+ssc)?://[^@]+$", description="Keeps evidence graphs in Neo4j"
    )
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str = "neo4j"

    # The model
    llm_url: HttpUrl | None = Field(None, description="An OpenAI-compatible endpoint, ending in /v1; no model if unset")
    llm_model: str = Field("default", description="The model that reads questions and words answers")
    llm_strong_model: str | None = Field(None, description="The model that reviews and writes reports, if another")
    llm_key: SecretStr | None = Field(None, description="The endpoint's key")
    llm_reasoning_effort: str | None = Field(
        None, description="For a reasoning model, such as `low`; `none` turns its thinking off"
    )
    llm_timeout_seconds: float = Field(20, gt=0, description="For one call, from queueing to its last byte")
    llm_calls_per_run: int = Field(8, ge=1, description="The most calls that one run or turn may make")
    llm_tokens_per_run: int = Field(24_000, ge=1, description="The most tokens that one run or turn may use")
    llm_concurrency: int = Field(8, ge=1, description="The most calls in flight from one process")

    # Statute search
    milvus_url: HttpUrl | None = Field(None, description="A Milvus server for hybrid statute search; BM25 if unset")
    milvus_token: SecretStr | None = Field(None, description="Its token, or user:password")
    milvus_retry_seconds: float = Field(30, ge=0, description="How long BM25 answers alone after Milvus fails")
    embedding_url: HttpUrl | None = Field(None, description="An OpenAI-compatible endpoint that embeds text for Milvus")
    embedding_model: str = Field("default", description="A multilingual embedding model there")
    embedding_key: SecretStr | None = Field(None, description="That endpoint's key")
    embedding_timeout_seconds: float = Field(20, gt=0, description="For one question, or one batch of passages")

    # Law
    law_overlay: Path | None = Field(None, description="A folder of TOML files with newer legal values")

    # Card prepayment
    proposal_seconds: float = Field(300, gt=0, description="How long a proposed prepayment can be confirmed")

    # Company research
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

    # The batch
    temporal_address: str | None = Field(None, description="host:port; runs the batch on `gotgan worker`s")
    temporal_namespace: str = "default"
    temporal_task_queue: str = "gotgan-batch"
    temporal_api_key: SecretStr | None = Field(None, description="Also turns TLS on")

    @property
    def in_production(self) -> bool:
        return self.environment == "production"


def read_settings(overrides: dict[str, Any]) -> Settings:
    try:
        return Settings(**overrides)
    except ValidationError as error:
        named = ({**detail, "loc": (f"GOTGAN_{detail['loc'][0]}".upper(),)} for detail in error.errors())
        raise BadInput(map(problem_from, named)) from None


def revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def setting_names() -> set[str]:
    return {f"GOTGAN_{name.upper()}" for name in (*Settings.model_fields, "language")}  # the command reads that one


def unknown_settings(names: Iterable[str]) -> list[Text]:
    known = setting_names()
    return [_unknown(name, known) for name in sorted(set(names) - known)]


def _unknown(name: str, known: set[str]) -> Text:
    near = difflib.get_close_matches(name, known, n=1, cutoff=0.85)
    return _text("misspelt_setting", name=name, meant=near[0]) if near else _text("unknown_setting", name=name)
