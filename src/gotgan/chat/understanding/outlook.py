"""Reads a question about how the plan fares: as it is, changed, solved for a value, or in one part."""

from gotgan.chat import rules
from gotgan.chat.understanding import choices
from gotgan.chat.understanding.drafts import Draft
from gotgan.chat.understanding.frames import Frame
from gotgan.chat.understanding.hearing import Hearing
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.likeness import LIKELY, POSSIBLE, SURE, UNLIKELY
from gotgan.chat.understanding.model import SUMS_OF_A_YEAR, Act, Ask, Doubt, Reason, Sketch, Understanding, Why
from gotgan.chat.understanding.reading import Reading
from gotgan.retirement.results import Question

_NO_MATTER_OF_AGE = ("severance", "loan", "home_pension", "back_payment", "voluntary", "return_refund", "premium")
_SOUGHT = {Question.BEST_PENSION_AGE: "pension", Question.REQUIRED_SAVING: "saving"}
_NEEDS = ("insurance", "care", "medical", "schooling", "wedding")
_LINES_OF_A_YEAR = (*SUMS_OF_A_YEAR, "dependant")


def read(heard: Hearing) -> Understanding | None:
    fully = (solver, _stresses, _whole, _part_of_the_result)
    readers = (*fully, _partly_read, _expects_a_cost, _as_it_stands, _by_likeness, _unplaced)
    found = next((found for it in readers if (found := it(heard))), None)
    return (_read_again(heard) if found and found.doubt and found.doubt.frame else None) or found


def _read_again(heard: Hearing) -> Understanding | None:
    """A question back may be about the story, or about a number that was taken for it. If so, the rest is proposed."""
    first = heard.reading
    has_a_stray = any(map(_is_stray, first.account.conditions))
    for lenient in (*[False] * has_a_stray, *[True] * bool(first.conditions.set_aside)):
        again = Reading(first.message.typed, first.baseline, heard.before, lenient)
        account = again.account
        account.unread += [word for it in account.conditions if _is_stray(it) for word in it.tokens]
        account.conditions = [it for it in account.conditions if not _is_stray(it)]
        says_enough = any(it.frame.slots or it.topic.whole for it in account.conditions) and not account.unplaced
        if says_enough and not isinstance(again.built, Doubt):
            return again.outcome(Ask(question=_question_in(heard)), doubted=True)
    return None


def _is_stray(draft: Draft) -> bool:
    """A thing that is only mentioned, with no number: 들깨 팔아서, 차 바꾸려고."""
    frame, last = draft.frame, draft.phrases[-1].clause
    if (
        any(it.is_numeral for it in draft.tokens)
        and frame.topic != "value"
        and not (frame.has("parent") and not frame.money)
    ):
        return False
    is_a_step = (
        frame.topic == "outflow" and last.ending != "if" and not frame.has("give", "pay_out", "spend", "goes_out")
    )
    is_a_step &= not frame.has("schooling", "care")
    return (
        (frame.topic == "value" and not frame.money)
        or (frame.topic == "sell" and (not frame.things or frame.has("parent")))
        or is_a_step
    )


def _question_in(heard: Hearing) -> Question | None:
    found = lexicon().matching("question", heard.message.own_text)
    name = "max_lump_sum" if "max_lump_sum" in found else next(iter(found), None)
    return Question(name) if name else None


def why(heard: Hearing) -> Understanding | None:
    message = heard.message
    if not message.sign("why") or (heard.has_sums and message.supposes):
        return None
    subject = lexicon().first("why", message.text)
    points_at_one = message.sign("so_much") or heard.age is not None or heard.before.last is not None
    is_of_a_result = (points_at_one or message.sign("refers_back")) and len(message.unknown) <= 2
    if not is_of_a_result and heard.vote("rule", "unrelated") >= POSSIBLE and len(message.tokens) > 2:
        return None
    if (subject and len(message.unknown) <= 2) or message.sign("refers_back"):
        return heard.explain(Why(subject=subject, age=heard.age))
    return None


