"""Fitting an agent's weights with separable CMA-ES, and measuring the gain on games that had no part in it.

The candidates of a generation play the same game numbers, so that luck does not rank them. Each generation plays new
ones, so that the weights cannot fit a few lucky games.
"""

import math
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.cancellation import cancellable
from sim7c.content.language.weights import Agent
from sim7c.errors import InputError, unknown
from sim7c.runner import Budget, CellSpec
from sim7c.runner.pairs import Pairs
from sim7c.runner.trials import Trial, Trials
from sim7c.studies.common import Margins

Row = dict[str, Any]

POPULATION = 16
_NEVER = ("rollouts", "horizon")  # they buy skill with time
_ONLY_IF_ASKED = ("skill", "vagueness", "notice", "treachery")  # they say who plays, and not how well
_PULL, _WALL = 1e-4, 0.01  # the win rate charged for a squared step away from the start, and for one out of range
BREAK_EVEN_GAMES = 400  # at each strain of the search for it
_AVERAGED = 4  # the result is the mean over this last part of the generations


class Weight(NamedTuple):
    """One number to fit. The search moves it in units of `step`."""

    name: str
    start: float
    low: float
    high: float
    step: float
    whole: bool

    def at(self, steps: float) -> float:
        """Return the weight's value this many steps from the start, rounded as in a file."""
        value = self.start + steps * self.step
        return min(max(round(value) if self.whole else float(f"{value:.3g}"), self.low), self.high)


def weights_of(start: Agent, asked: Sequence[str]) -> list[Weight]:
    """Return the weights asked for, or else all that bear on skill."""
    fields = {name: one for name, one in type(start).model_fields.items() if one.annotation in (int, float)}
    known = [name for name in fields if name not in _NEVER]
    weights = []
    for name in asked or [name for name in known if name not in _ONLY_IF_ASKED]:
        if name not in known:
            cause = f'"{name}" cannot be trained' if name in Agent.model_fields else unknown("weight", name, known)
            raise InputError(f"weights: {cause}")
        low, high = (
            next(getattr(one, end) for one in fields[name].metadata if hasattr(one, end)) for end in ("ge", "le")
        )
        value, whole = getattr(start, name), fields[name].annotation is int
        size = max(abs(value), abs(fields[name].default))
        step = max(size / 2, min((high - low) / 60, 1)) if size or not whole else (high - low) / 10
        weights.append(Weight(name, value, low, high, max(step, whole), whole))
    return weights


def at_break_even(cells: Sequence[CellSpec], trials: Trials) -> list[Trial]:
    """Return for each cell a trial at the strain where half of its games are won, if there is one."""
    scale, own = Margins(), [Trial(cell) for cell in cells]
    scale.play(trials, own, Budget.of_margin(BREAK_EVEN_GAMES, None, default=BREAK_EVEN_GAMES))
    return [Trial(one.spec, added_strain=(scale.break_even(one) or one).added_strain) for one in own]


def fit(
    cells: Sequence[Trial], start: Agent, weights: Sequence[Weight], trials: Trials, *, generations: int, batch: int
) -> tuple[Agent, list[Row]]:
    """Return the trained agent, and a row for each generation. The aim is the mean win rate of the cells."""
    cmaes = cancellable(partial(import_module, "cmaes"))  # it loads SciPy, which takes a second
    count = len(weights)
    origin = np.zeros(max(count, 2))  # the library needs two dimensions
    # Full CMA-ES samples along the eigenvectors of its covariance matrix. With many weights some eigenvalues are equal,
    # and LAPACK then picks different eigenvectors on different processors. Separable CMA-ES needs no eigenvectors.
    search = cmaes.SepCMA(mean=origin, sigma=1.0, population_size=POPULATION, seed=trials.seed % 2**32)
    lows, highs = np.array([[(end - one.start) / one.step for end in (one.low, one.high)] for one in weights]).T
    rows, means = [], []

    def agent(point: NDArray[Any]) -> Agent:
        values = {one.name: one.at(steps) for one, steps in zip(weights, point.tolist(), strict=False)}
        return Agent.model_validate(start.model_dump() | values)

    def charge(point: NDArray[Any]) -> float:
        outside = point[:count] - np.clip(point[:count], lows, highs)
        return float(_PULL * point @ point + _WALL * outside @ outside)

    for generation in range(generations):
        points = [search.ask() for _ in range(POPULATION)]
        agents = [agent(point) for point in points]
        played = [
            [Trial(cell.spec, first=generation * batch, weights=one, added_strain=cell.added_strain) for one in agents]
            for cell in cells
        ]
        trials.play((trial for own in played for trial in own), batch)
        rates = [fmean(trial.rate for trial in own) for own in zip(*played, strict=True)]
        search.tell([(point, charge(point) - rate) for point, rate in zip(points, rates, strict=True)])
        means.append(search.mean.copy())
        rows.append({"generation": generation + 1, "win_rate": fmean(rates), "worst": min(rates), "best": max(rates)})
    return agent(np.mean(means[-math.ceil(generations / _AVERAGED) :], axis=0)), rows


def gain_row(after: Trial, before: Trial, *, held_out: bool) -> Row:
    """Return one cell's paired gain in win rate."""
    pairs = after.against(before)
    return {
        **after.spec.key._asdict(),
        "held_out": held_out,
        "added_strain": before.added_strain,
        "games": pairs.games,
        "win_rate_before": pairs.mean_before,
        "win_rate_after": pairs.mean_after,
        "difference": pairs.difference,
        **pairs.rate_interval()._asdict(),
    }


def mean_gain(sides: Sequence[tuple[Trial, Trial]]) -> Row:
    """Return the mean gain over cells. They share game numbers, so one sample is a game number's scores in all."""
    games = min(trial.games for pair in sides for trial in pair)
    after, before = (np.sum([trial.scores[:games] for trial in side], axis=0) for side in zip(*sides, strict=True))
    pairs = Pairs.of_scores(before, after)
    low, high = pairs.rate_interval() if len(sides) == 1 else pairs.mean_interval()
    return {"difference": pairs.difference / len(sides), "low": low / len(sides), "high": high / len(sides)}
