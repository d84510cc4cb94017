"""What each row counts as, in view of all the others and of the person's answers."""
