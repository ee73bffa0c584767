"""The time of `margin` and `explain` on each shipped curse, and how alike three agents rank the curses.

python -m benchmarks.difficulty [times] [ranks]
"""

import json
import sys
from itertools import combinations
from statistics import fmean

from scipy.stats import kendalltau

import sim7c
from benchmarks.measuring import measured
from sim7c.content.readers.sources import shipped_curses

AGENTS = ("novice", "steady", "expert")


def times() -> None:
    """From the shell on two threads, each as seconds and as a multiple of a plain run of 10,000 games."""
    measured("run", shipped_curses()[0], "--games", 1)
    for curse in shipped_curses():
        run, margin, explain = (
            measured(name, curse, "--threads", 2, "--json") for name in ("run", "margin", "explain")
        )
        cell = json.loads(margin.out)["cells"][0]
        print(
            f"{curse}: margin {cell['margin']:+.1f} within {(cell['high'] - cell['low']) / 2:.2f} in "
            f"{margin.seconds:.1f} s ({margin.seconds / run.seconds:.1f} runs); "
            f"explain in {explain.seconds:.0f} s ({explain.seconds / run.seconds:.1f} runs)"
        )


def ranks() -> None:
    """Kendall's tau between each two agents' rankings of the curses, by margin and by win rate."""
    for players in (1, 4):
        cells = [
            sim7c.margin(curse, agent=AGENTS, players=players, precision=0.3).summary for curse in shipped_curses()
        ]
        for column in ("margin", "win_rate"):
            figures = list(zip(*(table[column] for table in cells), strict=True))
            taus = [kendalltau(one, other).statistic for one, other in combinations(figures, 2)]
            print(f"{players} players, by {column}: mean tau {fmean(taus):.2f}")
            for agent, own in zip(AGENTS, figures, strict=True):
                print(f"  {agent}:", *(f"{figure:.2f}" for figure in own))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (times, ranks)}
    for name in sys.argv[1:] or parts:
        parts[name]()
