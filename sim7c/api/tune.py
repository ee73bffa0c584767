"""`sim7c.tune`: the fewest and smallest edits that bring win rates to a target."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Unpack

from sim7c.analysis.tuning.confirmation import Confirmation
from sim7c.analysis.tuning.problem import Problem, Target, bands_of, knobs_of
from sim7c.analysis.tuning.race import Race
from sim7c.analysis.tuning.search import search
from sim7c.api.options import PlayOptions, with_play_options
from sim7c.api.results import (
    Outputs,
)
from sim7c.api.session import StudySession
from sim7c.api.study import StudyResult
from sim7c.cancellation import cancellable
from sim7c.content.ranges import read_ranges
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.content.writers.overlay import overlay
from sim7c.errors import InputError
from sim7c.files import printable, write_text
from sim7c.report.studies.tune import describe
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import most_games, require_finishable, require_playable

_TYPICAL_SEARCH = 25  # times the most games of one candidate; used only to estimate progress


@dataclass(frozen=True, kw_only=True)
class TuneResult(StudyResult):
    """The result of `tune`. Its `tables` are `cells` (the `summary`, from fresh seeds) and `edits`.

    `save` also writes the overlay (.toml).
    """

    _describe = staticmethod(describe)

    ENDINGS: ClassVar[tuple[str, ...]] = (".toml", *StudyResult.ENDINGS)

    changes: dict[str, int]  # the new value of each path; the closest found, if the target was not reached
    reached: bool
    exhaustive: bool  # every smaller set of edits was raced; or, if the target was not reached, every set
    candidates: int  # sets of edits that were raced
    scenario: Scenario = field(repr=False)  # with the changes made
    _narrowly_missed: bool = field(repr=False)

    def _data(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in ("changes", "reached", "exhaustive", "candidates")}
        return {**own, "narrowly_missed": self._narrowly_missed, **super()._data()}

    def overlay(self, folder: str | os.PathLike[str] = ".") -> str:
        """Return the text of a scenario file, to be kept in `folder`, that includes the original and edits it."""
        remarks = ["Written by sim7c tune.", self.findings[0]] + [self.stand_ins.footnote] * self.stand_ins.used
        return overlay(self.scenario, folder=Path(folder), remarks=remarks)

    def _write(self, path: Path, ending: str) -> Path:
        if ending != ".toml":
            return super()._write(path, ending)
        text = self.overlay(path.parent)
        if printable(text) != text:
            raise InputError(f"{path}: an overlay cannot include a file whose name is not UTF-8 (rename the scenario)")
        return write_text(path, text)


@with_play_options(players=1, mode="normal")
def tune(
    scenario: ScenarioLike,
    *,
    vary: str | Iterable[str],
    target: Target,
    tolerance: float = 0.02,
    out: Outputs = None,
    **options: Unpack[PlayOptions],
) -> TuneResult:
    """Search the ranges in `vary` for edits that bring every cell within `tolerance` of `target`, or into its band.

    Each value that a glob names is tuned by itself. `games` and `precision` are for the winner's games on fresh seeds;
    the search sizes itself. `out` may name a .toml file for the overlay. The scenario's own files are never altered.
    """
    with StudySession("tune", options) as session:
        asked, ranges, loaded = session.set_budget(1), read_ranges(vary), session.load(scenario)
        specs = session.cells([loaded])
        problem = Problem(specs, bands_of(target, tolerance, specs), cancellable(partial(knobs_of, loaded, ranges)))
        for end in (0, -1):
            require_playable(specs, [f"{knob.path}={knob.values[end]}" for knob in problem.knobs])
        require_finishable("tune", 2 * len(specs) * most_games(asked))
        trials = session.start(specs, out, TuneResult.ENDINGS, vary=ranges, target=problem.bands)
        with trials.searching():
            race = Race(problem, trials)
            trials.expected = _TYPICAL_SEARCH * race.ceiling * len(specs)
            found = search(race)
        budget = Budget(race.ceiling) if options["games"] is None and options["precision"] is None else asked
        trials.expected = trials.played + most_games(budget) * len(specs) * (5 + len(found.edits)) // 4
        confirmed = Confirmation(problem, found.edits, trials, budget)
        if not confirmed.reached and found.safest != found.edits:
            second = Confirmation(problem, found.safest, trials, budget)
            confirmed = second if second.reached else confirmed
        rows = {"cells": confirmed.cell_rows(), "edits": confirmed.edit_rows()}
        result = TuneResult(
            **session.result_fields(rows["cells"]),
            _rows=rows,
            changes={edit["path"]: edit["after"] for edit in rows["edits"]},
            reached=confirmed.reached,
            exhaustive=found.exhaustive and confirmed.edits == found.edits,
            candidates=len(race.tried),
            scenario=loaded.changed(problem.changes(confirmed.edits)),
            _narrowly_missed=confirmed.narrowly_missed,
        )
        return session.save(result)
