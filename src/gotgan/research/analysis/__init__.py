"""Pure analysis: from what a branch collected to sentences, tables and charts whose every number is traced."""
