"""These are the panels beside and beneath the plot."""
