"""These commands run without the window."""
