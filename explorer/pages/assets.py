"""The styles and scripts, and how a page names them."""

import hashlib
from collections.abc import Iterable
from importlib.resources import files as package_files
from pathlib import Path


def assets_folder() -> Path:
    package = Path(__file__).parents[1]
    for folder in package / "_assets", package.parent / "assets":  # a wheel, or a checkout
        if (folder / "shell" / "main.js").exists():
            return folder
    raise RuntimeError("The assets folder is missing. Install Measure Explorer again.")


def asset_files(pattern: str, *, site: bool = False) -> dict[str, Path]:
    """The assets that match, by their path in the folder. Shared styles come before the others.

    Those of the static site are left out unless ``site`` is set.
    """
    folder = assets_folder()
    paths = (file for file in folder.rglob(pattern) if site or file.parent != folder / "site")
    files = {file.relative_to(folder).as_posix(): file for file in paths}
    return dict(sorted(files.items(), key=lambda named: (named[1].parent.name != "styles", named)))


def fingerprint(contents: Iterable[bytes]) -> str:
    """For an address that changes with the content, so that browsers may cache it for good."""
    return hashlib.sha256(b"".join(contents)).hexdigest()[:10]


def icon() -> str:
    return (assets_folder() / "styles/icon.svg").read_text(encoding="utf-8")


def plotly_script() -> bytes:
    return (package_files("plotly") / "package_data" / "plotly.min.js").read_bytes()
