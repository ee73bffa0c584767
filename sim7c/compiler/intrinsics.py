"""Low-level operations that have one implementation in Python and another in compiled code.

This module has the Python versions. lowering.py has the LLVM versions, which numba uses in their place.
"""

from typing import Any, TypeVar

from sim7c.tables.records import Record, RecordType, slots

R = TypeVar("R", bound=Record)

MIX = (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
LANES = 32  # the number of consecutive array entries that `matching`, `equal` and `at_least` compare in one call
_WORD = 2**64 - 1


def mix(key: int, index: int) -> int:
    """Return the number at `index` in the SplitMix64 stream of `key`, as 63 random bits."""
    word = (key + (index + 1) * MIX[0]) & _WORD
    word = ((word ^ word >> 30) * MIX[1]) & _WORD
    word = ((word ^ word >> 27) * MIX[2]) & _WORD
    return (word ^ word >> 31) >> 1


def lowest_bit(bits: int) -> int:
    """Return the position of the lowest set bit in `bits`, which must not be 0."""
    return (bits & -bits).bit_length() - 1


def count_bits(bits: int) -> int:
    """Return the number of set bits in `bits`, which must not be negative."""
    return bits.bit_count()


def matching(row: list[int], first: int, bits: int) -> int:
    """Return a mask whose bit n, for n below `LANES`, is set if `row[first + n]` has any bit in common with `bits`."""
    return sum(1 << lane for lane, entry in enumerate(row[first : first + LANES]) if entry & bits)


def equal(row: list[int], first: int, value: int) -> int:
    """Return a mask whose bit n, for n below `LANES`, is set if `row[first + n]` equals `value`."""
    return sum(1 << lane for lane, entry in enumerate(row[first : first + LANES]) if entry == value)


def at_least(row: list[int], first: int, value: int) -> int:
    """Return a mask whose bit n, for n below `LANES`, is set if `row[first + n]` is `value` or more."""
    return sum(1 << lane for lane, entry in enumerate(row[first : first + LANES]) if entry >= value)


def unlikely(condition: bool) -> bool:
    """Return `condition` unchanged. In compiled code, this tells the optimizer that it is usually false."""
    return condition


def zero(record: Record) -> None:
    """Set every field of a record to 0. The record must have no pointer fields."""
    for name, slot in slots(type(record)).items():
        field = getattr(record, name)
        if slot.length:
            zero_row(field, slot.length)
        elif isinstance(slot.element, RecordType):
            zero(field)
        else:
            setattr(record, name, 0)


def zero_inherited(record: Record) -> None:
    """Set to 0 the fields that a record inherits from its base class, which must all be single numbers."""
    for name in slots(type(record).__mro__[1]):
        setattr(record, name, 0)


def zero_row(row: list[Any], count: int) -> None:
    """Set the first `count` entries of an array of numbers or records to 0."""
    if isinstance(row[0], Record):
        for record in row[:count]:
            zero(record)
    else:
        row[:count] = [0] * count


def copy(target: R, source: R) -> None:
    """Copy every field of the record `source` into `target`, except for pointer fields."""
    for name, slot in slots(type(source)).items():
        field = getattr(source, name)
        if not isinstance(slot.element, RecordType):
            setattr(target, name, field[:] if slot.length else field)
        elif slot.length:
            for pair in zip(getattr(target, name), field, strict=True):
                copy(*pair)
        elif not slot.link:
            copy(getattr(target, name), field)


def record_at(record: type[R], address: int) -> R:
    """Return the record stored at a memory address. This works only in compiled code, and raises in Python."""
    raise NotImplementedError
