"""The CPU time that an answer takes at the table, in whole games with the real deck. The target is 0.2 s.

python -m benchmarks.table
"""

import statistics
import time
from collections.abc import Callable
from functools import partial

import sim7c
from sim7c.odds import moves as move_tracking
from tests.support.table_games import recorded

GAMES = [(1, 3), (4, 0)]  # The player count and the number of each game.
FRESH_READS = 5


def seconds(call: Callable[[], object]) -> float:
    """Return the CPU time of a call."""
    start = time.process_time()
    call()
    return time.process_time() - start


def measure(players: int, entries: list[object]) -> None:
    """Print the time of the answer after each action of a game, and of one that reads the whole record afresh."""
    ask = partial(sim7c.draw_odds, "2+/3", scenario=sim7c.load("core"), sevens=1)
    ask()
    moves, following, afresh = [], [], []
    for entry, after in zip(entries, [*entries[1:], None], strict=True):
        if isinstance(entry, str):
            moves.append(entry)
            if not isinstance(after, str):
                following.append(seconds(partial(ask, players=players, moves=moves)))
    for _ in range(FRESH_READS):
        move_tracking._recent.clear()
        afresh.append(seconds(partial(ask, table={"players": players, "moves": moves})))
    meals = sum(move.startswith("recover") for move in moves)
    print(f"{players} players: {len(moves)} moves, {meals} meals, {len(following)} answers")
    for name, times in (("following the last answer", following), ("reading the whole record afresh", afresh)):
        print(f"  {name}: median {statistics.median(times):.3f} s, worst {max(times):.3f} s")


def main() -> None:
    """Measure a solo game and a game of four."""
    for players, number in GAMES:
        measure(players, recorded(sim7c.replay("voracious-goddess", number, players=players).events))


if __name__ == "__main__":
    main()
