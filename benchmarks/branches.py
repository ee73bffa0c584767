"""Renew sim7c/kernel/branches.json: count how often each branch of the compiled loop is taken.

The games are those of every shipped curse at every player count, by the agents of the ladder.

    python -m benchmarks.branches
"""

import json
import os
import tempfile
from collections import defaultdict
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir

from sim7c.content.scenario import load
from sim7c.content.sources import shipped_curses
from sim7c.engine.games import Cell
from sim7c.kernel import hints

GAMES = {"steady": 300, "expert": 60, "novice": 20, "first-time": 20}
FEWEST = 20  # passes through a branch, for a share to be given
_WORD = ir.IntType(64)


def count_branches() -> dict[str, tuple[int, int]]:
    """Branch: how often its condition failed, and held."""
    counts = np.zeros((20_000, 2), np.int64)
    rows: dict[str, int] = {}

    def counting(builder: Any, name: str, condition: Any, *targets: Any) -> Any:
        row = builder.inttoptr(_WORD(counts[rows.setdefault(name, len(rows))].ctypes.data), _WORD.as_pointer())
        place = builder.gep(row, [builder.zext(condition, _WORD)])
        builder.store(builder.add(builder.load(place), _WORD(1)), place)
        return type(builder).cbranch(builder, condition, *targets)

    hints.branch = counting
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = folder
        for scenario, players, (agent, games) in product(map(load, shipped_curses()), (1, 2, 3, 4), GAMES.items()):
            Cell(scenario, players, "normal", agent).play(0, 0, games)
    return {name: (int(counts[row, 0]), int(counts[row, 1])) for name, row in rows.items()}


def main() -> None:
    shares: dict[str, dict[str, int]] = defaultdict(dict)
    for name, (failed, held) in sorted(count_branches().items()):
        if failed + held >= FEWEST:
            function, line = name.split()
            share = round(hints.WHOLE * held / (failed + held))
            shares[function][line] = max(1, min(share, hints.WHOLE - 1))
    lines = [f"{json.dumps(function)}: {json.dumps(found)}" for function, found in shares.items()]
    hints.SHARES.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"{sum(map(len, shares.values())):,} branches in {hints.SHARES.name}")


if __name__ == "__main__":
    main()
