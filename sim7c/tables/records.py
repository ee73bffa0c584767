"""Records: structures whose one declaration gives both a typed Python class and a fixed layout in memory.

When the kernel is interpreted, it works on instances of the classes, which hold Python integers. When it is compiled,
it works on the same records packed into NumPy memory, and widens every integer that it loads to 64 bits. Both ways
therefore do the same arithmetic.

A row is a field that is an array of fixed length, such as `Annotated[list[I16], 64]`. A link is a field that points to
a record stored elsewhere.
"""

import dataclasses
import mmap
from contextlib import suppress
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

_CACHE_LINE = 64  # the size of a processor cache line, in bytes
_LARGE = 1 << 17  # a record of at least this many bytes gets its own pages from the operating system

R = TypeVar("R", bound="Record")
Link = Annotated[R, "link"]
"""The type of a field that points to a record that is stored elsewhere, as in `Link[Tables]`."""


class CodesType(EnumType):
    """The metaclass of the `Codes` enums. It lets numba recognize them and compile their members as constants."""


class Codes(IntEnum, metaclass=CodesType):
    """An enum that compiled code can store and compare."""


class Slot(NamedTuple):
    """The description of one field of a record: its element type, its array length, and whether it is a pointer.

    The length is 0 for a field that is not an array.
    """

    element: Any  # the type of the field's values: a NumPy scalar type or a Record class
    length: int
    link: bool


@dataclass_transform(kw_only_default=True)
class RecordType(type):
    """The metaclass of `Record`, which makes each subclass a keyword-only dataclass."""

    def __init__(cls, *arguments: Any) -> None:
        super().__init__(*arguments)
        dataclasses.dataclass(kw_only=True, eq=False, repr=False)(cast(Any, cls))


class Record(metaclass=RecordType):
    """The base class of fixed-size structures that both Python and compiled code can use.

    A field is a number, an array of fixed length, another record, or a pointer to one.
    """


class Constant(Record):
    """A record that compiled code only reads. In Python, its lists may be shorter than their declared length."""


@cache
def slots(record: type[Record]) -> dict[str, Slot]:
    """Return the description of each field of a record class, by field name and in order of declaration."""
    return {name: _slot(hint) for name, hint in get_type_hints(record, include_extras=True).items()}


def _slot(hint: Any) -> Slot:
    if hint is bool:
        return Slot(np.bool_, 0, False)
    if hint is float:
        return Slot(np.float64, 0, False)
    if isinstance(hint, RecordType):
        return Slot(hint, 0, False)
    base, note = get_args(hint)
    if note == "link":
        return Slot(base, 0, True)
    if isinstance(note, int):
        return _slot(get_args(base)[0])._replace(length=note)
    return Slot(note, 0, False)


@cache
def layout(record: type[Record]) -> np.dtype[Any]:
    """Return the NumPy structured dtype that stores a record class in memory.

    A pointer field is stored as a 64-bit address. A record no larger than a cache line is padded to a power of two, so
    that no entry of an array of them straddles two lines.
    """
    formats, offsets, end = [], [], 0
    for element, length, link in slots(record).values():
        element_type = np.dtype(np.int64 if link else layout(element) if isinstance(element, RecordType) else element)
        formats.append(np.dtype((element_type, (length,) if length else ())))
        offsets.append(_round_up(end, min(element_type.itemsize & -element_type.itemsize, _CACHE_LINE)))
        end = offsets[-1] + formats[-1].itemsize
    size = (
        1 << (end - 1).bit_length()
        if end <= _CACHE_LINE
        else _round_up(end, 8 if end < 2 * _CACHE_LINE else _CACHE_LINE)
    )
    return np.dtype({"names": list(slots(record)), "formats": formats, "offsets": offsets, "itemsize": size})


