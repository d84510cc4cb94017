"""Reads one phrase into a frame, against this household, and says whether it is a condition at all."""

import itertools
from dataclasses import dataclass, field

from gotgan.chat.understanding.baseline import Baseline, likeness
from gotgan.chat.understanding.frames import Frame, Measure, Value, Who
from gotgan.chat.understanding.lexicon import Topic, lexicon
from gotgan.chat.understanding.model import Doubt, Ground, Reason
from gotgan.chat.understanding.phrases import Phrase
from gotgan.chat.understanding.slots import LARGEST_MONTHLY, is_a_time, measure_of, period_of, slot_of, value_of, won_in
from gotgan.chat.understanding.tokens import Token
from gotgan.household.events import KINDS, Flow
from gotgan.language import Kind

FAMILY = ("child", "grandchild", "parent", "kin")
PERSONAL = (
    "retire",
    "pension",
    "pay",
    "income",
    "care",
    "death",
    "severance",
    "buyout",
    "back_payment",
    "voluntary",
    "pension_account",
)

_THINGS = ("dwelling", "estate", "owned", "loan", "owed", "other_pension")
_LABELS = ("expense", "windfall", "job", "allowance", "benefit", "care")
_OURS_WHOEVER_ACTS = (
    "gift",
    "income",
    "inflow",
    "outflow",
    "inherit",
    "borrow",
    "lease",
    "planned",
    "living",
    "saving",
)
_NOT_CUES = frozenset({"filler", "asks", "unknown", "implied", "adopt", "retract", "afresh", "that"})
_EVENTS_OF = {
    "outflow": ("sum", "cost"),
    "inflow": ("sum", "income"),
    "gift": ("gift", "cost"),
    "lease": ("let", "rent"),
    "living": ("living_cost",),
    "voluntary": ("voluntary_pension",),
}
_SLOT_OF_FIELD = {
    **dict.fromkeys(("amount", "price"), ("amount",)),
    **dict.fromkeys(("monthly", "monthly_rent", "monthly_income"), ("monthly", "rate")),
    **dict.fromkeys(("years", "months"), ("years", "months")),
    "deposit": ("deposit",),
    "rate": ("rate",),
    "to": ("count",),
}


@dataclass(eq=False)
class Draft:
    """A frame, with the words that it was read from."""

    frame: Frame
    phrases: list[Phrase]
    unplaced: list[Token] = field(default_factory=list)  # quantities that no slot takes
    doubt: Doubt | None = None
    guessed: bool = False
    names_who: bool = False
    completes: bool = False  # it only answers a question back
    is_weak: bool = False  # its topic comes from a verb alone, or from another phrase

    @property
    def topic(self) -> Topic:
        return lexicon().topics[self.frame.topic]

    @property
    def tokens(self) -> list[Token]:
        return [it for phrase in self.phrases for it in phrase.tokens]


def slots_of(topic: Topic) -> frozenset[str]:
    """A setting's are listed with it. An event's follow from its fields."""
    if topic.slots is not None or (topic.name not in KINDS and topic.name not in _EVENTS_OF):
        return topic.slots or frozenset()
    kinds = [KINDS[it] for it in _EVENTS_OF.get(topic.name, (topic.name,))]
    slots = {slot for kind in kinds for name in kind.model_fields for slot in _SLOT_OF_FIELD.get(name, ())}
    slots |= {"rate"} if "amount" in slots else set()  # half of it
    return frozenset({"start", *slots, *(["end"] if any(issubclass(it, Flow) for it in kinds) else [])})


