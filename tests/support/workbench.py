"""The parts of the workbench that can be tested without a server or a browser."""

import threading

import sim7c
from sim7c.workbench.jobs import Job, JobQueues
from sim7c.workbench.questions import Questions
from sim7c.workbench.state import DraftEdit, PartySettings
from sim7c.workbench.workspace import LoadedScenario
from tests.support.command import ROOT

COVE = ROOT / "tests/workbench/browser/cove/cove.toml"
PATIENCE = 60  # seconds; it only ends a test that has failed


class WatchedJobs(JobQueues):
    def __init__(self):
        self._news = threading.Condition()
        super().__init__(self._wake)

    def _wake(self):
        with self._news:
            self._news.notify_all()

    def wait_for(self, job):
        with self._news:
            assert self._news.wait_for(lambda: job.finished, PATIENCE)
        return job


def questions_about(source, **party):
    scenario = sim7c.load(source)
    lists = sim7c.catalogue(scenario, topics="modes,goals,map,cards,actions").rows
    return Questions(LoadedScenario(str(source), scenario, sim7c.check(scenario), lists), PartySettings(**party))


def edit(path, before, after):
    return DraftEdit(path=path, override=f"{path}={after}", label=path, before=str(before), after=str(after))


def finished(spec):
    job = Job(spec, notify=lambda: None)
    job.run()
    assert job.succeeded, job.error
    return job
