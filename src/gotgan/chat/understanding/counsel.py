"""Reads a request for advice. The most particular answer that there is wins: a comparison, an entry, the plan."""

from dataclasses import replace

from gotgan.chat import rules
from gotgan.chat.suggestions import yes_or_no
from gotgan.chat.understanding import choices, outlook, questions, ways
from gotgan.chat.understanding.hearing import Hearing, gives_advice
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.likeness import LIKELY, POSSIBLE
from gotgan.chat.understanding.model import Act, AnswerKind, Ask, Held, Understanding, Why
from gotgan.retirement.results import Question

_DEALS = ("sell", "buy", "downsize", "gift", "home_pension")
_FREE_IN_A_REQUEST = (
    "retire",
    "account",
    "saving",
    "save",
    "work",
    "live",
    "living",
    "spend",
    "receive",
    "put",
    "income",
    "earn",
    "pay",
)
_MOST_NEW_WORDS = 2


def read(heard: Hearing) -> Understanding | None:
    if _only_supposes(heard):
        return None
    readers = (
        _best_date,
        _known_choice,
        _pension_age,
        _by_its_ways,
        _compared,
        _choice_by_its_words,
        _entry,
        _gap_years,
        _overview,
    )
    question = None  # about a comparison, which is put only if nothing else answers
    for reader in readers:
        found = reader(heard)
        if found and found.act not in (Act.ASK_BACK, Act.PROPOSE):
            return found
        question = question or found
    if question and question.act is Act.PROPOSE and len(_subjects(heard)) < 2:
        return question
    return _from_the_plan(heard, question) or question or _nearest(heard)


def _only_supposes(heard: Hearing) -> bool:
    """예금 깨서 대출 갚으면 has made its choice, and asks how that goes."""
    message = heard.message
    asks = any(map(message.sign, ("weighs", "counsel", "two_ways", "when"))) or heard.reading.asked
    return message.clauses[-1].ending == "if" and heard.has_a_condition and not asks


def _best_date(heard: Hearing) -> Understanding | None:
    is_asked = lexicon().first("best_date", heard.message.text) and not heard.message.has("legal")
    return choices.best_date(heard.reading) if is_asked else None


def _known_choice(heard: Hearing) -> Understanding | None:
    weighing = lexicon().first("weighing", heard.message.text)
    if weighing == Act.WEIGH_COVER:  # the answer is the sum needed, so a sum that is named is no condition
        ask = Ask(act=Act.WEIGH_COVER)
        return None if heard.message.asking.subject else heard.reading.result(ask.act, {"last": ask}, ask=ask)
    return _weighed(heard, Act(weighing)) if weighing and not _is_of_the_law(heard) else None


def _weighed(heard: Hearing, act: Act) -> Understanding | None:
    return choices.weighed(heard.reading, act) if ways.is_weighed_by(act, heard.message) else None


def _by_its_ways(heard: Hearing) -> Understanding | None:
    message = heard.message
    is_asked = (message.sign("weighs") or message.sign("two_ways")) and not message.sign("when")
    is_of_loans_alone = message.has("repay") and not message.has("back_payment", *_DEALS) and not heard.has_sums
    return ways.compared(heard.reading) if is_asked and not (is_of_loans_alone or _is_between_loans(heard)) else None


def _is_between_loans(heard: Hearing) -> bool:
    return len({it.text for it in heard.message.tokens if it.has("loan", "owed")}) > 1 and heard.message.has("repay")


def _is_of_the_law(heard: Hearing) -> bool:
    return heard.message.has("legal") and heard.match.fit is rules.Fit.SURE


def _pension_age(heard: Hearing) -> Understanding | None:
    """ "Early or late?" weighs two ways, and "at what age?" is a solver's question."""
    message = heard.message
    return outlook.solver(heard, advises=message.has("earlier", "later") and not message.sign("when"))


def _compared(heard: Hearing) -> Understanding | None:
    is_asked = heard.message.sign("weighs") and not heard.message.asking.has("legal")
    is_asked = is_asked and not (heard.message.sign("when") and not heard.message.numerals)
    is_asked = is_asked and not (_is_between_loans(heard) and not heard.message.numerals)  # savings may not clear one
    if not is_asked or (heard.message.has("from_sixty") and heard.match.fit is rules.Fit.SURE):
        return None  # 임의계속가입 is as often the health insurance's
    return choices.compared(heard.reading)


def _choice_by_its_words(heard: Hearing) -> Understanding | None:
    """However it is put, advice on these things is one of the choices that code knows the ways of."""
    message, reading = heard.message, heard.reading
    if heard.vote("advice") < POSSIBLE or message.asking.has("legal") or message.asking.subject:
        return None
    if message.has("severance") and message.has("at_once", "as_pension", "pension_account") and not message.has("loan"):
        return _weighed(heard, Act.WEIGH_SEVERANCE)
    repays = message.has("repay") or (message.has("loan", "owed") and message.sign("first"))
    asks_a_date = lexicon().first("attribute", message.text) == "maturity" and not message.sign("weighs")
    repays = repays and not asks_a_date
    if repays and reading.baseline.household.loans and not message.has(*_DEALS, "give", "borrow", "refinance"):
        return _weighed(heard, Act.WEIGH_DEBTS)
    if message.has("home_pension") and message.has("sell", "downsize", "move", "smaller"):
        return _weighed(heard, Act.WEIGH_HOME)
    if (
        (message.has("downsize") or (message.has("smaller") and message.has("dwelling")))
        and message.sign("weighs")
        and not heard.has_sums
    ):
        return _weighed(heard, Act.WEIGH_HOME)
    is_of_the_pension = message.has("pension") and not message.has("other_pension", "pension_account", "home_pension")
    if is_of_the_pension and message.has("earlier", "later") and not message.has("retire", "back_payment", "voluntary"):
        if message.has("spouse", "both"):
            return choices.weighed(reading, Act.SHOW_STRATEGY)
        return choices.weighed(reading, Act.SIMULATE, Question.BEST_PENSION_AGE)
    return None


