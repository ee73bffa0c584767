"""`sim7c.compare`: playing two versions of a game with the same luck, and saying whether they differ."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Unpack

from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.errors import InputError
from sim7c.files import printable
from sim7c.report import cell_labels
from sim7c.runner import CellSpec, Keep, ScaledOptions, Variant, texts, with_play_options
from sim7c.stats import bonferroni_z
from sim7c.studies.common import Margins, StudySession, WinRates
from sim7c.studies.compare.breakdown import ChangeRow, change_rows
from sim7c.studies.compare.comparisons import Comparison, DifferenceRow
from sim7c.studies.compare.result import CompareResult, verdict

DEFAULT_GAMES = {WinRates.name: 10_000, Margins.name: 4000}
_KEEP = Keep.WINS | Keep.LENGTHS


@with_play_options(players=1, mode="normal")
def compare(
    scenario: ScenarioLike,
    other: ScenarioLike | None = None,
    *,
    change: str | Iterable[str] = (),
    baseline: str | Iterable[str] = (),
    each: bool = False,
    breakdown: bool = True,
    **options: Unpack[ScaledOptions],
) -> CompareResult:
    """Play a scenario with and without some changes, or play two scenarios, and measure the difference.

    Without `other`, `change` and `baseline`, the first mode is compared with the other modes. If there is only one
    mode, the agents are compared, and if there is only one agent, the player counts.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`. It is the baseline.
        other: A second scenario, to compare with the first.
        change: Overrides such as `rules.revivals=1`, which are applied only to the second side.
        baseline: Overrides that are applied only to the first side, so that two sets of changes can be compared.
        each: Whether to measure each `change` by itself, instead of all together.
        breakdown: If `other` is another version of the same curse, whether to list each change between the two, with
            its share of the difference.
        **options: The shared options, such as `out`; see docs/api.md. `scale` says what to measure: `win-rate` or
            `margin`. If a clock limits the party, the margin is in its ticks. By default each side plays 10,000 games,
            or for a margin 4,000 at each handicap that is tried. `precision` applies to the difference.

    Returns:
        The differences, with their intervals and a verdict on each.

    Example:
        >>> result = sim7c.compare("first-island", change="rules.revivals+=0", games=100)
        >>> result.summary["verdict"][0]
        'no difference at all: the two play exactly the same games.'
    """
    changes, baseline_edits = texts(change), texts(baseline)
    if each and not changes:
        raise InputError("each: there is no change to judge by itself (give --change PATH=VALUE)")
    with StudySession("compare", options, default_games=DEFAULT_GAMES) as session:
        cells, two_files = session.cells([session.load(scenario)]), other is not None
        second = (cells if other is None else session.cells([session.load(other)]))[0].scenario
        if edited := bool(changes or baseline_edits or two_files):
            comparisons = [
                _edit_against(_side(cell, baseline_edits, named=two_files), second, edits, named=two_files)
                for edits in ([[edit] for edit in dict.fromkeys(changes)] if each else [changes])
                for cell in cells
            ]
        else:
            comparisons = _among_cells(cells)
        sides = [pair.baseline for pair in comparisons] + [pair.variant for pair in comparisons]
        edited_cells = [side.edited_cell for side in sides]
        measuring = session.start(edited_cells, variants=len(sides), each=each, breakdown=breakdown).on_the_limit(
            [pair.baseline.edited_cell for pair in comparisons]
        )

        with_breakdown = breakdown and two_files and not each and second.curses == cells[0].scenario.curses
        rows, shares = list[DifferenceRow](), list[ChangeRow]()
        for held in session.progress.each(comparisons):
            # After an edit, check whether another way through the curse is now better. Different modes, agents and
            # player counts have each had their way chosen already.
            comparison = held.on_best_ways(search=True) if edited else held
            row = comparison.measure(held, measuring, session.budget, bonferroni_z(len(comparisons)))
            rows.append(replace(row, verdict=verdict(row, measuring.noun)))
            shares += change_rows(comparison, measuring) if with_breakdown else []
        return session.finish(
            CompareResult,
            precise=[row.difference for row in rows],
            scale=measuring.name,
            differences=rows,
            changes=shares if with_breakdown else None,
        )


def _edit_against(baseline: Variant, scenario: Scenario, edits: Sequence[str], *, named: bool) -> Comparison:
    """Return the comparison of an edited scenario with a baseline, both on the baseline's way through the map."""
    variant, holder = _side(baseline.cell._replace(scenario=scenario), edits, named=named), baseline.edited_cell
    return Comparison(replace(variant, baseline=holder), replace(baseline, baseline=holder))


def _side(cell: CellSpec, edits: Sequence[str], *, named: bool) -> Variant:
    """Return one of the two versions to compare, after checking its edits.

    If `named` is true, the version's description starts with the name of its scenario's file.
    """
    description = ", ".join([cell.scenario.provenance.label, *edits] if named else edits)
    variant = Variant(cell, tuple(edits), keep=_KEEP, description=printable(description) or "unchanged")
    variant.require_playable()
    return variant


def _among_cells(cells: Sequence[CellSpec]) -> list[Comparison]:
    """Pair each mode with the first one. With one mode, pair the agents, and with one agent, the player counts."""
    for aspect in ("mode", "agent", "players"):
        groups: dict[tuple[str, ...], list[Variant]] = {}
        for cell in cells:
            labels = cell_labels(cell.key)
            variant = Variant(cell, keep=_KEEP, description=labels.pop(aspect))
            groups.setdefault(tuple(labels.values()), []).append(variant)
        if comparisons := [Comparison(variant, first) for first, *others in groups.values() for variant in others]:
            return sorted(comparisons, key=lambda comparison: cells.index(comparison.variant.cell))
    raise InputError(
        "compare: there is nothing to compare (give --change PATH=VALUE, a second scenario, or --mode normal,easy)"
    )
