"""`sim7c.sweep`: the win rate or the margin at every point of a range of one value, or of a grid of two."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, product
from statistics import median_high
from typing import Unpack

from sim7c import limits
from sim7c.cancellation import cancellable
from sim7c.content.overrides import multiplies
from sim7c.content.ranges import Range, read_ranges, require_distinct
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.errors import InputError
from sim7c.report import (
    CellRow,
    Chart,
    Columns,
    Document,
    Finding,
    Row,
    TextTable,
    Tick,
    by_cell,
    cards_text,
    cell_columns,
    cell_name,
    curve_chart,
    heat_map,
    interval_text,
    spread,
    unreported,
    value_text,
)
from sim7c.runner import CellKey, CellSpec, ScaledOptions, Variant, with_play_options
from sim7c.stats import Estimate
from sim7c.studies.common import MarginRow, Margins, StudyResult, StudySession, WinRateRow, WinRates, scale_named, table
from sim7c.studies.common.held_ways import on_best_ways
from sim7c.studies.compare.comparisons import Comparison, WayChange
from sim7c.studies.compare.result import old_way_column, unit_name

DEFAULT_GAMES = {WinRates.name: 5000, Margins.name: 2000}
_PRINTED_ROWS = 200
# The first `_EARLY_POINTS` points of a sweep each play `_EARLY_GAMES` games right away, so that progress updates have
# figures to show during the slow choice of ways through the map.
_EARLY_POINTS, _EARLY_GAMES = 4, 100


class SweepAxis(Row):
    """One value that a sweep varies, with the range of values that it plays."""

    name: str
    values: list[Tick]
    present: int | None  # the value in the range that leaves the scenario as it is, if there is one


class PointRow(CellRow):
    """The result at one point of a sweep for one player count, mode and agent, and its difference from the baseline."""

    # Left out of the output, because the field `measured` already gives the curse, player count, mode and agent.
    cell: CellKey = unreported()
    values: Mapping[str, Tick] = spread()  # the point's value on each axis, under the axis's name
    measured: WinRateRow | MarginRow
    difference: Estimate
    # If a deadline limits the party, the name of its counter. Margins then measure time to spare, in its steps.
    counter: str | None
    # Whether the other points are compared with this one. That is the point that changes nothing, or else the first.
    baseline: bool
    way: WayChange

    @property
    def label(self) -> str:
        """The point's values in words, such as `rules.revivals = 2`."""
        parts = (
            f"{name} {value}" if name.endswith("+=") else f"{name} = {value}" for name, value in self.values.items()
        )
        return " and ".join(parts)


class SweepResult(StudyResult):
    """The result of `sweep`.

    Attributes:
        scale: What was measured: `win-rate` or `margin`.
        axes: The one or two ranges that were played.
        points: The main table, with a row for each point at each player count, mode and agent, and a column for each
            range.
    """

    scale: str
    axes: list[SweepAxis]
    points: list[PointRow] = table()

    def _describe(self) -> Document:
        scale = scale_named(self.scale, counter := self.points[0].counter)
        title = f"Slack of “{counter}”" if counter else scale.noun.capitalize()
        cells = {cell_name(cell, self.points): rows for cell, rows in by_cell(self.points).items()}
        names: Columns[PointRow] = {
            **cell_columns(self.points),
            **{axis.name: partial(_value_on, axis) for axis in self.axes},
        }
        columns: Columns[PointRow] = {
            **names,
            **{heading: partial(_measured_entry, entry) for heading, entry in scale.columns.items()},
            "difference": _difference_entry,
            **old_way_column(self.points, lambda row: row.way),
        }
        about = (
            "Every point is played with the same luck, so a curve is smoother than its 95% intervals suggest. "
            f"Differences are from the baseline, in {unit_name(counter, scale.points)}. {scale.about}"
        )
        points = TextTable.of(
            chain.from_iterable(cells.values()),
            columns,
            title=title if counter else f"{title}s",
            about=about.strip(),
            left=len(names),
            brief=_PRINTED_ROWS,
            charts=self._charts(title, cells) if any(row.measured.estimate.known for row in self.points) else [],
        )
        findings = [Finding(f"{name or title}:", _extremes(rows)) for name, rows in cells.items()]
        if changed := [row for row in self.points if row.way.replanned]:
            where = f"at {len(changed):,} of the {len(self.points):,} points, starting with {changed[0].label},"
            text = f"{where} the party takes another way. The table also gives their differences on the old way."
            findings.append(Finding("The way changes:", text))
        findings += scale.hints(median_high(row.measured.win_rate.value for row in rows) for rows in cells.values())
        return Document(f"{self.title}: a sweep", findings, [points])

    def _charts(self, title: str, cells: Mapping[str, Sequence[PointRow]]) -> list[Chart]:
        """Return one chart with a curve for each entry of `cells`. If two values are varied, return a heat map each."""
        x, y = self.axes[0].name, self.axes[-1].name
        if len(self.axes) == 1:
            lines = {name: {row.values[x]: row.measured.estimate for row in rows} for name, rows in cells.items()}
            return [curve_chart(title, (x, title.lower()), lines, present=self.axes[0].present)]
        return [
            heat_map(
                f"{title}, {name}" if name else title,
                (x, y),
                {(row.values[x], row.values[y]): row.measured.estimate for row in rows},
            )
            for name, rows in cells.items()
        ]


