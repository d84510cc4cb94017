"""Real servers, invented households and recorded services, for tests, evaluations and benchmarks alike."""
