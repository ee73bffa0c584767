"""The keys of luck. Each is a hash of a name, so it stays the same wherever its card or action stands in the files."""

import hashlib
from functools import lru_cache

_BITS = 62  # which leaves room to add a count


@lru_cache(maxsize=1 << 15)
def luck_key(*names: object) -> int:
    """Return the key for an action's path, a stack's number and colour, or a card's ID and copy."""
    digest = hashlib.blake2b(ascii(names).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 64 - _BITS
