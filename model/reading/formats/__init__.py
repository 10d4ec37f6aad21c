"""These read files other than delimited text, each by a library."""
