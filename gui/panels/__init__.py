"""The panels beside and beneath the plot."""
