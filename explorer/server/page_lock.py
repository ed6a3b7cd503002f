"""Pages are built one at a time, which is quicker than threads sharing the interpreter."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_HOLD_SECONDS = 0.15


class PageLock:
    """Held while a request builds its page. If that takes long, the others stop waiting for it."""

    _lock = threading.Lock()
    _held_since = 0.0

    def __enter__(self) -> "PageLock":
        self._is_held = self._lock.acquire(blocking=False)
        while not self._is_held and (left := self._seconds_left()) > 0:
            self._is_held = self._lock.acquire(timeout=left)
        if self._is_held:
            PageLock._held_since = time.monotonic()
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_held:
            self._lock.release()

    @contextmanager
    def released(self) -> Iterator[None]:
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    def _seconds_left(self) -> float:
        return PageLock._held_since + _LONGEST_HOLD_SECONDS - time.monotonic()
