"""Formulas are parsed, evaluated, solved and written out here. They are never run as code."""
