"""The only way to a model: every call is masked, budgeted, and validated against a schema."""

import functools
import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from gotgan.base.figures import Record
from gotgan.base.messages import Catalog, Text
from gotgan.base.privacy import mask
from gotgan.base.telemetry import log
from gotgan.guards.llm.errors import (
    BadReply,
    BudgetSpent,
    ModelBusy,
    ModelDown,
    ModelError,
    ModelOff,
    ModelRefused,
    ModelTimeout,
)
from gotgan.guards.llm.store import Switch

if TYPE_CHECKING:
    from gotgan.guards.llm.endpoint import Endpoint

_text = Catalog(__file__)

M = TypeVar("M", bound=BaseModel)

_BYTES_PER_TOKEN = 3  # about one Hangul syllable
_THINKING_TOKENS = 2_000  # a reasoning model spends them before its reply, out of the same limit


class Role(StrEnum):
    CHEAP = "cheap"  # reading a question, wording an answer
    STRONG = "strong"  # reviewing a draft, writing a report


@dataclass(frozen=True)
class Budget:
    calls: int
    tokens: int


class ModelStatus(Record):
    configured: bool
    on: bool
    model: str | None
    strong_model: str | None

    @property
    def text(self) -> Text:
        if not self.on:
            return _text("status.off")
        return _text("status.on", model=self.model) if self.model else _text("status.unconfigured")


@dataclass(frozen=True)
class Gateway:
    switch: Switch
    endpoint: "Endpoint | None"
    models: Mapping[Role, str]
    budget: Budget
    reasoning_effort: str | None = None

    def open(self, *, calls: int | None = None, tokens: int | None = None) -> "Model | None":
        """The model for one run, or None if there is none or it is switched off."""
        if self.endpoint is None or not self.switch.is_on():
            return None
        budget = Budget(calls or self.budget.calls, tokens or self.budget.tokens)
        return Model(replace(self, budget=budget), self.endpoint)

    def status(self) -> ModelStatus:
        return ModelStatus(
            configured=self.endpoint is not None,
            on=self.switch.is_on(),
            model=self.models.get(Role.CHEAP),
            strong_model=self.models.get(Role.STRONG),
        )

    def ping(self) -> None:
        """Raises `ModelError` if a model is configured and its server does not answer, or lacks it."""
        if self.endpoint:
            self.endpoint.ping(*self.models.values())


class Model:
    """One run's use of the model. Its branches may share it across threads."""

    def __init__(self, gateway: Gateway, endpoint: "Endpoint") -> None:
        self._gateway, self._endpoint = gateway, endpoint
        self._spending = threading.Lock()
        self._outage: ModelError | None = None
        self.calls = 0
        self.tokens = 0

    def ask(
        self, reply: type[M], instructions: str, content: object, *, role: Role = Role.CHEAP, max_tokens: int = 400
    ) -> M:
        """`content` is text or anything JSON can hold. Raises `ModelError`; never call it inside a transaction."""
        response_format, spelled_out = _schema(reply)
        masked = _masked(to_jsonable_python(content))
        # Some servers constrain the output without showing the schema to the model, so the prompt has it too.
        system = f"{mask(instructions).text}\n\nReply with JSON in this schema: {spelled_out}"
        user = masked if isinstance(masked, str) else json.dumps(masked, ensure_ascii=False)
        effort = self._gateway.reasoning_effort
        max_tokens += 0 if effort in (None, "none") else _THINKING_TOKENS
        try:
            reserved = self._reserve(_estimate(system + user) + max_tokens)
            text, used = self._complete(
                max_tokens,
                model=self._gateway.models[role],
                messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                response_format=response_format,
            )
            with self._spending:
                self.tokens += (used or _estimate(system + user + text)) - reserved
            return _validated(reply, text)
        except ModelError as error:
            if isinstance(error, ModelDown | ModelTimeout | ModelBusy):
                self._outage = error
            log.warning("model_call_failed", cause=error.code, detail=error.detail, schema=reply.__name__)
            raise

    def _complete(self, max_tokens: int, **request: Any) -> tuple[str, int]:
        """Ollama knows no limit but `max_tokens`, and samples at a temperature of 1 unless it is sent one.
        OpenAI's reasoning models refuse both.
        """
        endpoint = self._endpoint
        if effort := self._gateway.reasoning_effort:
            request["reasoning_effort"] = effort
        if not endpoint.wants_openai_limits:
            try:
                return endpoint.complete(**request, max_tokens=max_tokens, temperature=0)
            except ModelRefused as refusal:
                if not (effort and refusal.detail.startswith("HTTP 400")):
                    raise
        completed = endpoint.complete(**request, max_completion_tokens=max_tokens)
        endpoint.wants_openai_limits = True
        return completed

    def _reserve(self, tokens: int) -> int:
        if self._outage:  # a run waits out one time-out, not one for each call
            raise type(self._outage)("earlier in this run")
        if not self._gateway.switch.is_on():
            raise ModelOff
        budget = self._gateway.budget
        with self._spending:
            if self.calls >= budget.calls or self.tokens + tokens > budget.tokens:
                raise BudgetSpent
            self.calls += 1
            self.tokens += tokens
        return tokens


@functools.lru_cache(maxsize=64)
def _schema(reply: type[BaseModel]) -> tuple[dict[str, Any], str]:
    """The `response_format`, and the schema as the prompt spells it out."""
    schema = reply.model_json_schema()
    described = {"name": reply.__name__, "schema": schema, "strict": _is_closed(schema)}
    spelled_out = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return {"type": "json_schema", "json_schema": described}, spelled_out


def _is_closed(schema: Any) -> bool:
    """OpenAI enforces a schema only if it is `strict`, and refuses a strict one with an optional or an unlisted key."""
    if isinstance(schema, list):
        return all(map(_is_closed, schema))
    if not isinstance(schema, dict):
        return True
    fixed = schema.get("additionalProperties") is False and schema.get("required") == list(schema.get("properties", ()))
    return (fixed or schema.get("type") != "object") and _is_closed(list(schema.values()))


def _validated(reply: type[M], text: str) -> M:
    try:
        return reply.model_validate_json(text)
    except ValidationError:
        raise BadReply("schema") from None


def _masked(content: Any) -> Any:
    """Masks before encoding, since JSON's escapes would hide an identifier that spans two lines."""
    if isinstance(content, dict):
        return {_masked(key): _masked(value) for key, value in content.items()}
    if isinstance(content, list):
        return [_masked(item) for item in content]
    return mask(content).text if isinstance(content, str) else content


def _estimate(text: str) -> int:
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN
