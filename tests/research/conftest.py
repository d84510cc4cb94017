import pytest
from markupsafe import Markup

from gotgan.app import App
from testbed.markets import Markets


@pytest.fixture
def markets():
    with Markets() as served:
        yield served


@pytest.fixture
def open_app(tmp_path, markets):
    """Makes apps on one data folder, with every source on loopback."""
    opened = []

    def make(**settings):
        opened.append(App(home=tmp_path / "home", **markets.settings | settings))
        return opened[-1]

    yield make
    for app in opened:
        app.close()


@pytest.fixture
def app(open_app):
    return open_app()


@pytest.fixture
def no_drawing(monkeypatch):
    """Charts are most of a report's time, so tests that do not look at them skip the drawing."""
    monkeypatch.setattr("gotgan.research.shelf.to_svg", lambda *_: Markup("<svg></svg>"))
