"""The dialogs behind the header's buttons. Each is fetched when it opens."""

from urllib.parse import SplitResult, urlsplit

from flask import Blueprint, abort, current_app, request

from explorer.core.errors import InputError
from explorer.core.properties.definitions import PROPERTIES
from explorer.pages.lessons import all_lessons
from explorer.pages.rendering import render

routes = Blueprint("dialogs", __name__)


@routes.errorhandler(InputError)
def explain(error: InputError) -> str:
    return render("dialogs/problem.html", problem=str(error))


@routes.get("/dialog/<any(glossary, cite):name>")
def _fixed(name: str) -> str:
    return render(f"dialogs/{name}.html", ex1=PROPERTIES["ex1"])


@routes.get("/dialog/lessons")
def _lessons() -> str:
    return render("dialogs/lessons.html", lessons=all_lessons(current_app.config["LESSONS"]))


def page_link() -> SplitResult:
    try:
        return urlsplit(request.args["link"])
    except ValueError:
        abort(400)
