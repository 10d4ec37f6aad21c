"""These write data and results, and keep projects."""
