"""How long it takes to read a message, by its kind, against one simulation. For accuracy, see evals/chat."""

import statistics
import time
from collections import defaultdict

from evals.chat.score import REGRESSION, plan_of, play
from evals.sets import read_set
from gotgan.retirement.changes import Changes
from gotgan.retirement.planner import Planner

EVERY = 5  # lines


def processor_ms(work, *arguments) -> float:
    started = time.process_time()
    work(*arguments)
    return (time.process_time() - started) * 1000


def main() -> None:
    plan = plan_of("couple")
    study = Planner(plan.law).study(plan.household)
    lines = [it for it in read_set(REGRESSION)[::EVERY] if "history" not in it]
    for line in lines[:50]:
        play(line["household"], [line["text"]])
    simulation = statistics.median(
        processor_ms(study.simulate, Changes(monthly_expense=man * 10_000)) for man in range(240, 270)
    )
    timings = defaultdict(list)
    for line in lines:
        timings[line["kinds"][0]].append(processor_ms(play, line["household"], [line["text"]]))
    print(f"One simulation: {simulation:.1f} ms")
    for kind, times in timings.items():
        median = statistics.median(times)
        print(f"Reading, {kind}: {median:.1f} ms, or {median / simulation:.2f} simulations ({len(times)} messages)")


if __name__ == "__main__":
    main()
