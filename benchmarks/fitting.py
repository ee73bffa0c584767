"""Fitting the agents' weights from play, at break-even, on generated curses; and what each weight is worth.

python -m benchmarks.fitting [ROUNDS]

Each round tries random changes of all weights, each with its opposite on the same games of one curse. A regression on
the differences gives the slope of the win rate, and the weights take a step up it.
"""

import math
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import numpy as np

from sim7c.agents.planning.fitted import FittedAgent
from sim7c.content.language.weights import Agent
from sim7c.content.scenario import Scenario
from sim7c.engine.games import Cell, Outcome
from sim7c.runner import CellSpec, Variant
from sim7c.studies.train.fitting import TrainedWeight, weights_of
from tests.support.curses import FITTED, break_even, generated_curse

CURSES = range(FITTED, FITTED + 64)
GAMES = 400  # on each side of a pair
PAIRS = 3  # for each curse in a round
SPREAD = 0.35  # of the changes, in steps of a weight
RATE = 0.5  # the longest move of a weight in a round, in the same steps
FOUR_PLAYERS = 4  # one curse in so many is played by four
SET = ("counting", "errand_margin", "save_margin", "provisions")  # by us, as a win rate misses a needless action


@cache
def _curse(number: int) -> Scenario:
    """Return a curse to fit on. A third of them have a clock, a third more loops, and a fifth prizes off the way."""
    return generated_curse(number, clock=number % 3 == 0, loops=number % 3 == 1, prizes=number % 5 == 0)


def _cell(number: int, agent: Agent) -> Cell:
    players = 4 if number // 8 % FOUR_PLAYERS == 0 else 1
    return Variant(CellSpec(_curse(number), players, "normal", "expert"), weights=agent).built()


def _log_odds(cell: Cell, seed: int, strain: int) -> float:
    wins = int((cell.play(seed, 0, GAMES, strain).rows["outcome"] == Outcome.WON).sum())
    return math.log((wins + 5) / (GAMES - wins + 5))


def _break_even(number: int, agent: Agent) -> int:
    return break_even(_cell(number, agent), GAMES // 2)


def _difference(number: int, one: Agent, other: Agent, seed: int, strain: int) -> float:
    return _log_odds(_cell(number, one), seed, strain) - _log_odds(_cell(number, other), seed, strain)


def _moved(agent: Agent, weights: list[TrainedWeight], steps: np.ndarray) -> Agent:
    return agent.model_copy(update={one.name: one.at(step) for one, step in zip(weights, steps.tolist(), strict=True)})


def fit(agent: Agent, rounds: int, first_seed: int = 0) -> Agent:
    """Return the agent with fitted weights. The steps shrink from round to round."""
    with ProcessPoolExecutor() as pool:
        for turn in range(rounds):
            weights, chance = (
                [one for one in weights_of(agent, ()) if one.name not in SET],
                np.random.default_rng(first_seed + turn),
            )
            if turn % 3 == 0:
                strains = list(pool.map(_break_even, CURSES, [agent] * len(CURSES)))
                print(f"round {turn}: mean margin {np.mean(strains):.1f}", flush=True)
            changes = SPREAD * chance.choice([-1.0, 1.0], (PAIRS * len(CURSES), len(weights)))
            sides = [[_moved(agent, weights, sign * change) for change in changes] for sign in (1, -1)]
            seeds = chance.integers(1, 1 << 30, len(changes)).tolist()
            gains = np.array(list(pool.map(_difference, [*CURSES] * PAIRS, *sides, seeds, strains * PAIRS)))
            slopes = np.linalg.lstsq(changes / SPREAD, np.tanh(gains), rcond=None)[0]
            agent = _moved(agent, weights, RATE * (1 - 0.7 * turn / rounds) * np.tanh(slopes / 0.15))
    return agent


if __name__ == "__main__":
    fitted = fit(FittedAgent(skill=1.0), int(sys.argv[1]) if sys.argv[1:] else 12)
    for weight in weights_of(fitted, ()):
        print(f"{weight.name} = {weight.start}")
