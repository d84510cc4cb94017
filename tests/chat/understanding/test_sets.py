import pytest

from benchmarks.understanding import SETS, score

# The development set keeps the wordings that are still asked about or declined. This may only go down.
KNOWN_MISSES = {"retirement-development": 42}


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_nothing_is_misread_and_nothing_new_is_missed(path, single):
    result = score(path, single)
    assert result.misread == []
    assert len(result.missed) <= KNOWN_MISSES.get(path.stem, 0), "\n".join(result.missed)
