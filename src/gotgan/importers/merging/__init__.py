"""Joins readings into one household. Nothing here depends on the order in which the files were given."""
