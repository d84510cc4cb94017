"""A real Chromium that notes every console error and every request that leaves loopback."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from tests.support.needs import program

_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
_PATIENCE_MS = 90_000


@contextmanager
def chromium():
    executable = program("chromium")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=_QUIET)


@contextmanager
def watched_page(browser, base_url, width=1280):
    """Fails at the end unless `page.faults` is empty."""
    with browser.new_context(base_url=base_url, viewport={"width": width, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(_PATIENCE_MS)
        page.faults = []

        def note_if_outside(request):
            if urlsplit(request.url).hostname not in ("127.0.0.1", None):
                page.faults.append(request.url)

        page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
        page.on("pageerror", lambda error: page.faults.append(str(error)))
        page.on("request", note_if_outside)
        yield page
        assert page.faults == []
