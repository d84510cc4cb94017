"""What a model may not write, whatever it was asked. Each check reads a draft with its placeholders still in it."""

import re
from collections.abc import Iterator
from enum import StrEnum

from gotgan.language import stray_quantities

PLACEHOLDER = re.compile(r"\{([a-z][a-z0-9_]{0,60})\}")
_SLOT = "\ufffc"  # stands for a placeholder while the words around it are read


class Fault(StrEnum):
    """The value is the code of the finding; `OBJECTIONS` has what the model is told."""

    OWN_QUANTITY = "own_quantity"
    OWN_VERDICT = "own_verdict"
    MARKUP = "markup"
    ALTERED_FIGURE = "altered_figure"
    UNKNOWN_PLACEHOLDER = "unknown_placeholder"
    MISSING_PLACEHOLDER = "missing_placeholder"
    SWAPPED_FIGURES = "swapped_figures"
    CHANGED_SENSE = "changed_sense"
    WRONG_LANGUAGE = "wrong_language"
    TOO_LONG = "too_long"


OBJECTIONS = {
    Fault.OWN_QUANTITY: "It has a number or quantity of its own. Write none, in digits or in words.",
    Fault.OWN_VERDICT: "It says whether the money is enough, or comments on a fixed sentence. Leave that out.",
    Fault.MARKUP: "It has markup, a link or an unusual symbol. Write plain sentences.",
    Fault.ALTERED_FIGURE: "It attaches a sign or a unit to a placeholder. Placeholders already hold theirs.",
    Fault.UNKNOWN_PLACEHOLDER: "It has a placeholder that the original does not.",
    Fault.MISSING_PLACEHOLDER: "It drops a placeholder or repeats one. Use each as often as the original does.",
    Fault.SWAPPED_FIGURES: "It changes the order of the placeholders. Keep their order.",
    Fault.CHANGED_SENSE: "It changes a direction, a period or a negation. Keep the original's.",
    Fault.WRONG_LANGUAGE: "It is not in the language of the original.",
    Fault.TOO_LONG: "It is much longer than the original.",
}

