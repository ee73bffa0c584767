"""`sim7c.robust`: which conclusions hold whatever the assumed values really are, and which of those values matter."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Unpack

import numpy as np

from sim7c import limits
from sim7c.cancellation import cancellable
from sim7c.content.assumptions import Assumption
from sim7c.content.scenario import Scenario
from sim7c.content.standins import assumptions_in_play
from sim7c.errors import InputError
from sim7c.report import Outputs
from sim7c.report.document import Row
from sim7c.runner import Budget, CellSpec, PlayOptions, Scenarios, names, texts, whole_number, with_play_options
from sim7c.runner.session import StudySession
from sim7c.runner.trials import Trial, Trials, require_finishable, require_playable
from sim7c.studies.common.result import ScaledResult
from sim7c.studies.common.scales import scale_named
from sim7c.studies.difficulty.knowledge import LADDER
from sim7c.studies.robust import conclusions, sensitivity
from sim7c.studies.robust.conclusions import Option
from sim7c.studies.robust.wording import describe
from sim7c.studies.robust.worlds import Picks, Worlds, override

DEFAULT_GAMES = 400
DEFAULT_WORLDS = 128
_FEWEST_WORLDS = 16


@dataclass(frozen=True, kw_only=True)
class RobustResult(ScaledResult):
    """The result of `robust`. Its `tables` are `conclusions` (the `summary`), `rates`, `factors` and `cards`."""

    _describe = staticmethod(describe)

    worlds: int  # plausible games that were sampled
    agents: list[str]
    _assumed: int = field(repr=False)

    def _data(self) -> dict[str, Any]:
        return {"worlds": self.worlds, "agents": self.agents, "assumed": self._assumed, **super()._data()}


@with_play_options(agent=None)
def robust(
    scenarios: Scenarios,
    *,
    change: str | Iterable[str] = (),
    worlds: int = DEFAULT_WORLDS,
    conclusions_only: bool = False,
    scale: str = "win-rate",
    out: Outputs = None,
    **options: Unpack[PlayOptions],
) -> RobustResult:
    """Sample `worlds` plausible games, each with its own assumed values and an agent from the ladder, or from `agent`.

    In each, the modes, player counts and scenarios are compared, and `change` with no change. Sobol indices are for the
    first cell, and `conclusions_only` leaves out both them and the cards to enter first.
    A cell plays `games` games in each world (400 by default), or enough to know its rate to `precision`.
    With `scale="margin"` each world gives a margin, `precision` is in its points, and `games` is for each strain.
    """
    if whole_number("worlds", worlds, _FEWEST_WORLDS, limits.WORLDS) & (worlds - 1):
        raise InputError(f"worlds: must be a power of two, such as 64, 128 or 256, not {worlds}")
    with StudySession("robust", options) as session:
        measuring = scale_named(scale)
        games = measuring.games(session.set_budget(DEFAULT_GAMES, measuring))
        cost = measuring.cost(Budget(games))
        loaded, changes = session.load_all(scenarios), texts(change)
        if not loaded:
            raise InputError("robust: no scenario is given")
        specs, agents = _cells_and_agents(session, loaded)
        unknowns = cancellable(partial(_unknowns, specs, agents, changes))
        units = cancellable(partial(sensitivity.units_of, specs[0]))
        sides: list[list[str]] = [[], changes] if changes else [[]]
        expected = cost * worlds * len(specs) * len(sides)
        if not conclusions_only:
            expected += sensitivity.screening_games(units, games)
            expected += cost * worlds // 2 * len(sensitivity.factors_of(unknowns, units))
        require_finishable("robust", expected)
        settings = {"worlds": worlds, "change": changes, "agents": agents, "scale": measuring.name}
        trials = session.start(specs, out, RobustResult.ENDINGS, **settings)
        trials.expected, rng = expected, np.random.default_rng(session.seed)
        halves = [cancellable(partial(unknowns.sample, worlds // 2, rng)) for _ in range(2)]
        compared = [
            Option(spec, bool(then), _in_each_world(unknowns, spec, np.concatenate(halves), games, then), measuring)
            for then in sides
            for spec in specs
        ]
        measuring.play(trials, [option.trials[index] for index in range(worlds) for option in compared], Budget(games))
        rows = {
            "conclusions": cancellable(partial(conclusions.rows, compared)),
            "rates": conclusions.rate_rows(compared),
        }
        if conclusions_only:
            rows |= {"factors": [], "cards": []}
        else:
            rows |= _what_matters(compared[0], unknowns, halves, units, trials=trials, games=games)
        fields = session.result_fields(measuring.row(trial) for option in compared for trial in option.trials)
        return session.save(
            RobustResult(
                **fields,
                scale=measuring.name,
                _rows=rows,
                worlds=worlds,
                agents=agents,
                _assumed=len(unknowns.assumptions),
            )
        )


def _cells_and_agents(session: StudySession, scenarios: Sequence[Scenario]) -> tuple[list[CellSpec], list[str]]:
    """Return the cells to compare, all with one agent, and the agents from which each world draws its own."""
    options = session.options
    if options["mode"] is None and not any(scenario.position for scenario in scenarios):
        options["mode"] = "normal,easy,prodigy,hardcore"
    ladder = [name for name in LADDER if name in scenarios[0].content.agents]
    agents = options["agent"] = ladder if options["agent"] is None else names("agent", options["agent"])
    usual = "steady" if "steady" in agents else agents[0]
    return [spec for spec in session.cells(scenarios) if spec.agent == usual], agents


def _in_each_world(
    unknowns: Worlds, spec: CellSpec, worlds: Picks, games: int, then: Sequence[str] = ()
) -> list[Trial]:
    """Return the cell's trial in each world. Each world has game numbers of its own."""
    return cancellable(
        lambda: [unknowns.trial(spec, picks, first=i * games, then=then) for i, picks in enumerate(worlds)]
    )


def _what_matters(
    first: Option,
    unknowns: Worlds,
    halves: Sequence[Picks],
    units: Sequence[sensitivity.Unit],
    *,
    trials: Trials,
    games: int,
) -> dict[str, list[Row]]:
    """Return the tables `factors` and `cards`, for an option that has been played in both halves of the worlds."""
    ranked = sensitivity.screen(first.cell, units, trials, games, first.scale)
    by_path = {unit.path: unit for unit in units}
    factors = sensitivity.factors_of(unknowns, [by_path[row["path"]] for row in ranked])
    crossings = [_in_each_world(unknowns, first.cell, sensitivity.crossed(halves, one), games) for one in factors]
    first.scale.play(trials, [trial for crossing in crossings for trial in crossing], Budget(games))
    samples = [first.trials[: len(halves[0])], first.trials[len(halves[0]) :], *crossings]
    indices = cancellable(partial(sensitivity.index_rows, factors, samples, first.scale)) if factors else []
    return {"factors": indices, "cards": ranked}


def _unknowns(specs: Sequence[CellSpec], agents: Sequence[str], changes: Sequence[str]) -> Worlds:
    """Return the values to sample. Raises InputError if either end of a plausible range cannot be played."""
    found: dict[str, Assumption] = {}
    for scenario in {cell.scenario.name: cell.scenario for cell in specs}.values():
        own = [cell for cell in specs if cell.scenario is scenario]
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
