"""`sim7c.compare`: two versions of a game on the same seeds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Unpack

from sim7c.cancellation import cancellable
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.errors import InputError
from sim7c.files import printable
from sim7c.report import Outputs
from sim7c.runner import Budget, CellSpec, PlayOptions, grid, texts, with_play_options
from sim7c.runner.session import StudySession
from sim7c.runner.trials import require_finishable
from sim7c.studies.common import Margins
from sim7c.studies.common.result import ScaledResult
from sim7c.studies.common.scales import MARGIN, WIN_RATE, scale_named
from sim7c.studies.compare import breakdown as parts, differences
from sim7c.studies.compare.differences import Comparison
from sim7c.studies.compare.wording import describe, verdict
from sim7c.words import counted

DEFAULT_GAMES = {WIN_RATE: 10_000, MARGIN: 4000}
_LEAST_FOR_A_PART = 2000


@dataclass(frozen=True, kw_only=True)
class CompareResult(ScaledResult):
    """The result of `compare`. Its `summary` has a row for each difference, and the table `changes` their parts."""

    _describe = staticmethod(describe)


@with_play_options(players=1, mode="normal")
def compare(
    scenario: ScenarioLike,
    other: ScenarioLike | None = None,
    *,
    change: str | Iterable[str] = (),
    baseline: str | Iterable[str] = (),
    each: bool = False,
    breakdown: bool = True,
    scale: str = "win-rate",
    out: Outputs = None,
    **options: Unpack[PlayOptions],
) -> CompareResult:
    """Play the scenario with and without `change`, or against `other`, in each cell.

    The changes are made together, or with `each` one at a time. With neither a change nor another scenario, the first
    mode is compared with the others; failing that the first agent, and failing that the first player count.
    `baseline` holds changes that are made to the first side alone, so that two sets of changes can be compared.
    Each side plays `games` games (10,000 by default), or until the difference is known to within `precision`.
    With `scale="margin"` the differences and `precision` are in points of margin, and `games` is for each strain.
    Two versions of one curse also get a `breakdown`: each change, with its part of the difference.
    """
    changes, to_baseline = texts(change), texts(baseline)
    if each and not changes:
        raise InputError("each: there is no change to judge by itself (give --change PATH=VALUE)")
    with StudySession("compare", options) as session:
        measuring = scale_named(scale)
        budget = session.set_budget(DEFAULT_GAMES[measuring.name], measuring)
        loaded = session.load(scenario)
        specs = session.cells([cancellable(partial(loaded.changed, to_baseline))])
        rival = None if other is None else session.load(other)
        if changes or rival or to_baseline:
            sides = _Sides(loaded, to_baseline, rival)
            groups = [[one] for one in dict.fromkeys(changes)] if each else [changes]
            comparisons = [one for group in groups for one in cancellable(partial(sides.paired, specs, group))]
        else:
            comparisons = _among_cells(specs)
        require_finishable("compare", 2 * len(comparisons) * measuring.cost(budget))
        both_sides = [one.before for one in comparisons] + [one.after for one in comparisons]
        trials = session.start(
            both_sides, out, CompareResult.ENDINGS, each=each, breakdown=breakdown, scale=measuring.name
        )
        if isinstance(measuring, Margins):
            rows = differences.margin_rows(comparisons, trials, budget, measuring)
        else:
            differences.play(comparisons, trials, budget)
            rows = differences.rows(comparisons)
        rows = [row | {"verdict": verdict(row, many=len(rows) > 1)} for row in rows]
        tables = {"differences": rows}
        if breakdown and rival and rival.curses == specs[0].scenario.curses and not each:
            found = cancellable(partial(parts.differences, specs[0].scenario, comparisons[0].after.scenario))
            games = max(row["games"] for row in rows)
            fewer = Budget(max(games // 2, min(games, _LEAST_FOR_A_PART)) if len(found) > 1 else games)
            tables["changes"] = [
                row for one in comparisons for row in parts.rows(one.before, one.after, found, trials, measuring, fewer)
            ]
        fields = session.result_fields(rows)
        return session.save(CompareResult(**fields, scale=measuring.name, _rows=tables))


class _Sides(NamedTuple):
    """The scenario, the changes that make it the baseline, and the second scenario if there is one."""

    scenario: Scenario
    to_baseline: list[str]
    rival: Scenario | None

    def paired(self, specs: Sequence[CellSpec], changes: list[str]) -> list[Comparison]:
        """Pair each cell of the baseline with the same cell of the changed scenario, or of the changed rival."""
        variant = (self.rival or self.scenario).changed(changes)
        sides = (self.scenario, self.to_baseline), (self.rival or self.scenario, changes)
        before, after = (
            printable(", ".join([one.provenance.label] * bool(self.rival) + made)) or "unchanged" for one, made in sides
        )
        return [
            Comparison(before, after, cell, changed)
            for cell in specs
            for changed in grid([variant], players=cell.players, modes=cell.mode, agents=cell.agent)
        ]


def _among_cells(specs: Sequence[CellSpec]) -> list[Comparison]:
    """Pair cells that differ only in their mode; failing that in their agent, or else in their player count."""
    for aspect in ("mode", "agent", "players"):
        rest = [name for name in ("players", "mode", "agent") if name != aspect]
        firsts: dict[tuple[object, ...], CellSpec] = {}
        found = []
        for cell in specs:
            first = firsts.setdefault(tuple(getattr(cell, name) for name in rest), cell)
            if first is not cell:
                found.append(Comparison(_label(first, aspect), _label(cell, aspect), first, cell))
        if found:
            return found
    raise InputError(
        "compare: there is nothing to compare (give --change PATH=VALUE, a second scenario, or --mode normal,easy)"
    )


def _label(cell: CellSpec, aspect: str) -> str:
    return counted(cell.players, "player") if aspect == "players" else str(getattr(cell.key, aspect))
