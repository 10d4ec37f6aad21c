"""The sidebar has the choices of the model above, and its results below."""
