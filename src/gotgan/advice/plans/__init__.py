"""What a household should do and by when, what became of it, and whom an adviser should call."""