def topic_of(phrase: Phrase, baseline: Baseline) -> Topic | None:
    """By its nouns. The same words mean different things in different households, and from different people."""
    topics, topic = lexicon().topics, phrase.topic
    if topic and topic.name in ("outflow", "gift", "inflow", "inherit", "buy") and planned_in(phrase, baseline):
        return topics["planned"]
    if topic is None:
        return None
    if topic.name == "sell" and phrase.has("stocks") and not phrase.has("dwelling", "estate", "owned"):
        return topics["value"]
    if (
        topic.name == "retire"
        and not phrase.has("retire")
        and _has_money(phrase)
        and not _is_monthly(phrase)
        and phrase.has("pay_out", "spend")
    ):
        return topics["outflow"]
    gives = phrase.has("give") and topic.name in ("gift", "income", "outflow", "living")
    if gives and _is_given_to_us(phrase):
        return topics["income" if _is_monthly(phrase) else "inflow"]
    if topic.name == "income" and phrase.has("earn") and not phrase.has("job", "income") and not _is_monthly(phrase):
        sizes = [it for it in phrase.quantities if it.is_numeral and not is_a_time(it, None)]
        if any(measure_of(it, None) is Measure.PERCENT for it in sizes) and not phrase.has("down", "more"):
            return topics["return"]
        if any(measure_of(it, None) is Measure.WON and won_in(it) >= 2 * LARGEST_MONTHLY for it in sizes):
            return topics["inflow"]
    if topic.name == "value" and phrase.has("instalments") and phrase.has("negated", "up", "down", "more"):
        return topics["saving"]
    if topic.name == "income" and phrase.has("allowance") and phrase.has("give", "goes_out", "spend"):
        return topics["outflow"]
    if topic.name in ("repay", "lease", "buy") and any(
        it.has(*FAMILY) and not it.marked("with") for it in phrase.tokens
    ):
        is_theirs = any(it.has("give") for it in _sentence_of(phrase)) or phrase.has("goes_out", "pay_out")
        if is_theirs and not phrase.has("receive", "let", "live", "self"):
            return topics["outflow"]
    if (
        topic.name == "lease"
        and phrase.has("give")
        and phrase.has("deposit")
        and not phrase.has("up", "down", "landlord", "tenant")
    ):
        return topics["gift"]
    if topic.name == "repay" and phrase.has("give"):
        return topics["outflow"]
    if topic.name == "buy" and not phrase.has("buy", "dwelling", "estate", "owned") and not _has_money(phrase):
        return None  # 가면
    if topic.name == "value" and phrase.has("account", "cash_in") and not phrase.has("stocks", "insurance"):
        return topics["inflow"] if phrase.has("receive", "comes_out") else topic
    has_a_rate = any(measure_of(it, None) is Measure.PERCENT for it in phrase.quantities)
    if (
        topic.name in ("value", "outflow", "allocation")
        and has_a_rate
        and phrase.has("stocks", "account", "lose")
        and not phrase.has("up", "down", "weight")
    ) and (topic.name != "allocation" or phrase.has("yearly", "receive", "comes_out")):
        return topics["return"]
    if (
        topic.name == "income"
        and phrase.has("job")
        and phrase.has("work")
        and phrase.has("more")
        and not _has_money(phrase)
    ):
        return topics["retire"]  # 촉탁으로 3년 더 다니면
    if (
        topic.name == "retire"
        and phrase.has("work")
        and not phrase.has("retire")
        and _is_monthly(phrase)
        and _has_money(phrase)
    ):
        return topics["income"]
    if (
        topic.name == "outflow"
        and phrase.has("total")
        and phrase.has("monthly")
        and sum(it.has("expense") for it in phrase.clause.tokens) > 1
    ):
        return topics["living"]
    if topic.name == "value" and phrase.has("pay_out", "goes_out", "spend") and _has_money(phrase):
        return topics["outflow"]
    if topic.name == "value" and phrase.has("lose", "receive", "comes_out") and _has_money(phrase):
        return topics["outflow" if phrase.has("lose") else "inflow"]
    return topic


