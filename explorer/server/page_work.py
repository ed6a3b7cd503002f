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
from explorer.server.job import Job, ServerError
from explorer.server.jobs import JOBS
from explorer.server.workers import LARGE_FILES, LONG, SHORT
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
        JOBS.warm_up()  # someone is here, so the first job should not wait for imports

    def result(
        self, label: str, job: Callable[..., T], *arguments: object, long: bool = False
    ) -> T | None:
        key = result_cache.call_key(job, *arguments)
        if key in self.unfinished:
            return None
        file, lane = arguments[0] if arguments else None, LONG if long else SHORT
        value: T | None = None
        try:
            if isinstance(file, uploads.Upload):
                stored = file.result_path(job, *arguments[1:])
                if file.is_large and (long or file.is_unread):
                    lane = LARGE_FILES
                call = partial(file.compute, job, *arguments[1:])
                if stored.exists() or self._ended(label, Job(key, call, lane, job.__name__)):
                    value = uploads.load(stored)
            elif kept := result_cache.recall(key):
                value = kept.get()
            else:
                pickled, keep = partial(_pickled, job, arguments), partial(_remember, key)
                if ended := self._ended(label, Job(key, pickled, lane, job.__name__, keep)):
                    value = (result_cache.recall(key) or keep(ended.value)).get()
        except ServerError as error:
            self.unfinished[key] = Unfinished(key, label, stopped=str(error))
        return value

    def release_the_rest(self) -> None:
        """Give up the jobs that this browser's earlier pages waited for and this one does not."""
        JOBS.release(self._asker, [key for key, job in self.unfinished.items() if not job.stopped])

    def _ended(self, label: str, wanted: Job) -> Job | None:
        """Ask for the job, and give it if it has ended or does so at once."""
        if wanted.key in self._cancelled:
            raise ServerError("cancelled.")
        job = JOBS.ask(self._asker, wanted)
        if job is wanted and job.lane == SHORT and self._patience > 0:
            begun = time.monotonic()
            with self._waiting():
                job.ended.wait(self._patience)
            self._patience -= time.monotonic() - begun
        if not job.ended.is_set():
            self.unfinished[job.key] = Unfinished(job.key, label, job.share)
            return None
        if job.error:
            raise job.error
        return job


def _pickled(job: Callable[..., Any], arguments: tuple[object, ...]) -> bytes:
    """As bytes, so that the server learns the result's size without pickling it again."""
    try:
        return pickle.dumps(AtOnce().result("", job, *arguments))
    except InputError as refusal:
        return pickle.dumps(refusal)


def _remember(key: str, pickled: bytes) -> result_cache.Result:
    return result_cache.remember(key, pickle.loads(pickled), len(pickled))
