import json
import logging

import pytest

from testbed.callers import command

__all__ = ["command"]


@pytest.fixture
def logged(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("gotgan"), "propagate", True)
    monkeypatch.setattr(logging.getLogger("gotgan"), "handlers", [])
    caplog.set_level(logging.INFO, "gotgan")
    return lambda: [json.loads(it.message) for it in caplog.records if it.name == "gotgan"]
