"""These lines allow for errors in x as well as in y."""
