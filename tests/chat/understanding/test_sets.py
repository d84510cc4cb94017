from evals.chat.score import REGRESSION, outcome
from evals.sets import NO_SURPRISES, read_set, surprises
from gotgan import Gotgan


def test_no_line_is_answered_wrongly_and_only_the_known_ones_are_missed(tmp_path):
    lines = read_set(REGRESSION)
    with Gotgan(home=tmp_path) as gotgan:
        outcomes = {it["id"]: outcome(gotgan, it) for it in lines}

    assert [name for name, it in outcomes.items() if it == "wrong"] == []
    assert surprises(lines, [name for name, it in outcomes.items() if it == "missed"]) == NO_SURPRISES
