"""`sim7c.compare`: two versions of a game on the same seeds."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from sim7c import notes
from sim7c.analysis import differences
from sim7c.analysis.differences import Comparison
from sim7c.api.study import Outputs, StudyResult, checked_outputs, save_all, sitting, texts
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.errors import InputError
from sim7c.report.studies.compare import tell, verdict
from sim7c.report.studies.telling import Telling
from sim7c.report.words import counted
from sim7c.runner import cells
from sim7c.runner.cells import Choice
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.choices import Names, PlayerCounts
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import most_games, require_finishable

DEFAULT_GAMES = 10_000


@dataclass(frozen=True, kw_only=True)
class CompareResult(StudyResult):
    """Its `summary` has a row for each difference."""

    def _telling(self) -> Telling:
        return tell(self._figures())


@notes.once()
def compare(
    scenario: ScenarioLike,
    other: ScenarioLike | None = None,
    *,
    change: str | Iterable[str] = (),
    each: bool = False,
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
) -> CompareResult:
    """Play the scenario with and without `change`, or against `other`, in each cell.

    The changes are made together, or with `each` one at a time. With neither a change nor another scenario, the first
    mode is compared with the others; failing that the first agent, and failing that the first player count.
    Each side plays `games` games (10,000 by default), or until the difference is known to within `precision`.
    """
    budget = Budget.of(games, precision, default=DEFAULT_GAMES)
    overrides, changes = texts(overrides), texts(change)
    if each and not changes:
        raise InputError("each: there is no change to judge by itself (give --change PATH=VALUE)")
    base = load(scenario, curses=curses, overrides=overrides)
    chosen = cells.grid([base], players=players, modes=mode, agents=agent)
    rival = None if other is None else load(other, curses=curses, overrides=overrides)
    if changes or rival:
        groups = [[one] for one in dict.fromkeys(changes)] if each else [changes]
        comparisons = [one for group in groups for one in _changed(chosen, rival, group)]
    else:
        comparisons = _among(chosen)
    require_finishable("compare", 2 * len(comparisons) * most_games(budget))
    played = [one.before for one in comparisons] + [one.after for one in comparisons]
    outputs = checked_outputs(out, played)
    kept = Checkpoint(
        "compare", played, out=min(outputs, default=None), resume=resume, seed=seed, **asdict(budget), each=each
    )
    with sitting(played, seed=seed, threads=threads, cluster=cluster, checkpoint=kept, progress=progress) as sat:
        differences.play(comparisons, sat.trials, budget)
    rows = differences.rows(comparisons)
    rows = [row | {"verdict": verdict(row, many=len(rows) > 1)} for row in rows]
    result = CompareResult(**sat.facts(budget.precision, rows), _rows={"differences": rows})
    save_all(result, outputs, kept)
    return result


def _changed(chosen: Sequence[Choice], rival: Scenario | None, changes: list[str]) -> list[Comparison]:
    base = chosen[0].scenario
    variant = (rival or base).changed(changes)
    name = ", ".join([rival.provenance.label, *changes] if rival else changes)
    return [
        Comparison(base.provenance.label if rival else "unchanged", name, cell, after)
        for cell in chosen
        for after in cells.grid([variant], players=cell.players, modes=cell.mode, agents=cell.agent)
    ]


def _among(chosen: Sequence[Choice]) -> list[Comparison]:
    for aspect in ("mode", "agent", "players"):
        rest = [name for name in ("players", "mode", "agent") if name != aspect]
        firsts: dict[tuple[object, ...], Choice] = {}
        found = []
        for cell in chosen:
            first = firsts.setdefault(tuple(getattr(cell, name) for name in rest), cell)
            if first is not cell:
                found.append(Comparison(_called(first, aspect), _called(cell, aspect), first, cell))
        if found:
            return found
    raise InputError(
        "compare: there is nothing to compare (give --change PATH=VALUE, a second scenario, or --mode normal,easy)"
    )


def _called(cell: Choice, aspect: str) -> str:
    return counted(cell.players, "player") if aspect == "players" else str(getattr(cell, aspect))
