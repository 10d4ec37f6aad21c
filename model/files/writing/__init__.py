"""These are the writers. Each replaces its target atomically and keeps the user's text as text."""
