"""`sim7c.tune`: the fewest and smallest edits that meet a designer's goals."""

import math
import os
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, ClassVar, Unpack

from sim7c import outputs
from sim7c.cancellation import cancellable
from sim7c.content import places
from sim7c.content.ranges import read_ranges
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.content.writers import applying
from sim7c.content.writers.overlay import overlay, write_overlay
from sim7c.errors import InputError
from sim7c.report import Outputs
from sim7c.report.document import Row
from sim7c.report.results import FilePath, checked_outputs
from sim7c.runner import PlayOptions, texts, with_play_options
from sim7c.runner.session import StudySession
from sim7c.runner.trials import Trials, most_games, require_finishable, require_playable
from sim7c.studies.common import StudyResult
from sim7c.studies.tune import flags
from sim7c.studies.tune.confirmation import Change, Confirmation, overrides_of
from sim7c.studies.tune.knobs import Group, groups_of
from sim7c.studies.tune.targets import Aims, Target, aims_of, own_checks
from sim7c.studies.tune.tuner import Tuner
from sim7c.studies.tune.wording import describe

_LEAST_GAMES, _GAMES_WHEN_STOPPED = 2000, 500  # for the winner, by default
_SEARCHING = 0.85  # of the budget


@dataclass(frozen=True, kw_only=True)
class TuneResult(StudyResult):
    """The result of `tune`. Its `tables` are `cells` (the `summary`, from fresh seeds), `edits` and `goals`.

    `save` also writes the overlay (.toml).
    """

    _describe = staticmethod(describe)

    ENDINGS: ClassVar[tuple[str, ...]] = (".toml", *StudyResult.ENDINGS)

    changes: dict[str, Any]  # the new number, or list, of each path; the closest found, if a goal was not met
    reached: bool
    exhaustive: bool  # every smaller set of edits was raced; or, if the target was not reached, every set
    candidates: int  # sets of edits that were raced
    scenario: Scenario = field(repr=False)  # with the changes made
    stopped: bool = False  # the budget or `stop` ended the search
    applied: tuple[Path, ...] = field(default=(), repr=False)  # the copy that `apply` asked for; the first is to play
    _narrowly_missed: bool = field(repr=False)

    def _data(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in ("changes", "reached", "exhaustive", "candidates", "stopped")}
        own["applied"] = list(map(str, self.applied))
        return {**own, "narrowly_missed": self._narrowly_missed, **super()._data()}

    def overlay(self, folder: str | os.PathLike[str] = ".") -> str:
        """Return the text of a scenario file, to be kept in `folder`, that includes the original and edits it."""
        return overlay(self.scenario, folder=Path(folder), remarks=self._remarks())

    def _remarks(self) -> list[str]:
        return ["Written by sim7c tune.", self.findings[0]] + [self.stand_ins.footnote] * self.stand_ins.used

    def _write(self, path: outputs.Target, ending: str) -> Path:
        return (
            write_overlay(self.scenario, path, self._remarks()) if ending == ".toml" else super()._write(path, ending)
        )


