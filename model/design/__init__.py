"""These turn a formula and a table into usable rows and columns, which every method shares."""
