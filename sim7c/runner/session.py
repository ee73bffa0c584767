"""The state of one API call that plays many games: its options, its scenarios, and the runner that plays them."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Self

from sim7c import cancellation, limits, notes
from sim7c.cancellation import cancellable
from sim7c.content.loading import load
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.errors import InputError
from sim7c.files import printable
from sim7c.outputs import Target
from sim7c.progress_bar import progress_bar
from sim7c.runner.arguments import Names, checked_seed, texts, whole_number
from sim7c.runner.cells import CellSpec, grid
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.options import DEFAULTS, ProgressOption, SamplingOptions, ScaledOptions
from sim7c.runner.playing import Runner
from sim7c.runner.pool import Pool, usual_threads
from sim7c.runner.progress import ProgressTracker
from sim7c.runner.stopping import Budget

Scenarios = ScenarioLike | Sequence[ScenarioLike]


def scenario_list(given: Scenarios) -> list[ScenarioLike]:
    """Return one scenario, or several, as a list."""
    return [given] if isinstance(given, Scenario | str | os.PathLike) else list(given)


@contextmanager
def monitored(progress: ProgressOption, cancel: threading.Event | None) -> Iterator[ProgressTracker]:
    """Run a block under a call's `progress` and `cancel` options, and log each of its notes only once."""
    if cancel is not None and not callable(getattr(cancel, "is_set", None)):
        raise InputError(f"cancel: must be a threading.Event, not {cancel!r:.40}")
    with cancellation.watching(cancel), notes.once(), ExitStack() as stack:
        if callable(progress):
            yield ProgressTracker(progress)
        else:
            yield ProgressTracker(stack.enter_context(progress_bar()) if progress else None, with_rows=False)


class Session:
    """One call that plays many games. Use it in a `with` block.

    The block covers cancelling, progress updates, the threads or the cluster, and the checkpoint. The checkpoint is
    removed only if the block raises no error.

    Args:
        command: The command's name, for messages and for the name of its checkpoint.
        options: The call's shared options.
        budget: What the options `games` and `precision` mean for this call.
    """

    def __init__(self, command: str, options: SamplingOptions, budget: Budget) -> None:
        self.options: ScaledOptions = {**DEFAULTS, **options}
        self.command, self.budget, self.seed = command, budget, checked_seed(self.options["seed"])
        self._overrides = texts(self.options["overrides"])
        self._until_exit, self._while_playing = ExitStack(), ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:  # A bad option must undo what was set up before it, since `__exit__` will not run.
            self.progress = stack.enter_context(monitored(self.options["progress"], self.options["cancel"]))
            if (threads := self.options["threads"]) is not None:
                token = usual_threads.set(whole_number("threads", threads, 1, limits.THREADS))
                stack.callback(usual_threads.reset, token)
            self._until_exit.push(stack.pop_all())
        return self

    def __exit__(self, *error: Any) -> None:
        self._until_exit.push(self._while_playing)
        self._until_exit.__exit__(*error)

    def load(self, scenario: ScenarioLike) -> Scenario:
        """Load a scenario with the call's curses, overrides and position."""
        curses, position = self.options["curses"], self.options["position"]
        return cancellable(load, scenario, curses=curses, overrides=self._overrides, position=position)

    def load_all(self, given: Scenarios) -> list[Scenario]:
        """Load one scenario or several. If two play the same curse, each is named after its file to tell them apart."""
        loaded = [self.load(entry) for entry in scenario_list(given)]
        names, distinct = [scenario.name for scenario in loaded], dict[str, Scenario]()
        for scenario in loaded:
            named = (
                scenario.known_as(printable(scenario.provenance.label)) if names.count(scenario.name) > 1 else scenario
            )
            if named.name in distinct:
                raise InputError(f"{scenario.provenance.label}: it is given twice")
            distinct[named.name] = named
        return list(distinct.values())

    def cells(self, scenarios: Iterable[Scenario], *, default_agents: Names = "steady") -> list[CellSpec]:
        """Return every combination of these scenarios with the call's player counts, modes and agents, each checked."""
        players, modes, agents = self.options["players"], self.options["mode"], self.options["agent"]
        agents = default_agents if agents is None else agents
        return cancellable(grid, scenarios, players=players, modes=modes, agents=agents)

    def open(self, cells: Sequence[CellSpec], outputs: Sequence[Target], **settings: object) -> Runner:
        """Open the checkpoint, start the threads or the cluster, and return the runner that plays on them.

        Args:
            cells: The combinations of scenario, player count, mode and agent that the call plays.
            outputs: The files that the call has claimed. The checkpoint lies beside the first of them.
            **settings: The call's own arguments that decide its games. They are part of the checkpoint's name.
        """
        settings = {"seed": self.seed, "games": self.budget.games, "precision": self.budget.precision, **settings}
        beside, self.outputs = min((target.path for target in outputs), default=None), outputs
        self.checkpoint = Checkpoint(self.command, cells, out=beside, resume=self.options["resume"], **settings)
        pool = Pool(self.options["threads"], cluster=self.options["cluster"], checkpoint=self.checkpoint)
        self.runner = Runner(self._while_playing.enter_context(pool), self.seed, self.progress)
        self._until_exit.enter_context(self.checkpoint)
        self._while_playing.callback(self.checkpoint.flush)
        return self.runner

    def stop_playing(self) -> None:
        """Release the threads or the cluster, and send the last progress update. The checkpoint stays for now."""
        self._while_playing.close()
        self.progress.finish()
