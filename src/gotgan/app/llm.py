"""The model gateway and the operator's switch."""

from pydantic import Field, HttpUrl, SecretStr

from gotgan.app.core import App, wired
from gotgan.app.settings import SettingsGroup
from gotgan.app.storage import database
from gotgan.guards.llm import Budget, Gateway, Role
from gotgan.guards.llm.store import Switch


class ModelSettings(SettingsGroup):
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


@wired
def gateway(app: App) -> Gateway:
    settings = app.settings(ModelSettings)
    switch = Switch(database(app))
    budget = Budget(settings.llm_calls_per_run, settings.llm_tokens_per_run)
    if settings.llm_url is None:
        return Gateway(switch, None, {}, budget)

    from gotgan.guards.llm.endpoint import Endpoint

    endpoint = Endpoint(
        str(settings.llm_url),
        settings.llm_key.get_secret_value() if settings.llm_key else None,
        timeout_seconds=settings.llm_timeout_seconds,
        concurrency=settings.llm_concurrency,
    )
    app.on_close(endpoint.close)
    models = {Role.CHEAP: settings.llm_model, Role.STRONG: settings.llm_strong_model or settings.llm_model}
    return Gateway(switch, endpoint, models, budget, settings.llm_reasoning_effort)
