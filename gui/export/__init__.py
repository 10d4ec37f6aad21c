"""These are exports that need drawing: figures and the report."""
