"""Replays a run of any kind, through the `recompute` of the feature that made it."""

import importlib

from gotgan.app.core import App
from gotgan.app.runs import runs
from gotgan.storage.runs.model import NoResult
from gotgan.storage.runs.replay import Replay, compare

_FEATURES = {"COMPANY_RESEARCH": "research", "CARD_PREPAYMENT": "prepay"}


def replay(app: App, run_id: int) -> Replay:
    run = runs(app).get(run_id)
    if run.result is None:
        raise NoResult(run)
    feature = importlib.import_module(f"gotgan.app.{_FEATURES.get(run.kind, 'supervisor')}")
    return compare(run_id, run.result, feature.recompute(app, run))