def solver(heard: Hearing, *, advises: bool = False) -> Understanding | None:
    message, account = heard.message, heard.reading.account
    name = _question_in(heard)
    if (
        name is None
        or (name == "best_pension_age" and message.has(*_NO_MATTER_OF_AGE))
        or any(it.has("legal") and not it.clause.narrates for it in message.tokens)
    ):
        return None
    of_another = any(it.subject and it.has("pension", "retire") for it in message.clauses[-1:])
    is_of_an_account = (
        name in ("max_spending", "required_saving", "best_pension_age")
        and message.has("pension_account", "other_pension", "home_pension")
        and not account.conditions
    )
    has_a_target = name == "required_saving" and any(
        it.frame.topic == "saving" and it.frame.money for it in account.conditions
    )
    is_of_the_file = message.sign("recorded") and not message.numerals and not heard.asks_of_the_plan
    is_of_a_reserve = name == "required_saving" and message.asking.has("reserve")
    if of_another or is_of_an_account or has_a_target or is_of_the_file or is_of_a_reserve:
        return None
    if name == "earliest_retirement" and _is_only_of_the_spouse(heard):
        return _spouses_age_to_try(heard)
    if name == "best_pension_age" and message.has("spouse", "both"):
        return heard.reading.outcome(Ask(act=Act.SHOW_STRATEGY))
    # With no number, words on what is to be found suppose nothing: 일찍, 늦게, 지금은 못 모으는데.
    account.conditions = [it for it in account.conditions if it.frame.topic != _SOUGHT.get(name) or it.frame.slots]
    # 얼마까지 줘도 돼요 may as well ask what is free of tax.
    doubted = name == "max_lump_sum" and not heard.asks_of_the_plan and (heard.vote("rule") >= UNLIKELY)
    return heard.reading.outcome(Ask(question=name, advises=advises), doubted=doubted)


def _is_only_of_the_spouse(heard: Hearing) -> bool:
    named = [it for it in heard.message.asking.tokens if it.has("self", "we", "both", "spouse")]
    return bool(named) and named[-1].has("spouse") and not named[-1].marked("with", "also")


def _spouses_age_to_try(heard: Hearing) -> Understanding:
    """The solver finds only the customer's own age."""
    standing, frame = heard.before.standing, Frame(topic="retire", who="spouse")
    if not heard.reading.baseline.member("spouse"):
        return heard.reading.ask_back(Doubt(Reason.NO_SPOUSE), sketch=standing)
    others = (it for it in standing.frames if (it.topic, it.who) != (frame.topic, frame.who))
    sketch = Sketch(given=standing.given, frames=(*others, frame))
    return heard.reading.ask_back(Doubt(Reason.MISSING, "start", frame, "spouse_retirement_age"), sketch=sketch)


def _stresses(heard: Hearing) -> Understanding | None:
    is_asked = lexicon().find("overview", Act.SHOW_STRESSES, heard.message.text)
    sized = [it for it in heard.reading.account.conditions if it.frame.slots]
    names_its_own = any(not phrase.clause.supposed for it in sized for phrase in it.phrases)
    return choices.weighed(heard.reading, Act.SHOW_STRESSES) if is_asked and not names_its_own else None


def _whole(heard: Hearing) -> Understanding | None:
    reading = heard.reading
    if not heard.is_a_scenario or not reading.account.is_whole:
        return None
    if heard.before.rule and all(it.is_weak for it in reading.account.conditions):
        return None  # a bare quantity after a rule is about the rule
    doubted = heard.vote("scenario") < (POSSIBLE if heard.before.last else LIKELY)
    doubted &= not (heard.asks_of_the_plan or reading.answers_a_question)
    return reading.outcome(_with_its_part(heard), doubted=doubted or _asks_if_it_is_so(heard))


def _asks_if_it_is_so(heard: Hearing) -> bool:
    """In 지금 그만두면 퇴직금 0원이에요? the second number is the question, and no condition."""
    asking = heard.message.asking
    is_a_question = lexicon().find("signs", "is_it", asking.span.of(heard.message.text).strip())
    has_a_number = any(it.is_numeral for it in asking.tokens)
    return bool(is_a_question) and has_a_number and heard.message.supposes and not asking.supposed


def _with_its_part(heard: Hearing) -> Ask | None:
    message = heard.message
    subject = lexicon().first("enquiry", message.text)
    found = subject and lexicon().find("enquiry", subject, message.text)
    ages = (it.quantity for it in message.numerals if found and it.span.start == found.start())
    return Ask(why=Why(subject=subject, age=next((int(it.value) for it in ages if it), None))) if subject else None


def _part_of_the_result(heard: Hearing) -> Understanding | None:
    subject = lexicon().first("enquiry", heard.message.text)
    if subject is None or heard.message.has("legal"):
        return None
    if heard.has_a_condition:
        return heard.reading.outcome(_with_its_part(heard))
    return heard.explain(Why(subject=subject, age=heard.age))


def in_this_plan(heard: Hearing) -> Understanding | None:
    """What a rule comes to for this household over time, which only its plan can say."""
    message = heard.message
    is_of_others = any(it.subject for it in message.clauses) or message.has("parent", "kin", "other")
    if is_of_others or message.sign("threshold") or (message.numerals and heard.age is None):
        return None
    subject = lexicon().first("in_this_plan", message.text)
    if subject and not message.numerals and not message.supposes:
        return heard.explain(Why(subject=subject))
    subject = lexicon().first("why", message.text)
    is_bare = not (message.unknown or heard.has_a_condition or message.sign("not_a_lookup") or message.has("later"))
    is_bare &= not any(it.has("rent", "estate", "account", "loan", "pay", "held", "owed") for it in message.tokens)
    if subject not in _LINES_OF_A_YEAR or not is_bare or not message.sign("amount") or heard.vote("rule") >= SURE:
        return None
    is_of_a_year = subject != "tax" or message.sign("subject") or heard.age
    is_of_the_law = heard.match.fit is rules.Fit.SURE and heard.age is None
    return heard.explain(Why(subject=subject, age=heard.age)) if is_of_a_year and not is_of_the_law else None


