import pytest

from gotgan.app.household import households
from gotgan.app.importers import importer
from gotgan.base.errors import BadInput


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
