"""The usual draws. Apart from the planner, so that naming them does not import the engine."""

PATHS, MAX_PATHS, SEED = 10_000, 100_000, 2026
