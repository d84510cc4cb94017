"""The kernel's step for a spending rule. `retirement.guardrails` makes its table."""

from gotgan.retirement.engine.layout import CUT_RAIL, LANES, RAISE_RAIL, TARGET_RAIL, Record


def wealth_at(rail: Record, level: float, floor: float) -> float:
    place = (level - floor) / (1 - floor) * (len(rail) - 1)
    below = min(int(place), len(rail) - 2)
    wealth: float = rail[below] + (place - below) * (rail[below + 1] - rail[below])
    return wealth


def level_at(rail: Record, wealth: float, floor: float) -> float:
    steps = 0 * wealth
    for step in range(len(rail) - 1):
        between = max(wealth - rail[step], 0) / max(rail[step + 1] - rail[step], 1)
        steps += max(min(between, 1), wealth >= rail[step + 1])
    return floor + (1 - floor) * steps / (len(rail) - 1)


def adapt(now: Record, year: Record, rails: Record, floor: float) -> None:
    """Guardrails: past either rail, spending moves to the level at which the plan just reaches its confidence."""
    for i in range(LANES):
        wealth, level = now.savings[i] + now.own.account[i] + now.spouse.account[i], now.level[i]
        too_low = wealth < wealth_at(rails[CUT_RAIL], level, floor)
        if now.anyone[i] and (too_low or (level < 1 and wealth > wealth_at(rails[RAISE_RAIL], level, floor))):
            level = now.level[i] = level_at(rails[TARGET_RAIL], wealth, floor)
            now.lowest_level[i] = min(now.lowest_level[i], level)
        now.years_cut[i] += now.anyone[i] * (level < 1) * year.length
