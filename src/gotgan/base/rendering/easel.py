"""Runs vl-convert in a process of its own.

It holds the GIL for a second while it loads and for every chart after, which would stall a server's other threads.
"""

import atexit
import json
import subprocess
import sys
import threading
from contextlib import suppress


class Easel:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.RLock()
        atexit.register(self.close)

    def open(self) -> subprocess.Popen[bytes]:
        """Returns at once, and the process loads meanwhile. It ends when its input does, so it is never orphaned."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self.close()
                command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
            return self._process

    def draw(self, spec: str) -> str:
        """`spec` is Vega-Lite as one line of JSON."""
        with self._lock:
            process = self.open()
            assert process.stdin and process.stdout
            try:
                process.stdin.write(spec.encode() + b"\n")
                process.stdin.flush()
                reply: dict[str, str] = json.loads(process.stdout.readline())
            except BaseException:  # a reply left unread would be taken for the next chart's
                self.close()
                raise
        if "error" in reply:
            raise ValueError(reply["error"])
        return reply["svg"]

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()


def _serve() -> None:
    import vl_convert

    vl_convert.vegalite_to_svg({"mark": "point", "title": "가"})  # loads the engine and the fonts
    for line in sys.stdin.buffer:
        try:
            reply = {"svg": vl_convert.vegalite_to_svg(line.decode(), allowed_base_urls=[])}
        except ValueError as error:
            reply = {"error": str(error)}
        sys.stdout.write(json.dumps(reply) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    _serve()
