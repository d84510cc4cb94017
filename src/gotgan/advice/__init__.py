"""A stored run and its report, for one customer or the whole book."""
