"""The processes in which jobs run. They stay warm, since their imports alone take seconds."""

import multiprocessing.resource_tracker
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NamedTuple

from loky.backend import get_context, resource_tracker
from pebble import ProcessPool

from explorer.core import progress
from explorer.tabs import result_cache

_REPORT_SECONDS = 0.1
_reports: Any = None  # in a worker, the pipe to the server


class Lane(NamedTuple):
    """Workers of one priority. Pages are built in the server itself, ahead of all of them."""

    niceness: int
    warm: int  # workers that stay even when idle
    most: int
    preload: tuple[str, ...]  # imported before a worker takes its first job
    reuses: bool = True  # if not, a worker ends with its job, which frees the job's memory


_READING = "explorer.tabs.files.trial", "explorer.tabs.thresholds.jobs"
_DRAWING = "explorer.pages.exports.files", "explorer.charts.paper.figure"
SHORT = Lane(niceness=3, warm=2, most=5, preload=(*_READING, *_DRAWING, "explorer.tabs.space.view"))
LONG = Lane(niceness=15, warm=0, most=4, preload=("explorer.tabs.space.view",))
LARGE_FILES = Lane(niceness=17, warm=0, most=2, preload=(), reuses=False)


class Worker:
    """One process. As a pool of its own, it can be ended without disturbing another job."""

    def __init__(self, lane: Lane, lifeline: Any, reports: Any) -> None:
        self.lane, self._started = lane, time.monotonic()
        self._pool = ProcessPool(
            1,
            initializer=_start_worker,
            initargs=(lane.niceness, lifeline, reports),
            context=get_context("loky"),  # unlike spawn, it does not run __main__ again
        )
        with _ctrl_c_blocked():  # the first task starts the process
            self.task: Future[Any] = self._pool.schedule(_import, lane.preload)
        self.warming = self.task

    @property
    def seconds_since_start(self) -> float:
        """Of its latest job, or of the process if it has had none."""
        return time.monotonic() - self._started

    def start(self, key: str, call: Callable[[], object]) -> Future[Any]:
        self._started = time.monotonic()
        self.task = self._pool.schedule(_run, (key, call))
        return self.task

    def stop(self) -> threading.Thread:
        """The process has ended once the returned thread has."""
        self._pool.stop()  # type: ignore[no-untyped-call]
        ending = threading.Thread(target=self._pool.join, daemon=True)
        ending.start()
        return ending


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Ctrl+C reaches the workers too, and one that is still starting would print a traceback.

    A process inherits the blocked signal from the thread that starts it. Windows cannot block one.
    """
    if sys.platform == "win32":
        yield
        return
    # Starting either of these helper processes unblocks the signal, so they start first.
    multiprocessing.resource_tracker.ensure_running()
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(niceness: int, lifeline: Any, reports: Any) -> None:
    global _reports
    _reports = reports

    def live_as_long_as_the_server() -> None:
        with suppress(EOFError, OSError):
            while not lifeline.poll(5):
                result_cache.forget_deleted_files()
        os._exit(0)

    threading.Thread(target=live_as_long_as_the_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(niceness)


def _import(*modules: str) -> None:
    for module in modules:
        import_module(module)


def _run(key: str, call: Callable[[], object]) -> object:
    due = 0.0

    def send(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _REPORT_SECONDS
            _reports.send((key, share))

    with progress.reporting_to(send):
        return call()
