"""These fit a curve that is not linear in its parameters, by least squares."""
