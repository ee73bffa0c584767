"""Records: one declaration gives a typed Python class and a fixed layout in memory.

Interpreted, the kernel runs on instances, whose numbers are Python's. Compiled, it runs on the same records packed
into numpy memory, and every load widens to 64 bits. So both do the same arithmetic.
"""

import dataclasses
from enum import EnumType, IntEnum
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, NamedTuple, TypeVar, cast, dataclass_transform, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

U8 = Annotated[int, np.uint8]
I8 = Annotated[int, np.int8]
I16 = Annotated[int, np.int16]
I32 = Annotated[int, np.int32]
I64 = Annotated[int, np.int64]
LINK = "link"
"""`Annotated[Tables, LINK]` points to a record that lives elsewhere. `Annotated[list[I16], 64]` is a row of 64."""

_LINE = 64  # bytes in a cache line

R = TypeVar("R", bound="Record")


class CodesType(EnumType):
    """Lets the compiler read the members of a `Codes` class as constants."""


class Codes(IntEnum, metaclass=CodesType):
    """An enum that compiled code can store and compare."""


class Slot(NamedTuple):
    """One field: what it holds, how many (0 for just one), and whether it only points to it."""

    element: Any  # a numpy scalar type or a Record class
    length: int
    link: bool


@dataclass_transform(kw_only_default=True)
class RecordType(type):
    """Makes each subclass of `Record` a dataclass."""

    def __init__(cls, *arguments: Any) -> None:
        super().__init__(*arguments)
        dataclasses.dataclass(kw_only=True, eq=False, repr=False)(cast(Any, cls))


class Record(metaclass=RecordType):
    """A fixed set of numbers, rows and records."""


class Constant(Record):
    """A record that compiled code only reads. Its rows may be shorter than their capacity."""


@cache
def slots(record: type[Record]) -> dict[str, Slot]:
    """The record's fields, in order."""
    return {name: _slot(hint) for name, hint in get_type_hints(record, include_extras=True).items()}


def _slot(hint: Any) -> Slot:
    if hint is bool:
        return Slot(np.bool_, 0, False)
    if hint is float:
        return Slot(np.float64, 0, False)
    if isinstance(hint, RecordType):
        return Slot(hint, 0, False)
    base, note = get_args(hint)
    if note == LINK:
        return Slot(base, 0, True)
    if isinstance(note, int):
        return _slot(get_args(base)[0])._replace(length=note)
    return Slot(note, 0, False)


@cache
def layout(record: type[Record]) -> np.dtype[Any]:
    """The record's numpy type. A link is an address. A record that fits a cache line is padded so as to stay in one."""
    formats, offsets, end = [], [], 0
    for element, length, link in slots(record).values():
        one = np.dtype(np.int64 if link else layout(element) if isinstance(element, RecordType) else element)
        formats.append(np.dtype((one, (length,) if length else ())))
        offsets.append(_rounded(end, min(one.itemsize & -one.itemsize, _LINE)))
        end = offsets[-1] + formats[-1].itemsize
    size = 1 << (end - 1).bit_length() if end <= _LINE else _rounded(end, 8 if end < 2 * _LINE else _LINE)
    return np.dtype({"names": list(slots(record)), "formats": formats, "offsets": offsets, "itemsize": size})


def _rounded(size: int, unit: int) -> int:
    return -(-size // unit) * unit


def allocate(record: type[Record]) -> NDArray[Any]:
    """Zeroed memory for a record, from the start of a cache line, as an array of no dimensions."""
    size = layout(record).itemsize
    room = np.zeros(size + _LINE, np.uint8)
    start = -address(room) % _LINE
    return room[start : start + size].view(layout(record)).reshape(())


def duplicate(record: type[Record], memory: NDArray[Any]) -> NDArray[Any]:
    """Return a copy of a record in memory, byte for byte. NumPy's own copy would leave its padding undefined."""
    other = allocate(record)
    other.reshape(1).view(np.uint8)[:] = memory.reshape(1).view(np.uint8)
    return other


def blank(record: type[R], **given: Any) -> R:
    """Return a record of zeros with full rows, but for the fields given. Links must be given."""

    def zero_of(element: Any) -> Any:
        return blank(element) if issubclass(element, Record) else element(0).item()

    for name, (element, length, _) in slots(record).items():
        if name in given:
            continue
        if length and isinstance(element, RecordType):
            given[name] = [zero_of(element) for _ in range(length)]
        else:
            given[name] = [zero_of(element)] * length if length else zero_of(element)
    return record(**given)


def pack(value: Record, into: NDArray[Any] | None = None) -> NDArray[Any]:
    """Return the record in memory, as an array of no dimensions. Links are left at 0, for the caller to fill."""
    memory = allocate(type(value)) if into is None else into
    for name, (element, length, link) in slots(type(value)).items():
        field = getattr(value, name)
        if link:
            continue
        if not isinstance(element, RecordType):
            memory[name][slice(len(field)) if length else ...] = field
        elif length:
            pack_row(cast(type[Record], element), field, memory[name])
        else:
            pack(field, memory[name])
    return memory


def pack_row(record: type[R], values: list[R], into: NDArray[Any] | None = None) -> NDArray[Any]:
    """Return a list of records as a structured array."""
    memory = np.zeros(len(values), layout(record)) if into is None else into
    if len(values) > len(memory):
        raise OverflowError(f"a row holds {len(memory)} of {record.__name__}, not {len(values)}")
    if any(isinstance(slot.element, RecordType) for slot in slots(record).values()):
        for index, value in enumerate(values):
            pack(value, memory[index, ...])
    elif values:
        for name, slot in slots(record).items():
            column = list(map(attrgetter(name), values))
            if slot.length:
                column = [[*row, *[0] * (slot.length - len(row))] for row in column]
            memory[name][: len(values)] = column
    return memory


def view(record: type[R], memory: NDArray[Any], **links: Record) -> R:
    """A record in memory, with fields that Python reads and writes as an instance's. `links` stand for its links."""
    fields = np.ctypeslib.as_ctypes_type(layout(record))
    return cast(R, cast(Any, type(record.__name__, (fields,), links)).from_buffer(memory))


def address(memory: NDArray[Any]) -> int:
    """Return the address that a link to this memory holds. The caller keeps the memory alive."""
    return int(memory.ctypes.data)
