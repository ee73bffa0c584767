"""The time that an answer takes at the table, after each action of whole games with the real deck. The target is 0.2 s.

python -m benchmarks.table
"""

import statistics
import time

import sim7c
from tests.support.table_games import recorded

GAMES = [(1, 3), (4, 0)]  # The player count and the number of each game.


def main() -> None:
    """Print the time from an action's last tap to its answer, and the time to read a whole game's record at once."""
    core = sim7c.load("core")
    for players, number in GAMES:
        entries = recorded(sim7c.replay("voracious-goddess", number, players=players).events)
        record = [entry for entry in entries if isinstance(entry, str)]
        start = time.perf_counter()
        sim7c.draw_odds("2+/3", scenario=core, players=players, moves=record)
        from_nothing = time.perf_counter() - start

        moves, seconds, sampled = [], [], 0
        for entry, following in zip(entries, [*entries[1:], None], strict=True):
            if isinstance(entry, str):
                moves.append(entry)
                start = time.perf_counter()
                sim7c.table_cards(scenario=core, players=players, moves=moves)
                if not isinstance(following, str):
                    sampled += not sim7c.draw_odds("2+/3", scenario=core, players=players, moves=moves, sevens=1).exact
                    seconds.append(time.perf_counter() - start)
        meals = sum(move.startswith("recover") for move in moves)
        print(
            f"{players} players: {len(moves)} moves, {meals} meals, {len(seconds)} answers, {sampled} of them sampled"
        )
        print(f"  an answer: median {statistics.median(seconds):.3f} s, worst {max(seconds):.3f} s")
        print(f"  the whole record at once, as from a table file: {from_nothing:.2f} s")


if __name__ == "__main__":
    main()
