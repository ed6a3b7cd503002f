"""Write the site into a folder."""

import gzip
import shutil
from contextvars import copy_context
from pathlib import Path

from explorer.charts.screen.common import Json
from explorer.core.errors import InputError
from explorer.pages import assets
from explorer.pages.lessons import BUNDLED, all_lessons
from explorer.pages.rendering import ON_SITE, render
from explorer.pages.share import NOT_SHARED
from explorer.site import built_pages, scope
from explorer.site.runtime import runtime_files
from explorer.site.worker import as_json

MARKER = ".measure-explorer-site"
_STATIC = "explorer-files"  # every name in it changes with its content


def _site_files(lesson_folder: Path) -> dict[str, bytes]:
    """The content of each file, by its path in the site."""
    ON_SITE.set(True)
    steps = built_pages.steps_of(all_lessons(lesson_folder))
    scripts = assets.module_sources(site=True)
    links = built_pages.built_links(steps)
    runtime = runtime_files(lesson_folder, [link for link in links if not scope.needs_data(link)])
    pages = {link: built_pages.built_page(link, lesson_folder) for link in links}
    served = assets.served_assets(site=True) | {"worker.js": scripts["worker.js"].encode()}
    assets_url = f"{_STATIC}/assets-{assets.fingerprint(served.values())}"
    files = {f"{assets_url}/{name}": content for name, content in served.items()}

    def compressed(name: str, content: bytes) -> Json:
        """Not every server compresses, so the page unpacks it. Some would unpack a .gz file."""
        address = f"{_STATIC}/{name}-{assets.fingerprint([content])}.bin"
        files[address] = gzip.compress(content, mtime=0)
        return {"address": address, "size": len(files[address])}

    python = {name: compressed(name, runtime[name]) for name in sorted(runtime)}
    manifest = {
        "scripts": [name for name in assets.module_sources() if name != "dash.js"],
        "worker": f"{assets_url}/worker.js",
        "plotly": compressed("plotly", assets.plotly_script()),
        "python": python,
        "pages": [
            compressed("page", as_json(vars(page)).encode()) | {"link": link, "query": page.query}
            for link, page in pages.items()
        ],
        "varied": [link for link, step in steps.items() if step.exercise and step.exercise.varies],
        "needsApp": compressed("page", as_json(vars(built_pages.needs_app_page(steps))).encode()),
        "dialogs": {
            name: compressed(name, html.encode())
            for name, html in built_pages.built_dialogs(lesson_folder).items()
        },
        "failure": render("failure.html"),
        "notShared": NOT_SHARED,
        "dataTabs": scope.DATA_TABS,
        "dataParameters": scope.DATA_PARAMETERS,
    }
    frame = {"tabs": built_pages.SITE_TABS, "icon": assets.icon(), "assets": assets_url}
    # Every server finds FOLDER/compare?… if compare is a folder with an index.
    indexes = {
        folder: render("site/index.html", manifest=manifest, in_folder=folder, **frame).encode()
        for folder in ("", *(f"{tab}/" for tab in built_pages.SITE_TABS))
    }
    offline = {
        "version": assets.fingerprint(indexes.values()),  # browsers update when this file changes
        "pages": list(indexes),
        "files": list(files),
        "onDemand": python["solver"]["address"],
    }
    service_worker = f"const SITE = {as_json(offline)};\n{scripts['service_worker.js']}"
    files["service-worker.js"] = service_worker.encode()
    return files | {f"{folder}index.html": html for folder, html in indexes.items()}


def build_site(folder: Path, lessons: Path | None = None) -> None:
    """In a folder from an earlier build, files that the user has added beside the site stay."""
    try:
        if folder.exists() and not (folder / MARKER).exists() and any(folder.iterdir()):
            raise InputError(
                f"{folder} holds files that this command did not write. Name a new or empty folder."
            )
        files = copy_context().run(_site_files, lessons or BUNDLED)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / MARKER).write_text("measure-explorer site wrote this folder, and may again.\n")
        shutil.rmtree(folder / _STATIC, ignore_errors=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot use {error.filename or folder}: {error.strerror}.") from None
