import pytest

from benchmarks.understanding import SETS, score


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_nothing_is_misread_and_little_is_missed(path, single):
    result = score(path, single)
    assert result.misread == []
    assert result.right >= 0.97 * result.total, "\n".join(result.missed)
