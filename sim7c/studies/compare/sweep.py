"""`sim7c.sweep`: win rates or margins over the range of one value or two."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, product
from typing import Any, Unpack

from sim7c import limits
from sim7c.cancellation import cancellable
from sim7c.content.overrides import multiplies
from sim7c.content.ranges import Range, read_ranges, require_distinct
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.errors import InputError
from sim7c.report import Outputs
from sim7c.report.document import Row, cell_key
from sim7c.runner import CellSpec, PlayOptions, with_play_options
from sim7c.runner.session import StudySession
from sim7c.runner.trials import Trial, require_finishable, require_playable
from sim7c.studies.common import Margins
from sim7c.studies.common.result import ScaledResult
from sim7c.studies.common.scales import MARGIN, WIN_RATE, scale_named
from sim7c.studies.compare.sweep_wording import describe

DEFAULT_GAMES = {WIN_RATE: 5000, MARGIN: 2000}


@dataclass(frozen=True, kw_only=True)
class SweepResult(ScaledResult):
    """The result of `sweep`. Its `summary` has a row for each point in each cell, and a column for each path."""

    _describe = staticmethod(describe)

    _axes: Sequence[Row] = field(repr=False)

    def _data(self) -> dict[str, Any]:
        return {"axes": list(self._axes), **super()._data()}


@with_play_options(players=1, mode="normal")
def sweep(
    scenario: ScenarioLike,
    *,
    vary: str | Iterable[str],
    scale: str = "win-rate",
    out: Outputs = None,
    **options: Unpack[PlayOptions],
) -> SweepResult:
    """Play every point of one or two ranges such as `PATH=0..4`, on the same seeds. A glob's values move together.

    Each point plays `games` games in each cell (5,000 by default), or until its win rate is within `precision`.
    With `scale="margin"` each point gets a margin, `precision` is in its points, and `games` is for each strain.
    """
    ranges = read_ranges(vary)
    if len(ranges) > 2 or len({one.pattern for one in ranges}) < len(ranges):
        raise InputError("vary: a sweep takes one path, or two different ones (tune searches over more)")
    with StudySession("sweep", options) as session:
        measuring = scale_named(scale)
        budget, loaded = session.set_budget(DEFAULT_GAMES[measuring.name], measuring), session.load(scenario)
        specs = session.cells([loaded])
        size = len(specs) * math.prod(len(one.values) for one in ranges)
        if size > limits.VARIANTS:
            raise InputError(
                f"sweep: too large to finish: {size:,} points, over all cells, are more than the limit of "
                f"{limits.VARIANTS:,} (narrow a range, or give a step as in 0..40:5)"
            )
        require_finishable("sweep", size * measuring.cost(budget))
        points = cancellable(partial(_checked_points, loaded, specs, ranges))
        weighted = isinstance(measuring, Margins)  # a row of win rates shows its count of wins
        variants = [
            (values, Trial(spec, changes, weighted=weighted)) for values, changes in points.items() for spec in specs
        ]
        trials = session.start(specs, out, SweepResult.ENDINGS, vary=ranges, scale=measuring.name)
        trials.expected = size * measuring.cost(budget)
        measuring.play(trials, [trial for _, trial in variants], budget)
        labels = [one.label for one in ranges]
        rows = [dict(zip(labels, values, strict=True)) | measuring.row(trial) for values, trial in variants]
        axes = [{"name": one.label, "values": list(one.values), "present": _present(loaded, one)} for one in ranges]
        if isinstance(measuring, Margins):
            _add_differences(rows, [trial for _, trial in variants], axes, measuring)
        fields = session.result_fields(rows)
        return session.save(SweepResult(**fields, scale=measuring.name, _rows={"points": rows}, _axes=axes))


def _add_differences(rows: Sequence[Row], variants: Sequence[Trial], axes: Sequence[Row], scale: Margins) -> None:
    """Give each row its difference from its cell's baseline: the point that changes nothing, or else the first."""
    bases: dict[tuple[object, ...], Trial] = {}
    for row, trial in zip(rows, variants, strict=True):
        if cell_key(row) not in bases or all(row[axis["name"]] == axis["present"] for axis in axes):
            bases[cell_key(row)] = trial
    for row, trial in zip(rows, variants, strict=True):
        found, is_base = scale.difference(trial, bases[cell_key(row)]), trial is bases[cell_key(row)]
        if is_base and found.known:
            found = found._replace(low=0.0, high=0.0)
        row |= found.columns("difference", "difference_") | {"difference_cards": found.cards, "baseline": is_base}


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
