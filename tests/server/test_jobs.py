import os
import time
from functools import partial

import psutil
import pytest

from explorer.server import jobs
from explorer.server.job import Job, ServerError
from explorer.server.workers import Lane
from tests.helpers import eventually
from tests.server.slow_work import too_greedy, until_told

pytestmark = pytest.mark.slow
SHARED = Lane(niceness=0, warm=2, most=3, preload=())
SINGLE = Lane(niceness=0, warm=0, most=1, preload=())


@pytest.fixture(scope="module")
def runner():
    runner = jobs.Jobs()
    yield runner
    runner.stop()


@pytest.fixture
def start(runner, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "LEASE_SECONDS", 300)
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 300)
    started = []

    def start(asker, name, lane=SINGLE, **more):
        (folder := tmp_path / name).mkdir(exist_ok=True)
        job = runner.ask(asker, Job(str(folder), partial(until_told, folder), lane, "wait", **more))
        job.workers = lambda: [int(file.name) for file in folder.iterdir() if file.name != "end"]
        job.finish = (folder / "end").touch
        started.append((asker, job))
        return job

    yield start
    for asker, job in started:
        job.finish()
        runner.release(asker)
    eventually(lambda: not runner._jobs)


def result_of(runner, call, lane=SINGLE):
    job = runner.ask("guest", Job(repr(call), call, lane, "other"))
    assert job.ended.wait(90)
    runner.release("guest")
    return job.error or job.value


def test_a_crowd_with_one_kind_of_work_leaves_a_worker_for_a_bystander(runner, start):
    crowd = [start(f"student {number}", str(number), SHARED) for number in range(8)]
    eventually(lambda: [job.share for job in crowd] == [0.25] * 2 + [None] * 6)
    assert result_of(runner, partial(sum, [1, 2]), SHARED) == 3
    assert not any(job.ended.is_set() for job in crowd)


def test_browsers_take_turns(start):
    first, second, other = start("ann", "a"), start("ann", "b"), start("tom", "c")
    eventually(first.workers)
    first.finish()
    eventually(other.workers)
    assert second.share is None


def test_a_job_that_nobody_waits_for_may_finish_and_its_worker_stays(runner, start):
    kept = []
    job = start("ann", "a", keep=kept.append)
    (worker,) = eventually(job.workers)
    runner.release("ann")
    job.finish()
    eventually(lambda: kept == ["done"])
    assert result_of(runner, os.getpid) == worker


def test_a_shared_job_stops_when_its_last_asker_cancels(runner, start, monkeypatch):
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0)
    job = start("ann", "a")
    assert start("bob", "a") is job
    (worker,) = eventually(job.workers)
    runner.release("ann")
    time.sleep(0.5)
    assert psutil.pid_exists(worker)
    runner.release("bob")
    eventually(lambda: not psutil.pid_exists(worker))


def test_a_job_stops_when_nobody_asks_any_more(runner, start, monkeypatch):
    job = start("ann", "a")
    (worker,) = eventually(job.workers)
    monkeypatch.setattr(jobs, "LEASE_SECONDS", 0.1)
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0)
    runner.renew("ann", job.key)
    eventually(lambda: not psutil.pid_exists(worker))


def test_a_killed_worker_is_not_called_out_of_memory(runner, start):
    job = start("ann", "a")
    psutil.Process(eventually(job.workers)[0]).kill()
    assert "ended by SIGKILL" in str(eventually(lambda: job.error))
    assert "ran out of memory" not in str(job.error)
    assert "ran out of memory" in str(result_of(runner, too_greedy))


def test_only_wanted_jobs_count_towards_the_limit(runner, start, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_JOBS", 2)
    first = start("ann", "a")
    eventually(first.workers)
    start("tom", "b")
    with pytest.raises(ServerError, match="busy"):
        start("bob", "c")
    assert start("bob", "a") is first
    runner.release("tom")
    assert not start("bob", "c").error


def test_jobs_go_on_after_an_exception_in_the_queue(runner, start, monkeypatch, caplog):
    def fail():
        raise RuntimeError("unforeseen")

    monkeypatch.setattr(jobs, "LEASE_SECONDS", 0)
    start("ann", "a", discard=fail)
    eventually(lambda: "unforeseen" in caplog.text)
    monkeypatch.setattr(jobs, "LEASE_SECONDS", 300)
    assert result_of(runner, partial(sum, [2, 2])) == 4
