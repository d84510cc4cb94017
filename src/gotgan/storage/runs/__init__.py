"""Runs: committed before they start, leased while they last, and stored whole when they end."""
