"""These search among a model's terms for the subsets that fit best."""
