"""`sim7c.robust`: which conclusions hold whatever the assumed values really are, and which of those values matter."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sim7c import limits
from sim7c.analysis import conclusions, sensitivity
from sim7c.analysis.conclusions import Option
from sim7c.analysis.worlds import Picks, Worlds, override
from sim7c.api.study import Outputs, StudyResult, checked_outputs, load_all, save_all, sitting, texts
from sim7c.content.assumptions import Assumption
from sim7c.content.scenario import ScenarioLike
from sim7c.content.standins import assumptions_in_play
from sim7c.errors import InputError
from sim7c.report.studies.robust import tell
from sim7c.report.studies.telling import Row, Telling
from sim7c.runner import cells
from sim7c.runner.cells import Choice
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.choices import Names, PlayerCounts, names, whole_number
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import Trials, most_games, require_finishable, require_playable

LADDER = ("novice", "steady", "expert")
DEFAULT_GAMES = 400
DEFAULT_WORLDS = 128
_FEWEST_WORLDS = 16


@dataclass(frozen=True, kw_only=True)
class RobustResult(StudyResult):
    """Its `tables` are `conclusions` (the `summary`), `rates`, `factors` and `cards`."""

    worlds: int  # plausible games that were sampled
    agents: list[str]
    _assumed: int = field(repr=False)

    def _figures(self) -> dict[str, Any]:
        return {"worlds": self.worlds, "agents": self.agents, "assumed": self._assumed, **super()._figures()}

    def _telling(self) -> Telling:
        return tell(self._figures())


def robust(
    scenarios: ScenarioLike | Sequence[ScenarioLike],
    *,
    change: str | Iterable[str] = (),
    worlds: int = DEFAULT_WORLDS,
    conclusions_only: bool = False,
    players: PlayerCounts | None = None,
    mode: Names | None = None,
    agent: Names | None = None,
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
) -> RobustResult:
    """Sample `worlds` plausible games, each with its own assumed values and an agent from the ladder, or from `agent`.

    In each, the modes, player counts and scenarios are compared, and `change` with no change. Sobol indices are for the
    first cell, and `conclusions_only` leaves out both them and the cards to enter first.
    A cell plays `games` games in each world (400 by default), or enough to know its rate to `precision`.
    """
    games = most_games(Budget.of(games, precision, default=DEFAULT_GAMES))
    if whole_number("worlds", worlds, _FEWEST_WORLDS, limits.WORLDS) & (worlds - 1):
        raise InputError(f"worlds: must be a power of two, such as 64, 128 or 256, not {worlds}")
    loaded, changes = load_all(scenarios, curses=curses, overrides=overrides), texts(change)
    if not loaded:
        raise InputError("robust: no scenario is given")
    if mode is None and not any(scenario.position for scenario in loaded):
        mode = "normal,easy,prodigy,hardcore"
    agents = [name for name in LADDER if name in loaded[0].content.agents] if agent is None else names("agent", agent)
    usual = "steady" if "steady" in agents else agents[0]
    chosen = [cell for cell in cells.grid(loaded, players=players, modes=mode, agents=agents) if cell.agent == usual]
    unknowns = _unknowns(chosen, agents, changes)
    units = sensitivity.units_of(chosen[0])
    sides: list[list[str]] = [[], changes] if changes else [[]]
    expected = games * worlds * len(chosen) * len(sides)
    if not conclusions_only:
        expected += sensitivity.screening_games(units, games)
        expected += games * worlds // 2 * len(sensitivity.factors_of(unknowns, units))
    require_finishable("robust", expected)
    outputs = checked_outputs(out, chosen)
    kept = Checkpoint(
        "robust",
        chosen,
        out=min(outputs, default=None),
        resume=resume,
        seed=seed,
        games=games,
        worlds=worlds,
        change=changes,
        agents=agents,
    )
    with sitting(chosen, seed=seed, threads=threads, cluster=cluster, checkpoint=kept, progress=progress) as sat:
        trials, rng = sat.trials, np.random.default_rng(seed)
        trials.expected = expected
        halves = [unknowns.sample(worlds // 2, rng) for _ in range(2)]
        sampled = list(enumerate(np.concatenate(halves)))
        options = [
            Option(cell, bool(then), [unknowns.trial(cell, picks, first=i * games, then=then) for i, picks in sampled])
            for then in sides
            for cell in chosen
        ]
        trials.play((option.trials[index] for index in range(worlds) for option in options), games)
        rows = {"conclusions": conclusions.rows(options), "rates": conclusions.rate_rows(options)}
        if conclusions_only:
            rows |= {"factors": [], "cards": []}
        else:
            rows |= _what_matters(options[0], unknowns, halves, units, trials=trials, games=games, rng=rng)
    facts = sat.facts(precision, [trial.summary() for option in options for trial in option.trials])
    result = RobustResult(**facts, _rows=rows, worlds=worlds, agents=agents, _assumed=len(unknowns.assumptions))
    save_all(result, outputs, kept)
    return result


def _what_matters(
    first: Option,
    unknowns: Worlds,
    halves: Sequence[Picks],
    units: Sequence[sensitivity.Unit],
    *,
    trials: Trials,
    games: int,
    rng: np.random.Generator,
) -> dict[str, list[Row]]:
    """The tables `factors` and `cards`, for an option that has been played in both halves of the worlds."""
    ranked = sensitivity.screen(first.cell, units, trials, games)
    by_path = {unit.path: unit for unit in units}
    factors = sensitivity.factors_of(unknowns, [by_path[row["path"]] for row in ranked])
    crossings = [
        [unknowns.trial(first.cell, picks, first=i * games) for i, picks in enumerate(sensitivity.crossed(halves, one))]
        for one in factors
    ]
    trials.play((trial for crossing in crossings for trial in crossing), games)
    samples = [first.trials[: len(halves[0])], first.trials[len(halves[0]) :], *crossings]
    return {"factors": sensitivity.index_rows(factors, samples, rng) if factors else [], "cards": ranked}


def _unknowns(chosen: Sequence[Choice], agents: Sequence[str], changes: Sequence[str]) -> Worlds:
    """What is to be sampled, once it is sure that the ends of every range can be played."""
    found: dict[str, Assumption] = {}
    for scenario in {cell.scenario.name: cell.scenario for cell in chosen}.values():
        own = [cell for cell in chosen if cell.scenario is scenario]
        assumed = assumptions_in_play(scenario, [cell.mode for cell in own])
        for end in (0, -1):
            try:
                require_playable(own, [override(one, one.plausible[end]) for one in assumed] + list(changes))
            except InputError as error:
                require_playable(own, changes)
                raise InputError(f"a value that is marked as plausible cannot be played: {error}") from None
        found |= {one.path: one for one in assumed if len(one.plausible) > 1}
    if not found and len(agents) == 1:
        raise InputError("robust: nothing is assumed and there is one agent, so there is nothing to sample")
    return Worlds(list(found.values()), agents)
