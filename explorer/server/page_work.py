"""What a view asks to have computed becomes a job, and the page goes on without it for now."""

import pickle
import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from explorer.core.errors import InputError
from explorer.server import uploads
from explorer.server.jobs import JOBS, Job, ServerError
from explorer.tabs import result_cache
from explorer.tabs.work import AtOnce

T = TypeVar("T")

_PATIENCE_SECONDS = 0.1  # a job as quick as this is answered with the page


@dataclass(frozen=True)
class Unfinished:
    key: str
    label: str
    share: float | None = None
    stopped: str = ""  # why it will not finish


class PageWork:
    """The work of one request. ``unfinished`` is what the browser must then follow."""

    def __init__(
        self,
        asker: str,
        cancelled: Collection[str] = (),
        waiting: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self._asker, self._cancelled, self._waiting = asker, cancelled, waiting
        self._patience = _PATIENCE_SECONDS
        self.unfinished: dict[str, Unfinished] = {}

    def result(
        self, label: str, job: Callable[..., T], *arguments: object, long: bool = False
    ) -> T | None:
        key = result_cache.call_key(job, *arguments)
        if key in self.unfinished:
            return None
        value: T | None = None
        try:
            if arguments and isinstance(arguments[0], uploads.Upload):
                value = self._of_upload(key, label, long, arguments[0], job, arguments[1:])
            else:
                value = self._of_no_upload(key, label, long, job, arguments)
        except ServerError as error:
            self.unfinished[key] = Unfinished(key, label, stopped=str(error))
        return value

    def release_the_rest(self) -> None:
        """Give up the jobs that this browser's earlier pages waited for and this one does not."""
        JOBS.release(self._asker, [key for key, job in self.unfinished.items() if not job.stopped])

    def _of_upload(
        self,
        key: str,
        label: str,
        long: bool,
        file: uploads.Upload,
        job: Callable[..., Any],
        arguments: tuple[object, ...],
    ) -> Any:
        stored = file.result_path(job, *arguments)
        if not stored.exists():
            long = long or (file.is_large and file.is_unread)
            if not self._finished(key, label, partial(file.compute, job, *arguments), long):
                return None
        return uploads.load(stored)

    def _of_no_upload(
        self, key: str, label: str, long: bool, job: Callable[..., Any], arguments: tuple[Any, ...]
    ) -> Any:
        if not (kept := result_cache.recall(key)):
            finished = self._finished(key, label, partial(_pickled, job, arguments), long)
            if not finished:
                return None
            kept = result_cache.remember(key, pickle.loads(finished.value), len(finished.value))
        return kept.get()

    def _finished(self, key: str, label: str, call: Callable[[], Any], long: bool) -> Job | None:
        if key in self._cancelled:
            raise ServerError("cancelled.")
        is_new = not JOBS.renew(self._asker, key)
        job = JOBS.ask(self._asker, key, call, "long" if long else "short")
        if is_new and not long and self._patience > 0:
            begun = time.monotonic()
            with self._waiting():
                job.ended.wait(self._patience)
            self._patience -= time.monotonic() - begun
        if not job.ended.is_set():
            self.unfinished[key] = Unfinished(key, label, job.share)
            return None
        if job.error:
            raise job.error
        return job


def _pickled(job: Callable[..., Any], arguments: tuple[object, ...]) -> bytes:
    try:
        return pickle.dumps(AtOnce().result("", job, *arguments))
    except InputError as refusal:
        return pickle.dumps(refusal)
