"""Threads that take turns finish sooner than threads that share the interpreter."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_TURN = 0.15


class Turn:
    """One request's turn at building a page. Nobody waits for a page that turns out to be slow."""

    _lock = threading.Lock()
    _since = 0.0

    def __enter__(self) -> "Turn":
        self._mine = self._lock.acquire(blocking=False)
        while not self._mine and (left := Turn._since + _LONGEST_TURN - time.monotonic()) > 0:
            self._mine = self._lock.acquire(timeout=left)
        if self._mine:
            Turn._since = time.monotonic()
        return self

    def __exit__(self, *_: object) -> None:
        if self._mine:
            self._lock.release()

    @contextmanager
    def given_up(self) -> Iterator[None]:
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()
