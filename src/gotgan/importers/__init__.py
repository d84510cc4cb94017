"""Turns the files that people have into one household: `readers` read each file alone, and `merging` joins them."""
