import pytest

from gotgan.app import App
from testbed.model import ScriptedModel
from testbed.talk import Talk


@pytest.fixture(autouse=True)
def _few_paths(monkeypatch):
    """Nothing here depends on the precision of the odds. The benchmark checks the full number."""
    for module in ("baselines", "service"):
        monkeypatch.setattr(f"gotgan.advice.supervisor.{module}.PATHS", 400)


@pytest.fixture
def talk(app):
    return Talk(app)


@pytest.fixture(scope="module")
def shared_app(tmp_path_factory):
    with App(home=tmp_path_factory.mktemp("chat")) as made:
        yield made


@pytest.fixture
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def app_with_model(tmp_path, model):
    """On the same data folder as `app`."""
    with App(home=tmp_path / "home", **model.settings) as made:
        yield made
