"""Korean particles, whose form depends on the sound before them: `{name:은/는}` in a template."""

import re

_ASIDE = re.compile(r"(?<=.)\([^()]*\)$")  # 자기자본이익률(ROE)은: the bracket is not read aloud
_FIRST_SYLLABLE, _LAST_SYLLABLE = ord("가"), ord("힣")
_NO_FINAL, _RIEUL, _OTHER_FINAL = 0, 8, 1
# How digits and letters end when read aloud (일, 칠, 팔, 엘, 알; 영, 삼, 육, 엠, 엔).
_SPOKEN_FINALS = dict.fromkeys("178lLR", _RIEUL) | dict.fromkeys("036mnMN", _OTHER_FINAL)


def _final_consonant(word: str) -> int:
    last = _ASIDE.sub("", word).rstrip(" '\"’”)]")[-1:]
    if last and _FIRST_SYLLABLE <= ord(last) <= _LAST_SYLLABLE:
        return (ord(last) - _FIRST_SYLLABLE) % 28
    return _SPOKEN_FINALS.get(last, _NO_FINAL)


def particle_for(word: str, forms: str) -> str:
    """`forms` names the form after a consonant first: 은/는, 이/가, 을/를, 과/와, 으로/로."""
    after_consonant, after_vowel = forms.split("/")
    final = _final_consonant(word)
    takes_vowel_form = final == _NO_FINAL or (final == _RIEUL and after_vowel.startswith("로"))
    return after_vowel if takes_vowel_form else after_consonant


class Word(str):
    """A template argument whose format spec is a pair of particles."""

    __slots__ = ()

    def __format__(self, forms: str) -> str:
        return f"{self!s}{particle_for(self, forms)}" if forms else str(self)
