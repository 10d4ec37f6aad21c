"""Each level of a category gets a fit of its own, by any method."""
