"""Fitting an agent's weights with separable CMA-ES, an evolution strategy that needs no gradients.

The candidates of a generation play the same game numbers, so that luck does not decide their ranking. Each generation
plays new games, so that the weights cannot overfit a few lucky ones.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.cancellation import cancellable
from sim7c.content.language.weights import Agent
from sim7c.errors import InputError, unknown
from sim7c.report import Row
from sim7c.runner import Keep, Runner, Variant

POPULATION = 16  # the number of candidates in each generation
# Weights that are never trained: raising them always helps, but makes the agent slower.
_NEVER_FITTED = ("rollouts", "horizon")
# Weights that are trained only on request, because they describe a kind of player and not a strategy.
_FITTED_IF_ASKED = ("skill", "vagueness", "notice", "treachery")
# Penalties on a candidate agent's win rate: for each squared step between its weights and the starting ones, and for
# each squared step outside a weight's allowed range.
_DISTANCE_PENALTY, _RANGE_PENALTY = 1e-4, 0.01
_AVERAGED_SHARE = 0.25  # the trained agent is the search's mean position over this last share of the generations


class TrainedWeight(NamedTuple):
    """One weight of an agent that is to be fitted. The search moves it from `start` in units of `step`."""

    name: str
    start: float
    low: float
    high: float
    step: float
    whole: bool  # whether the weight must be a whole number

    def at(self, steps: float) -> float:
        """Return the weight's value this many steps from its start, rounded and kept within its allowed range."""
        value = self.start + steps * self.step
        return min(max(round(value) if self.whole else float(f"{value:.3g}"), self.low), self.high)


class GenerationRow(Row):
    """The mean, the lowest and the highest win rate among the candidates of one generation."""

    generation: int
    win_rate: float
    worst: float
    best: float


def weights_of(start: Agent, asked: Sequence[str]) -> list[TrainedWeight]:
    """Return the agent's weights with these names, or if none is named, all that affect how well it plays."""
    fields = {name: field for name, field in type(start).model_fields.items() if field.annotation in (int, float)}
    trainable = [name for name in fields if name not in _NEVER_FITTED]
    weights = []
    for name in asked or [name for name in trainable if name not in _FITTED_IF_ASKED]:
        if name not in trainable:
            cause = f'"{name}" cannot be trained' if name in Agent.model_fields else unknown("weight", name, trainable)
            raise InputError(f"weights: {cause}")
        bounds = fields[name].metadata
        low, high = (next(getattr(bound, end) for bound in bounds if hasattr(bound, end)) for end in ("ge", "le"))
        value, whole = getattr(start, name), fields[name].annotation is int
        size = max(abs(value), abs(fields[name].default))
        step = max(size / 2, min((high - low) / 60, 1)) if size or not whole else (high - low) / 10
        weights.append(TrainedWeight(name, value, low, high, max(step, 1) if whole else step, whole))
    return weights


def fit(
    runner: Runner,
    variants: Sequence[Variant],
    start: Agent,
    weights: Sequence[TrainedWeight],
    *,
    generations: int,
    batch: int,
) -> tuple[Agent, list[GenerationRow]]:
    """Search for the agent's weights that give the highest mean win rate over some versions of the game.

    Args:
        runner: The runner that plays the games. Its seed also seeds the search.
        variants: The versions of the game to train on, each with the handicap at which it is to be played.
        start: The agent to start from.
        weights: The weights that the search may change.
        generations: The number of generations.
        batch: The number of games that each candidate plays on each variant.

    Returns:
        The trained agent, and a row for each generation.
    """
    cmaes = cancellable(import_module, "cmaes")  # importing it loads SciPy, which takes a second
    origin = np.zeros(max(len(weights), 2))  # the library needs at least two dimensions
    # Use separable CMA-ES, which needs no eigenvectors. Full CMA-ES samples along those of its covariance matrix, and
    # LAPACK picks different ones on different processors when some eigenvalues are equal.
    search = cmaes.SepCMA(mean=origin, sigma=1.0, population_size=POPULATION, seed=runner.seed % 2**32)
    ranges = np.array([(np.array([weight.low, weight.high]) - weight.start) / weight.step for weight in weights])
    rows, means = [], []

    def agent_at(point: NDArray[Any]) -> Agent:
        values = {weight.name: weight.at(steps) for weight, steps in zip(weights, point.tolist(), strict=False)}
        return Agent.model_validate(start.model_dump() | values)

    def penalty(point: NDArray[Any]) -> float:
        outside = point[: len(weights)] - np.clip(point[: len(weights)], *ranges.T)
        return float(_DISTANCE_PENALTY * point @ point + _RANGE_PENALTY * outside @ outside)

    for generation in runner.progress.each(range(generations)):
        points = [search.ask() for _ in range(POPULATION)]
        agents = [agent_at(point) for point in points]
        candidates = [
            replace(variant, weights=agent, first_game=generation * batch, keep=Keep(0))
            for variant in variants
            for agent in agents
        ]
        tallies = runner.play(candidates, batch)
        rates = [fmean(tally.win_rate.value for tally in tallies[index::POPULATION]) for index in range(POPULATION)]
        search.tell([(point, penalty(point) - rate) for point, rate in zip(points, rates, strict=True)])
        means.append(search.mean.copy())
        rows.append(GenerationRow(generation=generation + 1, win_rate=fmean(rates), worst=min(rates), best=max(rates)))
    return agent_at(np.mean(means[-math.ceil(generations * _AVERAGED_SHARE) :], axis=0)), rows
