"""The HTTP service. `server.create_api` builds it; each module in `routes` has a `router`."""
