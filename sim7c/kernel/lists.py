"""Lists of integers that have a fixed capacity, since compiled code cannot allocate memory."""

from typing import Protocol

from sim7c.compiler.jit import kernel


class BoundedList(Protocol):
    """A record that holds a list of integers in an array of fixed length. The first `count` entries are in use."""

    count: int
    entries: list[int]


@kernel
def append(items: BoundedList, value: int, capacity: int) -> None:
    """Add a value to the end of a list, unless the list already has `capacity` entries."""
    if items.count < capacity:
        items.entries[items.count] = value
        items.count += 1


@kernel
def contains(items: BoundedList, value: int) -> bool:
    """Return whether a value is in a list."""
    for index in range(items.count):
        if items.entries[index] == value:
            return True
    return False
