"""Proofs for all tables, by algebra and a solver."""
