"""These are the small tools that every other part of the model uses."""
