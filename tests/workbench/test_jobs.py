"""A tab's jobs. The tests wait for events; `PATIENCE` only ends one that has failed."""

import threading

import pytest

import sim7c
from sim7c.workbench.jobs import Job, JobSpec
from tests.support.workbench import PATIENCE, WatchedJobs


class Held:
    """Work that goes on until it is let go, and then heeds any cancellation."""

    def __init__(self):
        self.begun, self.let_go = threading.Event(), threading.Event()

    def __call__(self, job):
        self.begun.set()
        assert self.let_go.wait(PATIENCE)
        if job.cancel.is_set():
            raise sim7c.Cancelled
        return "held"


def spec(key, work=None):
    return JobSpec(key, "A test", work or (lambda job: key), to_display=str.upper)


@pytest.fixture
def jobs():
    return WatchedJobs()


@pytest.fixture
def held():
    work = Held()
    yield work
    work.let_go.set()


def test_a_new_schedule_cancels_the_running_job_and_drops_the_waiting_one(jobs, held):
    running, waiting = jobs.schedule("live", [spec("a", held), spec("b")])
    assert held.begun.wait(PATIENCE)
    (new,) = jobs.schedule("live", [spec("c")])
    assert running.cancel.is_set()
    assert (jobs.wait_for(new).result, new.data, jobs.latest("live")) == ("c", "C", new)  # It does not wait for "a".
    held.let_go.set()
    jobs.wait_for(running)
    assert (running.finished, running.succeeded, running.error, waiting.started) == (True, False, "", False)


def test_a_job_that_is_still_wanted_goes_on_and_the_rest_follow_in_order(jobs, held):
    order = []
    (running,) = jobs.schedule("live", [spec("a", held)])
    assert held.begun.wait(PATIENCE)
    later = [spec(key, lambda job: order.append(job.spec.key) or "") for key in "cb"]
    again, _, last = jobs.schedule("live", [spec("a"), *later])
    held.let_go.set()
    jobs.wait_for(last)
    assert (again, running.result, order) == (running, "held", ["c", "b"])


def test_a_cancelled_task_that_is_wanted_again_starts_anew(jobs, held):
    (first,) = jobs.schedule("live", [spec("a", held)])
    assert held.begun.wait(PATIENCE)
    jobs.schedule("live", [])
    (second,) = jobs.schedule("live", [spec("a")])
    held.let_go.set()
    assert (jobs.wait_for(second).result, first.result) == ("a", None)


def test_queues_neither_wait_for_nor_cancel_each_other(jobs, held):
    (slow,) = jobs.schedule("tuning", [spec("a", held)])
    assert jobs.wait_for(*jobs.schedule("live", [spec("b")])).succeeded
    assert not slow.finished and not slow.cancel.is_set()
    jobs.cancel_all()
    assert slow.cancel.is_set() and jobs.latest("tuning") is None


def test_an_answer_is_kept_until_it_is_old_or_started_afresh(jobs):
    first = jobs.wait_for(*jobs.schedule("live", [spec("a")]))
    jobs.schedule("live", [spec("b")])
    assert jobs.schedule("live", [spec("a")]) == [first]
    afresh = jobs.wait_for(jobs.restart("live", spec("a", lambda job: "new")))
    assert afresh.result == "new"
    for number in range(100):
        jobs.schedule("live", [spec(str(number))])
    assert jobs.wait_for(*jobs.schedule("live", [spec("a")])).result == "a"


@pytest.mark.parametrize(
    ("error", "shown"), [(sim7c.InputError("a.toml: bad"), "a.toml: bad"), (KeyError("x"), "a fault of its own")]
)
def test_an_error_is_kept_for_the_page_and_the_queue_goes_on(jobs, error, shown):
    def fail(job):
        raise error

    failed, after = jobs.schedule("live", [spec("a", fail), spec("b")])
    assert jobs.wait_for(after).succeeded
    assert failed.finished and not failed.succeeded and shown in failed.error


@pytest.mark.parametrize(("done", "shown"), [(5, None), (500, "SO FAR"), (1000, None)])
def test_a_preview_needs_enough_games_and_more_to_come(done, shown):
    job = Job(spec("a"), notify=lambda: None)
    job.report(sim7c.Progress(done, 1000, ({"low": 0.4},), result=lambda: "so far"))
    assert (job.data, job.estimates) == (shown, ({"low": 0.4},))
