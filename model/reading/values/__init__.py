"""These go from the texts of a column to numbers, dates or levels."""
