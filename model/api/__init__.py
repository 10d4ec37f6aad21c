"""These are the classes and functions for scripts."""
