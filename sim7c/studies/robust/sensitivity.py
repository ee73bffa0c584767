"""Which assumptions matter most.

There are too many for an index each. So they are first screened card by card, between a card's hardest and easiest
plausible values. The strongest cards then get a Sobol index of their own, and the rest share one for each kind.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.content import paths
from sim7c.content.assumptions import Assumption
from sim7c.content.ranges import more_is_harder
from sim7c.content.standins import assumptions_in_play
from sim7c.runner import Budget, CellSpec
from sim7c.runner.blocks import Span
from sim7c.runner.trials import Trial, Trials
from sim7c.studies.common import Margins, Scale
from sim7c.studies.common.scales import MARGIN, Measure
from sim7c.studies.robust.worlds import Picks, Worlds, override

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

Row = dict[str, Any]

_MOST_FACTORS = 8  # the agent apart
_ALONE = 3  # where there are more: the cards with an index of their own
_SCREENED, _FINALISTS = 120, 20
_WATCHED_GAMES = 200
_FEWEST_WORLDS = 6  # for an index and its interval
_KINDS = {
    "skill": "Skill cards and characters",
    "advanced": "Skill cards and characters",
    "characters": "Skill cards and characters",
    "rules": "rules and modes",
    "modes": "rules and modes",
    "deck": "rules and modes",
}
_OTHER_KIND = "Adventure and Exploration cards"


@dataclass(frozen=True)
class Unit:
    """What an owner would enter in one go: a card, a character, a mode or a rule."""

    path: str
    name: str
    kind: str
    number: str
    assumptions: Sequence[Assumption]
    hardest: tuple[str, ...]  # as overrides
    easiest: tuple[str, ...]


class Factor(NamedTuple):
    """Assumptions that share a Sobol index."""

    name: str
    path: str | None  # None for the agent, and for a whole kind
    columns: list[int]  # of the picks


def units_of(cell: CellSpec) -> list[Unit]:
    """Return the assumptions that affect a cell, grouped by their card, character, mode or rule."""
    tree = cell.scenario.content.model_dump()
    groups: dict[paths.Keys, list[Assumption]] = {}
    for assumption in assumptions_in_play(cell.scenario, [cell.mode]):
        groups.setdefault(paths.find(tree, assumption.path)[0][:2], []).append(assumption)
    units = []
    for keys, group in groups.items():
        table = paths.value_at(tree, keys) if keys[0] not in ("rules", "deck") else {}
        ends = [(one, one.plausible[0], one.plausible[-1]) for one in group]
        ends = [(one, high, low) if more_is_harder(tree, one.path) else (one, low, high) for one, low, high in ends]
        units.append(
            Unit(
                path=paths.dotted(keys),
                name=table.get("name") or (str(keys[1]) if table else paths.dotted(keys)),
                kind=table.get("kind", str(keys[0])),
                number=table.get("number") or "",
                assumptions=group,
                hardest=tuple(override(one, hard) for one, hard, _ in ends if hard != one.value),
                easiest=tuple(override(one, easy) for one, _, easy in ends if easy != one.value),
            )
        )
    return units


def screen(cell: CellSpec, units: Sequence[Unit], trials: Trials, games: int, scale: Scale) -> list[Row]:
    """Return a row for each unit, the one to enter first at the top. Its swing is its easiest value less its hardest.

    The busiest cards that the party meets play `games` games at one extreme. The strongest then play four times as many
    at both, on new game numbers, so that the luck which chose them is not in their figures.
    """
    base = Trial(cell, tallied=True)
    watching = Span(partial(_met, trials.cell(base), trials.seed), 0, _WATCHED_GAMES)
    met = {f"cards.{name}" for block in trials.blocks([watching]) for name in block.result}
    in_play = [one for one in units if not one.path.startswith("cards.") or one.path.replace('"', "") in met]
    finalists = in_play if len(units) > _FINALISTS else list(units)
    rough: dict[str, float] = {}
    if len(finalists) > _FINALISTS:
        scale.play(trials, [base], Budget(games))
        even = (scale.break_even(base) if isinstance(scale, Margins) else None) or base
        traffic = _traffic(base, trials.cell(base))
        busiest = sorted(in_play, key=lambda one: -traffic.get(one.path.replace('"', ""), math.inf))[:_SCREENED]
        first_round = {
            one.path: Trial(cell, max(one.hardest, one.easiest, key=len), added_strain=even.added_strain)
            for one in busiest
        }
        trials.play([even, *first_round.values()], games)
        rough = {path: abs(trial.against(even).difference) for path, trial in first_round.items()}
        finalists = sorted(busiest, key=lambda one: -rough[one.path])[:_FINALISTS]
    finals = {one.path: (Trial(cell, one.hardest, games), Trial(cell, one.easiest, games)) for one in finalists}
    final_games = Budget(games if scale.name == MARGIN else 4 * games)  # a margin plays about four strains
    scale.play(trials, [trial for pair in finals.values() for trial in pair], final_games)
    rows = []
    for unit in units:
        swing = Measure(0)
        if unit.path in finals:
            hard, easy = sorted(finals[unit.path], key=lambda trial: scale.value(trial).value)
            swing = scale.difference(easy, hard)
        rows.append(
            {
                **{name: getattr(unit, name) for name in ("path", "name", "kind", "number")},
                "values": len(unit.assumptions),
                "met": unit in in_play,
                **swing.columns("swing"),
                **({"swing_cards": swing.cards, "reason": swing.reason} if scale.name == MARGIN else {}),
            }
        )
    return sorted(
        rows, key=lambda row: (row["swing"] is None, -(row["swing"] or rough.get(row["path"], -1 + row["met"])))
    )


def _traffic(base: Trial, cell: "Cell") -> dict[str, int]:
    """For each card's path, the Action cards that its actions moved, and the uses of its effects."""
    tally, names = base.tally, cell.names
    moved = np.bincount(
        [one.design for one in names.actions],
        tally["drawn"] + tally["discarded"] + tally["recovered"],
        len(names.designs),
    )
    return {f"cards.{one.id}": int(count) for one, count in zip(names.designs, moved + tally["used"], strict=True)}


