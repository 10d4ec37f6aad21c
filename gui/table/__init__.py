"""These are the data table, and the small tables of results."""
