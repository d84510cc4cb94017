"""One module a feature, each with a `router`. A route makes one service call."""
