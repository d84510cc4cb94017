"""The outside services, each behind one rate limiter, the disk cache and typed errors."""