@with_play_options(players=1, mode="normal")
def sweep(
    scenario: ScenarioLike,
    *,
    vary: str | Iterable[str],
    **options: Unpack[ScaledOptions],
) -> SweepResult:
    """Play every value of one range, or every combination of the values of two ranges, with the same luck.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        vary: One or two ranges, such as `rules.revivals=0..2`. All the values that a glob names change together.
        **options: The shared options, such as `out`; see docs/api.md. `scale` says what to measure: `win-rate` or
            `margin`. If a clock limits the party, the margin is in its ticks. By default each point plays 5,000 games,
            or for a margin 2,000 at each handicap that is tried. `precision` applies to each point's own win rate or
            margin.

    Returns:
        The win rate or the margin at each point, for each combination of player count, mode and agent.

    Example:
        >>> result = sim7c.sweep("first-island", vary="rules.revivals=0..2", games=100)
        >>> result.summary["rules.revivals"].tolist()
        [0, 1, 2]
    """
    ranges = read_ranges(vary)
    if len(ranges) > 2 or len({varied.pattern for varied in ranges}) < len(ranges):
        raise InputError("vary: a sweep takes one path, or two different ones (tune searches over more)")
    with StudySession("sweep", options, default_games=DEFAULT_GAMES) as session:
        loaded = session.load(scenario)
        cells = session.cells([loaded])
        if (size := len(cells) * math.prod(len(varied.values) for varied in ranges)) > limits.VARIANTS:
            raise InputError(
                f"sweep: too large to finish: {size:,} points, over all cells, are more than the limit of "
                f"{limits.VARIANTS:,} (narrow a range, or give a step as in 0..40:5)"
            )
        edits = cancellable(_checked_edits, loaded, cells, ranges)
        axes = [
            SweepAxis(name=varied.label, values=list(varied.values), present=_present_value(loaded, varied))
            for varied in ranges
        ]
        baseline = next((point for point in edits if point == tuple(axis.present for axis in axes)), next(iter(edits)))
        measuring = session.start(cells, variants=size, vary=ranges)
        measuring = measuring.on_the_limit([Variant(cell, edits[baseline]).edited_cell for cell in cells])
        by_cells = [_points_of(session, cell, edits, baseline) for cell in cells]
        points = [point for in_each_cell in zip(*by_cells, strict=True) for point in in_each_cell]
        measuring.play([comparison.variant for _, comparison, _ in points], session.budget)
        rows = [
            PointRow(
                cell=comparison.variant.cell.key,
                values={axis.name: value for axis, value in zip(axes, point, strict=True)},
                measured=measuring.row(comparison.variant),
                difference=comparison.difference(measuring),
                counter=measuring.counter,
                baseline=point == baseline,
                way=comparison.way_change(held, measuring, session.budget),
            )
            for point, comparison, held in points
        ]
        estimates = [row.measured.estimate for row in rows]
        return session.finish(SweepResult, precise=estimates, scale=measuring.name, axes=axes, points=rows)


