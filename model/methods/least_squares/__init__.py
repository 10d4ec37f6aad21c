"""Least squares is solved from cross-products, in as much precision as the data needs."""
