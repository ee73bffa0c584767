"""Looks for bias and repeats in the lanes' random streams.

    python -m benchmarks.streams [DRAWS]    (10^10 by default, on one thread)

Bias: chi-squared tests of the places drawn among several deck sizes, of each game's first place (where poor seeding
would show), and of pairs of places that should be independent.
Repeats: one word in 256, chosen by its own bits, is kept together with its generator's next word. Two stretches of
stream that coincide keep the same words, wherever they start.
"""

import sys
from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np
from scipy.stats import chi2

from sim7c.compiler.jit import Entry
from sim7c.compiler.vectors import LANES, WORDS, Rows, fill, new_rows, store
from sim7c.lanes.stream import make_bits, new_stream, random_places, seed_stream

SIZES = (7, 45, 60, 127)
CARDS = 256  # in each game: more than trek.csv moves
PAIRS = ("successive cards of a game", "neighbouring lanes", "one lane of successive batches")
THRESHOLD = 1e-4

_AT_ONCE = 4  # cards in a draw
_KEPT = 256


class Findings(NamedTuple):
    """The p-value of each test, and the words that came twice among those kept."""

    p_values: dict[str, float]
    kept: int
    repeats: int

    @property
    def sound(self) -> bool:
        """Too even is as suspect as too uneven."""
        return not self.repeats and all(THRESHOLD < p < 1 - THRESHOLD for p in self.p_values.values())


def _draw_batch(stream: Rows, bits: Rows, places: Rows, key: int, batch: int, size: int) -> None:
    seed_stream(stream, bits, key, batch)
    for first in range(0, CARDS, _AT_ONCE):
        rows = bits[2 * first :]
        common_key = make_bits(stream, rows, _AT_ONCE)
        for card in range(_AT_ONCE):
            store(places, first + card, random_places(rows, common_key, card, fill(size, np.int8)))


_DRAW_BATCH = Entry(_draw_batch, "void(int64[:, ::1], int8[:, ::1], int8[:, ::1], int64, int64, int64)")


@numba.njit
def _tally(places: Rows, earlier: Rows, pairs: Rows) -> None:
    """No place is in two pairs of one kind, so the counts are multinomial."""
    for card in range(0, CARDS, 2):
        for lane in range(LANES):
            pairs[0, places[card, lane], places[card + 1, lane]] += 1
    for card in range(CARDS):
        for lane in range(0, LANES, 2):
            pairs[1, places[card, lane], places[card, lane + 1]] += 1
    for card in range(len(earlier)):
        for lane in range(LANES):
            pairs[2, earlier[card, lane], places[card, lane]] += 1


@numba.njit
def _keep(words: Rows, kept: Rows, count: int) -> int:
    for row in range(len(words) - 1):
        for generator in range(WORDS):
            if not words[row, generator] % _KEPT and count < len(kept):
                kept[count] = words[row, generator] ^ words[row + 1, generator]
                count += 1
    return count


def examine(batches: Sequence[int], *, key: int = 1) -> Findings:
    """Draw `CARDS` cards in every lane of these batches. Each two in turn have the next of `SIZES`."""
    stream, bits, places = new_stream(), new_rows(2 * CARDS, np.int8), new_rows(2 * CARDS, np.int8)
    places, words = places.reshape(2, CARDS, LANES), bits.view(np.int64)
    pairs = {size: np.zeros((len(PAIRS), size, size), np.int64) for size in SIZES}
    kept, count = np.zeros(2 * len(batches) * words.size // _KEPT, np.int64), 0
    firsts = {size: np.zeros(size, np.int64) for size in SIZES}
    for turn, batch in enumerate(batches):
        size, second = SIZES[turn // 2 % len(SIZES)], turn % 2
        _DRAW_BATCH.load()(stream, bits, places[second], key, batch, size)
        _tally(places[second], places[0, : CARDS * second], pairs[size])
        firsts[size] += np.bincount(places[second, 0], minlength=size)
        count = _keep(words, kept, count)
    p_values = {}
    for size, counts in pairs.items():
        p_values[f"places among {size}"] = _p_value(counts[0].sum(axis=0) + counts[0].sum(axis=1))
        p_values[f"first card of a game, among {size}"] = _p_value(firsts[size])
        p_values |= {f"{name}, among {size}": _p_value(table) for name, table in zip(PAIRS, counts, strict=True)}
    return Findings(p_values, count, int((np.diff(np.sort(kept[:count])) == 0).sum()))


def _p_value(counts: Rows) -> float:
    return float(chi2.sf(((counts - counts.mean()) ** 2).sum() / counts.mean(), counts.size - 1))


def main() -> None:
    """Print the findings, and exit with 1 if any is suspect."""
    batches = -(-int(float(sys.argv[1]) if sys.argv[1:] else 1e10) // (CARDS * LANES))
    findings = examine(range(batches))
    print(f"{batches * CARDS * LANES:,} draws")
    for name, p in findings.p_values.items():
        print(f"  p = {p:.4f}  {name}")
    print(f"  {findings.repeats} repeats among {findings.kept:,} words kept")
    sys.exit(not findings.sound)


if __name__ == "__main__":
    main()
