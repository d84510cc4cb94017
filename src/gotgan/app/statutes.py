"""The statute library, with Milvus behind it if that is configured."""

import os

from pydantic import Field, HttpUrl, SecretStr

from gotgan.app.core import App, wired
from gotgan.app.settings import SettingsGroup
from gotgan.app.storage import database
from gotgan.base.errors import NotConfigured, needing_extra
from gotgan.guards.llm import ModelOff
from gotgan.guards.llm.store import Switch
from gotgan.guards.statutes import Library
from gotgan.guards.statutes.index import Index
from gotgan.guards.statutes.service import messages

_CONCURRENT_EMBEDDINGS = 8


class StatuteSettings(SettingsGroup):
    milvus_url: HttpUrl | None = Field(None, description="A Milvus server for hybrid statute search; BM25 if unset")
    milvus_token: SecretStr | None = Field(None, description="Its token, or user:password")
    milvus_retry_seconds: float = Field(30, ge=0, description="How long BM25 answers alone after Milvus fails")
    embedding_url: HttpUrl | None = Field(None, description="An OpenAI-compatible endpoint that embeds text for Milvus")
    embedding_model: str = Field("default", description="A multilingual embedding model there")
    embedding_key: SecretStr | None = Field(None, description="That endpoint's key")
    embedding_timeout_seconds: float = Field(20, gt=0, description="For one question, or one batch of passages")


@wired
def statutes(app: App) -> Library:
    settings = app.settings(StatuteSettings)
    index = _milvus(app, settings) if settings.milvus_url else None
    return Library(database(app), index, retry_seconds=settings.milvus_retry_seconds)


def _milvus(app: App, settings: StatuteSettings) -> Index:
    if settings.embedding_url is None:
        raise NotConfigured(messages("needs_embeddings"))
    # Importing pymilvus would otherwise load any `.env` above the package into the environment, GOTGAN_* included.
    os.environ.setdefault("PYTHON_DOTENV_DISABLED", "1")
    with needing_extra("milvus"):
        from gotgan.guards.statutes.milvus import MilvusIndex
    from gotgan.guards.llm.endpoint import Endpoint

    endpoint = Endpoint(
        str(settings.embedding_url),
        settings.embedding_key.get_secret_value() if settings.embedding_key else None,
        timeout_seconds=settings.embedding_timeout_seconds,
        concurrency=_CONCURRENT_EMBEDDINGS,
    )
    app.on_close(endpoint.close)
    switch = Switch(database(app))

    def embed(texts: list[str]) -> list[list[float]]:
        if not switch.is_on():
            raise ModelOff
        return endpoint.embed(settings.embedding_model, texts)

    token = settings.milvus_token.get_secret_value() if settings.milvus_token else ""
    index = MilvusIndex(str(settings.milvus_url).rstrip("/"), token, embed, settings.embedding_model)
    app.on_close(index.close)
    return index
