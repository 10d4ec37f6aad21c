"""These are the small widgets, colours and helpers that all views share."""
