"""Every suggestion in the catalogue, in both languages, means to the parser what its key says."""

import pytest

from benchmarks.understanding import baseline_of
from gotgan.base.figures import display
from gotgan.base.messages import Catalog, Language
from gotgan.chat import suggestions
from gotgan.chat.understanding import Act, Conversation, understand
from gotgan.retirement.changes import WHAT_IFS, Changes
from gotgan.retirement.results import Question
from testbed.households import household, member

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


@pytest.fixture(scope="module")
def baseline():
    return baseline_of(household(members=[member(), member(role="spouse")]))


def keys(group):
    return [key.removeprefix(f"{group}.") for key in TEXT.templates if key.startswith(f"{group}.")]


@pytest.mark.parametrize("field", keys("set"))
def test_a_what_if(baseline, language, field):
    alone = TEXT(f"set.{field}", value=display(VALUES[field], WHAT_IFS[field].unit))
    added = TEXT("as_well", question=alone)

    assert understand(alone[language], baseline, Conversation()).changes.stated() == {field: VALUES[field]}
    assert understand(added[language], baseline, Conversation(changes=EARLIER)).changes == EARLIER.plus(
        **{field: VALUES[field]}
    )


@pytest.mark.parametrize("key", keys("ask"))
def test_a_question(baseline, language, key):
    heard = understand(TEXT(f"ask.{key}")[language], baseline, Conversation(changes=EARLIER))

    assert heard.act is (Act(key) if key in list(Act) else Act.SIMULATE)
    assert heard.question == (key if key in list(Question) else None)
    assert heard.changes == (Changes() if key == "reset" else EARLIER)


@pytest.mark.parametrize(
    ("key", "act"), [("yes", Act.SAVE_CORRECTION), ("save", Act.SAVE_CORRECTION), ("no", Act.DROP_OFFER)]
)
def test_an_answer_to_an_offer(baseline, language, key, act):
    offered = Conversation(correction=Changes(pension_monthly=1_000_000))

    assert understand(TEXT(f"answer.{key}")[language], baseline, offered).act is act
