"""Files other than delimited text, each read by a library."""