def topic_by_verb(phrase: Phrase) -> Topic | None:
    measures = {measure_of(it, None) for it in phrase.quantities}
    sums = [it for it in phrase.quantities if measure_of(it, None) is Measure.WON]
    name = None
    measures -= {Measure.FROM_NOW} if phrase.has("now") and phrase.has("live") else set()
    if (
        phrase.has("live")
        and not _is_monthly(phrase)
        and measures
        and Measure.PERCENT not in measures
        and all(won_in(it) <= 120 * 10_000 for it in sums)
    ):
        name = "life"
    elif sums or phrase.has("lump"):
        is_a_level = _is_monthly(phrase) or (bool(sums) and won_in(sums[0]) < LARGEST_MONTHLY)
        if (
            any(it.marked("worth") for it in sums)
            and not is_a_level
            and not phrase.has("spend", "pay_out", "give", "receive")
        ):
            name = "buy"
        elif phrase.has("buy") and not is_a_level:
            name = "outflow" if phrase.has("unknown") else "buy"
        elif (phrase.has("spend", "live") and is_a_level) or (
            phrase.has("goes_out", "pay_out") and _is_monthly(phrase) and not phrase.has("more") and len(measures) == 1
        ):
            name = "living"
        elif phrase.has("spend", "goes_out", "pay_out", "give", "lend", "tax"):
            name = "outflow"
        elif phrase.has("receive", "comes_out", "lump"):
            name = "income" if _is_monthly(phrase) else "inflow"
        elif phrase.has("put") and is_a_level:
            name = "saving"
        elif phrase.has("monthly") and not any(
            it.is_content or it.has("unknown", "more", "up", "child") for it in phrase.tokens
        ):
            name = "living"
    elif measures & {Measure.PERCENT, Measure.POINTS, Measure.TIMES}:
        name = (
            "living"
            if phrase.has("spend", "live")
            else "return"
            if phrase.has("comes_out", "earn", "yearly", "receive")
            else None
        )
    elif measures and phrase.has("depart", "goes_out", "comes_out") and not phrase.has("tenant"):
        name = "retire"
    elif phrase.has("spend") and phrase.has("more", "down", "up"):
        name = "living"
    elif phrase.has("live") and phrase.has("later"):
        name = "life"
    return lexicon().topics[name] if name else None


def planned_in(phrase: Phrase, baseline: Baseline) -> list[str]:
    """The names of the plan's own events that the phrase speaks of."""
    words = [it.text for it in phrase.tokens]
    people = [it.text for it in phrase.tokens if it.has(*FAMILY) and not lexicon().find("signs", "children", it.text)]
    found = []
    for name in (it.name for it in baseline.household.plan.events if it.name):
        of_person = [it for it in name.split() if lexicon().find("signs", "relative", it)]
        purpose = " ".join(it for it in name.split() if it not in of_person)
        same_purpose = likeness(purpose, words) >= min(2, len(purpose)) > 0 or (
            phrase.has("wedding") and "결혼" in purpose
        )
        if same_purpose and (not of_person or not people or likeness(" ".join(of_person), people)):
            found.append(name)
    return found


def _is_given_to_us(phrase: Phrase) -> bool:
    if phrase.has("wedding", "schooling") or any(it.has(*FAMILY) and it.marked("receiver") for it in phrase.tokens):
        return False
    subject = phrase.clause.subject
    if subject and subject.text.isascii():
        return True
    givers = [it for it in phrase.tokens if it.has(*FAMILY, "other") and it.marked("agent", "source")]
    return bool(givers) or (phrase.has("allowance") and subject is not None and subject.has("child"))


def _sentence_of(phrase: Phrase) -> list[Token]:
    following = phrase.clause.next
    return phrase.clause.tokens + (following.tokens if following and not phrase.clause.closes_sentence else [])


def _is_monthly(phrase: Phrase) -> bool:
    return phrase.has("monthly", "yearly", "allowance", "living")


def _has_money(phrase: Phrase) -> bool:
    return any(measure_of(it, None) is Measure.WON for it in phrase.quantities)


