"""Company research from SEC EDGAR and OpenDART, in which every number links to a filing."""
