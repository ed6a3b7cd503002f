"""Run slow jobs in other processes, so that they hold up nobody else's page."""

import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from explorer.core.errors import InputError

T = TypeVar("T")

WAITING = 16  # jobs a pool may hold; the server needs more threads than all pools together
_IDLE_SECONDS = 300
_in_worker = False


class BusyError(InputError):
    """Too many jobs are waiting."""


def _start_worker() -> None:
    global _in_worker
    _in_worker = True
    if hasattr(os, "nice"):
        os.nice(10)


class Pool:
    """One process that starts with the first job, ends when idle, and takes one job at a time."""

    def __init__(self) -> None:
        self._executor: Any = None
        self._turn = threading.Lock()
        self._places = threading.Semaphore(WAITING)

    def run(self, job: Callable[..., T], *arguments: object) -> T:
        if _in_worker:
            return job(*arguments)
        if not self._places.acquire(blocking=False):
            raise BusyError("The server is busy with other people's files. Try again in a moment.")
        try:
            with self._turn:
                return self._submit(job, arguments)
        finally:
            self._places.release()

    def _submit(self, job: Callable[..., T], arguments: tuple[object, ...]) -> T:
        import loky

        self._executor = self._executor or loky.ProcessPoolExecutor(
            1, timeout=_IDLE_SECONDS, initializer=_start_worker
        )
        try:
            result: T = self._executor.submit(job, *arguments).result()
        except (loky.BrokenProcessPool, MemoryError):
            self._executor = None
            raise BusyError(
                "The server ran out of memory on this job. Use a smaller file, or run Measure "
                "Explorer on a larger machine."
            ) from None
        return result


EXPORTS, SMALL_FILES, LARGE_FILES = Pool(), Pool(), Pool()
