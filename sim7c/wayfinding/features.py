"""Describing each stage of a way through a curse by numbers, so that one way's games can inform on similar ways.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path. A stage is the
part of a way that leads to one goal.

Nothing here says which way is better. The model in `stats/hazards.py` learns that from the games. The weights below
only say about how much each feature tends to matter. They were fitted to games on the built-in and two test curses.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.stats.hazards import Floats
from sim7c.wayfinding.outlines import Outline, Outliner

_MOST_STAGES = 16  # if the cheapest list of goals is longer than this, each stage has several goals
# What the party did before a stage matters less the longer ago it was. It fades by a factor of e over this many cards.
_MEMORY = 70.0
# The weights of three kinds of feature: having reached a given site or target, the cards spent recently, and the cards
# gained recently.
_PER_ENTRY, _PER_COST, _PER_REWARD = 0.38, 0.015, 0.028
# A shortfall is how many cards the party has spent and not recovered. Its danger is exp(shortfall / _SHORTFALL_UNIT).
# One feature is the logarithm of a stage's total danger, multiplied by _PER_SHORTFALL. It is left out on a large map,
# where the rewards are too roughly known for it to help.
_SHORTFALL_UNIT, _PER_SHORTFALL = 12.0, 0.45
# The shortfalls are worked out with each of these factors on the costs.
_COST_FACTORS: Floats = np.array([[0.7], [1.0], [1.4]])
_STORED_FOOD = 10.0  # the cards that a party with a full deck is taken to be able to carry as food
_LEAST_REWARDS = 0.25  # the rewards along a way are taken to pay for at least this share of its costs
_SUMS = 2 + len(_COST_FACTORS)  # the number of features that do not stand for one site or target


class _Description(NamedTuple):
    """The features of one way.

    Attributes:
        stages: The numbers of the way's stages. Different ways have the same number for the stage that leads to the
            same goal. If a stage has several goals, the stages are simply numbered in order.
        columns: The numbers of the features that the way has. All its other features are 0.
        values: The values of those features, with a row for each stage.
    """

    stages: NDArray[np.int64]
    columns: NDArray[np.int64]
    values: Floats


class Describer:
    """Works out the features of ways through one curse.

    Args:
        outliner: The object that makes the ways.
    """

    def __init__(self, outliner: Outliner) -> None:
        self._outliner, self._described = outliner, cache(self._describe)
        self._stage_of, self._column_of = dict[int, int](), dict[int, int]()
        earlier_goals = max(sum(map(len, outliner.finder.plain_goals)) - 1, 0)
        self._goals_per_stage = 1 + earlier_goals // _MOST_STAGES
        # Stages with several goals are numbered in order. Errands must not add one that no played way has.
        self._last_stage = earlier_goals // self._goals_per_stage if self._goals_per_stage > 1 else None

    def features(self, outlines: Sequence[Outline]) -> tuple[Floats, NDArray[np.bool_]]:
        """Return these ways' features by stage, way and feature, and for each stage which of the ways have it."""
        descriptions = list(map(self._described, outlines))
        features = np.zeros((len(self._stage_of), len(outlines), _SUMS + len(self._column_of)))
        has_stage = np.zeros(features.shape[:2], np.bool_)
        for index, (stages, columns, values) in enumerate(descriptions):
            features[stages[:, None], index, columns], has_stage[stages, index] = values, True
        return features, has_stage

    def by_stage(self, outline: Outline, losses: NDArray[np.int64]) -> tuple[NDArray[np.int64], Floats]:
        """Return a way's stage numbers and the games lost in each. `losses[n]` were lost with exactly n goals done."""
        stages = self._described(outline).stages
        places = np.minimum(np.arange(len(losses)) // self._goals_per_stage, len(stages) - 1)
        return stages, np.bincount(places, losses, len(stages)).astype(float)

    @cached_property
    def _cost_factors(self) -> Floats:
        """The factors by which costs are multiplied in working out a shortfall.

        A party also saves and regains cards by means that the rewards leave out, so the costs are scaled until they
        about equal the rewards on the shortest way.
        """
        shortest = self._outliner.drawn(self._outliner.finder.plain_goals)
        ratio: float = self._rewards(shortest).sum() / max(sum(shortest.costs), 1)
        return _COST_FACTORS * max(ratio, _LEAST_REWARDS)

    def _rewards(self, outline: Outline) -> Floats:
        prizes = self._outliner.finder.prizes
        return np.array([prizes[entry] if entry > 0 else 0.0 for entry in outline.entries])

    def _dangers(self, costs: Floats, rewards: Floats, starts: NDArray[np.int64]) -> Floats:
        """Return the danger of the shortfalls in each stage that begins at `starts`, for each factor on the costs."""
        # The shortfall just before each reward. Rewards beyond what the party can store are lost.
        net_costs = np.cumsum(self._cost_factors * costs - rewards, axis=1)
        shortfalls = net_costs + rewards - np.minimum(np.minimum.accumulate(net_costs, axis=1) + _STORED_FOOD, 0)
        return np.asarray(_PER_SHORTFALL * np.logaddexp.reduceat(shortfalls / _SHORTFALL_UNIT, starts, axis=1).T)

    def _describe(self, outline: Outline) -> _Description:
        entries, costs, rewards = outline.entries, np.array(outline.costs), self._rewards(outline)
        goals = [place for place, entry in enumerate(entries) if entry in self._outliner.goal_of]
        earlier_ends = goals[self._goals_per_stage - 1 : -1 : self._goals_per_stage][: self._last_stage]
        ends, starts = np.array([*earlier_ends, len(entries) - 1]), np.array([-1, *earlier_ends]) + 1
        keys = [entries[end] for end in (*earlier_ends, -1)]
        stages = [
            self._stage_of.setdefault(key, len(self._stage_of))
            for key in (keys if self._goals_per_stage == 1 else range(len(keys)))
        ]
        before = np.cumsum(costs) - costs
        recency = np.exp(np.minimum(before - before[starts, None], 0) / _MEMORY)
        recency *= np.arange(len(entries)) <= ends[:, None]
        is_small = self._outliner.finder.has_small_map
        dangers = self._dangers(costs, rewards, starts) if is_small else np.zeros((len(starts), len(_COST_FACTORS)))
        values = dangers, _PER_COST * recency @ costs, _PER_REWARD * recency @ rewards, _PER_ENTRY * recency
        columns = [_SUMS + self._column_of.setdefault(entry, len(self._column_of)) for entry in entries]
        return _Description(np.array(stages), np.array([*range(_SUMS), *columns]), np.column_stack(values))
