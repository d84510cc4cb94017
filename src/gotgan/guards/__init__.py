"""What a model may see and say."""
