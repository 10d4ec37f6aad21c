"""These go from a file as people save it to a typed table. `reader.read_table` is the way in."""
