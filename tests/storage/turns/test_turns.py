"""One suite for every store. Two `App`s on the same store stand for two processes."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from gotgan.app import App
from gotgan.app.storage import turn_store, turns
from gotgan.base.errors import NotConfigured, Unavailable
from gotgan.storage.turns import MessageReused, NotYourConversation, Outcome, Turn
from gotgan.storage.turns.store import Claim, Reply
from testbed.redis import Redis

HELLO = Turn("chat", "session", "m1", "안녕하세요", customer="7")


class Killed(BaseException):
    """The process dies: nothing is cleaned up, and its lease is no longer renewed."""


@pytest.fixture
def here(settings):
    with App(**settings) as app:
        yield turns(app)


@pytest.fixture
def there(settings):
    with App(**settings) as app:
        yield turns(app)


def count(state):
    number = state.get("count", 0) + 1
    return Outcome(json.dumps({"번호": number}).encode(), {"count": number})


def number(reply):
    return json.loads(reply)["번호"]


def never(state):
    raise AssertionError("the work was done again")


def later(message_id, **changes):
    return replace(HELLO, message_id=message_id, **changes)


def test_state_passes_from_turn_to_turn(here, there):
    replies = [here.take(HELLO, count), there.take(later("m2"), count), here.take(later("m3"), count)]
    assert [number(reply) for reply in replies] == [1, 2, 3]


def test_an_outcome_without_state_keeps_the_state(here):
    here.take(HELLO, count)
    here.take(later("m2"), lambda state: Outcome(b"{}"))
    assert number(here.take(later("m3"), count)) == 2


def test_a_repeated_message_gets_the_stored_bytes_even_after_later_turns(here, there):
    odd = b' { "spacing" : 1.50 } '
    here.take(HELLO, lambda state: Outcome(odd, {}))
    here.take(later("m2"), count)
    assert there.take(HELLO, never) == odd


def test_the_same_id_with_other_words_is_refused(here):
    here.take(HELLO, count)
    with pytest.raises(MessageReused, match="message_id"):
        here.take(replace(HELLO, message="다른 말"), never)


@pytest.mark.parametrize("other", [{"session_id": "Session"}, {"session_id": "session "}, {"chat": "other"}])
def test_conversations_are_kept_apart(here, other):
    here.take(later("m0"), count)
    here.take(HELLO, count)
    assert number(here.take(replace(HELLO, **other), count)) == 1


def test_racing_duplicates_do_the_work_once(here, there):
    done = []

    def slowly(state):
        done.append(1)
        time.sleep(0.05)
        return count(state)

    with ThreadPoolExecutor(12) as pool:
        replies = set(pool.map(lambda process: process.take(HELLO, slowly), [here, there] * 6))
    assert (len(done), len(replies)) == (1, 1)


def test_racing_turns_run_one_at_a_time(here, there):
    with ThreadPoolExecutor(12) as pool:
        replies = pool.map(lambda n: (here, there)[n % 2].take(later(f"m{n}"), count), range(12))
    assert sorted(map(number, replies)) == list(range(1, 13))


def test_a_transient_failure_is_not_stored(here):
    assert here.take(HELLO, lambda state: Outcome(b'"try again"', {"count": 50}, transient=True)) == b'"try again"'
    assert number(here.take(HELLO, count)) == 1


def test_work_that_raises_stores_nothing_and_frees_the_conversation(here):
    here.take(HELLO, count)
    with pytest.raises(ZeroDivisionError):
        here.take(later("m2"), lambda state: 1 / 0)
    assert number(here.take(later("m2"), count)) == 2


def test_a_first_turn_that_fails_binds_no_customer(here):
    with pytest.raises(ZeroDivisionError):
        here.take(replace(HELLO, customer="999"), lambda state: 1 / 0)
    assert number(here.take(HELLO, count)) == 1


@pytest.mark.parametrize("stranger", [{"customer": "8"}, {"customer": 7}, {"owner": "another key"}])
@pytest.mark.parametrize("message_id", ["m1", "m2"])
def test_a_stranger_neither_reads_nor_continues_a_conversation(here, stranger, message_id):
    here.take(HELLO, count)
    with pytest.raises(NotYourConversation):
        here.take(later(message_id, **stranger), never)


def test_a_conversation_keeps_the_first_customer_named(here):
    here.take(replace(HELLO, customer=None), count)
    here.take(later("m2"), count)
    here.take(later("m3", customer=None), count)
    with pytest.raises(NotYourConversation):
        here.take(later("m4", customer="8"), never)


def test_a_live_holder_outlasts_its_lease_and_a_dead_one_does_not(settings):
    started = threading.Event()

    def long(state):
        started.set()
        time.sleep(1.4)
        return count(state)

    def dies(state):
        raise Killed

    with App(**settings, run_lease_seconds=1) as one, App(**settings, run_lease_seconds=1) as other:
        with pytest.raises(Killed):
            turns(one).take(replace(HELLO, session_id="orphaned"), dies)
        with ThreadPoolExecutor(1) as pool:
            first = pool.submit(turns(one).take, HELLO, long)
            started.wait()
            assert turns(other).take(HELLO, never) == first.result()
        assert number(turns(other).take(replace(HELLO, session_id="orphaned"), count)) == 1


def test_only_the_holder_commits(settings):
    with App(**settings, run_lease_seconds=1) as app:
        store, stalled = turn_store(app), Claim(HELLO.conversation, "stalled", None, "ref:7")
        assert store.claim(stalled, None)
        reply = turns(app).take(HELLO, count)  # waits until the stalled lease runs out
        store.renew(stalled)
        assert not store.commit(stalled, Reply("m2", "digest", b"{}"), b'{"count": 50}')
        assert turns(app).take(HELLO, never) == reply
        assert number(turns(app).take(later("m2"), count)) == 2


def test_a_claim_on_an_outdated_view_fails(settings, here):
    with App(**settings) as app:
        here.take(HELLO, count)
        outdated = turn_store(app).look(HELLO.conversation, "m3")
        here.take(later("m2"), count)
        assert not turn_store(app).claim(Claim(HELLO.conversation, "late", None, "ref:7"), outdated)


def test_an_idle_conversation_is_forgotten(settings, here):
    with App(**settings, conversation_idle_seconds=0.1) as app:
        turns(app).take(HELLO, count)
        turns(app).take(replace(HELLO, session_id="abandoned"), count)
    here.take(replace(HELLO, session_id="recent"), count)
    time.sleep(0.15)
    assert number(here.take(replace(HELLO, message="새 대화", customer="8"), count)) == 1
    here.sweep()
    assert [it["conversation"] for it in here.export("7")] == ["chat:recent"]


def test_a_customer_is_exported_and_erased(here):
    for turn in (later("z"), later("a"), replace(HELLO, session_id="theirs", customer="8")):
        here.take(turn, count)
    replies = [{"message_id": "z", "reply": {"번호": 1}}, {"message_id": "a", "reply": {"번호": 2}}]
    exported = [it | {"replies": list(it["replies"])} for it in here.export("7")]
    assert exported == [{"conversation": "chat:session", "state": {"count": 2}, "replies": replies}]
    here.erase("7")
    assert (here.export("7"), len(here.export("8"))) == ([], 1)
    assert number(here.take(later("a"), count)) == 1


def test_a_turn_in_progress_cannot_write_an_erased_customer_back(here):
    def erased_meanwhile(state):
        here.erase("7")
        return count(state)

    with pytest.raises(Unavailable):
        here.take(HELLO, erased_meanwhile)
    assert here.export("7") == []


def test_a_redis_outage_is_named_and_heals(tmp_path):
    with Redis(tmp_path) as server, App(home=tmp_path, redis_url=server.new_url()) as app:
        turns(app).take(HELLO, count)
        server.kill()
        with pytest.raises(Unavailable, match="Redis"):
            turns(app).take(later("m2"), count)
        server.start()
        assert number(turns(app).take(later("m2"), count)) == 1


def test_a_bad_redis_address_names_its_setting(tmp_path):
    with App(home=tmp_path, redis_url="localhost") as app, pytest.raises(NotConfigured, match="GOTGAN_REDIS_URL"):
        turns(app)
