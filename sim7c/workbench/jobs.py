"""Work on other threads. Each lane does its tasks in order, and drops those that are no longer wanted."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import sim7c

_ANSWERS_KEPT = 48
_SECONDS_BETWEEN_UPDATES = 0.12
_PLAY_FOR_EACH_PREVIEW = 4  # so previews take at most a fifth of the time
_FEWEST_GAMES_SHOWN = 100


@dataclass(frozen=True)
class Task:
    """Something to work out. Tasks with equal keys have the same answer."""

    key: Hashable
    title: str
    work: "Callable[[Job], Any]"
    command: str = ""  # the command line that gives the same result
    basis: Hashable = None  # the content and the party that it is about
    digest: Callable[[Any], Any] = lambda result: result.to_dict()  # turns a result into what the page shows


@dataclass(eq=False)
class Job:
    """A task that is waiting, under way or over. Its thread sets the fields, and the page reads them."""

    task: Task
    notify: Callable[[], None]
    cancel: threading.Event = field(default_factory=threading.Event)
    stop: threading.Event = field(default_factory=threading.Event)  # asks a search for its best so far
    started: bool = False
    over: bool = False
    progress: sim7c.Progress | None = None
    result: Any = None
    data: Any = None  # the digest of the result, or of the games so far
    error: str = ""
    _next_update: float = 0.0

    @property
    def done(self) -> bool:
        """Whether it has its whole result."""
        return self.over and self.result is not None

    @property
    def estimates(self) -> Sequence[Any]:
        """The estimates of the last progress update."""
        return self.progress.estimates if self.progress else ()

    def report(self, update: sim7c.Progress) -> None:
        """Take a progress update, and now and then tell the page."""
        self.progress, start = update, time.monotonic()
        if start >= self._next_update and _FEWEST_GAMES_SHOWN <= update.done < update.total:
            if update.result:
                self.data = self.task.digest(update.result())
            now = time.monotonic()
            self._next_update = now + max(_SECONDS_BETWEEN_UPDATES, _PLAY_FOR_EACH_PREVIEW * (now - start))
            self.notify()

    def run(self) -> None:
        """Do the work, on this thread."""
        try:
            self.notify()
            result = self.task.work(self)
            self.data, self.result = self.task.digest(result), result
        except sim7c.Cancelled:
            pass
        except sim7c.InputError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", self.task.title)
            self.error = f"sim7c met a fault of its own ({error!r:.200}). Please report it."
        self.over = True
        self.notify()


class Jobs:
    """The jobs of one tab, with its latest answers. `notify` is called, on any thread, when one has news."""

    def __init__(self, notify: Callable[[], None]) -> None:
        self._notify = notify
        self._known: OrderedDict[Hashable, Job] = OrderedDict()
        self._lanes: dict[str, list[Job]] = {}
        self._busy: set[str] = set()
        self._lock = threading.Lock()

    def want(self, lane: str, tasks: Sequence[Task]) -> list[Job]:
        """Make these the lane's tasks, and return their jobs. Whatever else the lane was doing is cancelled."""
        with self._lock:
            jobs = [self._job_for(task) for task in tasks]
            for job in self._lanes.get(lane, ()):
                if job not in jobs and not job.over:
                    job.cancel.set()
            self._lanes[lane] = jobs
            while len(self._known) > max(_ANSWERS_KEPT, 2 * len(jobs)):
                self._known.popitem(last=False)
            if lane not in self._busy and not all(job.started for job in jobs):
                self._busy.add(lane)
                threading.Thread(target=self._work_through, args=[lane], name=f"sim7c-{lane}", daemon=True).start()
        return jobs

    def latest(self, lane: str) -> Job | None:
        """Return the lane's last job, if it has any."""
        return next(reversed(self._lanes.get(lane, ())), None)

    def start(self, lane: str, task: Task) -> Job:
        """Make this the lane's one task, and work it out afresh."""
        self._known.pop(task.key, None)
        return self.want(lane, [task])[0]

    def cancel_all(self) -> None:
        """Empty every lane."""
        for lane in list(self._lanes):
            self.want(lane, [])

    def _job_for(self, task: Task) -> Job:
        job = self._known.pop(task.key, None)
        if job is None or (job.cancel.is_set() and not job.done):
            job = Job(task, self._notify)
        self._known[task.key] = job
        return job

    def _work_through(self, lane: str) -> None:
        while True:
            with self._lock:
                job = next((one for one in self._lanes[lane] if not one.started), None)
                if job is None:
                    self._busy.remove(lane)
                    return
                job.started = True
            job.run()
