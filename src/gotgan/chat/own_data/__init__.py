"""Answers about what is on file, each down to its rows."""
