"""Reads a request for advice. The most particular answer that there is wins: a comparison, an entry, the plan."""

from dataclasses import replace

from gotgan.chat import rules
from gotgan.chat.understanding import choices, outlook
from gotgan.chat.understanding.hearing import Hearing
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.likeness import LIKELY, POSSIBLE
from gotgan.chat.understanding.model import Act, Ask, Understanding
from gotgan.retirement.results import Question

_DEALS = ("sell", "buy", "downsize", "gift", "home_pension")
_FREE_IN_A_REQUEST = ("retire", "account", "saving", "save", "work", "live", "living", "spend", "receive", "put")
_MOST_NEW_WORDS = 2


def read(heard: Hearing) -> Understanding | None:
    if _only_supposes(heard):
        return None
    readers = (_best_date, _known_choice, _pension_age, _compared, _choice_by_its_words, _entry, _overview)
    question = None  # about a comparison, which is put only if nothing else answers
    for reader in readers:
        found = reader(heard)
        if found and found.act not in (Act.ASK_BACK, Act.PROPOSE):
            return found
        question = question or found
    if question and question.act is Act.PROPOSE:
        return question
    return _from_the_plan(heard, question) or question or _nearest(heard)


def _only_supposes(heard: Hearing) -> bool:
    """예금 깨서 대출 갚으면 has made its choice, and asks how that goes."""
    message = heard.message
    asks = any(map(message.sign, ("weighs", "counsel", "two_ways", "when"))) or heard.reading.asked
    return message.clauses[-1].ending == "if" and heard.has_a_condition and not asks


def _best_date(heard: Hearing) -> Understanding | None:
    is_asked = lexicon().first("unknown", heard.message.text) and not heard.message.has("legal")
    return choices.best_date(heard.reading) if is_asked else None


def _known_choice(heard: Hearing) -> Understanding | None:
    weighing = lexicon().first("weighing", heard.message.text)
    return choices.weighed(heard.reading, Act(weighing)) if weighing and not _is_of_the_law(heard) else None


def _is_of_the_law(heard: Hearing) -> bool:
    return heard.message.has("legal") and heard.match.fit is rules.Fit.SURE


def _pension_age(heard: Hearing) -> Understanding | None:
    """ "Early or late?" weighs two ways, and "at what age?" is a solver's question."""
    message = heard.message
    return outlook.solver(heard, advises=message.has("earlier", "later") and not message.sign("when"))


def _compared(heard: Hearing) -> Understanding | None:
    is_asked = heard.message.sign("weighs") and not heard.message.asking.has("legal")
    is_asked = is_asked and not (heard.message.sign("when") and not heard.message.numerals)
    if not is_asked or (heard.message.has("from_sixty") and heard.match.fit is rules.Fit.SURE):
        return None  # 임의계속가입 is as often the health insurance's
    return choices.between_holdings(heard.reading) or choices.compared(heard.reading)


def _choice_by_its_words(heard: Hearing) -> Understanding | None:
    """However it is put, advice on these things is one of the choices that code knows the ways of."""
    message, reading = heard.message, heard.reading
    if heard.vote("advice") < POSSIBLE or message.asking.has("legal") or message.asking.subject:
        return None
    if message.has("severance") and message.has("at_once", "as_pension", "pension_account") and not message.has("loan"):
        return choices.weighed(reading, Act.WEIGH_SEVERANCE)
    repays = message.has("repay") or (message.has("loan", "owed") and message.sign("first"))
    asks_a_date = lexicon().first("attribute", message.text) == "maturity" and not message.sign("weighs")
    repays = repays and not asks_a_date
    if repays and reading.baseline.household.loans and not message.has(*_DEALS, "give", "borrow", "refinance"):
        return choices.weighed(reading, Act.WEIGH_DEBTS)
    if message.has("home_pension") and message.has("sell", "downsize", "move", "smaller"):
        return choices.weighed(reading, Act.WEIGH_HOME)
    is_of_the_pension = message.has("pension") and not message.has("other_pension", "pension_account", "home_pension")
    if is_of_the_pension and message.has("earlier", "later") and not message.has("retire", "back_payment", "voluntary"):
        if message.has("spouse", "both"):
            return choices.weighed(reading, Act.SHOW_STRATEGY)
        return choices.weighed(reading, Act.SIMULATE, Question.BEST_PENSION_AGE)
    return None


def _entry(heard: Hearing) -> Understanding | None:
    message, nearest = heard.message, heard.match.entries[:1]
    named = [it for it in lexicon().matching("weighed_by", message.text) if it in nearest or not nearest]
    if "planning.rent_or_buy" in (*nearest, *named) and (heard.reading.baseline.home or message.has("tenant")):
        return None  # a landlord's or an owner's choice is another
    if named and heard.match.fit is not rules.Fit.SURE and heard.vote("advice") >= LIKELY:
        return replace(heard.rule(named[0]), ask=Ask(advises=True))
    return heard.sure_rule()


def _overview(heard: Hearing) -> Understanding | None:
    asked = lexicon().matching("overview", heard.message.text)
    act = next((it for it in (Act.SHOW_STRATEGY, Act.SHOW_LEVERS) if it in asked), None)
    return choices.weighed(heard.reading, act) if act and not _subjects(heard) else None


def _subjects(heard: Hearing) -> tuple[str, ...]:
    """Those of the sentence that asks; failing that, of the story, unless the question is an open one."""
    message = heard.message
    sentence = [it for it in message.clauses if it.sentence == message.asking.sentence]
    is_open = lexicon().find("overview", Act.SHOW_PLAN, message.text)
    near = [it for it in sentence if not (is_open and it.narrates and it is not message.asking)]
    found = lexicon().matching("subjects", "".join(it.span.of(message.text) for it in near))
    return tuple(found or (() if is_open else lexicon().matching("subjects", message.text)))


def _from_the_plan(heard: Hearing, question: Understanding | None) -> Understanding | None:
    """Its actions on the subject, or all of them for an open question. With none on the subject, `sentence` is said."""
    message, reading = heard.message, heard.reading
    is_open = bool(lexicon().find("overview", Act.SHOW_PLAN, message.text))
    if (not is_open and heard.vote("advice") < LIKELY) or message.asking.subject:
        return None
    if subjects := _subjects(heard):
        otherwise = question or _nearest(heard)
        ask = Ask(act=Act.SHOW_PLAN, subjects=subjects, weighs=bool(message.sign("weighs")) and not is_open)
        found = reading.result(Act.SHOW_PLAN, {"last": ask}, ask=ask)
        return replace(found, otherwise=otherwise)
    named = [it for it in message.asking.tokens if it.is_content and not it.has(*_FREE_IN_A_REQUEST)]
    is_strange = sum(it.has("unknown") for it in message.asking.tokens) > _MOST_NEW_WORDS
    supposes = any(it.frame.topic == "death" or it.frame.has("upheaval") for it in reading.account.conditions)
    if supposes or (not is_open and (named or is_strange or message.sign("two_ways"))):
        return None
    return choices.weighed(reading, Act.SHOW_PLAN)


def _nearest(heard: Hearing) -> Understanding:
    return heard.offer(heard.match) if heard.match.entries else heard.reading.result(Act.CANNOT, unsure=True)
