"""Diagnoses every customer, in shards that can be done in any order, by any process, any number of times."""
