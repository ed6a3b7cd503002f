"""One piece of long work: who waits for it, how far it is, and how it ended."""

import logging
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass, field
from typing import Any

from pebble import ProcessExpired

from explorer.core.errors import InputError
from explorer.server.workers import Lane, Worker

_FAULT = "This failed through a fault in Measure Explorer. The server's log has the details."
_NO_MEMORY = "Use a smaller file, or run Measure Explorer on a machine with more memory."


class ServerError(InputError):
    """The input is fine, but the server cannot do this now."""


@dataclass(eq=False)
class Job:
    """Whoever waits for a job keeps asking for it, and so renews a lease on it."""

    key: str
    call: Callable[[], Any]
    lane: Lane
    kind: str  # many jobs of one kind must not keep the other kinds waiting
    keep: Callable[[Any], object] = lambda _: None  # gets the result, even if nobody waits for it
    discard: Callable[[], None] = lambda: None  # removes what the job left, once nobody wants it
    leases: dict[str, float] = field(default_factory=dict)  # until when, by browser
    worker: Worker | None = None  # while it runs
    share: float | None = None  # None while it is queued
    ended: threading.Event = field(default_factory=threading.Event)
    value: Any = None
    error: InputError | None = None

    @property
    def is_wanted(self) -> bool:
        return max(self.leases.values(), default=0) > time.monotonic()

    @property
    def seconds_run(self) -> float:
        return self.worker.seconds_since_start if self.worker else 0

    def end_as(self, task: Future[Any]) -> None:
        try:
            self.value = task.result()
            self.keep(self.value)
        except InputError as error:
            self.error = error
        except MemoryError:
            self.error = ServerError(f"The server ran out of memory. {_NO_MEMORY}")
        except (ProcessExpired, BrokenExecutor) as error:
            self.error = ServerError(_why_it_died(getattr(error, "exitcode", 0)))
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.error = ServerError(_FAULT)
        self.worker = None
        self.ended.set()

    def fail(self, reason: str) -> None:
        self.worker, self.error = None, ServerError(reason)
        self.ended.set()


def _why_it_died(exit_code: int) -> str:
    if exit_code >= 0:
        return "The process that did this work ended early. Try again."
    ended = f"The process that did this work was ended by {signal.Signals(-exit_code).name}."
    if exit_code == -9:
        return f"{ended} A person may have done that, or a system short of memory. Try again."
    return f"{ended} Try again."
