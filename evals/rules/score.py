"""Scores the finding of rule entries: `python -m evals.rules.score [FILE ...]`.

A line's `entries` are those that answer it, and an empty list means that none does.
"""

import sys
from collections import Counter
from pathlib import Path

from evals.sets import read_set
from gotgan.chat import rules

SETS = [Path(__file__).with_name("regression.jsonl")]


def outcome(line):
    """`offered` is a right entry among the nearest three, and `wrong` a sure answer to another question."""
    match, wanted = rules.find(line["text"]), set(line["entries"])
    if match.fit is rules.Fit.SURE:
        return "right" if wanted.intersection(match.entries) else "wrong"
    if not wanted:
        return "declined"
    return "offered" if wanted.intersection(match.entries) else "missed"


def main(paths):
    for path in paths:
        lines = read_set(path)
        counts, answerable = Counter(map(outcome, lines)), sum(bool(it["entries"]) for it in lines)
        print(
            f"{Path(path).name}: of {answerable} with an entry, {counts['right']} right, {counts['offered']} offered"
            f" and {counts['missed']} missed; of {len(lines) - answerable} with none, {counts['declined']} declined;"
            f" {counts['wrong']} of {len(lines)} wrong"
        )


if __name__ == "__main__":
    main(sys.argv[1:] or SETS)
