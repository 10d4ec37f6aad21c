"""The commands that run without the window."""
