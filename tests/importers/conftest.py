import shutil

import pytest

from gotgan.app import App
from gotgan.app.importers import importer
from gotgan.app.storage import households
from gotgan.errors import BadInput


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    with App(home=tmp_path_factory.mktemp("migrated")) as app:
        households(app).find(import_key="none")
    return app.home


@pytest.fixture
def app(tmp_path, migrated_home):
    """Starts from a copy, since migrating takes longer than most of these tests."""
    with App(home=shutil.copytree(migrated_home, tmp_path / "home")) as made:
        yield made


@pytest.fixture
def load(app):
    return lambda *files, **options: importer(app).run(files, **options)


@pytest.fixture
def refusal(load):
    """The English message with which these files are refused."""

    def refuse(*files, **options):
        with pytest.raises(BadInput) as raised:
            load(*files, **options)
        return str(raised.value)

    return refuse


@pytest.fixture
def rows_of(app):
    return lambda imported: households(app).transactions(imported.version)
