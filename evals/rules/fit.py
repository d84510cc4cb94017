"""Fits `chat/rules/fitted.npz`: `python -m evals.rules.fit`. Run it after a change to the entries' questions or words.

It learns from the entries' own wordings, `examples.jsonl` and `regression.jsonl`.
First comes a ridge regression for each entry. Then each example is scored as if it had been left out, and a
conditional logit learns from those scores and the other signs how likely a candidate is to be the answer.
"""

import hashlib
import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evals.sets import read_set
from gotgan.base.messages import Language
from gotgan.chat.rules import finding, likeness
from gotgan.chat.rules.book import entries
from gotgan.chat.rules.profiles import profile, read
from gotgan.chat.rules.signs import Knowledge, candidates
from gotgan.chat.rules.subjects import settled
from gotgan.chat.rules.words import Reading, vocabulary

COLUMNS = (*entries(), likeness.NO_ENTRY)
ALL = ""  # counts an entry's examples, beside the notions that they hold
RIDGE = 0.15
LEAST_WEIGHT = 0.02
STEPS, DECAY = 15, 0.5
WITHOUT_ITS_ENTRY = 0.03  # the weight of a case with its entry taken away, since a neighbour often does answer it


class Example(NamedTuple):
    reading: Reading
    right: tuple[str, ...]  # the first is the best, and none means that no entry answers it
    source: str


def examples():
    for it in entries().values():
        yield from (Example(read(text), (it.id,), "cues") for text in (it.question.ko, it.question.en, *it.cues))
        for text in (part[language] for part in (it.verdict, it.detail) for language in Language):
            yield Example(read(re.sub(r"\{.*?\}", " ", text)), (it.id,), "answers")
        yield from (Example(read(text), (it.id,), "asks") for text in it.asks)
    for name in ("examples", "regression"):
        for line in read_set(Path(__file__).with_name(f"{name}.jsonl")):
            yield Example(settled(vocabulary().read(line["text"])), tuple(line["entries"]), name)


def digest():
    """Of what the fitted file must agree with."""
    wordings = [(it.id, it.question.ko, it.question.en, it.cues, it.asks) for it in entries().values()]
    return hashlib.sha256(repr((wordings, vocabulary().forms)).encode()).hexdigest()


