"""Real servers on loopback, started for the tests and stopped by their process id."""

import contextlib
import getpass
import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import sqlalchemy as sa

from testbed.needs import program

GOTGAN = str(Path(sys.executable).with_name("gotgan"))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=120):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "the condition never came true"
        time.sleep(0.05)
    return value


def environment(home, **settings):
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("GOTGAN_")}
    return inherited | {f"GOTGAN_{key.upper()}": str(value) for key, value in {"home": home, **settings}.items()}


class Server:
    """A process that is ready once its port accepts connections. It can be killed and started again."""

    def __init__(self, command, port, log, env=None):
        self.command, self.port, self.log, self.env = [str(part) for part in command], port, Path(log), env
        self.url = f"http://127.0.0.1:{port}"
        self.process = None

    def start(self, seconds=180):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, env=self.env, start_new_session=True)
        deadline = time.monotonic() + seconds
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=1):
                return self
            time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"{self.command[0]} did not start:\n{self.log.read_text(errors='replace')[-2000:]}")

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            if self.process.returncode is None:
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


def gotgan_server(home, *arguments, **settings):
    Path(home).mkdir(parents=True, exist_ok=True)
    port = free_port()
    command = [GOTGAN, "serve", "--port", port, *arguments]
    return Server(command, port, Path(home, f"serve-{port}.log"), environment(home, **settings))


class MySQL(Server):
    def __init__(self, folder, *options):
        common = [os.path.realpath(program("mysqld")), "--no-defaults", f"--user={getpass.getuser()}"]
        common += [f"--datadir={folder}/data", "--skip-log-bin", "--performance-schema=OFF", *options]
        subprocess.run([*common, "--initialize-insecure"], check=True, capture_output=True)
        port = free_port()
        listen = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/s", "--mysqlx=OFF"]
        super().__init__([*common, *listen, "--max-connections=500"], port, f"{folder}/mysql.log")

    def new_database(self):
        """The URL of an empty database."""
        name = f"t{uuid.uuid4().hex}"
        engine = sa.create_engine(f"mysql+pymysql://root@127.0.0.1:{self.port}")
        with engine.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
        engine.dispose()
        return f"mysql://root@127.0.0.1:{self.port}/{name}"
