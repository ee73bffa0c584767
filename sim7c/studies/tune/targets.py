"""Turning the balance targets that a user gives into a quantity to measure for each player count, mode and agent."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

from sim7c import limits
from sim7c.content import setup
from sim7c.content.language.goals import NARROWEST_RATE, Goal, parse_bounds, parse_goal
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError, unknown
from sim7c.runner import Budget, CellSpec, grid
from sim7c.studies.common import StudySession
from sim7c.studies.common.rounds import has_default_budget
from sim7c.studies.tune.figures import Band, Figure, Length, LossShare, MarginFigure, MarginGap, StallRate
from sim7c.studies.tune.way_goals import WayGap
from sim7c.words import percent

RateOrBand = float | str | tuple[float, float]
WinRateTarget = RateOrBand | Sequence[str] | Mapping[int | str, RateOrBand]

DEFAULT_TOLERANCE = 0.02  # a balance target that names a single win rate is met within this distance of it
# How far from a single target value is near enough: for a margin (in cards per 100 drawn), a share of the losses, a
# game's length (as a share of the target), and the share of games that stall.
_MARGIN_TOLERANCE, _LOSS_TOLERANCE, _LENGTH_TOLERANCE, _STALL_TOLERANCE = 2.0, 0.05, 0.05, 0.002


@dataclass(frozen=True)
class Aims:
    """A designer's parsed balance targets: the quantities to bring within range, and the targets about cards.

    A target about cards yields quantities to tune only after the cards have been valued.
    """

    figures: list[Figure]
    card_goals: list[tuple[Goal, CellSpec]]

    @property
    def cells(self) -> list[CellSpec]:
        """Every combination of curse, player count, mode and agent that must be played to check the balance targets."""
        compared = [figure.fewest for figure in self.figures if isinstance(figure, MarginGap)]
        cells = [*compared, *(figure.cell for figure in self.figures), *(cell for _, cell in self.card_goals)]
        return list({cell.key: cell for cell in cells}.values())


def own_checks(scenario: Scenario) -> list[str]:
    """Return the balance targets that the designer wrote in the `checks` of the curses that are played."""
    return [text for curse in scenario.curses for text in scenario.content.curses[curse].checks]


def aims_of(cells: Sequence[CellSpec], goals: Iterable[str], target: WinRateTarget | None, tolerance: float) -> Aims:
    """Parse the balance targets, given in words (`goals`) and as a win rate (`target`), into quantities to measure.

    A target applies to the player counts, modes and agents in `cells`, unless it names its own players, mode or agent.
    """
    if not (isinstance(tolerance, Real) and NARROWEST_RATE <= tolerance <= 0.5):
        raise InputError(f"tolerance: must be from {NARROWEST_RATE} to 0.5, not {tolerance} (0.02 is 2 points)")
    aims = Aims([] if target is None else _targets(cells, target, tolerance), [])
    for text in dict.fromkeys(goals):
        try:
            goal = parse_goal(text)
        except InputError as error:
            raise InputError(f"goal: {error}") from None
        try:
            own = _cells_with(cells, goal.players, goal.mode, [goal.agent] if goal.agent else [])
        except InputError as error:
            raise InputError(f'goal: "{goal.text}": {error}') from None
        if goal.subject == "cards":
            aims.card_goals.extend((goal, cell) for cell in own)
        else:
            aims.figures.extend(_figures(goal, own, tolerance))
        if len(aims.figures) + len(aims.card_goals) > limits.GOAL_FIGURES:
            raise InputError(f"goal: the goals cover more than the limit of {limits.GOAL_FIGURES} figures and cells")
    return aims


def fit_budget(session: StudySession, aims: Aims) -> Budget:
    """Raise the call's default number of games to what the narrowest target range needs, and return its budget."""
    if has_default_budget(session):
        session.budget = Budget(max([session.budget.games, *(figure.games for figure in aims.figures)]))
    return session.budget


def _cells_with(cells: Sequence[CellSpec], players: Sequence[int], mode: str, agents: Sequence[str]) -> list[CellSpec]:
    """Return each combination of these player counts, mode and agents. An empty argument defaults to `cells`."""
    return grid(
        [cells[0].scenario],
        players=list(players or dict.fromkeys(cell.players for cell in cells)),
        modes=mode or list(dict.fromkeys(cell.mode for cell in cells)),
        agents=list(agents or dict.fromkeys(cell.agent for cell in cells)),
    )