def _entry(heard: Hearing) -> Understanding | None:
    """Only one that says what is best to do. What a scheme is does not answer whether to use it."""
    message, sure = heard.message, heard.match.entries[:1] if heard.match.fit is rules.Fit.SURE else ()
    named = lexicon().matching("weighed_by", message.text)
    named += [it for it in lexicon().matching("touched_by", message.text) if it in heard.match.entries[:2]]
    entry = next((it for it in (*(it for it in sure if it in named), *named, *sure) if gives_advice(it)), None)
    about = {*lexicon().matching("subjects", rules.question(entry).ko)} if entry and entry not in named else set()
    if about and about.isdisjoint(lexicon().matching("subjects", message.text)):
        return None  # 일시금 or 연금 is a choice in several schemes
    if entry == "planning.rent_or_buy" and (heard.reading.baseline.home or message.has("tenant")):
        return None  # a landlord's or an owner's choice is another
    is_wanted = entry in sure or heard.vote("advice") >= LIKELY
    return replace(heard.rule(entry), ask=Ask(advises=True)) if entry and is_wanted else None


def _gap_years(heard: Hearing) -> Understanding | None:
    """The plan says how long they are, and what pays for them."""
    if not heard.message.sign("gap_years"):
        return None
    ask = Ask(act=Act.EXPLAIN_WHY, why=Why(subject="crevasse"), advises=True)
    return heard.reading.result(ask.act, {"last": ask}, ask=ask)


def _overview(heard: Hearing) -> Understanding | None:
    asked = lexicon().matching("overview", heard.message.text)
    act = next((it for it in (Act.SHOW_STRATEGY, Act.SHOW_LEVERS) if it in asked), None)
    return choices.weighed(heard.reading, act) if act and not _subjects(heard) else None


def _subjects(heard: Hearing) -> tuple[str, ...]:
    """Those of the choice; failing that, of the story, unless the question is where to begin."""
    message = heard.message
    near = "".join(it.span.of(message.text) for it in ways.of_the_choice(message))
    found = lexicon().matching("subjects", lexicon().tables["signs"]["lacks"][0].sub(" ", near))
    return tuple(found or (() if message.sign("where_to_begin") else lexicon().matching("subjects", message.text)))


def _from_the_plan(heard: Hearing, question: Understanding | None) -> Understanding | None:
    """Its actions on the subject, or all of them for an open question."""
    message, reading = heard.message, heard.reading
    is_open = bool(lexicon().find("overview", Act.SHOW_PLAN, message.text))
    if (not is_open and heard.vote("advice") < LIKELY) or message.asking.subject:
        return None
    is_a_choice = bool(message.sign("two_ways") or message.sign("whether_to")) and not heard.meant
    subjects = _subjects(heard)
    takes_out = message.asking.has("cash_in", "borrow") or (message.has("cash_in") and "pension_accounts" in subjects)
    if message.sign("weighs") and takes_out and "insurance" not in subjects:
        return question  # its actions pay in and repay, and none cashes in or borrows
    if subjects:
        # Its actions weigh two subjects against each other, or one against doing nothing, and no other choice.
        is_weighed = not message.sign("two_ways") or len(subjects) > 1 or bool(message.sign("or_not"))
        is_weighed = is_weighed and not message.has("sell", "buy", "downsize", "lend", "borrow", "refinance")
        if is_a_choice and not is_weighed:
            return question or _cannot_weigh(heard)
        weighs = is_a_choice and len(subjects) > 1 and bool(message.sign("two_ways"))
        ask = Ask(act=Act.SHOW_PLAN, subjects=subjects, weighs=weighs)
        found = reading.result(Act.SHOW_PLAN, {"last": ask}, ask=ask)
        return replace(found, otherwise=question or (_cannot_weigh(heard) if weighs else _nearest(heard)))
    if heard.meant:
        return choices.weighed(reading, Act.SHOW_PLAN)
    if any(it.frame.topic == "death" or it.frame.has("upheaval") for it in reading.account.conditions):
        return None
    if message.sign("where_to_begin") and not message.sign("two_ways"):
        return choices.weighed(reading, Act.SHOW_PLAN)
    named = [it for it in message.tokens if it.is_content and not it.has(*_FREE_IN_A_REQUEST)]
    is_strange = sum(it.has("unknown") for it in message.asking.tokens) > _MOST_NEW_WORDS * (not message.sign("weighs"))
    is_particular = message.has("tenant") if is_open else named or is_strange
    if is_a_choice or is_particular:
        return question or (None if heard.match.entries else _cannot_weigh(heard))
    return choices.weighed(reading, Act.SHOW_PLAN)


def _cannot_weigh(heard: Hearing) -> Understanding:
    held = Held(message=heard.message.typed, kinds=(AnswerKind.ADVICE,))
    return heard.reading.result(
        Act.ASK_BACK, {"held": held}, sentence=questions.cannot_weigh(), suggestions=yes_or_no()
    )


def _nearest(heard: Hearing) -> Understanding:
    return heard.offer(heard.match) if heard.match.entries else heard.reading.result(Act.CANNOT, unsure=True)
