"""These paint a chart on a canvas, and take the gestures on it."""
