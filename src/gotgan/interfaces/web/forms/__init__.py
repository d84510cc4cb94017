"""Forms, derived from the models' fields."""
