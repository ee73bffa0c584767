"""Generates random card positions for a batch of games at once, one game in each SIMD lane.

Each batch has its own SFC64 generators (Chris Doty-Humphrey's algorithm, which NumPy also has), seeded from the run's
key and the batch's number. Their counter guarantees a period of at least 2^64.

A position among n cards is n times a random 32-bit fraction, rounded down. Each game gets its own high 16 bits. The low
16 bits, which change about one position in 3,000, are new for each card but shared by the games of the batch. This
halves the work, and each game is as unbiased as with 32 bits of its own. With only 16 bits, some cards would be
favoured by one part in 1,500.
"""

import numpy as np

from sim7c.compiler.intrinsics import mix
from sim7c.compiler.jit import inlined
from sim7c.compiler.vectors import WORDS, Rows, Vector, cast, fill, load, new_rows, store, view

# The rows of the array that holds the random number generators' state. Three rows hold the three state words of the
# SFC64 algorithm, and the last holds a counter and a key that all the generators share.
_A, _B, _C, _COMMON = range(4)
# The positions of the counter and the key that all the random number generators share, within their row of the state.
_COUNTER, _KEY = range(2)
_SEEDS = 3 * WORDS + 1
# The number of cards' worth of random bits to throw away after seeding. The generators' first outputs are biased,
# because the seeds have only 63 bits.
_WARM_UP = 6


def new_stream() -> Rows:
    """Allocate the state of the random number generators for one batch of games."""
    return new_rows(4, np.int64)


@inlined
def seed_stream(stream: Rows, bits: Rows, key: int, batch: int) -> None:
    """Seed the random number generators for one batch of games, with seeds that no other batch shares.

    `bits` is working memory, and is overwritten.
    """
    for row in range(_COMMON):
        for generator in range(WORDS):
            stream[row, generator] = mix(key, batch * _SEEDS + row * WORDS + generator)
    stream[_COMMON, _KEY] = mix(key, (batch + 1) * _SEEDS - 1)
    stream[_COMMON, _COUNTER] = 0
    make_bits(stream, bits, _WARM_UP)


@inlined
def make_bits(stream: Rows, bits: Rows, cards: int) -> int:
    """Fill `bits` with enough random bits for every game of a batch to draw `cards` cards. Each card takes two rows.

    Returns a random key, from which `random_places` derives the low-order bits that all the games of the batch share.
    """
    a, b, c = view(load(stream, _A), np.uint64), view(load(stream, _B), np.uint64), view(load(stream, _C), np.uint64)
    counter = int(stream[_COMMON, _COUNTER])
    for row in range(2 * cards):
        words = a + b + (counter + row)
        a, b, c = b ^ (b >> 11), c + (c << 3), ((c << 24) | (c >> 40)) + words
        store(bits, row, view(words, np.int8))
    store(stream, _A, view(a, np.int64))
    store(stream, _B, view(b, np.int64))
    store(stream, _C, view(c, np.int64))
    stream[_COMMON, _COUNTER] = counter + 2 * cards
    return mix(int(stream[_COMMON, _KEY]), counter)


@inlined
def random_places(bits: Rows, common_key: int, card: int, among: Vector) -> Vector:
    """Return a vector with a random card position for each game, from 0 to that game's entry of `among` minus 1.

    Even and odd lanes are multiplied separately, which avoids rearranging the vector's elements.
    """
    # Make the low-order random bits for picking this card, which all the games that are played side by side share.
    # `mix` gives 63 bits, so the top bit of `word` is always 0.
    word = fill(mix(common_key, card), np.uint64)
    sizes, low_bits = view(among, np.uint16), view(word ^ (word << 32), np.uint16)
    even = _scaled(view(load(bits, 2 * card), np.uint16), low_bits, sizes & 0xFF)
    odd = _scaled(view(load(bits, 2 * card + 1), np.uint16), low_bits, sizes >> 8)
    return view(even | (odd << 8), np.int8)


@inlined
def _scaled(high_bits: Vector, low_bits: Vector, sizes: Vector) -> Vector:
    """Return `sizes` times a 32-bit fraction, rounded down. The fraction is given as its high and low 16 bits."""
    wide = cast(sizes, np.uint32)
    whole, part = cast((cast(high_bits, np.uint32) * wide) >> 16, np.uint16), high_bits * sizes
    carry = (part & ~(part + cast((wide * cast(low_bits, np.uint32)) >> 16, np.uint16))) >> 15
    return whole + carry
