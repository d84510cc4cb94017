"""One OpenAI-compatible server. Only an operator who configured one pays for importing the SDK."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, TypeVar

import openai
from pydantic import BaseModel, Field, ValidationError

from gotgan.guards.llm.errors import BadReply, ModelBusy, ModelDown, ModelError, ModelRefused, ModelTimeout

MAX_REPLY_BYTES = 16 * 2**20

# The last is how the SDK tells itself to stream the body.
_SENT_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_SENT_HEADERS |= {"x-stainless-raw-response"}
_NEVER_BY_PROXY = dict.fromkeys(("all://localhost", "all://127.0.0.1", "all://[::1]"))
_FAILURES: dict[int, type[ModelError]] = {400: ModelRefused, 413: ModelRefused, 422: ModelRefused, 429: ModelBusy}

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

        http = openai.DefaultAsyncHttpxClient(
            follow_redirects=False, mounts=_NEVER_BY_PROXY, event_hooks={"request": [only_our_headers]}
        )
        self._client = openai.AsyncOpenAI(base_url=url, api_key="unsent", max_retries=0, timeout=None, http_client=http)
        self._chat = self._client.chat.completions.with_streaming_response
        self._timeout_seconds = timeout_seconds
        self._slots = asyncio.Semaphore(concurrency)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="model-endpoint", daemon=True)
        self._thread.start()

    def complete(self, **request: Any) -> tuple[str, int]:
        """The reply's text, and the tokens that the server says it used."""
        completion = self._call(_Completion, lambda: self._chat.create(**request))
        choice = completion.choices[0]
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

    def ping(self) -> None:
        self._fetch(self._client.models.with_streaming_response.list)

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
        return asyncio.run_coroutine_threadsafe(self._within_time(request), self._loop).result()

    async def _within_time(self, request: _Request) -> bytearray:
        started = False
        try:
            async with asyncio.timeout(self._timeout_seconds), self._slots:
                started = True
                return await _read(request)
        except TimeoutError:
            raise ModelTimeout if started else ModelBusy from None
        except BadReply:
            raise
        except openai.APIStatusError as error:
            # Only the parameter at fault is named: a server's own message may quote the prompt.
            parameter = error.param if str(error.param).isidentifier() else None
            detail = " ".join(filter(None, (f"HTTP {error.status_code}", parameter)))
            raise _FAILURES.get(error.status_code, ModelDown)(detail) from None
        except (Exception, asyncio.CancelledError) as error:  # the SDK does not wrap errors raised mid-body
            raise ModelDown(type(error).__name__) from None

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
