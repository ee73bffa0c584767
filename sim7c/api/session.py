"""The steps that every call which plays many games goes through: load, list the cells, play, and save.

    with StudySession("sweep", options) as session:
        budget = session.set_budget(DEFAULT_GAMES)
        specs = session.cells([session.load(scenario)])
        trials = session.start(specs, out, SweepResult.ENDINGS, vary=ranges)
        ...  # play trials
        return session.save(SweepResult(**session.result_fields(rows), _rows={"points": rows}))

The `with` block covers cancelling, progress, the threads or cluster, and the checkpoint, which is removed only if the
block raises no error.
"""

import os
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from functools import partial, reduce
from operator import or_
from typing import Any, Self, TypeVar

import sim7c
from sim7c import cancellation, notes
from sim7c.analysis.scales import Scale
from sim7c.api.options import DEFAULTS, PlayOptions, ProgressOption, SamplingOptions
from sim7c.api.results import Outputs, SavedResult, checked_outputs
from sim7c.cancellation import cancellable
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.content.standins import stand_ins
from sim7c.errors import InputError
from sim7c.files import printable
from sim7c.outputs import Target
from sim7c.runner.arguments import Names, checked_seed, texts
from sim7c.runner.cells import load_engine
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.findings import log_findings
from sim7c.runner.pool import Pool
from sim7c.runner.progress import ProgressTracker
from sim7c.runner.specs import CellSpec, grid
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import Trials

R = TypeVar("R", bound=SavedResult)
Scenarios = ScenarioLike | Sequence[ScenarioLike]


@contextmanager
def monitored(progress: ProgressOption, cancel: threading.Event | None) -> Iterator[ProgressTracker]:
    """Run a block under a call's `progress` and `cancel` options, and log each of its notes only once."""
    if cancel is not None and not callable(getattr(cancel, "is_set", None)):
        raise InputError(f"cancel: must be a threading.Event, not {cancel!r:.40}")
    with cancellation.watching(cancel), notes.once():
        if callable(progress):
            yield ProgressTracker(progress)
        elif progress:
            with sim7c._progress_bar() as bar:
                yield ProgressTracker(bar)
        else:
            yield ProgressTracker()


class StudySession:
    """One API call, from its options to its saved result. Use it in a `with` block."""

    def __init__(self, command: str, options: SamplingOptions) -> None:
        self.options: PlayOptions = {**DEFAULTS, **options}
        self.seed = checked_seed(self.options["seed"])
        self._command = command
        self._overrides = texts(self.options["overrides"])
        self._until_exit, self._while_playing = ExitStack(), ExitStack()

    def __enter__(self) -> Self:
        self.progress = self._until_exit.enter_context(monitored(self.options["progress"], self.options["cancel"]))
        return self

    def __exit__(self, *error: Any) -> None:
        self._until_exit.push(self._while_playing)
        self._until_exit.__exit__(*error)

    def set_budget(self, default_games: int, scale: Scale | None = None) -> Budget:
        """Check the options `games` and `precision`, and return the budget that they mean for this call."""
        checked = scale.budget if scale else Budget.of
        self.budget = checked(self.options["games"], self.options["precision"], default=default_games)
        return self.budget

    def load(self, scenario: ScenarioLike) -> Scenario:
        """Load a scenario with the call's curses, overrides and position."""
        curses, position = self.options["curses"], self.options["position"]
        return cancellable(partial(load, scenario, curses=curses, overrides=self._overrides, position=position))

    def load_all(self, given: Scenarios) -> list[Scenario]:
        """Load several scenarios. Two that play the same curse, as an overlay does, take their files' names."""
        loaded = [self.load(one) for one in as_list(given)]
        names = [one.name for one in loaded]
        loaded = [one.known_as(printable(one.provenance.label)) if names.count(one.name) > 1 else one for one in loaded]
        for index, scenario in enumerate(loaded):
            if scenario.name in (earlier.name for earlier in loaded[:index]):
                raise InputError(f"{scenario.provenance.label}: it is given twice")
        return loaded

    def cells(self, scenarios: Iterable[Scenario], *, default_agents: Names = "steady") -> list[CellSpec]:
        """Return a checked cell for each scenario and each of the call's player counts, modes and agents."""
        players, modes, agents = self.options["players"], self.options["mode"], self.options["agent"]
        agents = default_agents if agents is None else agents
        return cancellable(partial(grid, scenarios, players=players, modes=modes, agents=agents))

    def open_pool(self, specs: Sequence[CellSpec], outputs: Sequence[Target], **settings: object) -> Pool:
        """Open the checkpoint, and start the threads or the cluster.

        `settings` are the call's own arguments that decide its games. With the cells, the seed and the budget they
        name the checkpoint, which lies beside the first of the `outputs`.
        """
        self._specs, self.outputs = specs, outputs
        first_output = min((target.path for target in outputs), default=None)
        settings = {"seed": self.seed, **asdict(self.budget), **settings}
        self.checkpoint = checkpoint = Checkpoint(
            self._command, specs, out=first_output, resume=self.options["resume"], **settings
        )
        pool = Pool(self.options["threads"], cluster=self.options["cluster"], checkpoint=checkpoint)
        self._while_playing.enter_context(pool)
        self._until_exit.enter_context(checkpoint)
        self._while_playing.callback(checkpoint.flush)
        return pool

    def start(self, specs: Sequence[CellSpec], out: Outputs, endings: Sequence[str], **settings: object) -> Trials:
        """Get ready for whole games: check the outputs, log the scenarios' faults, `open_pool`, and load the engine."""
        outputs = checked_outputs(out, [spec.scenario for spec in specs], endings, force=self.options["force"])
        log_findings(spec.scenario for spec in specs)
        self.pool = self.open_pool(specs, outputs, **settings)
        load_engine()
        self._trials, self._started = Trials(self.pool, self.seed, self.progress), time.perf_counter()
        return self._trials

    def stop_playing(self) -> None:
        """Release the threads or the cluster, and send the last progress update. The checkpoint stays."""
        self._while_playing.close()
        self.progress.finish()

    def result_fields(self, rows: Iterable[dict[str, Any]] = ()) -> dict[str, Any]:
        """Return the fields that every `StudyResult` has. The intervals of `rows` decide `precision_reached`."""
        from sim7c.engine.games import RULES_VERSION

        half_widths = [(row["high"] - row["low"]) / 2 for row in rows if row["low"] is not None]
        played = {(id(spec.scenario), spec.mode): spec for spec in self._specs}.values()
        return {
            "seed": self.seed,
            "games": self._trials.played,
            "stalled": self._trials.stalled,
            "seconds": time.perf_counter() - self._started,
            "precision": self.budget.precision,
            "precision_reached": self.budget.met(max(half_widths, default=0)),
            "rules_version": RULES_VERSION,
            "stand_ins": reduce(or_, (stand_ins(spec.scenario, [spec.mode]) for spec in played)),
            "_specs": self._specs,
        }

    def save(self, result: R) -> R:
        """Stop playing and write the call's outputs. Returns the result with their paths in its `files`."""
        self.stop_playing()
        return replace(result, files=tuple(cancellable(partial(result._save_to, target)) for target in self.outputs))


def as_list(given: Scenarios) -> list[ScenarioLike]:
    """Return one scenario, or several, as a list."""
    return [given] if isinstance(given, Scenario | str | os.PathLike) else list(given)
