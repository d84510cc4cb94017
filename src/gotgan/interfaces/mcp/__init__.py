"""Gotgan's tools for any assistant, over the Model Context Protocol."""
