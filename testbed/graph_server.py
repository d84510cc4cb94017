"""A real Neo4j, built by `.ci/servers`."""

import neo4j as driver
import pytest

from testbed.needs import program
from testbed.servers import Server, free_port


class Neo4j(Server):
    def __init__(self, folder):
        port = free_port()
        super().__init__([program("neo4j-bolt-server"), folder / "data", port], port, folder / "neo4j.log")
        self.url = f"bolt://127.0.0.1:{port}"

    def start(self, seconds=180):
        super().start(seconds)
        self.query("RETURN 1")  # the port opens before the database does, and the driver retries
        return self

    def query(self, cypher):
        with driver.GraphDatabase.driver(self.url, max_transaction_retry_time=120) as connected:
            return [record.values() for record in connected.execute_query(cypher).records]


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    with Neo4j(tmp_path_factory.mktemp("neo4j")) as server:
        yield server


@pytest.fixture
def neo4j(neo4j_server):
    neo4j_server.query("MATCH (node) DETACH DELETE node")
    return neo4j_server
