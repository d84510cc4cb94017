"""Runs the agents that a request needs, under one parent run, and gathers their results and evidence."""
