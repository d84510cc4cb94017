import gzip
import re
import unicodedata
from collections import Counter
from datetime import date

import pytest

from gotgan.base.messages import Language, localize
from gotgan.chat import rules
from gotgan.chat.rules.book import entries
from gotgan.chat.rules.circumstances import NOTES
from gotgan.chat.rules.words import vocabulary
from gotgan.guards.compliance.rulebook import breaches
from gotgan.law import Law
from testbed import needs
from testbed.households import household
from testbed.talk import untraced

LAW = Law.load().on(date(2026, 12, 15))
TOPICS = sorted({it.topic for it in entries().values()})


@pytest.mark.parametrize("topic", TOPICS)
def test_every_number_is_a_figure_and_every_answer_is_compliant(topic):
    home = household()
    for entry in (it for it in entries().values() if it.topic == topic):
        for plain in (False, True):
            sentence = rules.answer(entry.id, LAW, home, plain=plain)
            for language in Language:
                shown = localize(sentence.document(), language)
                assert untraced(shown["text"], shown["figures"]) == [], entry.id
                assert "{" not in shown["text"], entry.id
                assert plain or breaches(shown["text"]) == [], entry.id


def test_offering_any_question_is_compliant():
    offered = rules.offer(rules.Match(rules.Fit.NEAR, 0.1, tuple(entries()))).text
    assert breaches(offered.ko) + breaches(offered.en) == []


def test_both_languages_quote_the_same_values_and_no_verdict_is_a_bare_yes():
    for entry in entries().values():
        for text in (entry.verdict, entry.detail):
            assert set(re.findall(r"\{([^:}]+)", text.ko)) == set(re.findall(r"\{([^:}]+)", text.en)), entry.id
        assert not re.match(r"(네|예|아니요|아뇨)\b", entry.verdict.ko), entry.id
        assert not re.match(r"(Yes|No)[,.]", entry.verdict.en), entry.id
        assert not re.search(r"\d", entry.question.ko + entry.question.en), entry.id


def test_every_entry_of_law_is_sourced_and_every_note_is_used():
    assert [it.id for it in entries().values() if not it.law and it.topic != "planning"] == []
    assert {it.here for it in entries().values()} - {None} <= set(NOTES)


def test_a_word_has_one_meaning():
    meanings = Counter(form for form, _ in set(vocabulary().forms))
    assert [form for form, count in meanings.items() if count > 1] == []


def test_every_article_cited_is_in_its_act():
    articles = {}
    for file in needs.shared("korea/acts").iterdir():
        text = gzip.decompress(file.read_bytes()).decode()
        name = unicodedata.normalize("NFC", file.name).removesuffix(".md.gz").removesuffix("_법률").replace("_", "")
        articles[name] = {
            it.replace("조의", "-").rstrip("조") for it in re.findall(r"(?m)^#+ 제(\d+조(?:의\d+)?)", text)
        }

    cited = [it.replace(" ", "").partition(it.split()[-1]) for entry in entries().values() for it in entry.law]
    checked = [(act, number) for act, number, _ in cited if act in articles and number[0].isdigit()]

    assert len(checked) > len(entries())
    assert [it for it in checked if it[1] not in articles[it[0]]] == []
