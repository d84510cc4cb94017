"""Fits `chat/rules/weights.toml`: `python -m evals.rules.fit`. Run it after a large change to the entries or words.

Each of the entries' `asks` is tried against an index that was built without it, once as it is and once with its entry
taken away, when the right answer is none. The regression set joins them. The held-out set is never read.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from evals.sets import read_set
from gotgan.chat.rules import finding
from gotgan.chat.rules.book import entries
from gotgan.chat.rules.index import Index, index
from gotgan.chat.rules.signs import candidates
from gotgan.chat.rules.subjects import settled
from gotgan.chat.rules.words import vocabulary

FOLDS = 6
WITHOUT_ITS_ENTRY = 0.1  # the weight of such a case, since a neighbouring entry often does answer it
RIDGE = 0.1


def cases():
    """(The reading, its candidates, the entries that are right.)"""
    book = list(entries().values())
    for fold in range(FOLDS):
        held = {it.id: it.asks[(fold + place) % FOLDS :: FOLDS] for place, it in enumerate(book)}
        partial = Index(replace(it, asks=tuple(ask for ask in it.asks if ask not in held[it.id])) for it in book)
        for name, asks in held.items():
            yield from (_case(partial, ask, {name}) for ask in asks)
    for line in read_set(Path(__file__).with_name("regression.jsonl")):
        yield _case(index(), line["text"], set(line["entries"]))


def _case(some_index, text, right):
    reading = settled(vocabulary().read(text))
    return reading, candidates(some_index, reading), right


def fit(all_cases):
    """A conditional logit with no entry as one more choice, by Newton's method."""
    names = list(next(found for _, found, _ in all_cases if found)[0].signs)
    choices = []
    for _, found, right in all_cases:
        signs = np.array([*([it.signs[name] for name in names] for it in found), [0] * len(names)], float)
        is_right = np.array([*(it.entry in right for it in found), not right])
        if is_right.any():
            choices.append((signs, is_right, 1))
        if right:
            choices.append((signs[~is_right], np.arange((~is_right).sum()) == (~is_right).sum() - 1, WITHOUT_ITS_ENTRY))
    weights = np.zeros(len(names))
    for _ in range(20):
        slope, curve = -RIDGE * weights, RIDGE * np.eye(len(names))
        for signs, is_right, weight in choices:
            odds = np.exp(signs @ weights - (signs @ weights).max())
            chances, among_right = odds / odds.sum(), odds * is_right / (odds * is_right).sum()
            mean = chances @ signs
            slope += weight * (among_right @ signs - mean)
            curve += weight * ((signs.T * chances) @ signs - np.outer(mean, mean))
        step = np.linalg.solve(curve, slope)
        weights += step / max(np.abs(step).max(), 1)
    return {name: round(float(it), 3) for name, it in zip(names, weights, strict=True)}


def verdicts(all_cases, weights):
    """For each case that may be answered: the probability, and whether the entry is right."""
    for reading, found, right in all_cases:
        for chance, best in finding.likeliest(found, weights)[:1]:
            if finding.may_answer(best, reading):
                yield chance, best.entry in right


def main():
    all_cases = list(cases())
    weights = fit(all_cases)
    heading = "# The log odds that each sign of `signs.py` adds. Written by `python -m evals.rules.fit`.\n"
    text = heading + "".join(f"{name} = {weight}\n" for name, weight in weights.items())
    Path(finding.__file__).with_name("weights.toml").write_text(text, "utf-8")
    judged, answerable = list(verdicts(all_cases, weights)), sum(bool(right) for *_, right in all_cases)
    for bar in (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9):
        sure = [is_right for chance, is_right in judged if chance >= bar]
        print(f"from {bar}: {sum(sure) / answerable:.1%} right, {sure.count(False) / len(all_cases):.1%} wrong")


if __name__ == "__main__":
    main()
