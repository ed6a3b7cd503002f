"""Measures over many tables: normalizations, rankings and the space of all tables."""
