"""Pages, charts and spreadsheets. Import the module you need: `charts` and `templates` load large libraries."""
