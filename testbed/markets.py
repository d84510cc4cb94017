"""A loopback stand-in for SEC, OpenDART and the price and news services.

    with Markets() as markets, App(home=..., **markets.settings) as app: ...

It serves invented companies (ACME and BOLT; 한빛전자 and 두리반도체), or with `Markets(Recordings(folder))` the
recorded responses of real ones. `markets.fail("sec", Status(503))` makes a service misbehave.
"""

import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from testbed.market_files import Invented, zipped

DART_KEY = "k3y" + "7" * 37
NO_DATA = b'{"status":"013","message":"no data"}'


@dataclass
class Status:
    code: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)


@dataclass
class Slow:
    """Answers a byte at a time, so that only a deadline for the whole response stops it."""

    seconds: float = 5
    in_headers: bool = False


class Hangup:
    pass


@dataclass
class Request:
    service: str
    path: str
    query: dict
    headers: dict
    at: float


class Markets:
    def __init__(self, files=None):
        self.files = files or Invented()
        self.requests = []
        self._faults = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.markets = self
        url = f"http://127.0.0.1:{self._server.server_port}"
        self.settings = {
            "sec_data_url": f"{url}/sec",
            "sec_www_url": f"{url}/sec",
            "sec_user_agent": "Test test@example.com",
            "dart_url": f"{url}/dart/api",
            "dart_key": DART_KEY,
            "yahoo_url": f"{url}/yahoo",
            "naver_chart_url": f"{url}/naver_chart",
            "yahoo_news_url": f"{url}/yahoo_news/headline",
            "naver_news_url": f"{url}/naver_news/news",
            "naver_news_id": "id",
            "naver_news_key": "secret",
            "source_requests_per_second": "1000",
            "source_retry_seconds": "0",
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def fail(self, service, fault, *, where="", times=None):
        """Requests to `service` whose address holds `where` get `fault`, always or for the first `times`."""
        self._faults.append([service, where, fault, float("inf") if times is None else times])

    def asked(self, service, where=""):
        return [request for request in self.requests if request.service == service and where in request.path]

    def answer(self, address, headers):
        parts = urlsplit(address)
        service, query = parts.path.split("/")[1], dict(parse_qsl(parts.query))
        self.requests.append(Request(service, parts.path, query, headers, time.monotonic()))
        for fault in self._faults:
            if fault[0] == service and fault[1] in address and fault[3] > 0:
                fault[3] -= 1
                return fault[2]
        name = parts.path.rsplit("/", 1)[-1]
        if service == "dart":
            body = self.files.dart(name, query)
            return Status(200, zipped(body) if body and name.endswith(".xml") else body or NO_DATA)
        subject = {"sec": parts.path, "yahoo": name}.get(service) or next(iter(query.values()))
        body = getattr(self.files, service)(subject)
        return Status(200, body) if body else Status(404, b"<Error><Code>NoSuchKey</Code></Error>")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = self.server.markets.answer(self.path, dict(self.headers))
        if isinstance(answer, Hangup):
            return
        slow = isinstance(answer, Slow)
        self.send_response(200 if slow else answer.code)
        self.send_header("Content-Length", str(10**6 if slow else len(answer.body)))
        for name, value in ({} if slow else answer.headers).items():
            self.send_header(name, value)
        self.flush_headers() if slow and answer.in_headers else self.end_headers()
        try:
            for _ in range(round(answer.seconds / 0.02) if slow else 0):
                self.wfile.write(b"x")
                time.sleep(0.02)
            self.wfile.write(b"" if slow else answer.body)
        except ConnectionError:
            pass

    def log_message(self, *_):
        pass