@with_play_options(players=1, mode="normal")
def tune(
    scenario: ScenarioLike,
    *,
    vary: str | Iterable[str] | None = None,
    target: Target | None = None,
    tolerance: float = 0.02,
    goal: str | Iterable[str] = (),
    exclude: str | Iterable[str] = (),
    tie: str | Iterable[str] = (),
    per_player: bool | None = None,
    budget: float | None = None,
    stop: threading.Event | None = None,
    apply: FilePath | None = None,
    out: Outputs = None,
    **options: Unpack[PlayOptions],
) -> TuneResult:
    """Search the ranges in `vary`, or else the costs, for edits that meet every `target` and `goal`.

    With neither, the scenario's own checks are the goals. Each value is tuned by itself, but for those that one `tie`
    names, and those that `exclude` names stay. With `per_player` a value may differ by player count; that is the
    default without `vary`. After `budget` seconds, or once `stop` is set, the best candidate so far is returned.
    `games` and `precision` are for the winner's games on fresh seeds. `apply` names a folder for a copy of the user's
    files with the edits made, and `out` may name a .toml file for an overlay. The originals are never altered.
    """
    if budget is not None and not (isinstance(budget, Real) and 0 < budget < math.inf):
        raise InputError(f"budget: must be a number of seconds above 0, not {budget}")
    with StudySession("tune", options) as session:
        asked, ranges = session.set_budget(1), [] if vary is None else read_ranges(vary)
        loaded = session.load(scenario)
        goals = texts(goal) or (own_checks(loaded) if target is None else [])
        aims = aims_of(session.cells([loaded]), goals, target, tolerance)
        if not aims.cells:
            raise InputError("tune: there is no goal (give --target 0.6 or --goal, or give the curse checks)")
        per_player = (not ranges if per_player is None else per_player) and len({one.players for one in aims.cells}) > 1
        choice = {"exclude": texts(exclude), "tie": texts(tie)}
        in_place = apply is not None
        groups = cancellable(partial(groups_of, loaded, ranges, **choice, per_player=per_player, in_place=in_place))
        _require_possible(aims, groups, loaded, apply)
        copy = {} if apply is None else applying.claim_copy(loaded, Path(apply), _copy_permission(loaded, options))
        outputs.require_distinct(copy.values(), checked_outputs(out, [loaded], (), force=options["force"]))
        games = max([_LEAST_GAMES, *(figure.games for figure in aims.figures)])
        sized = options["games"] is not None or options["precision"] is not None
        require_finishable("tune", 2 * len(aims.cells) * (games := most_games(asked) if sized else games))
        settings = {"goal": goals, "target": [one.band for one in aims.figures], "per_player": per_player, **choice}
        trials = session.start(aims.cells, out, TuneResult.ENDINGS, vary=ranges, **settings)
        deadline = time.monotonic() + _SEARCHING * (budget or math.inf)

        def must_stop() -> bool:
            return time.monotonic() > deadline or bool(stop and stop.is_set())

        tuner = Tuner(aims, groups, trials, per_player=per_player, must_stop=must_stop)
        with trials.searching():
            tuned = tuner.run()
        games = _GAMES_WHEN_STOPPED if tuner.stopped and not sized else games
        changes, rows = _confirmed(tuner, aims, [tuned.changes, tuned.safest], trials, games)
        result = TuneResult(
            **session.result_fields(rows["cells"]),
            _rows=rows | {"edits": _described(rows["edits"], groups, loaded)},
            changes={path: value for change in changes for path, value in change.items()},
            reached=all(row["met"] for row in rows["goals"]),
            exhaustive=tuned.exhaustive and changes == tuned.changes,
            candidates=tuner.candidates,
            scenario=loaded.changed(overrides_of(changes)),
            stopped=tuner.stopped,
            _narrowly_missed={(row["met"], row["close"]) for row in rows["goals"] if not row["met"]} == {(False, True)},
        )
        session.checkpoint.unfinished = tuner.stopped
        if apply is not None:
            result = replace(result, applied=applying.write_copy(result.scenario, Path(apply), copy))
        return session.save(result)


def _require_possible(aims: Aims, groups: Sequence[Group], scenario: Scenario, apply: FilePath | None) -> None:
    """Refuse, before any game, a range that cannot be played or an edit that could not be written."""
    values = [value for group in groups for value in group]
    for end in (min, max):
        require_playable(aims.cells, [f"{value.path}={end(value.allowed)}" for value in values])
    if apply is not None:
        applying.require_possible(scenario, [value.keys for value in values])


def _copy_permission(scenario: Scenario, options: PlayOptions) -> outputs.Permission:
    """Return the permission for `apply`: a resumed call may replace an unedited copy tuned from this scenario."""
    kind = f"tuned copy of {scenario.digest}"
    return outputs.Permission(options["force"], replaces=kind if options["resume"] else None, registers=kind)


def _confirmed(
    tuner: Tuner, aims: Aims, choices: list[list[Change]], trials: Trials, games: int
) -> tuple[list[Change], dict[str, list[Row]]]:
    """Return the first choice that fresh games confirm, or else the first, with its tables."""
    trials.expected = trials.played + games * len(aims.cells) * (5 + len(choices[0])) // 4
    fresh = Confirmation(tuner.figures, trials, games)
    confirmed = next(filter(fresh.reached, choices), None)
    decide = confirmed is not None and not tuner.stopped
    changes = choices[0] if confirmed is None else fresh.trimmed(confirmed) if decide else confirmed
    goals = fresh.goal_rows(changes)
    for figure, row in zip(tuner.figures, goals, strict=True):
        row["met_alone"] = row["met"] or (
            None if tuner.stopped else (figure.goal, figure.cell.key) not in tuner.out_of_reach
        )
    for goal, cell in aims.card_goals:
        row = flags.flagged(goal, cell, overrides_of(changes), trials, min(games, flags.GAMES)).row
        goals.append(row | dict.fromkeys(("before", "before_low", "before_high", "met_alone")))
    edits = [
        {"path": path, "after": value} | fresh.undone(changes, place, decide=decide)
        for place, change in enumerate(changes)
        for path, value in change.items()
    ]
    return changes, {"cells": fresh.cell_rows(aims.cells, changes, goals), "edits": edits, "goals": goals}


def _described(edits: list[Row], groups: Sequence[Group], scenario: Scenario) -> list[Row]:
    """Add to each edit what the value was, and where it stands."""
    values = {value.path: value for group in groups for value in group}
    return [
        {"path": row["path"], "before": value.now, **row, "source": places.source_of(scenario.provenance, value.keys)}
        for row in edits
        for value in [values[row["path"]]]
    ]
