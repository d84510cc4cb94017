"""An OpenAI-compatible server on loopback that says what a test tells it to, so that a model can be made to lie."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """The model's text as it stands, such as broken JSON."""

    text: str


@dataclass
class Status:
    """A whole HTTP response, in place of a completion."""

    code: int
    body: bytes = b"{}"
    headers: dict = field(default_factory=dict)


class Hang:
    """Accepts the request and never answers."""


class Trickle:
    """Sends a byte now and then, for ever, so that no socket time-out fires."""


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def schema(self):
        """The name of the reply's class, "plain" or "embeddings"."""
        if "response_format" in self.body:
            return self.body["response_format"]["json_schema"]["name"]
        return "plain" if "messages" in self.body else "embeddings"

    @property
    def model(self):
        return self.body["model"]

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def content(self):
        return self.body["messages"][-1]["content"]


def template_of(request):
    return json.loads(request.content)["original"]


def faithful(request):
    """A wording that changes nothing."""
    return {"text": template_of(request)}


class ScriptedModel:
    def __init__(self):
        self.requests = []
        self._scripts = {"Wording": [faithful], "Review": [{"violations": [], "faithful": True}]}
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.settings = {"llm_url": self.url, "llm_model": "scripted"}

    def script(self, schema, *replies):
        """Replies are used in order and the last repeats. A callable is given the request and returns the reply."""
        self._scripts[schema] = list(replies)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def _reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            script = self._scripts.get(request.schema, [Status(500)])
            reply = script.pop(0) if len(script) > 1 else script[0]
        return reply(request) if callable(reply) else reply


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(Status(200, b'{"data": [{"id": "scripted"}]}'))

    def do_POST(self):
        model = self.server.model
        request = Request(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), dict(self.headers))
        reply = model._reply_to(request)
        with contextlib.suppress(ConnectionError):
            if isinstance(reply, Hang):
                model._stopped.wait()
            elif isinstance(reply, Trickle):
                self.send_response(200)
                self.end_headers()
                while not model._stopped.wait(0.02):
                    self.wfile.write(b" ")
            else:
                self._send(reply if isinstance(reply, Status) else Status(200, _envelope(request, reply)))

    def _send(self, response):
        self.send_response(response.code)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(response.body)))
        self.end_headers()
        self.wfile.write(response.body)

    def log_message(self, *_):
        pass


def _envelope(request, reply):
    if request.schema == "embeddings":
        return json.dumps({"data": [{"index": index, "embedding": it} for index, it in enumerate(reply)]}).encode()
    text = reply.text if isinstance(reply, Raw) else json.dumps(reply, ensure_ascii=False)
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return json.dumps({"choices": [choice], "usage": {"total_tokens": 100}}).encode()
