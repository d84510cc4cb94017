"""From a projection to what a person reads: rows, findings, the verdict and each year's breakdown."""
