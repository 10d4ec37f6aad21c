"""The data table, and the small tables of results."""