def _round_up(size: int, unit: int) -> int:
    return -(-size // unit) * unit


def allocate(record: type[Record]) -> NDArray[Any]:
    """Return zeroed memory for one record, aligned to a cache line, as a zero-dimensional NumPy array.

    The largest records reserve megabytes, but most scenarios fill only a small part. Such records are allocated with
    `mmap`, so that unwritten pages use no memory, and freed pages return to the operating system.
    """
    size = layout(record).itemsize
    if size < _LARGE:
        buffer = np.zeros(size + _CACHE_LINE, np.uint8)
    else:
        pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
        if hasattr(mmap, "MADV_NOHUGEPAGE"):
            with suppress(OSError):  # the system may have no huge pages at all
                pages.madvise(mmap.MADV_NOHUGEPAGE)
        buffer = np.frombuffer(pages, np.uint8)
    start = -address(buffer) % _CACHE_LINE
    return buffer[start : start + size].view(layout(record)).reshape(())


def blank(record: type[R], **given: Any) -> R:
    """Return a new record in which every field is zero and every array has its full length, except for `given`.

    Pointer fields have no zero value, so they must be among the fields given.
    """
    zeros, others = _zero_fields(record)
    for name, (element, length, _) in others.items():
        if name in given:
            continue
        if not issubclass(element, Record):
            given[name] = [element(0).item()] * length
        else:
            given[name] = [blank(element) for _ in range(length)] if length else blank(element)
    return record(**zeros | given)


@cache
def _zero_fields(record: type[Record]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the zero of each field that holds a single number, and the slots of all other fields, both by name."""
    others = {name: slot for name, slot in slots(record).items() if slot.length or isinstance(slot.element, RecordType)}
    return {name: slot.element(0).item() for name, slot in slots(record).items() if name not in others}, others


def pack(value: Record, into: NDArray[Any] | None = None) -> NDArray[Any]:
    """Copy a record into NumPy memory, and return that memory as a zero-dimensional array.

    New memory is allocated unless `into` is given. Pointer fields are not written, so the caller must fill them in.
    """
    memory = allocate(type(value)) if into is None else into
    for name in slots(type(value)):
        _pack_field(value, name, memory)
    return memory


def repack(value: R, earlier: R, earlier_memory: NDArray[Any]) -> NDArray[Any]:
    """Return the same as `pack(value)`, but more quickly, given a similar record `earlier` that is already packed.

    Any list or list entry that `value` shares with `earlier` (the same object) is copied from `earlier_memory`.
    """
    memory = allocate(type(value))
    for name, (element, length, _) in slots(type(value)).items():
        new, old = getattr(value, name), getattr(earlier, name)
        if not length or len(new) != len(old) or not (new is old or isinstance(element, RecordType)):
            _pack_field(value, name, memory)
            continue
        # Copy bytes, since NumPy would copy a structured array field by field.
        memory[name][: len(new)].view(np.uint8)[:] = earlier_memory[name][: len(old)].view(np.uint8)
        if changed := [index for index, entry in enumerate(() if new is old else new) if entry is not old[index]]:
            memory[name][changed] = pack_row(element, [new[index] for index in changed])
    return memory


def _pack_field(value: Record, name: str, memory: NDArray[Any]) -> None:
    (element, length, link), field = slots(type(value))[name], getattr(value, name)
    if link:
        return
    if not isinstance(element, RecordType):
        memory[name][slice(len(field)) if length else ...] = field
    elif length:
        pack_row(cast(type[Record], element), field, memory[name])
    else:
        pack(field, memory[name])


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
    """Return an object through which Python can read and write the fields of a record that is in NumPy memory.

    `links` gives the Python objects to return for the record's pointer fields.
    """
    fields = np.ctypeslib.as_ctypes_type(layout(record))
    return cast(R, cast(Any, type(record.__name__, (fields,), links)).from_buffer(memory))


def address(memory: NDArray[Any]) -> int:
    """Return the address of an array's data, to store in a pointer field. The caller must keep the array alive."""
    return int(memory.ctypes.data)
