"""Vectors: one small number for each of `LANES` games, held in SIMD registers.

In Python a vector is a NumPy array, and these are its steps. vector_lowering.py gives the same steps, and the
operators, to numba as LLVM vector instructions, which every processor has in some width. A comparison gives a mask:
masks combine by `&`, `|` and `~`, and count as 0 or 1 beside a vector. Arithmetic wraps, and never changes the width.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LANES = 128
WORDS = LANES // 8

Vector = Any
Mask = Any
Rows = NDArray[Any]

_CACHE_LINE = 64


def row_length(width: int) -> int:
    """How many numbers of so many bytes a row has: one a lane, but 64-bit words only fill the space of a byte row."""
    return WORDS if width == 8 else LANES


def new_rows(count: int, dtype: type[np.integer[Any]]) -> Rows:
    """Memory for `count` vectors, each starting on a cache line. Only Python calls this."""
    lanes = row_length(np.dtype(dtype).itemsize)
    size = count * lanes * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(count, lanes)


def load(rows: Rows, index: int) -> Vector:
    """Return one row as a vector."""
    return rows[index].copy()


def store(rows: Rows, index: int, vector: Vector) -> None:
    """Put a vector in a row of its own width."""
    np.copyto(rows[index], vector, casting="no")


def fill(value: int, dtype: type[np.integer[Any]]) -> Vector:
    """Return the same number in every lane."""
    return np.full(row_length(np.dtype(dtype).itemsize), value, dtype)


def first_lanes(count: int) -> Mask:
    """Return the mask of the first `count` lanes."""
    return np.arange(LANES) < count


def cast(vector: Vector, dtype: type[np.integer[Any]]) -> Vector:
    """Return the same numbers in another width."""
    return vector.astype(dtype)


def view(vector: Vector, dtype: type[np.integer[Any]]) -> Vector:
    """Return the same bits as more or fewer numbers of another width."""
    return vector.view(dtype)


def choose(mask: Mask, chosen: Vector, otherwise: Vector) -> Vector:
    """Return `chosen` in the mask's lanes and `otherwise` in the rest. One of the two may be a number."""
    return np.where(mask, chosen, otherwise)


def anyone(mask: Mask) -> bool:
    """Whether the mask holds in any lane."""
    return bool(mask.any())


def total(vector: Vector) -> int:
    """Return the sum of a mask, or of a vector of bytes none of which is negative."""
    return int(vector.sum())
