"""These go from the bytes of a text file to its cells."""
