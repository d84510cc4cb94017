"""What to do: solved values, the best strategy, levers, stresses and scenarios."""
