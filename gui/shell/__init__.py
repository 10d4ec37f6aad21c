"""These put the window together and keep it running."""
