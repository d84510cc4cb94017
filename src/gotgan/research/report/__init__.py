"""Puts the branches' sections together as HTML, Markdown and CSV."""
