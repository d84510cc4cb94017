"""Scores the chat on labelled messages: python -m evals.chat.score [--list] [FILE...]

A line names a household in the folder `households` beside its file. `--list` prints each line that is missed or wrong.

An answer of another kind, on another scenario or without its figure is wrong, because the person would act on it. A
question back or a refusal is a miss, and a proposal of the right scenario is confirmed.
"""

import json
import math
import re
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

from evals.sets import read_set
from gotgan.base.errors import BadInput
from gotgan.chat.context import CurrentPlan
from gotgan.chat.own_data import answers as own_data
from gotgan.chat.understanding import Act, Baseline, Conversation, understand
from gotgan.chat.understanding.tokens import Message
from gotgan.household.model import Household
from gotgan.law import Law
from gotgan.retirement.changes import Changes
from gotgan.retirement.planner import Planner

REGRESSION, HELD_OUT = (Path(__file__).with_name(f"{name}.jsonl") for name in ("regression", "held-out"))
OUTCOMES = ("right", "confirmed", "missed", "wrong")

_COMPARED = ("wealth", "shortfall", "spending", "national_pension")
_law = cache(Law.load)


@cache
def plan_of(name):
    """By its name, or its path less `.json`. Scenarios are compared on the one path with no randomness."""
    document = json.loads((REGRESSION.with_name("households") / f"{name}.json").read_text(encoding="utf-8"))
    household = Household.model_validate(document)
    return CurrentPlan(household, _law(), Planner(_law()).study(household, paths=1))


@cache
def baseline_of(name):
    return Baseline.of(plan_of(name), plan_of(name).household.as_of)


def play(name, messages, model=None):
    """What the last message is understood as. Nothing is run."""
    baseline, stored = baseline_of(name), {}
    for message in messages:
        understood = understand(message, baseline, _law().on(baseline.on), Conversation.model_validate(stored), model)
        stored = understood.conversation.document()
    return understood


def as_read(line):
    """Enough of a reply to judge a line that asks for no figure and no words."""
    understood = play(line["household"], [*line.get("history", ()), line["text"]])
    act, kind = understood.act, understood.kind
    sentence, lookup = understood.sentence, understood.conversation.lookup
    if act is Act.LOOK_UP:
        sentence = own_data.answer(lookup, plan_of(line["household"]).household, lambda: ())
    return {
        "intent": {Act.DECLINE: "UNRELATED", Act.SMALL_TALK: "CHITCHAT"}.get(act, "SIMULATE"),
        "status": "answered" if kind else "fallback" if act is Act.CANNOT else "clarification_needed",
        "answer_kind": kind,
        "scenario": understood.changes,
        "proposal": understood.proposal,
        "question": understood.ask.question,
        "may_not_answer": understood.otherwise is not None,
        "reply": sentence and sentence.text[understood.language or "ko"],
        "figures": sentence and [it.document() for it in sentence.figures],
    }


@cache
def _customer(gotgan, name):
    """One for each household, so that its action plan is made once."""
    return gotgan.add_customer(plan_of(name).household.model_dump(mode="json", exclude_defaults=True))


def as_answered(gotgan, line):
    customer = _customer(gotgan, line["household"])
    for message in [*line.get("history", ()), line["text"]]:
        response = gotgan.chat(customer, message, session_id=f"{line['id']}-{customer}")
    return response["chat"]


def is_the_same(name, got, expected):
    """Whether two scenarios give the same years, however each is written."""
    one, other = Changes.model_validate(got), Changes.model_validate(expected)
    if one == other:
        return True
    try:
        ours, theirs = (plan_of(name).study.simulate(it).years for it in (one, other))
    except BadInput:
        return False
    return len(ours) == len(theirs) and all(
        math.isclose(getattr(year, field), getattr(its, field), rel_tol=0.005, abs_tol=100_000)
        for year, its in zip(ours, theirs, strict=True)
        for field in _COMPARED
    )


def judged(line, chat):
    kinds, name = line["kinds"], line["household"]
    if chat["intent"] != "SIMULATE":
        return "right" if "unrelated" in kinds or (chat["intent"] == "CHITCHAT" and "small_talk" in kinds) else "missed"
    if chat["status"] != "answered":
        if line.get("clarify") and chat["status"] == "clarification_needed":
            return "right"
        is_proposed = "expect" in line and chat["proposal"] is not None
        return "confirmed" if is_proposed and is_the_same(name, chat["proposal"], line["expect"]) else "missed"
    if line.get("clarify") or chat["answer_kind"] not in kinds:
        return "wrong"
    is_labelled = chat["answer_kind"] == "scenario" and "expect" in line
    if is_labelled and (
        chat["question"] != line.get("question") or not is_the_same(name, chat["scenario"], line["expect"])
    ):
        return "wrong"
    values = (it["value"] for it in chat["figures"] or () if not isinstance(it["value"], str))
    if "figure" in line and not any(math.isclose(abs(it), line["figure"], rel_tol=0.01) for it in values):
        return "wrong"
    return "right" if all(re.search(it, chat["reply"]) for it in line.get("mentions", ())) else "missed"


def outcome(gotgan, line):
    """Only a line whose answer has to be read, or that follows advice, goes through a whole turn."""
    chat = as_read(line)
    needs_the_reply = chat["answer_kind"] and chat["reply"] is None and ("figure" in line or "mentions" in line)
    return judged(
        line, as_answered(gotgan, line) if needs_the_reply or chat["may_not_answer"] or _applies(line) else chat
    )


def _applies(line):
    messages = [*line.get("history", ()), line["text"]]
    return len(messages) > 1 and any(Message(it, {}).sign("apply") for it in messages)


def lines_of(path):
    return [it | {"household": str(path.resolve().with_name("households") / it["household"])} for it in read_set(path)]


def main():
    from gotgan import Gotgan

    files = [Path(it) for it in sys.argv[1:] if it != "--list"]
    with tempfile.TemporaryDirectory() as home, Gotgan(home=home) as product:
        for path in files or [it for it in (REGRESSION, HELD_OUT) if it.exists()]:
            counts = Counter()
            for line in lines_of(path):
                counts[result := outcome(product, line)] += 1
                if "--list" in sys.argv and result in ("missed", "wrong"):
                    print(result, line["id"], line["text"])
            shares = (f"{counts[it]} {it} ({counts[it] / counts.total():.1%})" for it in OUTCOMES)
            print(f"{path.stem}, of {counts.total()}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