def _partly_read(heard: Hearing) -> Understanding | None:
    """Words are left over, or the question is not plainly about the outlook."""
    message, reading, account = heard.message, heard.reading, heard.reading.account
    is_sized_up = any(it.frame.slots and not it.guessed for it in account.conditions)
    if heard.is_a_scenario and not (heard.before.rule and all(it.is_weak for it in account.conditions)):
        return reading.outcome(_with_its_part(heard))
    if account.conditions and (message.supposes or is_sized_up) and heard.has_a_condition:
        subject = lexicon().first("why", message.text) if message.sign("amount") else None
        part = Why(subject=subject) if subject in _LINES_OF_A_YEAR else None
        return reading.outcome(Ask(why=part), doubted=not (part and account.is_whole))
    steers = message.has("undo", "reset", "remove", "instead")
    if steers and len(message.unknown) <= message.has("undo", "reset") and not account.unplaced:
        return reading.outcome()
    return None


def _expects_a_cost(heard: Hearing) -> Understanding | None:
    """돈이 좀 들어갈 것 같은데 괜찮을까요 is not asked of the plan as it stands."""
    expects = (it for it in heard.message.clauses[:-1] if it.intends and not it.has("negated", "keep"))
    expects = (it for it in expects if not heard.message.has("retire", "on_retiring"))  # 나가면, of work
    if heard.message.numerals or not any(it.has("pay_out", "goes_out", "give", "upheaval") for it in expects):
        return None
    return heard.reading.ask_back(Doubt(Reason.UNREAD))


def _is_of_one_need(heard: Hearing) -> bool:
    """The plan as it stands does not say whether there is enough for care, or enough insurance."""
    return not heard.reading.account.conditions and heard.message.asking.has(*_NEEDS)


def _as_it_stands(heard: Hearing) -> Understanding | None:
    message, account, last = heard.message, heard.reading.account, heard.message.clauses[-1]
    is_anothers = last.subject or last.has("parent", "other")
    if not message.sign("verdict") or message.sign("elsewhere") or is_anothers or _is_of_one_need(heard):
        return None
    if heard.inquires and heard.vote("scenario") < LIKELY:
        return None
    account.unread = [it for it in account.unread if it.clause.supposed and not it.clause.has("keep", "compared")]
    points_at_nothing = any(it.ending == "if" and it.has("that") for it in message.clauses)
    is_strange = bool(message.unknown) and heard.vote("scenario") < LIKELY
    return heard.reading.outcome(doubted=is_strange or points_at_nothing)


def _by_likeness(heard: Hearing) -> Understanding | None:
    """No pattern fits, but the wording is much like some examples. Short of sure, that is put to the user."""
    message, reading, account = heard.message, heard.reading, heard.reading.account
    table, key, chance = reading.likeness
    if chance < LIKELY or table == "supposes" or account.unplaced or message.has("legal") or _is_of_one_need(heard):
        return None
    if table == "explains":
        return heard.explain(Why(subject=key, age=heard.age)) if chance >= SURE else None
    if key not in (*Question, *Act) or key == Act.DECLINE or message.clauses[-1].has("parent", "other", "kin"):
        return None
    if key in tuple(Question) and _question_in(heard):
        return None  # `solver` has seen that question, and turned it down
    ask = Ask(question=Question(key)) if key in tuple(Question) else Ask(act=Act(key))
    account.unread = [it for it in account.unread if it.clause.supposed and account.conditions]
    is_plain = chance >= SURE and not account.mentions and (key == Act.SIMULATE or not message.unknown)
    return reading.outcome(ask, doubted=not is_plain)


def _unplaced(heard: Hearing) -> Understanding | None:
    """A quantity that is in no condition."""
    message, reading, account = heard.message, heard.reading, heard.reading.account
    if not account.conditions and reading.conditions.set_aside and not heard.inquires and message.numerals:
        again = Reading(message.typed, reading.baseline, heard.before, lenient=True)
        if any(it.frame.slots for it in again.account.conditions) and not isinstance(again.built, Doubt):
            return again.outcome(doubted=True)
    if isinstance(reading.built, Doubt) and reading.built.reason is Reason.FOREIGN_MONEY:
        return reading.ask_back(reading.built)
    if account.unplaced and not heard.inquires and (not message.unknown or message.supposes):
        return reading.ask_back(Doubt(Reason.NO_SUBJECT))
    if message.sign("seeks") and message.sign("subject"):
        return reading.ask_back(Doubt(Reason.WHICH_VALUE))
    return reading.ask_back(Doubt(Reason.UNREAD if message.supposes and account.unread else Reason.UNCLEAR))
