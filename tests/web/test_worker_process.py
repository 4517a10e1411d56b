"""The process that does a job: when it is used again, and when it gives way to the table."""

import os
import sys
import time

import pytest
from common import ROOT
from web import tasks

from statwright import limits
from statwright.errors import Refusal
from statwright.web.work import process
from statwright.web.work.jobs import Jobs

has_priorities = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no nice")


@pytest.fixture
def jobs(monkeypatch):
    """Jobs whose processes are new, and can import `tasks`."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
    monkeypatch.setattr(process, "_idle", idle := [])
    yield Jobs()
    # A process ends by itself when its input closes, as it does when the server stops.
    for each in idle:
        each.communicate(timeout=60)
        assert each.returncode == 0


def test_short_jobs_share_a_process_even_after_a_refusal(jobs):
    first = jobs.run(None, os.getpid)
    with pytest.raises(Refusal, match="Not that"):
        jobs.run(None, tasks.refuse)
    assert jobs.run(None, os.getpid) == first != os.getpid()


@has_priorities
def test_only_a_long_job_gives_way_and_the_next_does_not(jobs):
    ours = os.nice(0)
    assert jobs.run(None, os.nice, 0) == ours
    assert jobs.run(None, tasks.priority_once_lowered) > ours
    assert jobs.run(None, os.nice, 0) == ours


def test_stopping_a_finished_job_spares_the_one_that_has_its_process(jobs):
    finished = jobs.start("tab", os.getpid)
    finished.answer()
    later = jobs.start(None, tasks.process_after, 0.2)
    finished.worker.stop("Too late.")
    assert later.answer() == finished.answer()


def test_a_job_runs_after_the_idle_process_has_died(jobs):
    first = jobs.run(None, os.getpid)
    process._idle[0].kill()
    process._idle[0].wait()
    assert jobs.run(None, os.getpid) != first


def test_a_job_runs_after_one_that_died_or_ran_out_of_time(jobs, monkeypatch):
    with pytest.raises(Refusal, match="stopped before it had an answer"):
        jobs.run(None, os._exit, 1)
    with monkeypatch.context() as patch, pytest.raises(Refusal, match="past the limit"):
        patch.setattr(limits, "JOB_SECONDS", 0.1)
        jobs.run(None, time.sleep, 60)
    assert jobs.run(None, abs, -1) == 1
