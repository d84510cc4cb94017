"""Catches paraphrases that no pattern foresaw, by their likeness to the labelled sentences in `examples/`.

To teach it, add a line to a file there.
"""

import functools
import re
from itertools import combinations
from pathlib import Path

from gotgan.base.messages import Language
from gotgan.guards.compliance.patterns import compiled, read_rules
from gotgan.language.classifier import Classifier, letter_runs

LAWFUL = "lawful"
THRESHOLD = 0.58  # with the three below, chosen by five-fold cross-validation on the examples
_FEWEST_WORDS = {Language.KO: 3, Language.EN: 5}  # a fragment resembles everything
_PRESUMPTION = 4.5  # of lawfulness, in log-odds: an unfamiliar sentence passes
_PASSES, _STEP = 6, 3
_CONCEPTS = {
    "words": ("certain", "never", "move", "market", "future", "gain", "principal", "loss", "risky", "protected", "ours",
              "we", "give", "sign_up", "do", "buy", "now", "family", "papers", "rivals", "better", "company", "famous"),
    "stance": ("negation", "reassurance", "warning", "hedge"),
}  # fmt: skip


@functools.cache
def _concepts(language: Language) -> list[tuple[str, re.Pattern[str]]]:
    known = ((name, read_rules(file)[language].get(name)) for file, names in _CONCEPTS.items() for name in names)
    return [(name, compiled(source, language)) for name, source in known if source]


def _language(sentence: str) -> Language:
    return Language.KO if len(re.findall("[가-힣]", sentence)) * 4 > len(sentence) else Language.EN


def _features(sentence: str) -> list[str]:
    """Runs of letters, and which of the rules' own ideas the sentence holds, alone and in pairs."""
    concepts = [f"<{name}>" for name, pattern in _concepts(_language(sentence)) if pattern.search(sentence)]
    runs = letter_runs(re.sub(r"\d[\d,.]*", "N", sentence.lower()))
    return [*runs, *concepts, *map("".join, combinations(concepts, 2))]


def _examples() -> list[tuple[str, str]]:
    files = sorted(Path(__file__).with_name("examples").glob("*.txt"))
    return [(file.stem, line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]


@functools.cache
def _learnt() -> Classifier[str]:
    examples = [(rule, sentence, _features(sentence)) for rule, sentence in _examples()]
    return Classifier(examples, passes=_PASSES, step=_STEP, presumed={LAWFUL: _PRESUMPTION})


def resembled_rule(sentence: str) -> str | None:
    """The rule whose examples the sentence is most like, if it is clearly more like breaches than lawful ones."""
    if len(sentence.split()) < _FEWEST_WORDS[_language(sentence)]:
        return None
    chances = _learnt().chances(_features(sentence))
    return max(chances, key=chances.__getitem__) if 1 - chances.pop(LAWFUL) >= THRESHOLD else None