def screening_games(units: Sequence[Unit], games: int) -> int:
    """Return an upper bound on the games that `screen` plays."""
    return games * (min(len(units), _SCREENED) + 8 * min(len(units), _FINALISTS))


def factors_of(worlds: Worlds, ranked: Sequence[Unit]) -> list[Factor]:
    """A factor for each value if they are few, else for each unit, else for the first units and for each kind."""
    column = {one.path: index for index, one in enumerate(worlds.assumptions)}
    columns = {unit.path: [column[one.path] for one in unit.assumptions] for unit in ranked}
    if sum(map(len, columns.values())) <= _MOST_FACTORS:
        factors = [Factor(one.path, one.path, [column[one.path]]) for unit in ranked for one in unit.assumptions]
    else:
        alone = len(ranked) if len(ranked) <= _MOST_FACTORS else _ALONE
        factors = [Factor(unit.name, unit.path, columns[unit.path]) for unit in ranked[:alone]]
        kinds: dict[str, list[int]] = {}
        for unit in ranked[alone:]:
            kinds.setdefault(_KINDS.get(unit.kind, _OTHER_KIND), []).extend(columns[unit.path])
        factors += [Factor(f"other {kind}", None, shared) for kind, shared in kinds.items()]
    return factors + [Factor("how well the party plays", None, [len(column)])] * (len(worlds.agents) > 1)


def crossed(halves: Sequence[Picks], factor: Factor) -> Picks:
    """Return the first half of the worlds, with one factor's values taken from the second half."""
    picks = halves[0].copy()
    picks[:, factor.columns] = halves[1][:, factor.columns]
    return picks


