"""These hold the document, its history, and the session through which it changes."""
