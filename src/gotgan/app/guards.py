"""The model gateway, the statute library and the compliance check."""

import os
from typing import TYPE_CHECKING

from gotgan.app.core import App, wired
from gotgan.app.settings import revealed
from gotgan.app.storage import database
from gotgan.base.errors import NotConfigured, needing_extra
from gotgan.guards.llm import Budget, Gateway, ModelOff, Role
from gotgan.guards.llm.store import Switch

if TYPE_CHECKING:
    from gotgan.guards.compliance import Compliance
    from gotgan.guards.llm.endpoint import Endpoint
    from gotgan.guards.statutes import Library
    from gotgan.guards.statutes.index import Index

_CONCURRENT_EMBEDDINGS = 8


@wired
def gateway(app: App) -> Gateway:
    settings, switch = app.settings, Switch(database(app))
    budget = Budget(settings.llm_calls_per_run, settings.llm_tokens_per_run)
    if settings.llm_url is None:
        return Gateway(switch, None, {}, budget)
    key = revealed(settings.llm_key)
    endpoint = _endpoint(app, str(settings.llm_url), key, settings.llm_timeout_seconds, settings.llm_concurrency)
    models = {Role.CHEAP: settings.llm_model, Role.STRONG: settings.llm_strong_model or settings.llm_model}
    return Gateway(switch, endpoint, models, budget, settings.llm_reasoning_effort)


@wired
def statutes(app: App) -> "Library":
    from gotgan.guards.statutes import Library

    index = _milvus(app) if app.settings.milvus_url else None
    return Library(database(app), index, retry_seconds=app.settings.milvus_retry_seconds)


@wired
def compliance(app: App) -> "Compliance":
    from gotgan.guards.compliance import Compliance

    return Compliance(database(app), statutes(app))


def _milvus(app: App) -> "Index":
    from gotgan.guards.statutes.service import messages

    settings = app.settings
    if settings.embedding_url is None:
        raise NotConfigured(messages("needs_embeddings"))
    # Importing pymilvus would otherwise load any `.env` above the package into the environment, GOTGAN_* included.
    os.environ.setdefault("PYTHON_DOTENV_DISABLED", "1")
    with needing_extra("milvus"):
        from gotgan.guards.statutes.milvus import MilvusIndex

    key, switch = revealed(settings.embedding_key), Switch(database(app))
    url, seconds = str(settings.embedding_url), settings.embedding_timeout_seconds
    endpoint = _endpoint(app, url, key, seconds, _CONCURRENT_EMBEDDINGS)

    def embed(texts: list[str]) -> list[list[float]]:
        if not switch.is_on():
            raise ModelOff
        return endpoint.embed(settings.embedding_model, texts)

    token = revealed(settings.milvus_token) or ""
    index = MilvusIndex(str(settings.milvus_url).rstrip("/"), token, embed, settings.embedding_model)
    app.on_close(index.close)
    return index


def _endpoint(app: App, url: str, key: str | None, timeout_seconds: float, concurrency: int) -> "Endpoint":
    from gotgan.guards.llm.endpoint import Endpoint

    endpoint = Endpoint(url, key, timeout_seconds=timeout_seconds, concurrency=concurrency)
    app.on_close(endpoint.close)
    return endpoint
