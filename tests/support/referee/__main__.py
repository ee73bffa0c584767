"""Play games with bounds checking on, check their rows, and referee them. It prints what happened.

By default: 100,000 games of `random` on every shipped curse in every mode, a tenth of them refereed.
"""

import argparse
import json
import math
import os
import sys
from collections import Counter
from itertools import cycle

from sim7c.content.setup import combined_agent
from sim7c.engine.games import Cell
from tests.support.referee.excess import seeded_excess
from tests.support.referee.game import check_choices, referee
from tests.support.referee.nonsense import seeded_nonsense
from tests.support.referee.shipped import check_rows, shipped_agents, shipped_cells

_LOOKING_AHEAD = 20  # such an agent plays one game where the others play so many


def arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.support.referee", description=__doc__)
    parser.add_argument("--games", type=int, default=100_000, help="in all; fewer if an agent looks ahead")
    parser.add_argument("--every", type=int, default=10, help="referee one game in so many; 0 for none")
    parser.add_argument("--agent", default="random", help="several, with commas, take turns; or `all`")
    parser.add_argument("--seed", type=int, default=0)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--nonsense", type=int, metavar="N", help="play N senseless scenarios instead")
    instead.add_argument("--excess", type=int, metavar="N", help="likewise, past what the kernel has room for")
    return parser.parse_args()


def written_cell(scenario, players, mode, agent, *, short):
    """Looking ahead costs the square of a game's decisions, and an excessive game has thousands, so it is cut short."""
    if short and combined_agent(scenario.content, agent).rollouts:
        scenario = scenario.changed(["rules.action_cap=6"])
    return Cell(scenario, players, mode, agent)


def main():
    options = arguments()
    os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
    agents = cycle(shipped_agents() if options.agent == "all" else options.agent.split(","))
    if count := options.nonsense or options.excess:
        write = seeded_nonsense if options.nonsense else seeded_excess
        cells = (
            written_cell(*write(seed), next(agents), short=bool(options.excess))
            for seed in range(options.seed, options.seed + count)
        )
    else:
        count, cells = len(list(shipped_cells())), (make_cell(next(agents)) for make_cell in shipped_cells())
    judge = check_choices if options.excess else referee  # the referee's table has no end of room
    seen = Counter()
    for seed, cell in enumerate(cells, options.seed):
        each = math.ceil(options.games / count / (_LOOKING_AHEAD if cell.weights.rollouts else 1))
        judged = range(0, each, options.every) if options.every else []
        try:
            check_rows(cell, cell.play(seed, 0, each), may_chain=bool(options.nonsense or options.excess))
            seen += judge(cell, seed, judged) + Counter(played=each)
        except Exception as fault:
            fault.add_note(f"in the cell with seed {seed}, played by {cell.agent}")
            raise
        print(f"{seen['played']:,} games played and {seen['games']:,} refereed", file=sys.stderr)
    print(json.dumps(dict(sorted(seen.items())), indent=1))


if __name__ == "__main__":
    main()
