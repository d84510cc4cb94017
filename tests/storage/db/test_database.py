import importlib
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from unittest import mock

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import gotgan
from gotgan.base.errors import NotConfigured, Unavailable
from gotgan.storage.db import Database, metadata
from gotgan.storage.db.migrate import migrate, revisions
from testbed.faults import InjectedFault, count_rows
from testbed.servers import free_port

pytestmark = pytest.mark.usefixtures("real_migrations")


@pytest.fixture
def database(database_url):
    opened = Database(database_url)
    yield opened
    opened.close()


def test_the_migrations_build_exactly_the_tables_that_the_code_declares(database):
    package = Path(gotgan.__file__).parent
    for tables in package.rglob("tables.py"):
        importlib.import_module(".".join(tables.relative_to(package.parent).with_suffix("").parts))
    with database.read() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": False})
        assert compare_metadata(context, metadata) == []


def test_processes_that_start_together_migrate_once(database, database_url):
    script = "import sys; from gotgan.storage.db import Database\nwith Database(sys.argv[1]).read(): pass"
    racing = [subprocess.Popen([sys.executable, "-c", script, database_url]) for _ in range(3)]
    assert [process.wait() for process in racing] == [0, 0, 0]
    with database.read() as connection:
        assert connection.exec_driver_sql("SELECT * FROM alembic_version").all() == [(revisions()[-1],)]


def test_a_database_from_a_newer_version_is_refused_untouched(database, database_url):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(NotConfigured, match="newer"), Database(database_url).read():
        pass


def test_the_first_error_is_raised_when_the_rollback_fails_too(database):
    migrate(database.engine)
    broken_rollback = mock.patch.object(sa.Connection, "rollback", side_effect=OSError("gone"))
    with broken_rollback, pytest.raises(KeyError, match="first"), database.write() as connection:
        connection.exec_driver_sql("DELETE FROM alembic_version")
        raise KeyError("first")
    with database.read() as connection:
        assert connection.exec_driver_sql("SELECT COUNT(*) FROM alembic_version").scalar() == 1


def test_an_unreachable_database_is_a_clear_error_without_the_password():
    with pytest.raises(Unavailable) as raised, Database(f"mysql://u:hunter2@127.0.0.1:{free_port()}/x").read():
        pass
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("url", ["nonsense", "postgresql://127.0.0.1/x", "sqlite://", "sqlite+aiosqlite:///x"])
def test_an_unsupported_url_says_what_is_supported(url):
    with pytest.raises(NotConfigured, match="mysql://"):
        Database(url)


def test_the_database_is_in_the_data_folder_whatever_that_is_called(gotgan, tmp_path):
    home = tmp_path / "왜? 100%41 #1"
    assert "no run 1" in gotgan("explain", 1, "--lang", "en", home=home).stderr
    assert list(tmp_path.iterdir()) == [home] and (home / "gotgan.db").exists()


def test_a_data_folder_that_cannot_be_made_is_named(gotgan, tmp_path):
    (tmp_path / "taken").touch()
    done = gotgan("explain", 1, "--lang", "en", home=tmp_path / "taken")
    assert (done.returncode, "taken cannot be made" in done.stderr) == (2, True)


def test_a_damaged_file_is_named_as_such_and_left_alone(tmp_path):
    (file := tmp_path / "gotgan.db").write_bytes(b"not a database" * 100)
    with pytest.raises(Unavailable, match="damaged"), Database(file).read():
        pass
    assert file.read_bytes() == b"not a database" * 100


def test_a_missing_folder_is_not_called_an_outage(tmp_path):
    with pytest.raises(Unavailable, match="cannot be opened"), Database(tmp_path / "missing" / "x.db").read():
        pass


def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    database = Database(tmp_path / "x.db")
    with pytest.raises(Unavailable, match="disk is full"), database.write() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")  # SQLite takes that to mean no growth
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = zeroblob(1000000)")
    with database.read() as connection:
        assert connection.exec_driver_sql("SELECT * FROM alembic_version").scalar() == revisions()[-1]


def test_a_connection_that_the_server_dropped_while_idle_is_replaced(mysql):
    database = Database(mysql.new_database())
    with database.read() as connection:
        connection.exec_driver_sql("SET SESSION wait_timeout = 1")
    time.sleep(2)
    with database.read() as connection:
        assert connection.exec_driver_sql("SELECT @@wait_timeout").scalar() > 1


def test_a_read_leaves_no_transaction_open(mysql):
    reading, altering = Database(url := mysql.new_database()), Database(url)
    with reading.read() as connection:
        connection.exec_driver_sql("SELECT * FROM customers").all()
    with altering.write() as connection:
        connection.exec_driver_sql("SET SESSION lock_wait_timeout = 1")
        connection.exec_driver_sql("ALTER TABLE customers COMMENT 'a reader would block this'")
        assert "would block" in connection.exec_driver_sql("SHOW CREATE TABLE customers").one()[1]


def test_the_files_are_private_in_a_folder_that_anybody_may_read(tmp_path):
    tmp_path.chmod(0o755)
    (tmp_path / "old.db").touch()
    (tmp_path / "old.db").chmod(0o644)
    with Database(tmp_path / "new.db").read(), Database(tmp_path / "old.db").read():
        assert [it.stat().st_mode & 0o777 for it in tmp_path.iterdir()] == [0o600] * 6


def test_a_migration_of_mysql_resumes_wherever_it_was_killed(mysql):
    """Every attempt dies just after the first change of schema that no earlier one had made."""
    database, made = Database(mysql.new_database()), set()

    def die(connection, cursor, statement, *_):
        if statement.split()[0] in ("CREATE", "ALTER", "DROP") and statement not in made:
            made.add(statement)
            raise InjectedFault

    sa.event.listen(database.engine, "after_cursor_execute", die)
    for _ in range(500):
        with suppress(InjectedFault):
            migrate(database.engine)
            break
    assert len(made) > len(revisions())
    test_the_migrations_build_exactly_the_tables_that_the_code_declares(database)
    assert (count_rows(database, "erasure_fences"), count_rows(database, "upkeep")) == (4096, 1)


def test_mysql_says_what_waiting_will_not_mend(mysql):
    with pytest.raises(Unavailable, match="refused the login"), Database(f"{mysql.new_database()}_absent").read():
        pass
    shared = Database(mysql.new_database())
    with shared.engine.connect() as connection:
        connection.exec_driver_sql("CREATE TABLE customers (name TEXT)")
    with pytest.raises(NotConfigured, match="another program's table named customers"), shared.read():
        pass
