"""The draft guard: a model rewords code's answer around placeholders, and only code fills them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from gotgan.base.figures import Sentence, Unit
from gotgan.base.messages import Language, Text
from gotgan.base.messages.particles import particle_for
from gotgan.guards.llm.faults import OBJECTIONS, PLACEHOLDER, Fault, prose_faults, senses

_SENTENCE_BREAK = re.compile(r"((?<=[.!?]) +|\s*\n\s*)")
_HANGUL, _LATIN = re.compile("[가-힣]"), re.compile("[A-Za-z]")
_PARTICLES = {form: pair for pair in ("은/는", "이/가", "을/를", "과/와", "으로/로") for form in pair.split("/")}
_SLOT_AND_PARTICLE = re.compile(rf"{PLACEHOLDER.pattern}(?:({'|'.join(_PARTICLES)})(?![가-힣]))?")
_QUOTED_BACK = re.compile(r"[^\s]| (?:이?라[는고]|[는은고] |하지만 아)")
_ROOM_TO_GROW = 300  # characters, beyond twice the original


class DraftRejected(Exception):
    def __init__(self, faults: tuple[Fault, ...]) -> None:
        super().__init__(", ".join(faults))
        self.faults = faults
        self.objections = tuple(OBJECTIONS[fault] for fault in faults)


class Brief:
    """Code's answer as a model may see it: no value and no name, only placeholders.

    The `fixed` parts of the answer stay code's, word for word. So does any sentence that a model would not be allowed
    to write, such as one that gives the verdict.
    """

    def __init__(self, answer: Sentence, language: Language, fixed: Mapping[str, Sentence] | None = None) -> None:
        self.answer, self.language = answer, language
        self._fillings: dict[str, str] = {}
        self._units: dict[str, Unit] = {}
        self._whole_sentences: set[str] = set()
        pieces = _SENTENCE_BREAK.split(self._with_placeholders(fixed or {}).strip())
        pieces[::2] = map(self._held_if_needed, pieces[::2])
        self.template = "".join(pieces)
        self.longest_draft = 2 * len(self.template) + _ROOM_TO_GROW

    def fill(self, draft: str) -> Sentence:
        """The draft with code's text in its placeholders. The answer's other language stays as code wrote it."""
        draft = draft.strip()
        if faults := tuple(dict.fromkeys(self._faults(draft))):
            raise DraftRejected(faults)
        worded, own = self._filled(draft), self.answer.text
        text = Text(worded, own.en) if self.language is Language.KO else Text(own.ko, worded)
        return Sentence(text=text, figures=self.answer.figures)

    def _with_placeholders(self, fixed: Mapping[str, Sentence]) -> str:
        names: dict[str, str] = {}
        units: dict[str, Unit] = {}
        for figure in self.answer.figures:
            shown = figure.text[self.language]
            # Two figures that read the same cannot be told apart in the text, so neither lends its name.
            names[shown] = figure.name if names.get(shown, figure.name) == figure.name else figure.unit
            units[shown] = figure.unit
        for name, part in fixed.items():
            names[part.text[self.language]] = name
            units.pop(part.text[self.language], None)
        names.pop("", None)
        placeholders: dict[str, str] = {}

        def replace(match: re.Match[str]) -> str:
            shown = match[0]
            if shown not in placeholders:
                placeholders[shown] = self._add(names.get(shown, "symbol"), shown, units.get(shown))
            return placeholders[shown]

        alternatives = (rf"(?<!\d){re.escape(it)}(?!\d)" for it in sorted(names, key=len, reverse=True))
        return re.sub("|".join([*alternatives, "[{}]"]), replace, self.answer.text[self.language])

    def _held_if_needed(self, sentence: str) -> str:
        return self._add("sentence", self._filled(sentence), None) if any(prose_faults(sentence)) else sentence

    def _add(self, wanted: str, filling: str, unit: Unit | None) -> str:
        stem = re.sub("[^a-z0-9]+", "_", wanted.lower()).strip("_").lstrip("0123456789_")[:50] or "value"
        name, number = stem, 1
        while name in self._fillings:
            number += 1
            name = f"{stem}_{number}"
        self._fillings[name] = filling
        if unit:
            self._units[name] = unit
        elif filling.endswith((".", "!", "?")):
            self._whole_sentences.add(name)
        return f"{{{name}}}"

    def _filled(self, draft: str) -> str:
        def filling(match: re.Match[str]) -> str:
            # A model cannot know how a hidden value ends, so code picks the particle after it.
            text = self._fillings[match[1]]
            return text + (particle_for(text, _PARTICLES[match[2]]) if match[2] else "")

        return _SLOT_AND_PARTICLE.sub(filling, draft)

    def _faults(self, draft: str) -> Iterator[Fault]:
        if len(draft) > self.longest_draft:
            yield Fault.TOO_LONG
            return
        yield from prose_faults(draft)
        if not draft or not self._in_language(PLACEHOLDER.sub("", draft)):
            yield Fault.WRONG_LANGUAGE
        used, given = PLACEHOLDER.findall(draft), PLACEHOLDER.findall(self.template)
        if set(used) - set(given):
            yield Fault.UNKNOWN_PLACEHOLDER
        elif Counter(used) != Counter(given):
            yield Fault.MISSING_PLACEHOLDER
        elif self._by_unit(used) != self._by_unit(given):
            yield Fault.SWAPPED_FIGURES
        elif self._changes_sense(draft):
            yield Fault.CHANGED_SENSE
        for match in PLACEHOLDER.finditer(draft):
            if match[1] in self._whole_sentences and _QUOTED_BACK.match(draft, match.end()):
                yield Fault.OWN_VERDICT

    def _in_language(self, prose: str) -> bool:
        if self.language is Language.EN:
            return not _HANGUL.search(prose) or bool(_HANGUL.search(self.template))
        own_latin = len(_LATIN.findall(PLACEHOLDER.sub("", self.template)))
        return len(_LATIN.findall(prose)) <= own_latin + len(_HANGUL.findall(prose)) // 10

    def _by_unit(self, names: list[str]) -> list[str]:
        """Figures that could be mistaken for each other must keep their order; others may move."""
        kinds = {name: unit.split("_")[0].replace("probability", "rate") for name, unit in self._units.items()}
        return sorted((name for name in names if name in kinds), key=kinds.__getitem__)

    def _changes_sense(self, draft: str) -> bool:
        own, worded = self._senses_by_figure(self.template), self._senses_by_figure(draft)
        added_in_passing = worded.pop(None, set()) - own.pop(None, set()) - {"negation"}
        return bool(added_in_passing) or worded != own

    def _senses_by_figure(self, text: str) -> dict[str | None, set[str]]:
        """The senses of the sentences in which each figure stands; under None, of those with no figure."""
        found: dict[str | None, set[str]] = {}
        text = PLACEHOLDER.sub(lambda match: "\n" if match[1] in self._whole_sentences else match[0], text)
        for sentence in _SENTENCE_BREAK.split(text)[::2]:
            for name in PLACEHOLDER.findall(sentence) or [None]:
                found.setdefault(name, set()).update(senses(sentence))
        return found
