"""From a household and its what-ifs to events, and from what those leave to the columns that the kernel reads."""
