"""A spec says what to fit, and leads through a design and a method to an outcome."""