def _band(low: float, high: float, tolerance: float) -> Band:
    """Return the target range from `low` to `high`. If they are equal, it is widened by the tolerance on each side."""
    if low == high:
        return Band(low - tolerance, high + tolerance, tolerance)
    return Band(low, high, (high - low) / 2 if math.isfinite(high - low) else tolerance)


def _figures(goal: Goal, cells: Sequence[CellSpec], tolerance: float) -> list[Figure]:
    if goal.subject == "equal":
        fewest = {(cell.mode, cell.agent): cell for cell in reversed(cells)}
        pairs = [(cell, fewest[cell.mode, cell.agent]) for cell in cells]
        band = _band(goal.low, goal.high, 0)
        return [MarginGap(goal.text, cell, band, first) for cell, first in pairs if cell is not first]
    if goal.subject in ("stage", "terrain", "early"):
        return [LossShare(goal.text, cell, _band(goal.low, goal.high, _LOSS_TOLERANCE), goal.subject) for cell in cells]
    if goal.subject == "ways":
        return [WayGap(goal.text, cell, _band(goal.low, goal.high, goal.high), goal.ways) for cell in cells]
    kind, own_tolerance = {
        "wins": (Figure, tolerance),
        "margin": (MarginFigure, _MARGIN_TOLERANCE),
        "stalls": (StallRate, _STALL_TOLERANCE),
        "length": (Length, _LENGTH_TOLERANCE * min(abs(goal.low), goal.high)),
    }[goal.subject]
    return [kind(goal.text, cell, _band(goal.low, goal.high, own_tolerance)) for cell in cells]


def _targets(cells: Sequence[CellSpec], target: WinRateTarget, tolerance: float) -> list[Figure]:
    """Return the win-rate target for each player count, mode and agent, using the most specific one that applies.

    For example, `4:expert=0.9` overrides a target that names no player count or agent.
    """
    bands = {where: _band(*bounds, tolerance) for where, bounds in _bounds(target).items()}
    content, modes = cells[0].scenario.content, {cell.mode for cell in cells}
    words = [word for where in bands for word in where if word not in modes]
    named = [word for word in words if all(setup.agent_id(part) in content.agents for part in word.split("+"))]
    if agents := [word for word in dict.fromkeys(named) if word not in {cell.agent for cell in cells}]:
        own = list(dict.fromkeys(cell.agent for cell in cells))
        for_all = any(set(named).isdisjoint(where) for where in bands)
        cells = _cells_with(cells, (), "", [agent for agent in own if for_all or agent in named] + agents)
    names = [(cell.agent, cell.mode, str(cell.players)) for cell in cells]
    known = dict.fromkeys(name for own_names in names for name in own_names)
    for word in (word for where in bands for word in where if word not in known):
        raise InputError(f"target: {unknown('mode or player count', word, [*known, *content.agents])}")
    figures = []
    for cell, own_names in zip(cells, names, strict=True):
        fitting = [where for where in bands if where <= set(own_names)]
        if not fitting:
            raise InputError(
                f"target: none is given for {cell.players}:{cell.mode} (add one with no name, such as --target 0.6)"
            )
        band = bands[max(fitting, key=lambda where: (len(where), [name in where for name in own_names]))]
        figures.append(Figure(f"wins {_in_words(band)}", cell, band))
    return figures


def _bounds(target: WinRateTarget) -> dict[frozenset[str], tuple[float, float]]:
    """Return the lowest and highest win rate of each target, by the player count, mode and agent that it names."""
    given: list[tuple[object, object]]
    if isinstance(target, Mapping):
        given = list(target.items())
    elif isinstance(target, Sequence) and all(isinstance(text, str) for text in target):
        texts = [target] if isinstance(target, str) else target
        given = [(where, aim) for where, _, aim in (str(text).rpartition("=") for text in texts)]
    else:
        given = [("", target)]
    found = {}
    for where, aim in given:
        words = frozenset(filter(None, map(str.strip, str(where).split(":"))))
        if words in found:
            raise InputError(f"target: {f'{where}={aim}' if where else aim}: those cells have a target already")
        text = "..".join(map(str, aim)) if isinstance(aim, Sequence) and not isinstance(aim, str) else str(aim)
        try:
            found[words] = parse_bounds(text, rates=True)
        except InputError as error:
            raise InputError(f"target: {error}") from None
    return found


def _in_words(band: Band) -> str:
    low, high = (percent(min(max(end, 0), 1)).replace(".0%", "%") for end in band[:2])
    if math.isfinite(band.high - band.low):
        return f"{low.rstrip('%')}–{high}"
    return f"at least {low}" if math.isfinite(band.low) else f"at most {high}"
