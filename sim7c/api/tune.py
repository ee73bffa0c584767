"""`sim7c.tune`: the fewest and smallest edits that bring win rates to a target."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sim7c.analysis.tuning.confirmation import Confirmation
from sim7c.analysis.tuning.problem import Problem, Target, bands_of, knobs_of
from sim7c.analysis.tuning.race import Race
from sim7c.analysis.tuning.search import search
from sim7c.api.study import Outputs, StudyResult, checked_outputs, save_all, sitting
from sim7c.content.ranges import read_ranges
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.content.writers.overlay import overlay
from sim7c.files import write_text
from sim7c.report.studies.telling import Telling
from sim7c.report.studies.tune import tell
from sim7c.runner import cells
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.choices import Names, PlayerCounts
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import most_games, require_finishable, require_playable

_TYPICAL_SEARCH = 25  # times the games of one close call; only the progress bar uses it


@dataclass(frozen=True, kw_only=True)
class TuneResult(StudyResult):
    """Its `tables` are `cells` (the `summary`, from fresh seeds) and `edits`."""

    changes: dict[str, int]  # path = new value; the closest found, if the target was not reached
    reached: bool
    exhaustive: bool  # every smaller set of edits was raced; or, if the target was not reached, every set
    candidates: int  # sets of edits that were raced
    scenario: Scenario = field(repr=False)  # with the changes made
    _narrowly_missed: bool = field(repr=False)

    def _figures(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in ("changes", "reached", "exhaustive", "candidates")}
        return {**own, "narrowly_missed": self._narrowly_missed, **super()._figures()}

    def overlay(self, folder: str | os.PathLike[str] = ".") -> str:
        """The text of a scenario file, to be kept in this folder, that includes the original and makes the changes."""
        remarks = ["Written by sim7c tune.", self.findings[0]] + [self.stand_ins.footnote] * self.stand_ins.used
        return overlay(self.scenario, folder=Path(folder), remarks=remarks)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the overlay (.toml), the page (.html), the win rates (.csv) or the chart (.png, .svg, .pdf)."""
        (target,) = checked_outputs(path, self._cells, ".toml")
        if target.suffix.lower() == ".toml":
            write_text(target, self.overlay(target.parent))
        else:
            super().save(target)

    def _telling(self) -> Telling:
        return tell(self._figures())


def tune(
    scenario: ScenarioLike,
    *,
    vary: str | Iterable[str],
    target: Target,
    tolerance: float = 0.02,
    players: PlayerCounts = 1,
    mode: Names = "normal",
    agent: Names = "steady",
    games: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    resume: bool = False,
    overrides: Iterable[str] = (),
    curses: str | Sequence[str] = (),
    out: Outputs = None,
    progress: bool = False,
) -> TuneResult:
    """Search the ranges in `vary` for edits that bring every cell within `tolerance` of `target`, or into its band.

    Each value that a glob names is tuned by itself. `games` and `precision` are for the winner's games on fresh seeds;
    the search sizes itself. `out` may name a .toml file for the overlay. The scenario's own files are never altered.
    """
    asked, ranges = Budget.of(games, precision, default=1), read_ranges(vary)
    loaded = load(scenario, curses=curses, overrides=overrides)
    chosen = cells.grid([loaded], players=players, modes=mode, agents=agent)
    problem = Problem(chosen, bands_of(target, tolerance, chosen), knobs_of(loaded, ranges))
    for end in (0, -1):
        require_playable(chosen, [f"{knob.path}={knob.values[end]}" for knob in problem.knobs])
    require_finishable("tune", 2 * len(chosen) * most_games(asked))
    outputs = checked_outputs(out, chosen, ".toml")
    kept = Checkpoint(
        "tune",
        chosen,
        out=min(outputs, default=None),
        resume=resume,
        seed=seed,
        games=games,
        precision=precision,
        vary=ranges,
        target=problem.bands,
    )
    with sitting(chosen, seed=seed, threads=threads, cluster=cluster, checkpoint=kept, progress=progress) as sat:
        trials = sat.trials
        with trials.searching():
            race = Race(problem, trials)
            trials.expected = _TYPICAL_SEARCH * race.ceiling * len(chosen)
            found = search(race)
        budget = Budget(race.ceiling) if games is None and precision is None else asked
        trials.expected = trials.played + most_games(budget) * len(chosen) * (5 + len(found.edits)) // 4
        confirmed = Confirmation(problem, found.edits, trials, budget)
        if not confirmed.reached and found.safest != found.edits:
            second = Confirmation(problem, found.safest, trials, budget)
            confirmed = second if second.reached else confirmed
        rows = {"cells": confirmed.cell_rows(), "edits": confirmed.edit_rows()}
    result = TuneResult(
        **sat.facts(budget.precision, rows["cells"]),
        _rows=rows,
        changes={edit["path"]: edit["after"] for edit in rows["edits"]},
        reached=confirmed.reached,
        exhaustive=found.exhaustive and confirmed.edits == found.edits,
        candidates=len(race.tried),
        scenario=loaded.changed(problem.changes(confirmed.edits)),
        _narrowly_missed=confirmed.narrowly_missed,
    )
    save_all(result, outputs, kept)
    return result
