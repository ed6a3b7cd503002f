"""Guided lessons: TOML files of steps, each a link with a question and an answer."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from explorer.core.errors import InputError
from explorer.core.properties.extremes import breaks_theorem_1
from explorer.tabs.base import View
from explorer.tabs.registry import TABS
from explorer.tabs.table.state import TableState

BUNDLED = Path(__file__).parents[1] / "lessons"
_GOAL = "break-theorem-1"


@dataclass(frozen=True)
class Step:
    title: str
    link: str
    question: str
    answer: str
    goal: str = ""


@dataclass(frozen=True)
class Lesson:
    key: str
    title: str
    steps: list[Step]

    def link(self, number: int) -> str:
        tab, _, query = self.steps[number - 1].link.partition("?")
        params = filter(None, (query, urlencode({"lesson": self.key, "step": number})))
        return f"{tab}?{'&'.join(params)}"


@dataclass(frozen=True)
class CurrentStep:
    lesson: Lesson
    number: int
    reached: bool  # the step has a goal, and the student's table meets it


def _read_step(entry: Any) -> Step:
    step = Step(**entry)
    if not all(isinstance(value, str) for value in entry.values()):
        raise ValueError("every value must be text in quotes")
    path, _, query = step.link.partition("?")
    tab = path.rpartition("/")[2] or "curve"  # a whole address may be pasted in
    if tab not in TABS or step.goal not in ("", _GOAL):
        raise ValueError(f"the step “{step.title}” has an unknown link or goal")
    return Step(**entry | {"link": f"{tab}?{query}"})


def _read(path: Path) -> Lesson:
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return Lesson(path.stem, str(content["title"]), list(map(_read_step, content["step"])))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"The lesson {path.name} cannot be read ({error}). It must be UTF-8 TOML with a title, "
            "and each [[step]] needs a title, a link to a tab, a question and an answer."
        ) from None


def all_lessons(folder: Path | None) -> list[Lesson]:
    """The folder's lessons. They are not cached, so that an edit shows on reloading."""
    paths = sorted((folder or BUNDLED).glob("*.toml"))
    if not paths:
        raise InputError("The lessons folder holds no .toml file. Copy a bundled lesson into it.")
    return [lesson for lesson in map(_read, paths) if lesson.steps]


def current_step(params: dict[str, str], view: View[Any], folder: Path | None) -> CurrentStep | str:
    """The step that the link names, a message if it names none that exists, or else ""."""
    if "lesson" not in params:
        return ""
    try:
        lessons = {lesson.key: lesson for lesson in all_lessons(folder)}
    except InputError as error:
        return str(error)
    if not (lesson := lessons.get(params["lesson"])):
        return f"lesson must be one of {', '.join(lessons)}; got “{params['lesson']:.40}”."
    step = params.get("step", "1")
    if step not in map(str, range(1, len(lesson.steps) + 1)):
        return f"step must be a whole number from 1 to {len(lesson.steps)}; got “{step:.40}”."
    has_goal = bool(lesson.steps[int(step) - 1].goal)
    reached = has_goal and isinstance(view.state, TableState) and breaks_theorem_1(view.state.table)
    return CurrentStep(lesson, int(step), reached)
