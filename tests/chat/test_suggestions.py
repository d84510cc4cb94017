"""Every suggestion in the catalogue, in both languages, means to the parser what its key says."""

import pytest

from evals.chat.score import baseline_of, plan_of
from gotgan.base.figures import display
from gotgan.base.messages import Catalog, Language
from gotgan.chat import suggestions
from gotgan.chat.understanding import Act, Conversation, understand
from gotgan.retirement.changes import WHAT_IFS, Changes
from gotgan.retirement.results import Question

TEXT = Catalog(suggestions.__file__, "suggestions.toml")
VALUES = {
    "retirement_age": 66,
    "spouse_retirement_age": 61,
    "monthly_expense": 2_270_000,
    "monthly_saving": 830_000,
    "pension_start_age": 67,
    "return_rate": 0.0325,
    "inflation_rate": 0.03,
    "plan_to_age": 96,
    "death_age": 75,
    "spouse_death_age": 85,
    "downsize_amount": 100_000_000,
    "post_retirement_income": 500_000,
}
EARLIER = Changes(lump_sum=50_000_000)

pytestmark = pytest.mark.parametrize("language", Language)


def heard(message, conversation):
    baseline = baseline_of("couple")
    return understand(message, baseline, plan_of("couple").law.on(baseline.on), conversation)


def keys(group):
    return [key.removeprefix(f"{group}.") for key in TEXT.templates if key.startswith(f"{group}.")]


@pytest.mark.parametrize("field", keys("set"))
def test_a_what_if(language, field):
    alone = TEXT(f"set.{field}", value=display(VALUES[field], WHAT_IFS[field].unit))
    added = TEXT("as_well", question=alone)

    assert heard(alone[language], Conversation()).changes.stated() == {field: VALUES[field]}
    assert heard(added[language], Conversation(changes=EARLIER)).changes == EARLIER.plus(**{field: VALUES[field]})


@pytest.mark.parametrize("key", keys("ask"))
def test_a_question(language, key):
    advised = Changes(retirement_age=66)

    asked = heard(TEXT(f"ask.{key}")[language], Conversation(changes=EARLIER, recommended=advised))

    assert asked.act is (Act(key) if key in list(Act) else Act.SIMULATE)
    assert asked.ask.question == (key if key in list(Question) else None)
    assert asked.changes == {"reset": Changes(), "apply": advised}.get(key, EARLIER)


@pytest.mark.parametrize(
    ("key", "act"), [("yes", Act.SAVE_CORRECTION), ("save", Act.SAVE_CORRECTION), ("no", Act.DROP_OFFER)]
)
def test_an_answer_to_an_offer(language, key, act):
    offered = Conversation(correction=Changes(pension_monthly=1_000_000))

    assert heard(TEXT(f"answer.{key}")[language], offered).act is act
