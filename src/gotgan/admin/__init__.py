"""Keys, export, erasure and probes."""
