"""`sim7c.sweep`: win rates over the range of one value or two."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import chain, product
from typing import Any

from sim7c import limits
from sim7c.api.study import Outputs, StudyResult, checked_outputs, save_all, sitting
from sim7c.content.overrides import multiplies
from sim7c.content.ranges import Range, read_ranges, require_distinct
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.errors import InputError
from sim7c.report.studies.sweep import tell
from sim7c.report.studies.telling import Row, Telling
from sim7c.runner import cells
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.choices import Names, PlayerCounts
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import Trial, most_games, require_finishable, require_playable

DEFAULT_GAMES = 5000


@dataclass(frozen=True, kw_only=True)
class SweepResult(StudyResult):
    """Its `summary` has a row for each point in each cell, and a column for each path that was varied."""

    _axes: Sequence[Row] = field(repr=False)

    def _figures(self) -> dict[str, Any]:
        return {"axes": list(self._axes), **super()._figures()}

    def _telling(self) -> Telling:
        return tell(self._figures())


def sweep(
    scenario: ScenarioLike,
    *,
    vary: str | Iterable[str],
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
) -> SweepResult:
    """Play every point of one or two ranges such as `PATH=0..4`, on the same seeds. A glob's values move together.

    Each point plays `games` games in each cell (5,000 by default), or until its win rate is within `precision`.
    """
    budget, ranges = Budget.of(games, precision, default=DEFAULT_GAMES), read_ranges(vary)
    if len(ranges) > 2 or len({one.pattern for one in ranges}) < len(ranges):
        raise InputError("vary: a sweep takes one path, or two different ones (tune searches over more)")
    loaded = load(scenario, curses=curses, overrides=overrides)
    chosen = cells.grid([loaded], players=players, modes=mode, agents=agent)
    size = len(chosen) * math.prod(len(one.values) for one in ranges)
    if size > limits.VARIANTS:
        raise InputError(
            f"sweep: too large to finish: {size:,} points, over all cells, are more than the limit of "
            f"{limits.VARIANTS:,} (narrow a range, or give a step as in 0..40:5)"
        )
    require_finishable("sweep", size * most_games(budget))
    settings = [one.changes(loaded) for one in ranges]
    points = {
        values: tuple(chain.from_iterable(own[value] for own, value in zip(settings, values, strict=True)))
        for values in product(*settings)
    }
    # Whatever lies between two legal numbers is legal, so the ends speak for the rest.
    for values in product(*((min(one.values), max(one.values)) if one.numeric else one.values for one in ranges)):
        require_playable(chosen, points[values])
    if len(ranges) == 2:
        require_distinct(loaded, *ranges)
    outputs = checked_outputs(out, chosen)
    trials = [(values, Trial(cell, changes)) for values, changes in points.items() for cell in chosen]
    kept = Checkpoint(
        "sweep", chosen, out=min(outputs, default=None), resume=resume, seed=seed, **asdict(budget), vary=ranges
    )
    with sitting(chosen, seed=seed, threads=threads, cluster=cluster, checkpoint=kept, progress=progress) as sat:
        sat.trials.expected = size * most_games(budget)
        sat.trials.play_to([trial for _, trial in trials], budget)
    labels = [one.label for one in ranges]
    rows = [dict(zip(labels, values, strict=True)) | trial.summary() for values, trial in trials]
    axes = [{"name": one.label, "values": list(one.values), "present": _present(loaded, one)} for one in ranges]
    result = SweepResult(**sat.facts(budget.precision, rows), _rows={"points": rows}, _axes=axes)
    save_all(result, outputs, kept)
    return result


def _present(scenario: Scenario, one: Range) -> int | None:
    """The value that leaves the scenario as it is, if there is one."""
    if one.relative:
        return 0
    if multiplies(scenario.content.model_dump(), one.pattern):
        return 1
    with suppress(InputError):
        if len(amounts := set(scenario.amounts(one.pattern).values())) == 1:
            return amounts.pop()
    return None
