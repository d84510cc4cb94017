"""What the benchmarks share."""

import http.client
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path


def judge(figure: str, target: str, met: bool) -> bool:
    print(f"{figure} (target {target}): {'met' if met else 'MISSED'}")
    return met


def install_peers(folder: Path, *packages: str) -> Path:
    """The Python of a throw-away environment that has them."""
    uv, python = Path(sys.executable).with_name("uv"), folder / "bin" / "python"
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", python, *packages], check=True)
    return python


def poster(port: int, headers: dict | None = None) -> Callable[[str, dict], bytes]:
    """Posts over one connection, with as little work on the client's side as possible."""
    connection = http.client.HTTPConnection("127.0.0.1", port)
    sent = {"Content-Type": "application/json"} | (headers or {})

    def post(route: str, body: dict) -> bytes:
        connection.request("POST", route, json.dumps(body).encode(), sent)
        return connection.getresponse().read()

    return post
