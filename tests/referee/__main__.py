"""Play games on every shipped curse in every mode, check their rows, and referee them. It prints what happened."""

import argparse
import json
from collections import Counter

from sim7c.engine.games import Cell
from tests.referee.game import referee
from tests.referee.nonsense import seeded_nonsense
from tests.referee.shipped import check_rows, shipped_cells


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.referee", description=__doc__)
    parser.add_argument("--games", type=int, default=100_000, help="in all, at least")
    parser.add_argument("--every", type=int, default=1, help="referee one game in so many")
    parser.add_argument("--agent", default="random", help="for the shipped curses")
    parser.add_argument("--nonsense", type=int, metavar="N", help="play N senseless scenarios instead, by both agents")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.nonsense:
        games = map(seeded_nonsense, range(options.seed, options.seed + options.nonsense))
        count, cells = 2 * options.nonsense, (Cell(*game, agent) for game in games for agent in ("random", "steady"))
    else:
        count, cells = len(list(shipped_cells())), (make_cell(options.agent) for make_cell in shipped_cells())
    each, seen = -(-options.games // count), Counter()
    for seed, cell in enumerate(cells, options.seed):
        check_rows(cell, cell.play(seed, 0, each), may_chain=bool(options.nonsense))
        seen += referee(cell, seed, range(0, each, options.every)) + Counter(played=each)
    print(json.dumps(dict(sorted(seen.items())), indent=1))


if __name__ == "__main__":
    main()
