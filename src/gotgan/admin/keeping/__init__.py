"""Keeping what is stored, and letting it go: backup, restore and retention."""
