"""The dialogs that are the same for every view."""

from pathlib import Path

from explorer.core.properties.definitions import PROPERTIES
from explorer.pages.lessons import all_lessons
from explorer.pages.rendering import render

FIXED_DIALOGS = ("lessons", "glossary", "cite")


def fixed_dialog(name: str, lessons: Path | None) -> str:
    if name == "lessons":
        return render("dialogs/lessons.html", lessons=all_lessons(lessons))
    return render(f"dialogs/{name}.html", ex1=PROPERTIES["ex1"])
