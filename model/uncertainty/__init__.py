"""These work out standard errors, tests and intervals for a fitted model."""
