"""Least squares: from a description of the model to its figures, one stage to a file."""
