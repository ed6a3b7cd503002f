"""Where the styles and scripts are."""

from pathlib import Path


def assets_folder() -> Path:
    package = Path(__file__).parents[1]
    for folder in package / "_assets", package.parent / "assets":  # a wheel, or a checkout
        if (folder / "shell" / "main.js").exists():
            return folder
    raise RuntimeError("The assets folder is missing. Install Measure Explorer again.")


def asset_files(pattern: str) -> dict[str, Path]:
    """The assets that match, by their path in the folder. Shared styles come before the others."""
    folder = assets_folder()
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob(pattern)}
    return dict(sorted(files.items(), key=lambda named: (named[1].parent.name != "styles", named)))
