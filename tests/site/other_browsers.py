"""Firefox and WebKitGTK, which Playwright can drive only in its own builds.

Each yields two functions: one opens an address, and one runs a script and returns its result.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager
from urllib.request import Request

import pytest

from tests.helpers import eventually, free_port, open_url


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found and "CI" not in os.environ:
        pytest.skip(f"no {names[0]} here")
    return found


@contextmanager
def marionette():
    binary = _program("firefox-esr", "firefox")
    if "CI" not in os.environ:  # Mozilla's driver needs telnetlib, which Python 3.13 dropped
        pytest.importorskip("marionette_driver.marionette", exc_type=ImportError)
    from marionette_driver.marionette import Marionette

    offline = {"network.proxy.type": 0, "network.dns.disabled": True}
    browser = Marionette(
        bin=binary, port=free_port(), headless=True, prefs=offline, gecko_log=os.devnull
    )
    try:
        browser.start_session()
        browser.set_window_rect(width=1280, height=900)
        browser.timeout.implicit = 60
        yield browser
    finally:
        browser.cleanup()


@contextmanager
def firefox():
    with marionette() as browser:
        yield browser.navigate, lambda script: browser.execute_script(script, sandbox=None)


@contextmanager
def webkit():
    port = free_port()
    command = [_program("xvfb-run"), "-a", _program("WebKitWebDriver"), f"--port={port}"]

    def post(path, **body):
        request = Request(f"http://127.0.0.1:{port}/{path}", json.dumps(body).encode())
        with open_url(request, timeout=120) as response:
            return json.load(response)["value"]

    def is_listening():
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", port))

    driver = subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL)
    try:
        eventually(is_listening)
        session = "session/" + post("session", capabilities={})["sessionId"]
        yield (
            lambda url: post(f"{session}/url", url=url),
            lambda script: post(f"{session}/execute/sync", script=script, args=[]),
        )
    finally:
        os.killpg(driver.pid, signal.SIGTERM)  # with its X server and its browser
        driver.wait()