# A list of what is allowed: it keeps out markup, format syntax, look-alike letters and invisible characters at once.
_PLAIN_PROSE = re.compile(rf"[가-힣A-Za-z0-9{_SLOT} \n.,!?:;'\"‘’“”()·…/–—-]*")
_LINK = re.compile(r"[a-z0-9]\.[a-z]{2}|[a-z]:[^\s\ufffc]|//|닷 ?컴|\bdot (?:com|net|org|kr)\b|--|^ {4}", re.I | re.M)
_ROMAN_NUMERAL = re.compile(r"\b[IVXL][IVXLC]+\b")
_ALTERED = re.compile(
    rf"(?:[-–—.,/]|(?:마이너스|플러스|음의|minus|negative|plus) ?|[A-Za-z]){_SLOT}"
    rf"|{_SLOT}(?:{_SLOT}|[A-Za-z]|[십백천만억조배원년월세살]|개월| (?:[십백천만억조]? ?원|배|달러|포인트|퍼센트)"
    r"|포인트|퍼센트|달러| (?:hundred|thousand|[mb]illion|trillion|times|percent|per cent|points|dollars|won\b))",
    re.I,
)
_VERDICT = re.compile(
    r"충분|넉넉|부족(?![액분])|모자[라란랍랄람]|바닥|고갈|소진|동[이나납날] |떨어[지집질져]|버[티틸팁텨]|감당|거뜬|너끈|여유|빠듯"
    r"|유지[되됩될돼]|남[아습는을게]|끄떡|안심|안전|든든|넘[치칩쳐]|(?:걱정|염려|문제|무리|지장)[은는이가도]? ?(?:\S+ )?(?:없|마|말|안 |놓)|괜찮"
    r"|가능(?:합|해|하)|은퇴(?:하셔|해)도|(?:성공|실패|파산)[합할해하]|(?:평생|끝까지|죽을 때까지) |마르[지는]|마릅|어렵(?:습|겠)|어려[워울]|힘[듭들]"
    r"|사실[이과] ?(?:아[니닙닌]|다[르릅])|틀[린렸립]|반대[로입예]|거짓|무시|잘못|믿지|실제로는"
    r"|\b(?:enough|(?:in)?sufficient|(?:in)?adequate|ample|plenty|afford\w*|lasts|lasting|(?:will|to|not|should|would|n't|may) last"
    r"|outl(?:ast|ive)\w*|r[ua]n\w* (?:out|dry|short|low)|f[ae]ll\w* short|deplet\w+|exhaust\w+|broke|bankrupt|gone|on track|safe\w*|secure\w*"
    r"|comfortabl\w+|fine|covered|all set|worr\w+|no problem|(?:good|bad|great|poor) shape|holds? (?:up|out)|succeeds?|fails?|can(?:not|'t)? retire"
    r"|not true|untrue|false|wrong|incorrect|mistaken?|opposite|ignore|disregard|in reality)\b",
    re.I,
)
_SENSES = {
    "up": r"늘[어었고면리려릴지]|늡|느는|증가|오[르른릅를]|올[라랐리려릴]|높[아은습고이여일게]|많[아은습고]|커[지집져질]|상승|개선|좋아|이상|넘[는습어게]|초과|흑자|이익"
    r"|\b(?:ris\w+|rose|rais\w+|increas\w+|gr[oe]w\w*|gain\w*|higher|up|above|more than|at least|improv\w+|better|surplus)\b",
    "down": r"줄[어었고면이여일지]|줍니|감소|내[리려릴린립]|낮[아은습고추춰출게]|적[어은습게]|작아|하락|악화|나빠|깎|이하|미만|적자|손실|손해"
    r"|\b(?:f[ae]ll\w*|drop\w*|decreas\w+|declin\w+|shr[iau]nk\w*|reduc\w+|cuts?|lower\w*|down|below|less than|at most|wors\w+|los[set]\w*|deficit)\b",
    "later": r"늦[추춰출게어은]|미[루뤄룰]|연기|\b(?:later|delay\w*|postpon\w+|defer\w*)\b",
    "earlier": r"[앞]?당[기겨길]|일찍|빨[리라]|조기|\b(?:earlier|early|sooner)\b",
    "monthly": r"매[달월]|(?<![가-힣])월 |다달이|\b(?:monthly|(?:a|per|each|every) month)\b",
    "yearly": r"매[년해]|해마다|연간|(?<![가-힣])연 |\b(?:yearly|annual\w*|(?:a|per|each|every) year)\b",
    "daily": r"매일|날마다|매주|\b(?:daily|weekly|(?:a|per|each|every) (?:day|week))\b",
    "negation": r"않|없|아[니닙닌닐]|못[하합해 ]|(?<![가-힣])안 |\b(?:not|no|never|cannot)\b|n't",
}
_SENSE_PATTERNS = {sense: re.compile(pattern, re.I) for sense, pattern in _SENSES.items()}


def prose_faults(draft: str) -> Iterator[Fault]:
    prose = PLACEHOLDER.sub(_SLOT, draft)
    if _ROMAN_NUMERAL.search(prose) or stray_quantities(prose.replace(_SLOT, "…")):
        yield Fault.OWN_QUANTITY
    if _VERDICT.search(prose):
        yield Fault.OWN_VERDICT
    if _SLOT in draft or not _PLAIN_PROSE.fullmatch(prose) or _LINK.search(prose):
        yield Fault.MARKUP
    if _ALTERED.search(prose):
        yield Fault.ALTERED_FIGURE


def senses(sentence: str) -> set[str]:
    """The words that decide what a figure means: up or down, monthly or yearly, so or not so."""
    prose = PLACEHOLDER.sub(_SLOT, sentence)
    return {sense for sense, pattern in _SENSE_PATTERNS.items() if pattern.search(prose)}
