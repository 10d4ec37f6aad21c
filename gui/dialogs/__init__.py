"""These are the dialogs."""
