"""A rule's 2×2 table, with its tests and intervals."""
