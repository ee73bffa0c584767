"""Hashes the names of cards and actions into keys for random numbers.

A key depends only on a name, so moving or adding other content does not change the random numbers that it gives.
"""

import hashlib
from functools import lru_cache

_BITS = 62  # keys have 62 bits, so that adding a counter to one cannot overflow a signed 64-bit integer


@lru_cache(maxsize=1 << 15)
def luck_key(*names: object) -> int:
    """Return a 62-bit hash of the given names, for use as the key of a stream of random numbers.

    The names identify one thing in the content, such as an action's path or a card's ID and copy number.
    """
    digest = hashlib.blake2b(ascii(names).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 64 - _BITS
