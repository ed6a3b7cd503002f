"""Write the site into a folder."""

import gzip
import hashlib
import shutil
from contextvars import copy_context
from pathlib import Path

from explorer.charts.screen.common import Json
from explorer.core.errors import InputError
from explorer.pages.assets import asset_files, fingerprint, icon, plotly_script
from explorer.pages.lessons import BUNDLED, all_lessons
from explorer.pages.page import Page
from explorer.pages.rendering import ON_SITE, render
from explorer.pages.share import NOT_SHARED
from explorer.site import built_pages, scope
from explorer.site.runtime import runtime_files
from explorer.site.worker import as_json

MARKER = ".measure-explorer-site"
_STATIC = "explorer-files"  # every name in it changes with its content
_WORKER, _SERVICE_WORKER = "site/worker.js", "site/service_worker.js"


class _SiteFiles(dict[str, bytes]):
    """The content of each file, by its path in the site."""

    def add_compressed(self, name: str, content: bytes) -> Json:
        """Not every server compresses, so the page unpacks it. Some would unpack a .gz file."""
        address = f"{_STATIC}/{name}-{hashlib.sha256(content).hexdigest()[:12]}.bin"
        self[address] = gzip.compress(content, 6, mtime=0)
        return {"address": address, "size": len(self[address])}

    def add_page(self, link: str, page: Page) -> Json:
        file = self.add_compressed("page", as_json(vars(page)).encode())
        return file | {"link": link, "query": page.query}


def _site_files(lesson_folder: Path) -> _SiteFiles:
    ON_SITE.set(True)
    lessons, files = all_lessons(lesson_folder), _SiteFiles()
    links = built_pages.built_links(lessons)
    runtime = runtime_files(lesson_folder, [link for link in links if not scope.needs_data(link)])
    assets = {name: path.read_bytes() for name, path in asset_files("*.*", site=True).items()}
    del assets["shell/dash.js"]
    service_worker = assets.pop(_SERVICE_WORKER)
    assets_url = f"{_STATIC}/assets-{fingerprint(assets.values())}"
    files |= {f"{assets_url}/{name}": content for name, content in assets.items()}
    python = {name: files.add_compressed(name, runtime[name]) for name in sorted(runtime)}
    manifest = {
        "scripts": [name for name in asset_files("*.js") if name in assets],
        "plotly": files.add_compressed("plotly", plotly_script()),
        "python": python,
        "pages": [files.add_page(x, built_pages.built_page(x, lesson_folder)) for x in links],
        "needsApp": files.add_page("", built_pages.needs_app_page(lessons)),
        "dialogs": {
            name: files.add_compressed(name, html.encode())
            for name, html in built_pages.built_dialogs(lesson_folder).items()
        },
        "failure": render("failure.html"),
        "notShared": NOT_SHARED,
        "dataTabs": scope.DATA_TABS,
        "dataParameters": scope.DATA_PARAMETERS,
    }
    frame = {
        "tabs": built_pages.SITE_TABS,
        "icon": icon(),
        "assets": assets_url,
        "styles": [name for name in assets if name.endswith(".css")],
        "modules": [name for name in assets if name.endswith(".js") and name != _WORKER],
    }
    indexes = {
        # Every server finds FOLDER/compare?… if compare is a folder with an index.
        f"{tab}/".lstrip("/"): render("site/index.html", manifest=manifest, tab=tab, **frame)
        for tab in ("", *built_pages.SITE_TABS)
    }
    offline = {
        "version": fingerprint([indexes[""].encode()]),
        "pages": list(indexes),
        "files": list(files),
        "onDemand": python["solver"]["address"],
    }
    files["service-worker.js"] = f"const SITE = {as_json(offline)};\n".encode() + service_worker
    files |= {f"{folder}index.html": html.encode() for folder, html in indexes.items()}
    return files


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
