"""Scores the retirement chat's reading of labelled messages: python -m benchmarks.understanding [FILE...]

Asking back is a miss. Simulating something that the person did not ask for is a misread.
"""

import json
import math
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from gotgan.chat.context import CurrentPlan
from gotgan.chat.one_offs import as_one_lump_sum
from gotgan.chat.understanding import Act, Baseline, Conversation, Understanding, understand
from gotgan.household.model import Household
from gotgan.law import Law
from gotgan.retirement.planner import Planner

SETS = sorted((Path(__file__).parents[1] / "evals").glob("retirement-*.jsonl"))
RIGHT, MISREAD = 0.9, 0.02

# The labels count from this household.
HOUSEHOLD = {
    "as_of": "2027-01-31",
    "members": [
        {
            "role": "self",
            "birth_date": "1969-01-15",
            "sex": "male",
            "retirement_age": 65,
            "gross_monthly_income": 6_000_000,
            "national_pension": {"expected_monthly": 1_400_000, "start_age": 65},
        }
    ],
    "accounts": [{"name": "예금", "kind": "savings", "balance": 280_000_000}],
    "properties": [{"name": "집", "kind": "home", "market_value": 600_000_000}],
    "plan": {
        "monthly_expense": 3_000_000,
        "monthly_saving": 1_000_000,
        "return_rate": 0.04,
        "inflation_rate": 0.02,
        "plan_to_age": 95,
    },
}


@dataclass
class Score:
    total: int = 0
    missed: list[str] = field(default_factory=list)
    misread: list[str] = field(default_factory=list)

    @property
    def right(self) -> int:
        return self.total - len(self.missed) - len(self.misread)


def baseline_of(household: dict) -> Baseline:
    described, law = Household.model_validate(household), Law.load()
    return Baseline.of(CurrentPlan(described, law, Planner(law).study(described)), described.as_of.year)


def play(messages: list[str], baseline: Baseline) -> Understanding:
    stored: dict = {}
    for message in messages:
        understood = understand(message, baseline, Conversation.model_validate(stored))
        stored = understood.conversation.document()
    return understood


def is_right(case: dict, got: Understanding) -> bool:
    if case["intent"] != "SIMULATE":
        return got.intent == case["intent"]
    if case.get("clarify"):
        return got.act is Act.ASK_BACK
    changes, expected = as_one_lump_sum(got.changes, {}).stated(), case["expect"]
    same = changes.keys() == expected.keys() and all(
        math.isclose(changes[it], expected[it], abs_tol=1e-6) for it in expected
    )
    return is_answered(got) and same and got.question == case.get("question")


def is_answered(got: Understanding) -> bool:
    return got.intent == "SIMULATE" and got.act not in (Act.ASK_BACK, Act.OFFER_CORRECTION)


def score(path: Path, baseline: Baseline) -> Score:
    result = Score()
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        messages = [*case.get("history", []), case["text"]]
        got = play(messages, baseline)
        result.total += 1
        if not is_right(case, got):
            read = got.ask_back.reason if got.ask_back else f"{got.act} {got.changes.stated()} {got.question or ''}"
            label = case.get("expect", "clarify" if case.get("clarify") else case["intent"])
            line = f"{' > '.join(messages)} | {read} | labelled {label} {case.get('question', '')}"
            (result.misread if is_answered(got) else result.missed).append(line)
    return result


def main() -> None:
    baseline = baseline_of(HOUSEHOLD)
    for path in map(Path, sys.argv[1:] or SETS):
        started = time.process_time()
        result = score(path, baseline)
        each = (time.process_time() - started) / result.total * 1000
        met = result.right >= RIGHT * result.total and len(result.misread) <= MISREAD * result.total
        print(*(f"  missed: {it}" for it in result.missed), *(f"  MISREAD: {it}" for it in result.misread), sep="\n")
        print(
            f"{path.name}: {result.right}/{result.total} right, {len(result.misread)} misread, {each:.1f} ms a line"
            f" (target {RIGHT:.0%} right, {MISREAD:.0%} misread: {'met' if met else 'MISSED'})"
        )


if __name__ == "__main__":
    main()
