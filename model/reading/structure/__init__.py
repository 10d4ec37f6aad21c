"""These find where the table lies among the cells: its header, its rows, and what is not data."""
