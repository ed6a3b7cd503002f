"""Decide from a sample how a file of transactions is laid out."""
