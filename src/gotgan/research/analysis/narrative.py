"""The market analyst's reading of the latest filing: passages cut to size, and what changed in them."""

import re
from collections.abc import Iterator, Sequence
from typing import get_args

from rapidfuzz import fuzz, process

from gotgan.base.figures import Figure, Phrasebook, Record, Sentence, Unit
from gotgan.base.messages import Text
from gotgan.research.analysis.figures import cite, computed, words
from gotgan.research.analysis.section import Quotation, Quotations, Section
from gotgan.research.sources.errors import NoData
from gotgan.research.sources.model import FilingText, Topic

_say = Phrasebook(__file__)
_text = _say.text

_SAME_PARAGRAPH = 70  # similarity out of 100: new dates and amounts do not make a paragraph new
_LONGEST_QUOTATION = 420
_CANDIDATES, _SHOWN = 8, 2
_BOILERPLATE = re.compile(
    r"forward-looking|in conjunction with|Form 10-[KQ]|Item \d|risk factors|trademarks|refer to|see note"
    r"|예측정보|참고하|참조하|기재하지|다음과 같습니다|아래와 같습니다",
    re.IGNORECASE,
)
_EXPLAINS_A_CHANGE = re.compile(r"\b(?:increased|decreased|was up|was down|grew|declined|driven by)\b|증가|감소")


class Narrative(Record):
    latest: FilingText
    earlier: FilingText | None  # the annual report before it

    def analyse(self) -> Section:
        topics: tuple[Topic, ...] = get_args(Topic)
        quotations = [group for topic in topics for group in self._quotations(topic)]
        if not quotations:
            raise NoData(_text("filing.no_sections", filing=self.latest.filing.title))
        absent = [_text(f"filing.topic.{topic}") for topic in topics if not self._holder(topic)]
        return Section(
            title=_text("filing.title"),
            details=tuple(sentence for topic in topics for sentence in self._changes(topic)),
            quotations=tuple(quotations),
            warnings=(_text("filing.absent", topics=Text.join(", ", absent)),) if absent else (),
            notes=(_text("filing.quoted"), *([] if self.earlier else [_text("filing.no_earlier")])),
        )

    def _holder(self, topic: Topic) -> FilingText | None:
        """A quarterly report has no business section, and often only says that the risks are unchanged."""
        return next((text for text in (self.latest, self.earlier) if text and _substance(text.sections[topic])), None)

    def _quotations(self, topic: Topic) -> Iterator[Quotations]:
        if not (holder := self._holder(topic)):
            return
        name, paragraphs = _text(f"filing.topic.{topic}"), _substance(holder.sections[topic])
        if topic == "discussion":
            paragraphs.sort(key=lambda paragraph: not _EXPLAINS_A_CHANGE.search(paragraph))
        yield _quote(name, paragraphs, holder)
        if holder is self.latest and self.earlier and self.earlier.sections[topic]:
            added = _missing_from(self.earlier.sections[topic], paragraphs)
            if fresh := [paragraph for paragraph in added if paragraph not in paragraphs[:_SHOWN]]:
                yield _quote(_text("filing.added", topic=name), fresh, self.latest)
            if self.latest.filing.annual and (gone := self._dropped(topic)):
                yield _quote(_text("filing.dropped", topic=name), gone, self.earlier)

    def _dropped(self, topic: Topic) -> list[str]:
        return _missing_from(
            self.latest.sections[topic], _substance(self.earlier.sections[topic] if self.earlier else ())
        )

    def _changes(self, topic: Topic) -> Iterator[Sentence]:
        if not self.earlier or not self.earlier.sections[topic] or self._holder(topic) is not self.latest:
            return
        paragraphs = _substance(self.latest.sections[topic])
        source = computed("paragraphs", _text("method.paragraphs"), cite(self.latest.filing), cite(self.earlier.filing))
        yield _say(
            "filing.changes",
            topic=_text(f"filing.topic.{topic}"),
            total=Figure.of("paragraphs", len(paragraphs), Unit.NUMBER, source),
            new=Figure.of("new", len(_missing_from(self.earlier.sections[topic], paragraphs)), Unit.NUMBER, source),
            latest=words("latest", self.latest.filing.title),
            earlier=words("earlier", self.earlier.filing.title),
        )


def _substance(paragraphs: Sequence[str]) -> list[str]:
    return [it for it in paragraphs if it.rstrip('”")').endswith(".") and not _BOILERPLATE.search(it)]


def _missing_from(others: Sequence[str], paragraphs: Sequence[str]) -> list[str]:
    return [
        it for it in paragraphs if not process.extractOne(it, others, scorer=fuzz.ratio, score_cutoff=_SAME_PARAGRAPH)
    ]


def _quote(title: Text, paragraphs: Sequence[str], text: FilingText) -> Quotations:
    citation, url = text.filing.title.en, text.filing.url
    candidates = (
        Quotation(words=_cut(paragraph), citation=citation, url=url) for paragraph in paragraphs[:_CANDIDATES]
    )
    return Quotations(title=title, candidates=tuple(candidates), shown=_SHOWN)


def _cut(paragraph: str) -> str:
    """Word for word, up to the end of a sentence where there is one."""
    if len(paragraph) <= _LONGEST_QUOTATION:
        return paragraph
    head = paragraph[:_LONGEST_QUOTATION]
    sentences = re.match(r".*[a-z가-힣\d%)]\.(?= [A-Z가-힣])", head)
    return f"{sentences[0] if sentences else head.rsplit(' ', 1)[0]} …"
