"""Whether the card chat answers every turn of a conversation as it is labelled.

A line names its `statement`, and may set `partial_prepayment` on it. A turn has a `text` and a `status` (or a list of
right ones), and any of: the `tx_ids` and `parts` selected, a `ceiling` that `payable_amount` must stay within and more
than half fill, and words that the Korean reply `says` or `never` says.
"""

import functools
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from evals.sets import read_set
from gotgan.base.privacy import mask
from gotgan.prepay.dialogue import Dialogue
from gotgan.prepay.memory import Memory
from gotgan.prepay.statement import Statement

REGRESSION, HELD_OUT = (Path(__file__).with_name(f"{name}.jsonl") for name in ("regression", "held-out"))

_NOW = datetime(2026, 1, 1, tzinfo=UTC)  # any moment: a statement brings its own date


class Score(NamedTuple):
    missed: list[str]
    misread: list[str]  # of those, the ones that proposed something else, rather than asking or declining
    unwanted_payments: list[str]


def score(lines):
    found = Score([], [], [])
    for line in lines:
        wrong = [answer.status for turn, answer in played(line) if not is_right(turn, answer)]
        counts = (wrong, "select_proposed" in wrong, "pay_confirmed" in wrong)
        for ids, counted in zip(found, counts, strict=True):
            ids.extend([line["id"]] if counted else [])
    return found


def played(line):
    texts = [turn["text"] for turn in line["turns"]]
    for count, turn in enumerate(line["turns"], 1):
        yield turn, _answer_to(line["statement"], line.get("partial_prepayment", False), *texts[:count])


def is_right(turn, answer):
    allowed = turn["status"] if isinstance(turn["status"], list) else [turn["status"]]
    reply, selection = answer.sentence.text.ko, answer.selection
    if (
        answer.status not in allowed
        or turn.get("says", "") not in reply
        or ("never" in turn and turn["never"] in reply)
    ):
        return False
    if selection is None:
        return True
    if "ceiling" in turn:
        return turn["ceiling"] / 2 < selection.payable_amount <= turn["ceiling"]
    parts = {part.tx_id: part.principal for part in selection.parts}
    return ({*selection.tx_ids}, parts) == ({*turn.get("tx_ids", ())}, turn.get("parts", {}))


@functools.cache  # many conversations open alike
def _answer_to(statement, in_parts, *messages):
    memory = _answer_to(statement, in_parts, *messages[:-1]).memory if messages[1:] else _opening(statement, in_parts)
    return Dialogue(memory, memory.charges(_NOW), _NOW, timedelta(minutes=5)).hear(mask(messages[-1]).text)


@functools.cache
def _opening(name, in_parts):
    statement = Statement.model_validate_json((Path(__file__).with_name("statements") / f"{name}.json").read_bytes())
    return Memory(statement=statement.model_copy(update={"partial_prepayment": in_parts}), received_at=_NOW)


if __name__ == "__main__":
    for path in (REGRESSION, HELD_OUT):
        total, found = len(lines := read_set(path)), score(lines)
        print(
            f"{path.stem}: {total - len(found.missed)} of {total} conversations right, {len(found.misread)} misread,"
            f" {len(found.unwanted_payments)} unwanted payments"
        )
