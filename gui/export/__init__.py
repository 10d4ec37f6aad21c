"""Exports that need drawing: figures and the report."""
