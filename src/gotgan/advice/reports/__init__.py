"""What a person reads: the household report, and the evidence behind a run."""
