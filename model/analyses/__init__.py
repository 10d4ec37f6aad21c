"""These answer questions about a fitted model."""
