"""Reading tables, and writing data, results and projects."""
