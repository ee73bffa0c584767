"""The CPU time that an answer takes at the table, in whole games with the real deck. The target is 0.2 s.

python -m benchmarks.table
"""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import sim7c
from sim7c.odds import moves as move_tracking
from tests.support.table_games import recorded

GAMES = [(1, 3), (4, 0)]  # The player count and the number of each game.
FRESH_READS = 5
HUNT = partial(sim7c.hunt_odds, "2+/2", tiers={2: 6, 4: 9})
QUESTIONS = {
    "a hunt": HUNT,
    "a walk to food": partial(HUNT, walk=[2, 2, 2]),
    "a craft": partial(sim7c.craft_odds, "3+/0", used_on="2+/3", uses=3),
}


def game_record(players: int, number: int) -> list[object]:
    """Return the actions and moves of a simulated game."""
    return recorded(sim7c.replay("voracious-goddess", number, players=players).events)


def report(name: str, calls: Iterable[Callable[[], object]]) -> None:
    """Make each call, and print the median and the worst CPU time."""
    times = []
    for call in calls:
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    print(f"  {name}: {len(times)} answers, median {statistics.median(times):.3f} s, worst {max(times):.3f} s")


def measure(players: int, entries: list[object], file: Path) -> None:
    """Print the times of the answers during a game, from its table file, and with a deck that is only counted."""
    table = {"scenario": sim7c.load("core"), "players": players, "sevens": 1}
    ask = partial(sim7c.draw_odds, "2+/3", **table)
    moves, records = [], []
    for entry, after in pairwise([*entries, None]):
        if isinstance(entry, str):
            moves.append(entry)
            if not isinstance(after, str):
                records.append(list(moves))
    file.write_text(f'moves = "{", ".join(moves)}"', encoding="utf-8")

    def read_afresh() -> None:
        move_tracking._recent.clear()
        ask(table=file)

    size = sim7c.table_cards(players=players).deck_size
    print(f"{players} players: {len(moves)} moves, {sum(move.startswith('recover') for move in moves)} meals")
    ask()
    report("a draw, after each action", (partial(ask, moves=record) for record in records))
    for name, question in QUESTIONS.items():
        report(name, (partial(question, moves=record, **table) for record in records[::20]))
    report("a draw, from a table file of the whole game", [read_afresh] * FRESH_READS)
    report("a draw, with the deck only counted", (partial(ask, left=left) for left in range(size)))
    counts = {"held_count": 8, "pile_curses": 3}
    report("the same, with hands and Curse cards counted", (partial(ask, left=left, **counts) for left in range(2, 30)))


def main() -> None:
    """Measure a solo game and a game of four. Another process plays them, since it may have to compile the engine."""
    with ProcessPoolExecutor(1) as pool:
        games = list(pool.map(game_record, *zip(*GAMES, strict=True)))
    with tempfile.TemporaryDirectory() as folder:
        for (players, _), entries in zip(GAMES, games, strict=True):
            measure(players, entries, Path(folder, "table.toml"))


if __name__ == "__main__":
    main()