def inverse(matrix):
    """Of a positive definite matrix, by halves: NumPy's own works in double precision, and takes four times as long."""
    if (half := len(matrix) // 2) < 200:
        return np.linalg.inv(matrix)
    first = inverse(matrix[:half, :half])
    across = first @ matrix[:half, half:]
    second = inverse(matrix[half:, half:] - matrix[half:, :half] @ across)
    corner = -across @ second
    return np.block([[first - corner @ across.T, corner], [corner.T, second]])


def regress(known, rows):
    """Each term's weights, and each example's scores had it been left out, which the dual form gives exactly."""
    holders = defaultdict(list)
    for place, row in enumerate(rows):
        for term, value in row.items():
            holders[term].append((place, value))
    columns = {term: (np.array([at for at, _ in it]), np.float32([x for _, x in it])) for term, it in holders.items()}
    kernel, common = np.eye(len(rows), dtype=np.float32) * np.float32(RIDGE), []
    for places, values in columns.values():
        if len(places) > len(rows) / 50:
            common.append(np.bincount(places, values, len(rows)).astype(np.float32))
        else:
            kernel[np.ix_(places, places)] += np.outer(values, values)
    kernel += (dense := np.array(common)).T @ dense
    wanted, order = np.zeros((len(rows), len(COLUMNS)), np.float32), {it: at for at, it in enumerate(COLUMNS)}
    for place, it in enumerate(known):
        wanted[place, [order[name] for name in it.right[1:]]] = 0.5
        wanted[place, order[it.right[0] if it.right else likeness.NO_ENTRY]] = 1
    inverted = inverse(kernel)
    dual = inverted @ wanted
    weights = {term: values @ dual[places] for term, (places, values) in columns.items()}
    return weights, wanted - dual / np.diag(inverted)[:, None]


def shares(held):
    return {notion: round(count / held[ALL], 2) for notion, count in sorted(held.items()) if notion != ALL}


def left_out(example, own_terms, scores, counts, told, total):
    """Its candidates, with nothing known that only the example itself taught."""
    first = example.right[0] if example.right else None

    @cache
    def without(name):
        whole = profile(name)
        kept = tuple(it for it in whole.wordings if it is not example.reading)
        return whole if len(kept) == len(whole.wordings) else replace(whole, wordings=kept)

    def notions(name):
        return shares(told[name] - Counter((ALL, *example.reading.notions)) if name == first else told[name])

    rarity = cache(lambda term: likeness.rarity_of(counts[term] - (term in own_terms), total))
    by_entry = dict(zip(COLUMNS, scores.tolist(), strict=True))
    return candidates(example.reading, Knowledge(by_entry, without, notions, rarity))


def judge(cases):
    """A conditional logit, with no entry as one more choice, by Newton's method."""
    choices = []
    for example, found in cases:
        is_right = [it.entry in example.right for it in found]
        choices.append((found, is_right, 0.5 if example.source == "asks" else 1))
        if any(is_right) and (rest := [it for it in found if it.entry not in example.right]):
            choices.append((rest, [False] * len(rest), WITHOUT_ITS_ENTRY))
    signs = np.array([list(it.signs.values()) for found, _, _ in choices for it in found])
    right = np.array([it for _, is_right, _ in choices for it in is_right])
    lengths = np.array([len(found) for found, _, _ in choices])
    case, starts = np.repeat(np.arange(len(choices)), lengths), np.cumsum(lengths) - lengths
    weights, worth = np.array([it for *_, it in choices]), np.zeros(signs.shape[1])
    for _ in range(STEPS):
        odds = np.exp(signs @ worth)
        chances = odds / (1 + np.bincount(case, odds))[case]
        among_right = odds * right / (np.bincount(case, odds * right) + 1e-30)[case]
        means = np.add.reduceat(signs * chances[:, None], starts)
        slope = (weights[case] * (among_right - chances)) @ signs - DECAY * worth
        curve = (signs.T * (weights[case] * chances)) @ signs - (means.T * weights) @ means
        step = np.linalg.solve(curve + DECAY * np.eye(len(worth)), slope)
        worth += step / max(np.abs(step).max() / 2, 1)
    return worth


def save(weights, counts, told, total, worth):
    def text(lines):
        return np.frombuffer("\n".join(lines).encode(), np.uint8)

    kept = {term: np.flatnonzero(np.abs(weights[term]) >= LEAST_WEIGHT) for term in sorted(weights)}
    asked = (f"{finding.bare(it.question[language])} {it.id}" for it in entries().values() for language in Language)
    np.savez_compressed(
        likeness.FITTED,
        entries=text(entries()),
        questions=text(asked),
        told=text(" ".join(f"{notion} {share}" for notion, share in shares(told[it]).items()) for it in entries()),
        terms=text(kept),
        digest=text([digest()]),
        examples=total,
        counts=np.uint16([counts[it] for it in kept]),
        lengths=np.uint16([len(it) for it in kept.values()]),
        columns=np.concatenate(list(kept.values())).astype(np.uint16),
        weights=np.rint(np.concatenate([weights[term][it] for term, it in kept.items()]) / likeness.STEP).astype(
            np.int16
        ),
        worth=worth,
    )


def outcome(example, found, worth):
    if sure := finding.answering(finding.likeliest(found, worth), example.reading) if found else ():
        return "wrong" if set(sure).isdisjoint(example.right) else "right" if len(sure) == 1 else "one of two"
    return "unanswered" if example.right else "declined"


def fit():
    known = list(examples())
    terms = [likeness.terms(it.reading) for it in known]
    counts, told = Counter(term for it in terms for term in it), defaultdict(Counter)
    for it in (it for it in known if it.right and it.source != "answers"):
        told[it.right[0]].update((ALL, *it.reading.notions))
    rarity = cache(lambda term: likeness.rarity_of(counts[term], len(known)))
    weights, scores = regress(known, [likeness.weighed(it, rarity) for it in terms])
    cases = [
        (it, left_out(it, terms[place], scores[place], counts, told, len(known)))
        for place, it in enumerate(known)
        if it.source not in ("cues", "answers")
    ]
    worth = judge([it for it in cases if it[1]])
    save(weights, counts, told, len(known), worth)
    return cases, worth


def report(cases, worth):
    for source in ("asks", "examples", "regression"):
        counts = Counter(outcome(*it, worth) for it in cases if it[0].source == source)
        print(f"{source}, each left out:", ", ".join(f"{count} {name}" for name, count in counts.most_common()))


if __name__ == "__main__":
    report(*fit())