def draft_of(phrase: Phrase, topic: Topic, baseline: Baseline) -> Draft:
    who = who_in(phrase)
    labelled = FAMILY if topic.name == "gift" and not phrase.has("expense") else _LABELS
    things = [it.text for it in phrase.tokens if it.has(*_THINGS)]
    frame = Frame(
        topic=topic.name,
        who=who if who and topic.name in PERSONAL else "self",
        things=tuple(planned_in(phrase, baseline) if topic.name == "planned" else things),
        labels=tuple(dict.fromkeys(it.text for it in phrase.tokens if it.has(*labelled))),
        cues=tuple(sorted(phrase.tags - _NOT_CUES)),
    )
    draft = Draft(frame, [phrase], names_who=who is not None)
    draft.guessed = "purpose" in phrase.clause.moods and topic.name in ("repay", "outflow", "gift", "buy")
    slots: dict[str, Value] = {}
    # 지금 and 은퇴 후 give the time only where no numeral does.
    for token in sorted(_with_a_value(phrase), key=lambda it: (not it.is_numeral, it.has("now"))):
        slot = slot_of(token, phrase.tokens, topic)
        if token.has("ahead") and any(it.marked("receiver") for it in phrase.tokens):
            continue  # 아내 앞으로
        if token.has("now") and topic.name == "living" and not token.marked("since"):
            continue
        if slot == "count" and slot not in slots_of(topic):
            continue
        if token.marked("compared") and len(_with_a_value(phrase)) > 1 and token.is_numeral:
            continue
        if slot is None or slot in slots or slot not in slots_of(topic):
            if token.is_numeral or (token.quantity and token.quantity.value and slot not in slots):
                draft.unplaced.append(token)
            elif token.quantity and (not token.has("now") or token.marked("since")) and topic.bare == "age":
                draft.frame = draft.frame.cued("from_now")  # 앞으로 3년
            continue
        slots[slot] = _in_this_household(value_of(token, phrase.tokens, topic), token, phrase, baseline)
        draft.doubt = draft.doubt or _doubt_about(token, phrase, slot, topic)
        draft.frame = draft.frame.cued(*(token.marks & {"apiece", "worth", "only"}))
    draft.frame = draft.frame.but(slots=slots).cued(*["negated", "denied"] * phrase.denied)
    return draft


def _with_a_value(phrase: Phrase) -> list[Token]:
    told = [it for it in phrase.tokens if it.quantity or it.has("then", "on_retiring")]
    for one, other in itertools.pairwise(told):
        # 300에서 250으로, and "from 300 to 250"; but "from 60 to 65" of a flow is its start and its end.
        if one.marked("origin", "compared", "among") and other.is_numeral and measure_of(one, None) is not Measure.AGE:
            one.marks |= (
                {"withdrawn"}
                if measure_of(other, None) not in (Measure.AGE, Measure.YEARS)
                and not (one.marked("since") and one.text.isascii())
                else set()
            )
    return [it for it in told if not it.marked("withdrawn", "elapsed")]


def _in_this_household(value: Value, token: Token, phrase: Phrase, baseline: Baseline) -> Value:
    """A child's age, as in 아들 서른 살 때, is a calendar year."""
    place = phrase.tokens.index(token)
    child = next((it for it in phrase.tokens[max(place - 2, 0) : place] if it.has("child")), None)
    if value.measure is not Measure.AGE or not child or value.number >= baseline.age():
        return value
    named = baseline.rows_called("children", [child.text])
    born = (baseline.household.children or ())[named[0]].birth_date if len(named) == 1 else None
    return Value(measure=Measure.CALENDAR_YEAR, number=born.year + value.number) if born else value


def _doubt_about(token: Token, phrase: Phrase, slot: str, topic: Topic) -> Doubt | None:
    if token.quantity and token.quantity.doubtful:
        return Doubt(Reason.A_RANGE, slot)
    if token.marked("repeated") or (slot == "monthly" and period_of(token, phrase.tokens) == "other_period"):
        return Doubt(Reason.HOW_OFTEN, slot)
    is_each_year = period_of(token, phrase.tokens) == "yearly" and token.marked("apiece") and phrase.has("up", "down")
    if is_each_year and topic.name in ("living", "saving", "pay", "lease", "income", "pension"):
        return Doubt(Reason.UNSUPPORTED)  # a rise that is repeated
    if token.quantity and token.quantity.value < 0 and phrase.has("up", "down") and topic.bare != "rate":
        return Doubt(Reason.CONTRADICTORY)
    if is_a_time(token, topic) and value_of(token, phrase.tokens, topic).number % 1:
        return Doubt(Reason.PART_OF_A_YEAR, slot)
    return None