def _points_of(
    session: StudySession, cell: CellSpec, edits: Mapping[tuple[Tick, ...], tuple[str, ...]], baseline: tuple[Tick, ...]
) -> list[tuple[tuple[Tick, ...], Comparison, Comparison]]:
    """Return each combination of the swept values, with two comparisons of its game against the baseline's.

    In the first, each party takes its best way through the map. In the second, both take the baseline's original way.
    """
    holder = Variant(cell, edits[baseline]).edited_cell
    held = {point: Variant(cell, edits[point], baseline=holder) for point in edits}
    session.runner.play(list(held.values())[:_EARLY_POINTS], min(session.budget.games, _EARLY_GAMES))
    variants, played_baseline = on_best_ways(list(held.values()), held[baseline])
    return [
        (point, Comparison(variant, played_baseline), Comparison(held[point], held[baseline]))
        for point, variant in zip(held, variants, strict=True)
    ]


def _checked_edits(
    scenario: Scenario, cells: Sequence[CellSpec], ranges: Sequence[Range]
) -> dict[tuple[Tick, ...], tuple[str, ...]]:
    """Return the edits for each combination of the swept values. Raises InputError if one cannot be played."""
    settings = [varied.changes(scenario) for varied in ranges]
    edits = {
        point: tuple(edit for setting, value in zip(settings, point, strict=True) for edit in setting[value])
        for point in product(*settings)
    }
    # Any number between two valid numbers is valid, so only the ends of a numeric range are checked.
    ends = ((min(varied.values), max(varied.values)) if varied.numeric else varied.values for varied in ranges)
    for point, cell in product(product(*ends), cells):
        Variant(cell, edits[point]).require_playable()
    if len(ranges) == 2:
        require_distinct(scenario, *ranges)
    return edits


def _present_value(scenario: Scenario, varied: Range) -> int | None:
    """Return the value of a range that would leave the scenario as it is, or None if there is no such number."""
    if varied.relative or multiplies(scenario.content.model_dump(), varied.pattern):
        return 0 if varied.relative else 1
    with suppress(InputError):
        amounts = set(scenario.amounts(varied.pattern).values())
        return amounts.pop() if len(amounts) == 1 else None
    return None


def _value_on(axis: SweepAxis, row: PointRow) -> Tick:
    return row.values[axis.name]


def _measured_entry(entry: Callable[[WinRateRow | MarginRow], object], row: PointRow) -> object:
    """Return one table entry for a point of a sweep, by applying `entry` to the point's win rate or margin row."""
    return entry(row.measured)


def _difference_entry(row: PointRow) -> str:
    """Return a point's difference from the baseline as a table entry. A difference in margin is also given in cards."""
    cards = "" if row.difference.cards is None else f" ({cards_text(row.difference.cards)} cards)"
    return "baseline" if row.baseline else value_text(row.difference) + cards


def _extremes(rows: Sequence[PointRow]) -> str:
    """Return sentences that name the hardest and easiest of the swept values, and any that could not be measured."""
    known = sorted((row for row in rows if row.measured.estimate.known), key=lambda row: row.measured.estimate.value)
    text = "no point has one."
    if known:
        hardest, easiest = known[0].measured.estimate, known[-1].measured.estimate
        text = f"from {value_text(hardest)} at {known[0].label} to {value_text(easiest)} at {known[-1].label}."
        if hardest.high >= easiest.low:
            span = interval_text(replace(hardest, high=easiest.high))
            text = f"all lie within {span}, and the intervals of the lowest and the highest overlap."
    if unknown := [row for row in rows if not row.measured.estimate.known]:
        text += f" At {unknown[0].label} there is no margin, because {unknown[0].measured.estimate.reason}."
    return text + (f" {len(unknown):,} of the {len(rows):,} points have none." if len(unknown) > 1 else "")
