"""These say what each plot shows, as points and shapes in data coordinates.

The window and figures paint them.
"""
