"""Writing data and results, and keeping projects."""
