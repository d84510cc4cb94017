"""Records: the database, runs, evidence, audit chains and conversations."""
