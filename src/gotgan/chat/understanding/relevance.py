"""Which quantities are no condition at all: someone else's, in the past, mere background, or taken back."""

from gotgan.chat.understanding.lexicon import Cue, Ending, Mood
from gotgan.chat.understanding.model import Ground
from gotgan.chat.understanding.tokens import Message, Token, until_a_quantity
from gotgan.language import Kind

_PEOPLE = (Cue.SELF, Cue.SPOUSE, Cue.COUPLE, Cue.SOMEONE_ELSE)
_NEVER_A_CONDITION = (Kind.COUNT, Kind.ORDINAL, Kind.CLOCK, Kind.DAYS, Kind.WEEKS, Kind.CALENDAR_MONTH)
_HANDED_OVER = ("receive", "pay", "give")
_PERSONAL = ("retire", "work", "pension", "life", "death", "live", "expense", "saving", "salary")


def to_set_aside(message: Message) -> dict[Token, Ground]:
    grounds = {token: ground for token in message.numbers if (ground := _ground_for(token, message))}
    if len(grounds) < len(message.numbers) or any(it.topic and it.topic.flag for it in message.tokens):
        return grounds
    return {token: ground for token, ground in grounds.items() if not _is_adopted(token, ground, message)}


def _is_adopted(token: Token, ground: Ground, message: Message) -> bool:
    """With no other condition in sight: "친구는 60에 은퇴했다는데 나도 그러면?", "명퇴금 2억 준다는데 괜찮을까?"."""
    if message.has(Cue.ADOPT):
        return ground in (Ground.SOMEONE_ELSE, Ground.PAST)
    subject = subject_of(token, message)
    is_about_nobody = ground is Ground.SOMEONE_ELSE and not (subject and subject.has(Cue.SOMEONE_ELSE))
    return is_about_nobody and any(map(message.sign, ("verdict", "appraisal", "compute")))


def could_be_a_condition(token: Token) -> bool:
    return token.quantity is not None and token.quantity.kind not in _NEVER_A_CONDITION


def _ground_for(token: Token, message: Message) -> Ground | None:
    if token.quantity and token.quantity.kind in (Kind.COUNT, Kind.ORDINAL):
        return Ground.COUNTED
    if not could_be_a_condition(token) or token.has(Cue.ELAPSED):
        return Ground.BACKGROUND
    if _is_withdrawn(token, message):
        return Ground.WITHDRAWN
    if is_someone_elses(token, message):
        return Ground.SOMEONE_ELSE
    if is_past(token):
        return Ground.PAST
    return Ground.BACKGROUND if _describes_the_present(token, message) else None


def subject_of(token: Token, message: Message) -> Token | None:
    """The person last named: in this clause, or in one that runs on into it."""
    clause, earlier = token.clause, token.before
    while not (named := [it for it in earlier if it.has(*_PEOPLE)]):
        if clause.number == 0:
            return None
        clause = message.clauses[clause.number - 1]
        is_one_story = clause.ending is Ending.BECAUSE and (token.clause.narrates or Mood.HEARSAY in token.clause.moods)
        runs_on = is_one_story or (clause.ending is Ending.AND and token.clause.supposed == clause.supposed)
        if not runs_on or clause.closes_sentence:
            return None
        earlier = clause.tokens[::-1]
    speaks_for_oneself = clause is not token.clause and Mood.OWN_WILL in token.clause.moods
    return None if speaks_for_oneself and named[0].has(Cue.SOMEONE_ELSE) else named[0]


def is_someone_elses(token: Token, message: Message) -> bool:
    clause, subject = token.clause, subject_of(token, message)
    if Mood.TOLD in clause.moods or (subject and subject.has(Cue.SELF, Cue.COUPLE)):
        return False
    if not subject or not subject.has(Cue.SOMEONE_ELSE):
        return Mood.HEARSAY in clause.moods and not clause.supposed
    if any(it.about("pension", "home_pension", "salary") for it in token.before):
        return True
    if any(it.about(*_PERSONAL) for it in clause.tokens) and not any(it.about(*_HANDED_OVER) for it in token.after):
        return subject.clause is clause or not clause.supposed
    if token.quantity and (token.quantity.kind in (Kind.AGE, Kind.DECADE) or token.has(Cue.AT)):
        return subject.clause is clause
    # What a relative gives or needs is the household's money.
    moves_money = any(it.topic and (it.topic.one_off or it.about("pay", "give")) for it in clause.tokens)
    return not (clause.supposed or (moves_money and Mood.HEARSAY not in clause.moods))


def is_past(token: Token) -> bool:
    moods = token.clause.moods
    ahead = token.clause.supposed or Mood.DECIDED in moods or token.has(Cue.FROM_NOW)
    return Mood.PAST in moods and not ahead


def is_a_holding(token: Token, message: Message) -> bool:
    """The quantity measures pay, a balance, a debt or the like, none of which is a what-if."""
    for earlier in token.before:
        if earlier.about("salary"):
            leading = message.tokens[: message.tokens.index(earlier)]
            return not any(it.about("income", "retire") for it in leading) or Mood.PRESENT in token.clause.moods
        if earlier.has(Cue.HOLDING):
            return not any(
                it.about(*_HANDED_OVER, "investment", "spend", "windfall", "return", "saving") for it in token.after
            )
        if earlier.topic:
            return False
    following = next((it for it in until_a_quantity(token.after) if it.topic or it.has(Cue.HOLDING)), None)
    return following is not None and following.has(Cue.HOLDING) and token.distance(following) <= 2


def _is_withdrawn(token: Token, message: Message) -> bool:
    last_in_clause = not any(it.quantity for it in token.after)
    if token.has(Cue.WITHDRAWN) or (token.clause.ending is Ending.WITHDRAWN and last_in_clause):
        return not any(
            it.has(Cue.KEEP) or (it.topic and not it.is_verb and it.distance(token) > 3) for it in token.after
        )
    if any(it.has(Cue.NEGATED) for it in until_a_quantity(token.after)) and not token.clause.supposed:
        return message.korean and token is not message.numbers[-1]
    return False


def _describes_the_present(token: Token, message: Message) -> bool:
    assert token.quantity
    clause = token.clause
    if token.has(Cue.NEW_HOME):
        return False
    if token.has(Cue.OWNED) or is_a_holding(token, message):
        return token.has(Cue.OWNED) or not clause.supposed or clause.ending is Ending.AND
    topics = [it for it in clause.tokens if it.topic]
    is_ones_age = token.has(Cue.STATED) and not token.has(Cue.UNTIL, Cue.SINCE, Cue.AT, Cue.TO)
    if (
        token.quantity.kind in (Kind.AGE, Kind.NUMBER, Kind.DECADE, Kind.YEARS)
        and is_ones_age
        and token.quantity.value < 100
    ):
        return not any(it.topic for it in token.before) and (len(message.numbers) > 1 or not message.is_bare)
    if token.quantity.kind is Kind.DECADE and not topics:
        return True
    says_how_it_is = Mood.PRESENT in clause.moods and Mood.WISH not in clause.moods and not token.has(Cue.FROM_NOW)
    return says_how_it_is and not clause.supposed and clause.ending in (Ending.BUT, Ending.BECAUSE, Ending.AND)
