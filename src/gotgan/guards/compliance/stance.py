"""Whether a sentence asserts a claim, or only denies it, wonders about it or warns against it."""

import functools
import re
from dataclasses import dataclass

from gotgan.base.messages import Language
from gotgan.guards.compliance.patterns import compiled, read_rules

_QUOTATION = re.compile(
    r"\"[^\"]{1,200}\"|“[^”]{1,200}”|‘[^’]{1,200}’|「[^」]{1,200}」|(?<![a-z])'[^']{1,200}'(?![a-z])"
)
_QUOTED_SPEECH = re.compile(r"^.{0,40}?[다라]는 |^.{0,40}?[다라](?:고|며)")


@dataclass(frozen=True)
class Mention:
    """Where a claim's words stand: `before + words + after` is the sentence."""

    before: str
    words: str
    after: str
    neighbours: str  # the sentences on either side

    @property
    def sentence(self) -> str:
        return self.before + self.words + self.after

    @property
    def passage(self) -> str:
        return f"{self.sentence}\n{self.neighbours}"

    @property
    def quotation_end(self) -> int | None:
        """How much of `after` is still inside the quotation marks around the claim, if there are any."""
        end = len(self.before) + len(self.words)
        return next((it.end() - end for it in _QUOTATION.finditer(self.sentence) if it.start() < end <= it.end()), None)


@functools.cache
def _cue(name: str, language: Language) -> re.Pattern[str]:
    return compiled(read_rules("stance")[language][name], language)


def is_hedged(mention: Mention, language: Language) -> bool:
    return bool(_cue("hedge", language).search(mention.sentence))


def shows_care(sentence: str) -> bool:
    return any(_cue("care", it).search(_cue("reassurance", it).sub(" ", sentence)) for it in Language)


def is_asserted(mention: Mention, language: Language) -> bool:
    return _asserted_in_korean(mention) if language is Language.KO else _asserted_in_english(mention)


def _asserted_in_korean(mention: Mention) -> bool:
    """The verb comes last, so what follows a claim decides its stance."""
    ko = Language.KO
    quoted = mention.quotation_end
    rest = _cue("reassurance", ko).sub(" ", mention.after[quoted or 0 :])
    stretch = _cue("contrast", ko).split(rest)[0]
    # The claim's own last syllable may begin the ending that closes its clause.
    clause = _cue("clause_end", ko).split(mention.words[-1] + stretch)[0][1:]
    if _cue("supposition", ko).search(rest) or len(_cue("negation", ko).findall(clause)) % 2:
        return False
    if _cue("warning", ko).search(clause):
        return False
    reported = quoted is not None or _cue("reporting", ko).search(clause) or _QUOTED_SPEECH.search(stretch)
    return not (reported and _warns(f"{rest} {mention.neighbours}", ko))


def _asserted_in_english(mention: Mention) -> bool:
    """Negation comes before what it denies, within the same clause."""
    en = Language.EN
    lead = _cue("reassurance", en).sub(" ", _cue("contrast", en).split(mention.before)[-1])
    clause = _cue("clause_end", en).split(lead)[-1]
    # A condition ends at its comma: in "if it doesn't rise, we pay", the paying is asserted.
    if re.match(r"\s*(?:even )?(?:if|when|should|unless|with|no)\b[^,]*,", clause, re.IGNORECASE):
        clause = clause.rpartition(",")[2]
    denials = len(_cue("negation", en).findall(clause)) + bool(re.search(r"\b(?:not|never)\b|n't", _inner(mention)))
    if denials % 2 or _cue("retraction", en).search(_cue("reassurance", en).sub(" ", mention.after)):
        return False
    if re.search(r"\bwhether\b", clause, re.IGNORECASE) or _cue("supposition", en).search(clause[-16:]):
        return False
    reported = mention.quotation_end is not None or _cue("reporting", en).search(mention.before + mention.after)
    around = f"{mention.before} {mention.after} {mention.neighbours if reported else ''}"
    return not (_warns(around, en) and (reported or _warns(clause + mention.after[:30], en)))


def _inner(mention: Mention) -> str:
    """The words between a claim's subject and its verb, where English also puts a negation: "returns won't be"."""
    negative_claim = re.search(
        r"never|n't (?:lose|go|possibly|ever|need|have|bother)|^(?:do|will|can) ?n", mention.words, re.I
    )
    return "" if negative_claim else mention.words


def _warns(text: str, language: Language) -> bool:
    return bool(_cue("warning", language).search(_cue("reassurance", language).sub(" ", text)))
