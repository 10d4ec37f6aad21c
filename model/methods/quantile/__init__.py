"""A quantile line has a chosen share of the rows below it."""
