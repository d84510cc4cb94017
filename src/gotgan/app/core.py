"""One running Gotgan: its settings, and the services built from them so far."""

import functools
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeVar

from gotgan.app.settings import Settings, read_settings
from gotgan.base.errors import NotConfigured
from gotgan.base.messages import Catalog

_text = Catalog(__file__)

T = TypeVar("T")


class App:
    def __init__(self, **settings: Any) -> None:
        """Keyword arguments override the environment: `App(home=...)` is GOTGAN_HOME."""
        self.overrides = settings
        self._built: dict[object, Any] = {}
        self._building = threading.RLock()
        self._closing = ExitStack()

    @property
    def settings(self) -> Settings:
        return self.once(Settings, lambda: read_settings(self.overrides))

    @property
    def home(self) -> Path:
        """The data folder, made on first use and closed to other users."""
        home = self.settings.home.expanduser()
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise NotConfigured(_text("no_home", path=str(home), reason=str(error.strerror))) from None
        return home

    def once(self, key: object, build: Callable[[], T]) -> T:
        if key not in self._built:
            with self._building:
                if key not in self._built:
                    self._built[key] = build()
        built: T = self._built[key]
        return built

    def on_close(self, release: Callable[[], object]) -> None:
        self._closing.callback(release)

    def close(self) -> None:
        self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def wired(build: Callable[[App], T]) -> Callable[[App], T]:
    """Makes `build(app)` run once for each app."""

    @functools.wraps(build)
    def provide(app: App) -> T:
        return app.once(build, lambda: build(app))

    return provide
