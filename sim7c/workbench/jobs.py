"""Runs simulations and other slow work on background threads.

A browser tab has several named queues. Each queue runs its jobs in order, and cancels those that are no longer needed.
"""

import gc
import logging
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache

import sim7c

_MAX_CACHED_JOBS = 48
_SECONDS_BETWEEN_UPDATES = 0.12
# After preparing a preview, wait this many times as long as it took before preparing the next one.
_PREVIEW_PAUSE_FACTOR = 4
_MIN_GAMES_FOR_PREVIEW = 100
_GAMES_OF_A_LONG_STUDY = 50_000


@dataclass(frozen=True)
class JobSpec:
    """A description of some work to do in the background. Two with equal keys must give the same result."""

    key: Hashable
    title: str
    work: "Callable[[Job], Any]"
    command: str = ""  # The command line that gives the same result.
    # Identifies the scenario, edits and party, so that the page can tell when a result is out of date.
    inputs: Hashable = None
    # Converts the result into the data that the page shows.
    to_display: Callable[[Any], Any] = lambda result: result.to_dict()
    subject: str = ""  # What the result is about, such as the curse and the party. Downloads are named after it.
    preparing: str = "getting ready"  # What the status line says until the first games have been played.


@dataclass(eq=False)
class Job:
    """The progress and the result of some background work.

    The worker thread sets the fields, and the page reads them.
    """

    spec: JobSpec
    notify: Callable[[], None]
    cancel: threading.Event = field(default_factory=threading.Event)
    # Set this to make a search stop early and return its best result so far.
    stop: threading.Event = field(default_factory=threading.Event)
    started: bool = False
    finished: bool = False
    progress: sim7c.Progress | None = None
    result: Any = None
    # The data that the page shows. Until the job finishes, it is a preview from the games played so far.
    data: Any = None
    error: str = ""
    _next_update: float = 0.0

    @property
    def succeeded(self) -> bool:
        """Whether the job has finished with a result, instead of failing or being cancelled."""
        return self.finished and self.result is not None

    @property
    def estimates(self) -> Sequence[Any]:
        """The provisional estimates in the most recent progress update."""
        return self.progress.estimates if self.progress else ()

    def report(self, update: sim7c.Progress) -> None:
        """Record a progress update, and refresh the page's preview unless it was refreshed very recently."""
        self.progress, start = update, time.monotonic()
        if start >= self._next_update and _MIN_GAMES_FOR_PREVIEW <= update.done < update.total:
            if update.result:
                self.data = self.spec.to_display(update.result())
            now = time.monotonic()
            self._next_update = now + max(_SECONDS_BETWEEN_UPDATES, _PREVIEW_PAUSE_FACTOR * (now - start))
            self.notify()

    def run(self) -> None:
        """Do the work on the calling thread, and record its result or its error message."""
        try:
            self.notify()
            result = self.spec.work(self)
            self.data, self.result = self.spec.to_display(result), result
        except sim7c.Cancelled:
            pass
        except sim7c.InputError as error:
            self.error = str(error)
        except Exception as error:
            if not self.cancel.is_set():  # A cancelled job can fail merely because the server is stopping.
                logging.getLogger(__name__).exception("%s failed", self.spec.title)
                self.error = f"sim7c met a fault of its own ({error!r:.200}). Please report it."
        self.finished = True
        self.notify()


class JobQueues:
    """The job queues of one browser tab, with a cache of recent jobs so that their results can be reused.

    The callback `notify` is called, from any thread, whenever a job starts, makes progress or finishes.
    """

    def __init__(self, notify: Callable[[], None]) -> None:
        self._notify = notify
        self._cache: LRUCache[Hashable, Job] = LRUCache(_MAX_CACHED_JOBS)
        self._queues: dict[str, list[Job]] = {}
        self._lock = threading.Lock()

    def schedule(self, queue: str, specs: Sequence[JobSpec]) -> list[Job]:
        """Replace the contents of a queue, and return the job for each specification.

        A cached job is reused, whether it is running or finished. Any other unfinished job in the queue is cancelled,
        and the new jobs do not wait for it to stop.
        """
        with self._lock:
            jobs = [self._job_for(spec) for spec in specs]
            for job in self._queues.get(queue, ()):
                if job not in jobs and not job.finished:
                    job.cancel.set()
            self._queues[queue] = jobs
            self._start_next(queue)
        return jobs

    def latest(self, queue: str) -> Job | None:
        """Return the last job in a queue, or None if the queue is empty."""
        return next(reversed(self._queues.get(queue, ())), None)

    def cached(self, spec: JobSpec) -> Job | None:
        """Return the most recent job for a specification, or None if there is none. This starts no work."""
        return self._cache.get(spec.key)

    def restart(self, queue: str, spec: JobSpec) -> Job:
        """Replace the contents of a queue with one new job, even if a result for it is cached."""
        self._cache.pop(spec.key, None)
        return self.schedule(queue, [spec])[0]

    def cancel_all(self) -> None:
        """Cancel the unfinished jobs of every queue, and empty the queues."""
        for queue in list(self._queues):
            self.schedule(queue, [])

    def _job_for(self, spec: JobSpec) -> Job:
        job = self._cache.get(spec.key)
        if job is None or (job.cancel.is_set() and not job.succeeded):
            job = self._cache[spec.key] = Job(spec, self._notify)
        return job

    def _start_next(self, queue: str) -> None:
        """Start the first waiting job of a queue, unless one of its jobs is running. The caller holds the lock."""
        unfinished = [job for job in self._queues[queue] if not job.finished]
        if unfinished and not any(job.started for job in unfinished):
            unfinished[0].started = True
            threading.Thread(target=self._run, args=[unfinished[0]], name=f"sim7c-{queue}", daemon=True).start()

    def _run(self, job: Job) -> None:
        job.run()
        if job.progress and job.progress.done >= _GAMES_OF_A_LONG_STUDY:
            gc.collect()  # On an idle server, the games that the study built would otherwise never be collected.
        with self._lock:
            for queue in self._queues:
                self._start_next(queue)
