"""Labelled sets, a folder for each task, each with the code that scores it."""
