"""Guided lessons and their exercises."""

from explorer.pages.lessons.reading import BUNDLED, all_lessons

__all__ = ["BUNDLED", "all_lessons"]
