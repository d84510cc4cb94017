"""Quarterly statements from filed facts. Pure, and light to import: no network, database or graph."""
