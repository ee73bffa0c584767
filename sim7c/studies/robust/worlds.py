"""Plausible games: every assumed value drawn from its range, and an agent from the ladder."""

from collections.abc import Sequence
from dataclasses import dataclass
from json import dumps

import numpy as np
from numpy.typing import NDArray

from sim7c.content.assumptions import Assumption
from sim7c.runner import CellSpec
from sim7c.runner.trials import Trial

Picks = NDArray[np.int64]
"""For each assumption, and last for the agent, the place of its value among the plausible ones."""


def override(assumption: Assumption, value: int | bool | str) -> str:
    """Return the `--set` that gives an assumption this value."""
    return f"{assumption.path}={dumps(value, ensure_ascii=False)}"


@dataclass(frozen=True)
class Worlds:
    """The unknown values and agents. Each is taken to be independent, and uniform over its range."""

    assumptions: Sequence[Assumption]
    agents: Sequence[str]

    def sample(self, count: int, rng: np.random.Generator) -> Picks:
        """Return a Latin hypercube, a row for each world: every value comes up about equally often."""
        from scipy.stats import qmc

        sizes = [len(one.plausible) for one in self.assumptions] + [len(self.agents)]
        return np.asarray(qmc.LatinHypercube(len(sizes), seed=rng).random(count) * sizes, np.int64)

    def trial(self, cell: CellSpec, picks: Picks, *, first: int, then: Sequence[str] = ()) -> Trial:
        """Return the cell in one world, with the changes `then` on top. It plays games from number `first`."""
        own = {one.path for one in cell.scenario.assumptions}
        values = zip(self.assumptions, picks.tolist(), strict=False)
        changes = [
            override(one, one.plausible[pick])
            for one, pick in values
            if one.plausible[pick] != one.value and one.path in own
        ]
        return Trial(cell._replace(agent=self.agents[picks[-1]]), (*changes, *then), first)
