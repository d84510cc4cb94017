"""Korean in Latin letters, so that an English message can name a row such as 분당 아파트."""

_INITIALS = "g kk n d tt r m b pp s ss - j jj ch k t p h".split()  # noqa: SIM905
_VOWELS = "a ae ya yae eo e yeo ye o wa wae oe yo u wo we wi yu eu ui i".split()  # noqa: SIM905
_FINALS = "- k k k n n n t l k m l l l p l m p p t t ng t t k t p t".split()  # noqa: SIM905


def romanised(word: str) -> str:
    """Revised Romanization, syllable by syllable: the sound changes between syllables are left out."""
    return "".join(_syllable(ord(it) - ord("가")) if "가" <= it <= "힣" else it for it in word)


def _syllable(number: int) -> str:
    return (_INITIALS[number // 588] + _VOWELS[number // 28 % 21] + _FINALS[number % 28]).replace("-", "")