def index_rows(factors: Sequence[Factor], samples: Sequence[Sequence[Trial]], scale: Scale) -> list[Row]:
    """Sobol indices with their intervals, from the trials of the first worlds, the second, and each crossing.

    A crossing plays the game numbers of its first world. What luck is left between the two is measured, and taken out.
    A world is left out if any of its trials has no margin.
    """
    worlds = [own for own in zip(*samples, strict=True) if all(scale.value(trial).known for trial in own)]
    if len(worlds) < _FEWEST_WORLDS:
        return []
    values = np.array([[scale.value(trial).value for trial in own] for own in worlds]).T
    gap_luck = np.array([[scale.difference(trial, own[0]).variance for trial in own[2:]] for own in worlds]).T
    own_luck = np.array([[scale.value(trial).variance for trial in own[:2]] for own in worlds]).mean(axis=1)
    estimates = indices_with_intervals(values, gap_luck, own_luck)
    names = ("first", "first_low", "first_high", "total", "total_low", "total_high")
    rows = [
        {"factor": one.name, "path": one.path, "values": len(one.columns), **dict(zip(names, own, strict=True))}
        for one, own in zip(factors, estimates.tolist(), strict=True)
    ]
    return sorted(rows, key=lambda row: -row["total"])


def indices_with_intervals(rates: NDArray[Any], gap_luck: NDArray[Any], own_luck: NDArray[Any]) -> NDArray[Any]:
    """Return a row for each factor: the first-order index with its 95% interval, then the total index with its own.

    The intervals are Student's, with jackknife standard errors. A total index is a mean of squares, whose variance
    grows with its size, so its upper end is that of a score interval. Bootstrap intervals are too narrow at few worlds.
    """
    from scipy.stats import t

    statistic, worlds = partial(_indices, rates, gap_luck, own_luck), np.arange(rates.shape[1])
    index = statistic(worlds)
    left_out = np.array([statistic(np.delete(worlds, one)) for one in worlds])
    reach = t.ppf(0.975, len(worlds) - 1) * np.sqrt((len(worlds) - 1) * left_out.var(axis=0))
    growth = reach**2 / np.maximum(np.abs(index), reach / 4 + 1e-12) * (np.arange(len(index)) >= len(gap_luck))
    high = index + growth / 2 + np.sqrt(reach**2 + growth**2 / 4)
    figures = np.clip([index, index - reach, high], 0, 1).reshape(3, 2, -1).transpose(2, 1, 0).reshape(-1, 6)
    figures[:, :3] = np.minimum(figures[:, :3], figures[:, 3:])  # alone is never more than in all, and is the noisier
    return np.asarray(figures)


def _indices(rates: NDArray[Any], gap_luck: NDArray[Any], own_luck: NDArray[Any], worlds: NDArray[Any]) -> NDArray[Any]:
    """Return every first-order index, then every total one, by the estimators of Saltelli and others (2010).

    They are 0 if the win rate varies by no more than luck. SciPy has the same estimators, but only for a power of two
    of worlds, which a jackknife does not leave.
    """
    rates = rates[:, worlds] - rates[:2, worlds].mean()
    real = rates[:2].var() - own_luck[worlds].mean()
    if real <= 1e-12:
        return np.zeros(2 * len(gap_luck))
    gaps = rates[2:] - rates[0]
    first, total = (rates[1] * gaps).mean(axis=1), (gaps**2 - gap_luck[:, worlds]).mean(axis=1) / 2
    return np.asarray(np.concatenate([first, total]) / real)


def _met(cell: "Cell", seed: int, first: int, count: int) -> set[str]:
    from sim7c.kernel.log import LogEvent

    logs = (cell.log(seed, game) for game in range(first, first + count))
    cards = np.unique(np.concatenate([log[log[:, 0] == LogEvent.CARD, 1] for log in logs]))
    return {cell.names.designs[cell.names.cards[card]].id for card in cards}
