"""What a phrase is about in this household, and whether it is a condition at all."""

from itertools import pairwise

from gotgan.chat.understanding.baseline import Baseline, letters_named
from gotgan.chat.understanding.frames import Measure
from gotgan.chat.understanding.lexicon import Topic, lexicon
from gotgan.chat.understanding.model import Ground
from gotgan.chat.understanding.phrases import Phrase
from gotgan.chat.understanding.slots import LARGEST_MONTHLY, is_a_time, measure_of, won_in
from gotgan.chat.understanding.tokens import Token
from gotgan.language import Kind

FAMILY = ("child", "grandchild", "parent", "kin")
_NO_RETURN = 25  # percent: earning that much is a share of one's pay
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


def topic_of(phrase: Phrase, baseline: Baseline) -> Topic | None:
    """By its nouns. The same words mean different things in different households, and from different people."""
    topics, topic = lexicon().topics, phrase.topic
    if topic and topic.name in ("outflow", "gift", "inflow", "inherit", "buy") and planned_in(phrase, baseline):
        return topics["planned"]
    if topic is None:
        return None
    is_any_rate = topic.name == "return" and [it.text for it in phrase.tokens if it.is_content] == ["금리"]
    if is_any_rate and phrase.has("up") and baseline.household.loans:
        return topics["loan"]  # a borrower who asks about a rise fears it
    if topic.name == "sell" and phrase.has("expense") and not phrase.has("dwelling", "estate", "owned"):
        return topics["inflow"] if _has_money(phrase) else topic  # 차 팔아서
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
    if topic.name == "income" and _gives_up_their_trade(phrase, baseline):
        return topics["retire"]
    if topic.name == "value" and phrase.has("depart") and phrase.has("owned") and not _has_money(phrase):
        return topics["retire"]  # 약국을 접고
    if topic.name == "income" and phrase.has("earn") and not phrase.has("job", "income") and not _is_monthly(phrase):
        sizes = [it for it in phrase.quantities if it.is_numeral and not is_a_time(it, None)]
        if any(measure_of(it, None) is Measure.PERCENT for it in sizes) and not phrase.has("down", "more"):
            return topics["pay" if any(it.quantity and it.quantity.value >= _NO_RETURN for it in sizes) else "return"]
        if any(measure_of(it, None) is Measure.WON and won_in(it) >= 2 * LARGEST_MONTHLY for it in sizes):
            return topics["inflow"]
    if topic.name == "value" and phrase.has("instalments") and phrase.has("negated", "up", "down", "more"):
        return topics["saving"]
    if topic.name == "income" and phrase.has("allowance") and phrase.has("give", "goes_out", "spend", "schooling"):
        return topics["outflow"]
    if topic.name == "living" and _is_for_a_relative(phrase):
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
    if topic.name == "value" and phrase.has("price"):
        return topic
    if topic.name == "value" and phrase.has("dwelling") and any(it.text.startswith("줄") for it in phrase.tokens):
        return topics["downsize"]  # 집을 4억짜리로 줄이면
    if topic.name == "income" and phrase.has("income") and phrase.has("negated") and not _has_money(phrase):
        return topics["pay"] if baseline.is_working() and phrase.quantities else topic
    if topic.name == "value" and phrase.has("pay_out", "goes_out", "spend") and _has_money(phrase):
        return topics["outflow"]
    if topic.name == "value" and phrase.has("lose", "receive", "comes_out") and _has_money(phrase):
        return topics["outflow" if phrase.has("lose") else "inflow"]
    return topic


def _is_for_a_relative(phrase: Phrase) -> bool:
    """엄마 생활비"""
    return any(
        one.has("parent", "kin") and not one.marks and other.has("living") for one, other in pairwise(phrase.tokens)
    )


def _gives_up_their_trade(phrase: Phrase, baseline: Baseline) -> bool:
    """농사 그만두면, from someone self-employed. 그만두고 농사 지으면 is a new income."""
    member = baseline.member("self")
    if not (member and member.employment == "self_employed" and baseline.is_working()):
        return False
    acts = [it.has("job") for it in phrase.tokens if it.has("job", "retire")]
    return acts == [True, False] and not (_has_money(phrase) or phrase.has("side", "spouse", "negated"))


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
        shares = (it.quantity.value for it in phrase.quantities if it.quantity and it.quantity.kind is Kind.PERCENT)
        is_of_pay = phrase.has("receive", "give") and any(it >= _NO_RETURN for it in shares)
        name = (
            "living"
            if phrase.has("spend", "live")
            else "return"
            if phrase.has("comes_out", "earn", "yearly", "receive") and not is_of_pay
            else "pay"
            if is_of_pay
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
    words = [it.text for it in phrase.tokens if not it.has("owned", "owed", "held")]
    people = [it.text for it in phrase.tokens if it.has(*FAMILY) and not lexicon().find("signs", "children", it.text)]
    found = []
    for name in (it.name for it in baseline.household.plan.events if it.name):
        of_person = [it for it in name.split() if lexicon().find("signs", "relative", it)]
        purpose = " ".join(it for it in name.split() if it not in of_person)
        same_purpose = letters_named(purpose, words) >= min(2, len(purpose)) > 0 or (
            phrase.has("wedding") and "결혼" in purpose
        )
        if same_purpose and (not of_person or not people or letters_named(" ".join(of_person), people)):
            found.append(name)
    return found


def _is_given_to_us(phrase: Phrase) -> bool:
    if phrase.has("wedding", "schooling") or any(it.has(*FAMILY) and it.marked("receiver") for it in phrase.tokens):
        return False
    if any("달라" in it.text for it in phrase.tokens):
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
    if (topic is None or topic.name == "outflow") and any(it.has("total") and it not in phrase.tokens for it in later):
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
