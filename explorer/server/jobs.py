"""The queue of jobs, which shares the workers fairly between browsers and kinds of work."""

import atexit
import logging
import multiprocessing
import threading
import time
from collections import Counter
from collections.abc import Callable, Collection

from cachetools import LRUCache

from explorer.server.job import Job, ServerError
from explorer.server.workers import SHORT, Lane, Worker

LEASE_SECONDS = 10
MAX_JOBS = 1000
GRACE_SECONDS = 3  # an unwanted job may run this long, which costs less than a new worker
_OF_A_KIND = 2  # jobs of one kind that run at once; more would only share the same cores
_SLOW_SECONDS = 2  # a job that has run this long lets another of its kind start
_IDLE_SECONDS = 600


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._workers: list[Worker] = []
        self._lanes: set[Lane] = set()
        self._last_served: LRUCache[str, float] = LRUCache(MAX_JOBS)  # by browser
        self._lock = threading.RLock()
        self._changed = threading.Event()
        self._has_threads = False

    def warm_up(self, lane: Lane = SHORT) -> None:
        """Nothing starts before this, so a server may fork after it has built the app."""
        with self._lock:
            if not self._has_threads:
                self._has_threads = True
                self._lifeline, self._alive = multiprocessing.Pipe(duplex=False)
                self._reports, self._reporter = multiprocessing.Pipe(duplex=False)
                for step in self._manage, self._read_progress:
                    threading.Thread(target=_forever, args=[step], daemon=True).start()
                atexit.register(self.stop)
            self._lanes.add(lane)

    def ask(self, asker: str, job: Job) -> Job:
        """Queue the job, unless one with its key is there already. All who ask share that one."""
        with self._lock:
            if same := self.renew(asker, job.key):
                return same
            if len(self._jobs) >= MAX_JOBS:
                self._drop_unwanted()
            if len(self._jobs) >= MAX_JOBS:
                raise ServerError("The server is busy with other people's work. Try again soon.")
            self.warm_up(job.lane)
            self._jobs[job.key] = job
            self.renew(asker, job.key)
        self._changed.set()
        return job

    def renew(self, asker: str, key: str) -> Job | None:
        with self._lock:
            if job := self._jobs.get(key):
                job.leases[asker] = time.monotonic() + LEASE_SECONDS
            return job

    def release(self, asker: str, but: Collection[str] = ()) -> None:
        with self._lock:
            held = [job for job in self._jobs.values() if asker in job.leases]
            for job in held:
                if job.key not in but:
                    del job.leases[asker]
            if held:
                self._drop_unwanted()

    def stop(self) -> None:
        with self._lock:
            jobs, workers = self._jobs.values(), self._workers
            self._jobs, self._workers, self._lanes = {}, [], set()
        for ending in [worker.stop() for worker in workers]:
            ending.join()
        for job in jobs:
            job.fail("The server was stopped.")
            job.discard()

    def _read_progress(self) -> None:
        key, share = self._reports.recv()
        if job := self._jobs.get(key):
            job.share = share

    def _manage(self) -> None:
        self._changed.wait(0.25)
        self._changed.clear()
        with self._lock:
            self._collect_results()
            self._drop_unwanted()
            for lane in self._lanes:
                self._fill(lane)

    def _collect_results(self) -> None:
        for job in self._jobs.values():
            if (worker := job.worker) and worker.task.done():
                job.end_as(worker.task)
                if isinstance(job.error, ServerError) or not job.lane.reuses:
                    self._dismiss(worker)

    def _drop_unwanted(self) -> None:
        for job in [job for job in self._jobs.values() if not job.is_wanted]:
            if job.worker:
                if job.worker.task.done() or (job.lane.reuses and job.seconds_run < GRACE_SECONDS):
                    continue
                self._dismiss(job.worker)
            del self._jobs[job.key]
            job.discard()

    def _fill(self, lane: Lane) -> None:
        """Give idle workers their next jobs, and start or end a worker as the queue requires."""
        jobs = [job for job in self._jobs.values() if job.lane == lane and not job.ended.is_set()]
        workers = [worker for worker in self._workers if worker.lane == lane]
        free = [worker for worker in workers if all(job.worker is not worker for job in jobs)]
        idle = [worker for worker in free if worker.warming.done()]
        is_warming = len(free) > len(idle)
        while idle and (job := self._next(jobs, is_last=bool(lane.warm) and len(idle) == 1)):
            self._start(job, idle.pop(0))
        if len(workers) < lane.warm or (
            len(workers) < lane.most and not is_warming and self._next(jobs, is_last=False)
        ):
            self._hire(lane, jobs)
        elif len(workers) > lane.warm and idle and idle[-1].seconds_since_start > _IDLE_SECONDS:
            self._dismiss(idle[-1])

    def _next(self, jobs: list[Job], is_last: bool) -> Job | None:
        """The queued job whose browser has waited longest since it was last served.

        The last idle worker is kept for a browser and a kind of work that have nothing running.
        """
        running = [job for job in jobs if job.worker and job.is_wanted]
        kinds = Counter(job.kind for job in running if is_last or job.seconds_run < _SLOW_SECONDS)
        served = {asker for job in running for asker in job.leases} if is_last else set()
        most = 1 if is_last else _OF_A_KIND
        return min(
            (j for j in jobs if not j.worker and kinds[j.kind] < most and j.leases.keys() - served),
            key=lambda job: min(self._last_served.get(asker, 0) for asker in job.leases),
            default=None,
        )

    def _start(self, job: Job, worker: Worker) -> None:
        job.worker, job.share = worker, 0.0
        self._last_served.update(dict.fromkeys(job.leases, time.monotonic()))
        worker.start(job.key, job.call).add_done_callback(lambda _: self._changed.set())

    def _hire(self, lane: Lane, jobs: list[Job]) -> None:
        try:
            self._workers.append(Worker(lane, self._lifeline, self._reporter))
        except OSError as error:
            if not any(worker.lane == lane for worker in self._workers):
                for job in jobs:
                    job.fail(f"The server could not start a process ({error.strerror}).")
            raise
        self._workers[-1].warming.add_done_callback(lambda _: self._changed.set())

    def _dismiss(self, worker: Worker) -> None:
        self._workers.remove(worker)
        worker.stop()


def _forever(step: Callable[[], None]) -> None:
    """If this thread died of an exception, every later job would wait for ever."""
    while True:
        try:
            step()
        except Exception:
            logging.getLogger(__name__).exception("Could not look after the jobs")
            time.sleep(1)


JOBS = Jobs()
