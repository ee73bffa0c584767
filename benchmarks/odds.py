"""The four-player odds grid to 9 cards, against icepool, and `sim7c odds` from the shell.

python -m benchmarks.odds    (needs the `bench` extra)
"""

import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

import icepool
import numpy as np

from sim7c.content.language.faces import Face
from sim7c.content.loading import load
from sim7c.odds.chances import Chances
from sim7c.odds.exact import Table
from sim7c.odds.position import position

MAX_DRAW = 9


class Successes(icepool.MultisetEvaluator):
    """Adds up a hand face by face, keeping only the four sums that the count needs."""

    def initial_state(self, order: Any, outcomes: Any, *sizes: int) -> tuple[int, ...]:
        return 0, 0, 0, 0

    def next_state(self, state: tuple[int, ...], order: Any, card: tuple[int, ...], count: int) -> tuple[int, ...]:
        stars, left, right, both = state
        return stars + card[0] * count, left + card[1] * count, right + card[2] * count, both + card[3] * count

    def final_outcome(self, state: tuple[int, ...], order: Any, outcomes: Any, *sizes: int) -> int:
        stars, left, right, both = state
        return stars + min(left, right) + both - (both > 0 and left + right == 0)


def with_icepool(faces: Mapping[Face, int]) -> Table:
    """The same table. Faces that count alike are merged, and one evaluator's cache serves all the draws."""
    cards = [
        (face.stars, int(face.left > face.right), int(face.right > face.left), int(face.left and face.right))
        for face, copies in faces.items()
        for _ in range(copies)
    ]
    deck, evaluator = icepool.Deck(cards), Successes()
    dice = [evaluator.evaluate(deck.deal(draw)) for draw in range(1, MAX_DRAW + 1)]
    needs = range(1, dice[-1].max_outcome() + 1)
    return np.array([[float(die.probability(">=", need)) for die in dice] for need in needs])


def timings(work: Callable[[], object], runs: int) -> list[float]:
    """Seconds for each run, in rising order."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return sorted(seconds)


def main() -> None:
    """Print the ratio, after making sure that both give one table."""
    here = position(load("base"), {}, players=4, mode="normal")

    def with_sim7c() -> Table:
        return Chances.of(here, max_draw=MAX_DRAW, sevens=0, bonus=0).grid()

    np.testing.assert_allclose(with_sim7c(), with_icepool(here.decks.cards), rtol=1e-12)
    rounds = [(timings(with_sim7c, 20)[0], timings(lambda: with_icepool(here.decks.cards), 1)[0]) for _ in range(20)]
    ours, theirs = np.min(rounds, axis=0)
    print(f"Four players, 1 to {MAX_DRAW} cards, best run")
    print(f"  sim7c    {ours * 1000:8.2f} ms\n  icepool  {theirs * 1000:8.2f} ms\n  ratio    {theirs / ours:8.0f}x")
    command = [sys.executable, "-m", "sim7c", "odds", "3+/2", "--players", "4"]
    shell = timings(lambda: subprocess.run(command, check=True, capture_output=True), 7)
    print(f"sim7c {' '.join(command[3:])}: {shell[3]:.2f} s from the shell, median of 7")


if __name__ == "__main__":
    main()
