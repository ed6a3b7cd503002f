"""The measure-explorer command: serve the app, or export a link to a file."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from explorer.core.errors import InputError


def _public_url(text: str) -> str:
    if not text:
        return ""
    url = text.strip() if "://" in text else f"http://{text.strip()}"
    if not re.fullmatch(r"https?://[^\s/?#]+(/[^\s?#]*)?", url):
        raise argparse.ArgumentTypeError(f"write it as http://192.168.1.5:8050; got {text!r}")
    return url.rstrip("/") + "/"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "measure-explorer", description="See the geometry of association-rule measures."
    )
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
    parser.add_argument(
        "--port", type=int, default=os.environ.get("PORT") or 8050, help="else $PORT, or 8050"
    )
    parser.add_argument(
        "--public-url",
        type=_public_url,
        default=os.environ.get("MEASURE_EXPLORER_PUBLIC_URL", ""),
        metavar="URL",
        help="the address that Share gives, as for a container; else $MEASURE_EXPLORER_PUBLIC_URL",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--prefix", default="", help="the path that a proxy puts before each page")
    parser.add_argument("--lessons", type=Path, metavar="FOLDER", help="your own lesson files")
    export = parser.add_subparsers(dest="command").add_parser(
        "export", help="rebuild a figure or table from its link, without a server"
    )
    export.add_argument("link", help="the address of a tab or of an export, in quotes")
    export.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        help="a .pdf, .svg, .png, .tex, .csv, .xlsx or .html file",
    )
    export.add_argument("--data", type=Path, help="the file that was uploaded, if any")
    export.add_argument(
        "--transactions", type=Path, help="the transactions that were added to a rule list, if any"
    )
    return parser


def _export(options: argparse.Namespace) -> None:
    from explorer.pages.link_view import LinkedView

    LinkedView(options.link, options.data, options.transactions).save(options.output)


def _serve(options: argparse.Namespace) -> None:
    from explorer.server.serving import serve

    serve(
        options.host,
        options.port,
        prefix=options.prefix,
        public_url=options.public_url,
        lessons=options.lessons,
        browser=not options.no_browser,
    )


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    try:
        (_export if options.command == "export" else _serve)(options)
    except InputError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
