from hypothesis import example, given
from hypothesis import strategies as st

from gotgan.base.messages import Language, Text, localize

WORDS = st.text(alphabet='{}":,\\koen가\n')


@given(WORDS, WORDS, WORDS)
@example("\\", '"', '{"ko":"a","en":"b"}')
def test_each_text_becomes_one_string_and_a_users_words_stay_as_they_are(korean, english, typed):
    document = {"name": typed, typed + "!": [Text(korean, english), {"ko": 1, "en": 2}]}
    for language, wanted in ((Language.KO, korean), (Language.EN, english)):
        assert localize(document, language) == {"name": typed, typed + "!": [wanted, {"ko": 1, "en": 2}]}
