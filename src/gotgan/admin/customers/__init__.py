"""A customer across every store: finding one, exporting all that is held, and erasing it."""
