"""What scores save, and the most that splitting games could save, for each shipped curse at break-even.

python -m benchmarks.variance

To split is to play a game's later part several times from one state. That pays only if the later part holds most of the
variance and little of the work. Here games are stopped part of the way and played on from their positions, and the gain
from the best number of copies is worked out from the two variances and the two costs.
"""

import time
from statistics import fmean, variance

from sim7c.engine.units import SURE

import sim7c
from sim7c.content.readers.sources import shipped_curses
from sim7c.engine.games import Cell

GAMES, STATES, COPIES = 4000, 60, 16
SHARES = (0.5, 0.8)  # of a won game's actions, after which it is split


def scores(cell: Cell) -> tuple[float, float]:
    """The variance and the time of a scored game, as shares of those of a plain one."""
    found = []
    for weighted in (False, True):
        began = time.process_time()
        rows = cell.play(0, 0, GAMES, weighted=weighted).rows
        found.append(((rows["score"] / SURE).var(), time.process_time() - began))
    return found[1][0] / found[0][0], found[1][1] / found[0][1]


def splitting(scenario: sim7c.Scenario, cell: Cell, share: float) -> float:
    """The gain at equal work from the best number of copies, if games are split after this share of their length."""
    rows = cell.play(0, 0, GAMES, weighted=True).rows
    after = int(share * rows["actions"][rows["score"] > 0].mean())
    within = []
    for game in range(STATES):
        if rows["actions"][game] <= after:
            within.append(0.0)
            continue
        later = scenario.starting_from(sim7c.replay(scenario, game).position(after))
        within.append(
            variance(
                (Cell(later, 1, "normal", "steady").play(game, 0, COPIES, weighted=True).rows["score"] / SURE).tolist()
            )
        )
    whole = (rows["score"] / SURE).var()
    late = min(fmean(within) / whole, 1)
    late_work = (rows["actions"] - after).clip(0).mean() / rows["actions"].mean()
    return max(1 / ((1 - late + late / copies) * (1 - late_work + late_work * copies)) for copies in range(1, 9))


if __name__ == "__main__":
    for name in shipped_curses():
        strain = round(sim7c.margin(name, games=500).summary["margin"][0])
        even = sim7c.load(name, overrides=[f"rules.strain={strain}"])
        built = Cell(even, 1, "normal", "steady")
        built.play(0, 0, 1)
        left, work = scores(built)
        gains = ", ".join(f"{splitting(even, built, share):.2f} after {share:.0%}" for share in SHARES)
        print(f"{name}: scores leave {left:.2f} of the variance for {work:.2f} of the time; splitting gains {gains}")
