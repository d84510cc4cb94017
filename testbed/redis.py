"""A real redis-server on loopback, which keeps nothing on disk."""

import itertools

from testbed.needs import program
from testbed.servers import Server, free_port


class Redis(Server):
    def __init__(self, folder):
        port = free_port()
        options = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder, "--databases", 1000]
        super().__init__([program("redis-server"), *options], port, f"{folder}/redis.log")
        self._numbers = itertools.count()

    def new_url(self):
        """The URL of an empty database."""
        return f"redis://127.0.0.1:{self.port}/{next(self._numbers)}"
