"""This is the table: immutable columns, the order of rows, and the edits that make new tables."""
