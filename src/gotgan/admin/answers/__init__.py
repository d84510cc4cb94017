"""Finding an answer that was given, with all that it rested on."""
