import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from gotgan.base.pacing import LONG_AFTER_STEPS, give_way
from gotgan.storage.turns.turnstile import Turnstile


@pytest.mark.parametrize("at_once", [1, 2])
def test_no_more_quick_turns_overlap_than_allowed(at_once):
    turnstile, inside, company = Turnstile(at_once, 60), set(), []

    def turn(number):
        with turnstile.passing():
            inside.add(number)
            time.sleep(0.002)
            company.append(len(inside))
            inside.remove(number)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(turn, range(40)))
    assert (len(company), max(company)) == (40, at_once)


def test_a_slow_turn_does_not_hold_up_the_others():
    turnstile, together = Turnstile(1, 0.01), threading.Barrier(3, timeout=30)

    def turn(_):
        with turnstile.passing():
            return together.wait()

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(turn, range(3))) == [0, 1, 2]


@pytest.mark.timeout(30)
def test_a_turn_that_fails_lets_the_next_one_in():
    turnstile = Turnstile(1, 600)
    for _ in range(2):
        with pytest.raises(LookupError), turnstile.passing():
            raise LookupError


def test_a_long_calculation_lets_the_next_turn_in():
    turnstile, entered = Turnstile(1, patience_seconds=3600), threading.Event()

    def follow():
        with turnstile.passing():
            entered.set()

    with turnstile.passing():
        threading.Thread(target=follow, daemon=True).start()
        assert not entered.wait(0.05)
        for _ in range(LONG_AFTER_STEPS):
            give_way()
        assert entered.wait(60)
