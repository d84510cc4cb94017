"""Findings, and the graph that ties each to the rows that fired it."""
