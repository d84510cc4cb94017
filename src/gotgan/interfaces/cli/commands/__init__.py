"""One module a command. `command` is a function, or a `typer.Typer` for a group.

`gotgan --help` imports them all, so each imports the product inside its function.
"""
