"""A household: its model, and its append-only versions. `store` and `service` hold the SQL."""
