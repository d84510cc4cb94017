"""What a household holds and owes in each year, and what its events move: the same on every path of a plan."""
