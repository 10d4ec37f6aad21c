"""This is the .slopewise file: a zip of one JSON description and the tables' parts. See docs/files.md."""
