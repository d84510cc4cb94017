"""Whether masking removes each secret and keeps the amounts beside it."""

from pathlib import Path

from evals.sets import read_set
from gotgan.base.privacy import mask

REGRESSION, HELD_OUT = (Path(__file__).with_name(f"{name}.jsonl") for name in ("regression", "held-out"))


def is_right(line):
    masked = mask(line["text"]).text
    hidden = not any(it in masked for it in line["secrets"])
    return hidden and all(it in masked for it in line["keep"]) and mask(masked).text == masked


def missed(lines):
    return [line["id"] for line in lines if not is_right(line)]


if __name__ == "__main__":
    for path in (REGRESSION, HELD_OUT):
        lines = read_set(path)
        print(f"{path.stem}: {len(lines) - len(missed(lines))} of {len(lines)}")
