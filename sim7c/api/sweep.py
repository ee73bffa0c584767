"""`sim7c.sweep`: win rates over the range of one value or two."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, product
from typing import Any, Unpack

from sim7c import limits
from sim7c.api.options import PlayOptions, with_play_options
from sim7c.api.results import (
    Outputs,
)
from sim7c.api.session import StudySession
from sim7c.api.study import StudyResult
from sim7c.cancellation import cancellable
from sim7c.content.overrides import multiplies
from sim7c.content.ranges import Range, read_ranges, require_distinct
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.errors import InputError
from sim7c.report.studies.model import Row
from sim7c.report.studies.sweep import describe
from sim7c.runner.specs import CellSpec
from sim7c.runner.trials import Trial, most_games, require_finishable, require_playable

DEFAULT_GAMES = 5000


@dataclass(frozen=True, kw_only=True)
class SweepResult(StudyResult):
    """The result of `sweep`. Its `summary` has a row for each point in each cell, and a column for each path."""

    _describe = staticmethod(describe)

    _axes: Sequence[Row] = field(repr=False)

    def _data(self) -> dict[str, Any]:
        return {"axes": list(self._axes), **super()._data()}


@with_play_options(players=1, mode="normal")
def sweep(
    scenario: ScenarioLike, *, vary: str | Iterable[str], out: Outputs = None, **options: Unpack[PlayOptions]
) -> SweepResult:
    """Play every point of one or two ranges such as `PATH=0..4`, on the same seeds. A glob's values move together.

    Each point plays `games` games in each cell (5,000 by default), or until its win rate is within `precision`.
    """
    ranges = read_ranges(vary)
    if len(ranges) > 2 or len({one.pattern for one in ranges}) < len(ranges):
        raise InputError("vary: a sweep takes one path, or two different ones (tune searches over more)")
    with StudySession("sweep", options) as session:
        budget, loaded = session.set_budget(DEFAULT_GAMES), session.load(scenario)
        specs = session.cells([loaded])
        size = len(specs) * math.prod(len(one.values) for one in ranges)
        if size > limits.VARIANTS:
            raise InputError(
                f"sweep: too large to finish: {size:,} points, over all cells, are more than the limit of "
                f"{limits.VARIANTS:,} (narrow a range, or give a step as in 0..40:5)"
            )
        require_finishable("sweep", size * most_games(budget))
        points = cancellable(partial(_checked_points, loaded, specs, ranges))
        variants = [(values, Trial(spec, changes)) for values, changes in points.items() for spec in specs]
        trials = session.start(specs, out, SweepResult.ENDINGS, vary=ranges)
        trials.expected = size * most_games(budget)
        trials.play_to([trial for _, trial in variants], budget)
        labels = [one.label for one in ranges]
        rows = [dict(zip(labels, values, strict=True)) | trial.summary() for values, trial in variants]
        axes = [{"name": one.label, "values": list(one.values), "present": _present(loaded, one)} for one in ranges]
        return session.save(SweepResult(**session.result_fields(rows), _rows={"points": rows}, _axes=axes))


def _checked_points(
    scenario: Scenario, specs: Sequence[CellSpec], ranges: Sequence[Range]
) -> dict[tuple[Any, ...], tuple[str, ...]]:
    """Map each combination of values to its overrides. Raises InputError if any point cannot be played."""
    settings = [one.changes(scenario) for one in ranges]
    points = {
        values: tuple(chain.from_iterable(own[value] for own, value in zip(settings, values, strict=True)))
        for values in product(*settings)
    }
    # Whatever lies between two legal numbers is legal, so only the ends of a numeric range are checked.
    for values in product(*((min(one.values), max(one.values)) if one.numeric else one.values for one in ranges)):
        require_playable(specs, points[values])
    if len(ranges) == 2:
        require_distinct(scenario, *ranges)
    return points


def _present(scenario: Scenario, one: Range) -> int | None:
    """Return the value that leaves the scenario as it is, if there is one."""
    if one.relative:
        return 0
    if multiplies(scenario.content.model_dump(), one.pattern):
        return 1
    with suppress(InputError):
        if len(amounts := set(scenario.amounts(one.pattern).values())) == 1:
            return amounts.pop()
    return None