def who_in(phrase: Phrase) -> Who | None:
    named = [
        it
        for it in phrase.tokens
        if it.has("self", "spouse")
        and not it.marked("with")
        and (not it.marked("receiver") or phrase.has("pension", "back_payment", "voluntary"))
    ]
    if len(named) > 1:  # in 제가 65세일 때 아내가 그만두면, the first only says whose age it is
        dating = {phrase.tokens[place - 1] for place, it in enumerate(phrase.tokens) if place and is_a_time(it, None)}
        named = [it for it in named if it not in dating] or named
    return ("spouse" if named[-1].has("spouse") else "self") if named else None


def ground_of(phrase: Phrase, topic: Topic | None) -> Ground | None:
    """Why a phrase is no condition, if it is none."""
    clause, numerals = phrase.clause, [it for it in phrase.quantities if it.is_numeral]
    dated = any(it.marked("since", "from_now") or (it.has("implied") and not it.has("now")) for it in phrase.quantities)
    if subject := clause.subject:
        acts_on_us = topic.name in _OURS_WHOEVER_ACTS if topic else _has_money(phrase) or dated
        is_timing_only = (
            subject.has("child")
            and phrase.has("unknown")
            and topic is not None
            and topic.name == "retire"
            and clause.supposed
        )
        acts_on_us |= is_timing_only
        if subject.has("other", "kin") and topic is None and not clause.intends:
            return Ground.SOMEONE_ELSE
        if subject.has("other") and (not clause.intends or "hearsay" in clause.moods or not acts_on_us):
            return Ground.SOMEONE_ELSE
        if not acts_on_us and not (topic and topic.name in ("return", "inflation", "home_pension")):
            return Ground.SOMEONE_ELSE
    later = clause.tokens[clause.tokens.index(phrase.tokens[-1]) :] if numerals else []
    if (
        any(it.has("total") and it not in phrase.tokens for it in later)
        and topic is not None
        and topic.name == "outflow"
    ) or (topic is None and any(it.has("total") and it not in phrase.tokens for it in later)):
        return Ground.BACKGROUND  # the items of a total
    if clause.is_past and not (dated and "long_ago" not in clause.moods):
        return Ground.PAST
    if numerals and all(it.marked("elapsed") for it in numerals) and not clause.supposed:
        return Ground.BACKGROUND
    if (
        "present" in clause.moods
        and clause.ending == "because"
        and not clause.intends
        and not dated
        and numerals
        and not phrase.has("up", "down")
    ):
        return Ground.BACKGROUND
    if dated or phrase.has("up", "down", "later", "earlier", "vary", "wage_peak"):
        return None
    if clause.ending == "if" and not (
        topic and topic.fact and numerals and all(it.marked("stated") for it in numerals)
    ):
        return None
    states = bool(numerals) and all(it.marked("stated", "elapsed") for it in numerals)
    is_today = ("present" in clause.moods and not clause.intends and clause.next is not None) or (
        "present" in clause.moods and states
    )
    is_today &= (
        topic is None
        or topic.fact
        or (
            topic.name in ("living", "saving", "return", "income", "pension", "outflow")
            and not phrase.has("spend", "give")
        )
        or topic.name == "living"
    )
    if topic is None:
        return (
            Ground.BACKGROUND
            if states and all((it.quantity and it.quantity.kind is not Kind.MONEY) or is_today for it in numerals)
            else None
        )
    if numerals and topic.fact and phrase.clause.tokens[-1].has("receive") and "until_then" in clause.moods:
        return Ground.BACKGROUND
    if numerals and (
        is_today or (topic.fact and (states or (not clause.intends and clause.ending in ("but", "because"))))
    ):
        return Ground.BACKGROUND
    return None
