"""One OpenAI-compatible server. Only an operator who configured one pays for importing the SDK."""

import asyncio
import os
import ssl
import threading
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from gotgan.base.proxies import proxy_for
from gotgan.guards.llm.errors import (
    BadReply,
    ModelBusy,
    ModelDown,
    ModelError,
    ModelRefused,
    ModelTimeout,
    NoSuchModel,
    PromptCut,
    Unreachable,
)

MAX_REPLY_BYTES = 16 * 2**20

# The last is how the SDK tells itself to stream the body.
_SENT_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_SENT_HEADERS |= {"x-stainless-raw-response"}
_NEVER_BY_PROXY = ("localhost", "127.0.0.1", "::1")
_GREETING: Any = [{"role": "user", "content": "Hello"}]
_LOADING_SECONDS = 300  # what Ollama allows itself to load a model
_FAILURES: dict[int, type[ModelError]] = {
    400: ModelRefused,
    404: NoSuchModel,
    413: ModelRefused,
    422: ModelRefused,
    429: ModelBusy,
}

M = TypeVar("M", bound=BaseModel)
_Request = Callable[[], AbstractAsyncContextManager[openai.AsyncAPIResponse[Any]]]


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int = Field(0, ge=0)
    prompt_tokens: int = 0

    @property
    def was_cut(self) -> bool:
        """Ollama drops the start of a prompt that overflows, and says nothing. The only sign is that it then counts
        exactly its window, or half of it and two or three. One long prompt in two hundred is refused for looking so.
        """
        return self.prompt_tokens >= 1023 and (self.prompt_tokens + 1) % 1024 <= 4


class _Listed(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Listed] | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _Embedding(BaseModel, allow_inf_nan=False):
    index: int
    embedding: list[float] = Field(min_length=1)


class _Embeddings(BaseModel):
    data: list[_Embedding]


class Endpoint:
    """Calls block, but run on an event loop of their own: a socket's time-out starts again at every byte,
    and only cancelling stops a server that trickles its reply.
    """

    def __init__(self, url: str, key: str | None, *, timeout_seconds: float, concurrency: int) -> None:
        async def only_our_headers(request: Any) -> None:
            """The SDK adds others from OPENAI_* variables, even over the key. They were meant for another server."""
            for name in set(request.headers) - _SENT_HEADERS:
                del request.headers[name]
            if key:
                request.headers["authorization"] = f"Bearer {key}"

        options: dict[str, Any] = {"follow_redirects": False, "trust_env": False}
        options["event_hooks"] = {"request": [only_our_headers]}
        self._unusable = None  # no reason to stop the product, which does without a model
        try:
            proxy = None if urlsplit(url).hostname in _NEVER_BY_PROXY else proxy_for(url)
            own_certificates = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
            verify = ssl.create_default_context() if own_certificates else True
            http = openai.DefaultAsyncHttpxClient(proxy=proxy, verify=verify, **options)
        except Exception as error:  # such as a SOCKS proxy without its package
            http, self._unusable = openai.DefaultAsyncHttpxClient(**options), type(error).__name__
        self._client = openai.AsyncOpenAI(base_url=url, api_key="unsent", max_retries=0, timeout=None, http_client=http)
        self._chat = self._client.chat.completions.with_streaming_response
        self._timeout_seconds = timeout_seconds
        self._slots = asyncio.Semaphore(concurrency)
        self._left_running: asyncio.Task[bytearray] | None = None
        self._served: set[str] = set()
        self.wants_openai_limits = False  # learnt from its first refusal
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="model-endpoint", daemon=True)
        self._thread.start()

    def complete(self, **request: Any) -> tuple[str, int]:
        """The reply's text, and the tokens that the server says it used."""
        completion = self._call(_Completion, lambda: self._chat.create(**request))
        choice = completion.choices[0]
        if completion.usage and completion.usage.was_cut:
            raise PromptCut(f"at {completion.usage.prompt_tokens} tokens")
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise ModelRefused("refusal")
        if choice.finish_reason == "length" and not choice.message.content:
            raise ModelRefused("all tokens went to thinking; set GOTGAN_LLM_REASONING_EFFORT")
        return choice.message.content or "", completion.usage.total_tokens if completion.usage else 0

    def embed(self, model: str, texts: list[str]) -> list[list[float]]:
        create = self._client.embeddings.with_streaming_response.create
        reply = self._call(_Embeddings, lambda: create(model=model, input=texts, encoding_format="float"))
        if len(reply.data) != len(texts):
            raise BadReply("count")
        return [item.embedding for item in sorted(reply.data, key=lambda item: item.index)]

    def ping(self, *models: str) -> None:
        """A name that is not listed is tried once, since servers take aliases, and llama.cpp any name at all."""
        listed = self._call(_Models, self._client.models.with_streaming_response.list).data or []
        for model in set(models) - self._served - {it.id for it in listed}:
            try:
                self._fetch(partial(self._chat.create, model=model, messages=_GREETING, max_tokens=1))
            except ModelRefused as refusal:
                if not refusal.detail.endswith("max_tokens"):
                    raise NoSuchModel(refusal.detail) from None
            self._served.add(model)

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._finish(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _call(self, shape: type[M], request: _Request) -> M:
        try:
            return shape.model_validate_json(self._fetch(request))
        except ValidationError:
            raise BadReply("envelope") from None

    def _fetch(self, request: _Request) -> bytearray:
        if self._loop.is_closed():
            raise ModelDown("closed")
        if self._unusable:
            raise Unreachable(self._unusable)
        return asyncio.run_coroutine_threadsafe(self._within_time(request), self._loop).result()

    async def _within_time(self, request: _Request) -> bytearray:
        call = None
        try:
            async with asyncio.timeout(self._timeout_seconds), self._slots:
                call = asyncio.create_task(_read(request))
                return await asyncio.shield(call)
        except TimeoutError:
            if call is None:
                raise ModelBusy from None
            self._give_up_on(call)
            raise ModelTimeout from None
        except BadReply:
            raise
        except openai.APIStatusError as error:
            # Only the parameter at fault is named: a server's own message may quote the prompt.
            parameter = error.param if str(error.param).isidentifier() else None
            detail = " ".join(filter(None, (f"HTTP {error.status_code}", parameter)))
            raise _FAILURES.get(error.status_code, ModelDown)(detail) from None
        except (Exception, asyncio.CancelledError) as error:  # the SDK does not wrap errors raised mid-body
            raise ModelDown(type(error).__name__) from None

    def _give_up_on(self, call: asyncio.Task[bytearray]) -> None:
        """One call is left to run. Ollama stops loading a model when its caller hangs up, and would never finish."""
        call.add_done_callback(lambda done: done.cancelled() or done.exception())  # nobody else will look
        if self._left_running and not self._left_running.done():
            call.cancel()
        else:
            self._left_running = call
            self._loop.call_later(_LOADING_SECONDS, call.cancel)

    async def _finish(self) -> None:
        calls = asyncio.all_tasks() - {asyncio.current_task()}
        for call in calls:
            call.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
        await self._client.close()
        await self._loop.shutdown_asyncgens()


async def _read(request: _Request) -> bytearray:
    body = bytearray()
    async with request() as response:
        async for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise BadReply("too large")
    return body
