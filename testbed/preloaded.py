"""What a forked command finds loaded. See `command.py`."""

import gc
import importlib
import tempfile

from gotgan.app import App
from gotgan.app.retirement import planner

gc.disable()
for name in ("interfaces.cli.root", "app.chat", "app.importers", "app.prepay", "app.research", "app.admin"):
    importlib.import_module(f"gotgan.{name}")
importlib.import_module("alembic.command")
with tempfile.TemporaryDirectory() as home, App(home=home) as app:
    planner(app).warm_up()
gc.freeze()
gc.enable()
