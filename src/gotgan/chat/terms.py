"""Terms explained. Each number is a dated parameter, and the article is quoted where the library has it."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.base.figures.display import MAN
from gotgan.base.messages import Text
from gotgan.chat import suggestions
from gotgan.chat.model import Reply
from gotgan.chat.understanding.model import Intent
from gotgan.chat.wording import lines, quoted, say
from gotgan.guards.statutes import Library
from gotgan.law import InForce

_define = Phrasebook(__file__, "terms.toml")

_LONGEST_QUOTATION = 200  # characters


@dataclass(frozen=True)
class _Term:
    group: str = ""
    parameters: Mapping[str, str] = field(default_factory=dict)  # by placeholder; a name with no dot is of `group`
    law: str = ""
    legal_words: str = ""  # what that law calls it


def _term(group: str, law: str, legal_words: str, **parameters: str) -> _Term:
    return _Term(group, parameters, law, legal_words)


_NPS, _NHI, _TAX = "국민연금법", "국민건강보험법", "소득세법"
_LEGAL = {
    "dependant": _term(
        "health", _NHI, "피부양자", income="dependant_income_limit", property="dependant_property_limit"
    ),
    "regional_member": _term(
        "health", _NHI, "지역가입자", share="pension_and_wage_share", deduction="property_deduction"
    ),
    "health_premium": _term("health", _NHI, "보험료율", rate="rate", share="pension_and_wage_share"),
    "national_pension": _term(
        "national_pension", _NPS, "노령연금 수급권자", months="minimum_months", years="shift_years"
    ),
    "early_pension": _term("national_pension", _NPS, "조기노령연금", years="shift_years", cut="early_cut"),
    "deferred_pension": _term("national_pension", _NPS, "지급의 연기", years="shift_years", rise="deferral_rise"),
    "survivor_pension": _term("national_pension", _NPS, "유족연금액", share="overlap_share"),
    "earnings_test": _term(
        "national_pension", _NPS, "소득활동에 따른 노령연금액", years="earnings_test_years", cap="earnings_test_cap"
    ),
    "basic_pension": _term(
        "basic_pension",
        "기초연금법",
        "수급권자의 범위",
        age="start_age",
        single="single_threshold",
        couple="couple_threshold",
        amount="standard",
    ),
    "housing_pension": _term(
        "home_pension", "한국주택금융공사법", "주택담보노후연금보증", age="start_age", limit="official_value_limit"
    ),
    "irp": _term(
        "pension_account", "근로자퇴직급여", "개인형퇴직연금제도", age="access_age", rate="tax.early_withdrawal_rate"
    ),
    "pension_savings": _term(
        "pension_account", _TAX, "연금계좌", age="access_age", years="holding_years", rate="tax.early_withdrawal_rate"
    ),
    "severance": _term("pension_account", _TAX, "퇴직소득공제", age="access_age"),
    "separate_tax": _term(
        "tax", _TAX, "분리과세연금소득", limit="private_pension_threshold", rate="private_pension_high_rate"
    ),
}


def explain(name: str, law: InForce, library: Library) -> Reply:
    term = _LEGAL.get(name, _Term())
    parameters = {slot: it if "." in it else f"{term.group}.{it}" for slot, it in term.parameters.items()}
    sentence = lines(
        _define(name, **{slot: _figure(law, parameter) for slot, parameter in parameters.items()}),
        cited(law, *parameters.values()),
        *(it.statement for it in law.caveats(parameters.values())),
        *_article(term, library),
    )
    return Reply(intent=Intent.CHITCHAT, sentence=sentence, suggestions=suggestions.openers())


def cited(law: InForce, *parameters: str) -> Sentence | None:
    """The articles that these parameters come from, each named once."""
    articles = {law.law.parameters[name].source: name for name in parameters}
    named = [say("plain", it=quoted("article", article, law.source(name))) for article, name in articles.items()]
    return say("basis.law", articles=Sentence.join(", ", named)) if named else None


def _figure(law: InForce, parameter: str) -> Figure:
    """2,000만 원 is easier to read than 20,000,000원, and is as exact where the amount is round."""
    figure = law.figure(parameter)
    is_round = figure.unit is Unit.WON_EXACT and int(figure.value) % MAN == 0
    return Figure.of(figure.name, figure.value, Unit.WON, figure.source) if is_round else figure


def _article(term: _Term, library: Library) -> Iterator[Sentence]:
    """A search always finds something, so only an article of the term's own law is worth quoting."""
    hits = library.search(f"{term.law} {term.legal_words}").hits if term.law else ()
    if hit := next((it for it in hits if it.law.startswith(term.law)), None):
        source = Source.parameter(f"{hit.law} {hit.article}", hit.citation)
        excerpt = Text.verbatim(textwrap.shorten(hit.excerpt, _LONGEST_QUOTATION, placeholder="…"))
        yield say(
            "basis.text", citation=quoted("citation", hit.citation, source), excerpt=quoted("excerpt", excerpt, source)
        )
