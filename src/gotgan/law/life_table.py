"""완전생명표."""

from gotgan.law.book import InForce

TABLE_YEAR = 2024


def life_expectancy(law: InForce, age: int, sex: str) -> float:
    """Years left by the period table, with deaths in mid-year."""
    years, alive = 0.0, 1.0
    for dying in law.floats[f"life_table.{sex}"][age:]:
        years += alive * (1 - dying / 2)
        alive *= 1 - dying
    return years


def mortality_ahead(law: InForce, age: int, sex: str) -> list[float]:
    """The chance of dying in each year from now, allowing for the fall in mortality that is projected."""
    *ages, last = law.floats[f"life_table.{sex}"]
    kept = 1 - law.floats[f"life_table.{sex}_improvement"]
    return [dying * kept ** (law.day.year - TABLE_YEAR + year) for year, dying in enumerate(ages[age:])] + [last]
