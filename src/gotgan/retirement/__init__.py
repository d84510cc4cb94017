"""How long a household's money lasts under Korean law, and what would make it last. Start at `planner`."""
