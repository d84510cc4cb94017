"""The retirement planner."""

import sys

from gotgan.app.core import App, wired
from gotgan.app.law import law
from gotgan.base.messages import Text
from gotgan.retirement.planner import Planner


@wired
def planner(app: App) -> Planner:
    return Planner(law(app), app.home, _tell)


def _tell(text: Text) -> None:
    sys.stderr.write(f"{text.ko}\n{text.en}\n")
