"""Financial health: sixteen rules and a score in five areas. `diagnosis.diagnose` is the pure whole."""
