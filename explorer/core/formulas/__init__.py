"""Formulas in a, b, c and d: how they are read, evaluated and typeset, and the built-in ones."""
