import time
from functools import partial

import psutil
import pytest

from explorer.server import jobs, workers
from tests.helpers import eventually
from tests.server.slow_work import too_greedy, until_told

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def runner():
    with pytest.MonkeyPatch.context() as patch:
        quick = workers.LaneRules(1, 0, "tests.server.slow_work")
        patch.setattr(jobs, "LANES", {"short": quick, "long": quick._replace(seconds=None)})
        patch.setattr(jobs, "LEASE_SECONDS", 300)
        runner = jobs.Jobs()
        yield runner
        runner.stop()


@pytest.fixture
def start(runner, tmp_path):
    def start(asker, name, lane="long"):
        (folder := tmp_path / name).mkdir(exist_ok=True)
        job = runner.ask(asker, str(folder), partial(until_told, folder), lane)
        job.workers = lambda: [int(file.name) for file in folder.iterdir() if file.name != "end"]
        job.finish = (folder / "end").touch
        return job

    yield start
    for folder in tmp_path.iterdir():
        (folder / "end").touch()


def test_a_short_job_passes_long_ones_which_report_progress(runner, start):
    long = [start("ann", name) for name in "abc"]
    eventually(lambda: [job.share for job in long] == [0.25, 0.25, None])
    short = runner.ask("bob", "sum", partial(sum, [1, 2]), "short")
    assert short.ended.wait(60) and short.value == 3
    assert not any(job.ended.is_set() for job in long)
    long[0].finish()
    eventually(lambda: long[0].value == "done" and long[2].share == 0.25)


def test_a_job_that_turns_out_long_leaves_the_short_lane(start):
    job = start("ann", "a", "short")
    eventually(lambda: len(job.workers()) == 2)
    eventually(lambda: sum(map(psutil.pid_exists, job.workers())) == 1)
    job.finish()
    eventually(lambda: job.value == "done")


def test_a_shared_job_stops_when_its_last_asker_cancels(runner, start):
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
    runner.renew("ann", job.key)
    eventually(lambda: not psutil.pid_exists(worker))


def test_a_killed_worker_is_not_called_out_of_memory(runner, start):
    job = start("ann", "a")
    psutil.Process(eventually(job.workers)[0]).kill()
    assert "ended by SIGKILL" in str(eventually(lambda: job.error))
    assert "ran out of memory" not in str(job.error)
    greedy = runner.ask("ann", "greedy", too_greedy, "long")
    assert "ran out of memory" in str(eventually(lambda: greedy.error))


def test_past_the_limit_new_jobs_are_refused(runner, start, monkeypatch):
    runner.stop()
    monkeypatch.setattr(jobs, "MAX_JOBS", 2)
    first, _ = start("ann", "a"), start("ann", "b")
    with pytest.raises(jobs.ServerError, match="busy"):
        start("bob", "c")
    assert start("bob", "a") is first
