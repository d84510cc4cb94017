"""What a message asks for: words become tokens, tokens conditions, and conditions the steps of a selection."""
