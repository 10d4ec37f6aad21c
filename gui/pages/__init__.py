"""These are the tabs in the middle of the window."""
