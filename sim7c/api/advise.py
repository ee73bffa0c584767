"""`sim7c.advise`: which action to take next, by playing each out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sim7c.analysis.race import Runner, race
from sim7c.api.study import Outputs, StudyResult, checked_outputs, sitting, texts
from sim7c.content.readers.position import PositionLike
from sim7c.content.scenario import ScenarioLike, load
from sim7c.engine.openings import Openings
from sim7c.errors import InputError
from sim7c.report.studies.advise import tell
from sim7c.report.studies.telling import Telling
from sim7c.runner import cells
from sim7c.runner.choices import checked_seed
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import cell_key, most_games, require_finishable

DEFAULT_GAMES = 5_000


@dataclass(frozen=True, kw_only=True)
class AdviseResult(StudyResult):
    """Its `summary` has a row for each action: the one advised, and then the others from best to worst."""

    advice: dict[str, Any]

    def _figures(self) -> dict[str, Any]:
        return {"advice": dict(self.advice), **super()._figures()}

    def _telling(self) -> Telling:
        return tell(self._figures())


def advise(
    scenario: ScenarioLike,
    *,
    position: PositionLike | None = None,
    players: int | str | None = None,
    mode: str | None = None,
    agent: str = "expert",
    games: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    overrides: Iterable[str] = (),
    curses: str | Sequence[str] = (),
    out: Outputs = None,
    progress: bool = False,
) -> AdviseResult:
    """Take each action that is open in the position, and let `agent` play on to the end.

    Each plays up to `games` games (5,000 by default), or until the differences are known to within `precision`.
    The agent's own choice is advised, unless it is detectably worse than another.
    """
    budget, seed = Budget.of(games, precision, default=DEFAULT_GAMES), checked_seed(seed)
    loaded = load(scenario, curses=curses, overrides=texts(overrides), position=position)
    chosen = cells.grid([loaded], players=players, modes=mode, agents=agent)
    if len(chosen) > 1:
        raise InputError("advice is for one party: give one player count, one mode and one agent")
    outputs = checked_outputs(out, chosen)
    (cell,) = cells.build(chosen)
    openings = Openings(cell, seed)
    if not openings.open:
        cause = "what is open depends on cards that are dealt at random" if openings.varies else "no action is open"
        raise InputError(f"{loaded.provenance.position or loaded.provenance.label}: {cause}")
    require_finishable("advise", len(openings.open) * most_games(budget))
    runners = {
        one: Runner(cell.opening_with(*one)) for one in sorted(openings.open, key=lambda one: one != openings.own)
    }
    with sitting(chosen, seed=seed, threads=threads, cluster=cluster, progress=progress) as sat:
        leader, half_width = race(list(runners.values()), sat.trials, budget)
    advised = next(
        one for one, runner in runners.items() if runner is leader or (one == openings.own and not runner.worse)
    )
    rows = [
        {name: getattr(openings.open[one], name) for name in ("description", "kind", "player", "action", "target")}
        | {**runner.row(leader), "own": one == openings.own, "advised": one == advised}
        for one, runner in runners.items()
    ]
    rows.sort(key=lambda row: (not row["advised"], row["worse"], -row["difference"]))
    manner = openings.manner(advised)
    advice = {
        **cell_key(chosen[0]),
        "description": openings.open[advised].description,
        "manner": [choice.description for choice in manner],
        "draw": manner[-1].draw if manner else None,
        "left_out": openings.varies,
    }
    facts = sat.facts(budget.precision)
    facts["precision_reached"] = budget.met(half_width)
    result = AdviseResult(**facts, advice=advice, _rows={"actions": rows})
    for path in outputs:
        result.save(path)
    return result
