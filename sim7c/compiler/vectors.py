"""SIMD vectors, which hold one small integer for each of `LANES` games. Each element is called a lane.

This module has the Python versions of the vector operations, in which a vector is a NumPy array. vector_lowering.py
compiles the same functions, and the arithmetic operators, to LLVM vector instructions.

A comparison gives a mask, which is a vector of booleans. Masks combine with `&`, `|` and `~`, and count as 0 or 1 in
arithmetic with a vector. Arithmetic wraps around on overflow, and never changes the integer width.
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
    """Return the number of elements in a vector whose integers are `width` bytes wide.

    This is `LANES`, except that a vector of 64-bit integers has only as many as fit in `LANES` bytes.
    """
    return WORDS if width == 8 else LANES


def new_rows(count: int, dtype: type[np.integer[Any]]) -> Rows:
    """Return a zeroed array with one row for each of `count` vectors, aligned to a cache line.

    Compiled code cannot call this function.
    """
    lanes = row_length(np.dtype(dtype).itemsize)
    size = count * lanes * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(count, lanes)


def load(rows: Rows, index: int) -> Vector:
    """Return a copy of the row `rows[index]` as a SIMD vector."""
    return rows[index].copy()


def store(rows: Rows, index: int, vector: Vector) -> None:
    """Store a SIMD vector in the row `rows[index]`, which must have the same integer type."""
    np.copyto(rows[index], vector, casting="no")


def fill(value: int, dtype: type[np.integer[Any]]) -> Vector:
    """Return a SIMD vector in which every element is `value`."""
    return np.full(row_length(np.dtype(dtype).itemsize), value, dtype)


def first_lanes(count: int) -> Mask:
    """Return a vector of booleans in which only the first `count` elements are true."""
    return np.arange(LANES) < count


def cast(vector: Vector, dtype: type[np.integer[Any]]) -> Vector:
    """Return a SIMD vector with each element converted to the integer type `dtype`."""
    return vector.astype(dtype)


def view(vector: Vector, dtype: type[np.integer[Any]]) -> Vector:
    """Return a SIMD vector's bits reinterpreted as integers of the type `dtype`, which may change their number."""
    return vector.view(dtype)


def choose(mask: Mask, chosen: Vector, otherwise: Vector) -> Vector:
    """Return a vector with the elements of `chosen` where `mask` is true, and those of `otherwise` elsewhere.

    One of the two may be a single number instead of a vector.
    """
    return np.where(mask, chosen, otherwise)


def anyone(mask: Mask) -> bool:
    """Return whether any element of a vector of booleans is true."""
    return bool(mask.any())


def total(vector: Vector) -> int:
    """Return the number of true elements in a mask, or the sum of a vector of non-negative bytes."""
    return int(vector.sum())
