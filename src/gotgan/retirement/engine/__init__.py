"""The simulation proper: numbers in and numbers out, with no wording."""
