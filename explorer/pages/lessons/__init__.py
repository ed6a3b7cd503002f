"""Guided lessons and their exercises."""

from explorer.pages.lessons.reading import BUNDLED, Lesson, all_lessons

__all__ = ["BUNDLED", "Lesson", "all_lessons"]
