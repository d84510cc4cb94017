"""Redis as it is often run for others: in slots, and dropping keys. Its usual work is tested in tests/storage/turns."""

import pytest
import redis

from gotgan.app import App
from gotgan.app.storage import turns
from gotgan.storage.turns import NotYourConversation, Outcome, Turn
from testbed.redis import Redis
from testbed.servers import free_port, wait_until


@pytest.fixture
def shard(tmp_path):
    """A cluster of one node, which refuses a command whose keys lie in two slots."""
    server = Redis(tmp_path)
    server.command += ["--cluster-enabled", "yes", "--cluster-port", str(free_port())]
    with server, redis.Redis(port=server.port, host="127.0.0.1") as connected:
        connected.execute_command("CLUSTER ADDSLOTSRANGE", 0, 16383)
        wait_until(lambda: connected.cluster("info")["cluster_state"] == "ok")
        with App(home=tmp_path, redis_url=server.new_url()) as app:
            yield app, connected


def test_a_conversation_dropped_mid_turn_keeps_its_owner_and_is_erased(shard):
    app, server = shard

    def answer(_):
        assert server.delete(*server.keys("*:conversation:*")) == 1
        return Outcome(b'{"reply": "hello"}')

    assert turns(app).take(Turn("chat", "s", "1", "hi", "crm-1", "app"), answer) == b'{"reply": "hello"}'
    with pytest.raises(NotYourConversation):
        turns(app).take(Turn("chat", "s", "1", "hi"), answer)
    turns(app).erase("crm-1")
    assert server.keys() == []
