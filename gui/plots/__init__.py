"""Canvases: painting a chart, and the gestures on it."""
