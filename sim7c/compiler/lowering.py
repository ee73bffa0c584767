"""Extends numba to compile the records and enums of tables/records.py, and the functions of intrinsics.py.

In compiled code, a record or one of its arrays (rows) is a bare pointer with no shape, stride or reference count, and
reading a field is a load at a fixed offset. Each field has its own alias analysis tag, so that LLVM can keep a value in
a register across stores to other fields. numba's structured arrays offer neither advantage, and generate several times
as much code.
"""

import operator
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import signature, templates
from numba.extending import models, register_model, typeof_impl

from sim7c.compiler import intrinsics
from sim7c.tables.records import CodesType, Constant, RecordType, layout, slots

_BYTE = ir.IntType(8)
_WORD = ir.IntType(64)
_POINTER = _BYTE.as_pointer()


class ClassType(types.Dummy):  # type: ignore[misc]
    """The numba type of an enum class (`Codes`) or a record class (`Record`), as opposed to that of an instance.

    It is needed when compiled code refers to the class by name, as in `Zone.DECK`.
    """

    def __init__(self, python: Any) -> None:
        self.python = python
        super().__init__(f"Class_{python.__module__}.{python.__name__}")


class PointerType(types.Type):  # type: ignore[misc]
    """The numba type of a record, which compiled code represents as a pointer."""

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"{record.__module__}.{record.__name__}")


class RowType(types.Type):  # type: ignore[misc]
    """The numba type of an array field of a record. Each such field has a type of its own."""

    def __init__(self, record: Any, field: str) -> None:
        self.record, self.field, self.slot = record, field, slots(record)[field]
        self.stride = layout(record)[field].base.itemsize
        super().__init__(f"{record.__module__}.{record.__name__}.{field}")


def _value_type(element: Any) -> Any:
    if isinstance(element, RecordType):
        return PointerType(element)
    return {np.bool_: types.boolean, np.float64: types.float64}.get(element, types.int64)


def _stored_type(element: Any) -> Any:
    return ir.DoubleType() if element is np.float64 else ir.IntType(8 * np.dtype(element).itemsize)


def _tagged(builder: Any, instruction: Any, record: Any, field: str) -> Any:
    module = builder.module
    kind = module.add_metadata([f"{record.__name__}.{field}", module.add_metadata(["sim7c"]), _WORD(0)])
    instruction.set_metadata("tbaa", module.add_metadata([kind, kind, _WORD(0)]))
    return instruction


def _load(builder: Any, place: Any, record: Any, field: str) -> Any:
    element, _, link = slots(record)[field]
    if isinstance(element, RecordType) and not link:
        return place
    stored = _POINTER if link else _stored_type(element)
    value = _tagged(builder, builder.load(builder.bitcast(place, stored.as_pointer())), record, field)
    if link or issubclass(record, Constant):
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    if element is np.bool_:
        return builder.icmp_unsigned("!=", value, _BYTE(0))
    return value if link else _widened(builder, value, element)


def _widened(builder: Any, value: Any, element: Any) -> Any:
    if element is np.float64:
        return value
    return builder.zext(value, _WORD) if element in (np.uint8, np.bool_) else builder.sext(value, _WORD)


def _offset(builder: Any, pointer: Any, record: Any, field: str) -> Any:
    fields: Any = layout(record).fields
    return builder.gep(pointer, [_WORD(fields[field][1])], inbounds=True)


class _FieldAccess:
    """Generates the LLVM code that stores record fields and indexes arrays, with optional range checks."""

    def __init__(self, checked: bool) -> None:
        self.checked = checked

    def require(self, context: Any, builder: Any, holds: Any, error: type[Exception], message: str) -> None:
        if self.checked:
            with cgutils.if_unlikely(builder, builder.not_(holds)):
                context.call_conv.return_user_exc(builder, error, (message,))

    def store(self, context: Any, builder: Any, place: Any, value: Any, record: Any, field: str) -> None:
        element = slots(record)[field].element
        if issubclass(record, Constant) or isinstance(element, RecordType):
            raise TypeError(f"{record.__name__}.{field} cannot be assigned")
        if element is np.bool_:
            value = builder.zext(value, _BYTE)
        elif element not in (np.float64, np.int64):
            wide, value = value, builder.trunc(value, _stored_type(element))
            fits = builder.icmp_signed("==", _widened(builder, value, element), wide)
            self.require(context, builder, fits, OverflowError, f"{record.__name__}.{field} is too narrow")
        _tagged(builder, builder.store(value, builder.bitcast(place, value.type.as_pointer())), record, field)

    def entry(self, context: Any, builder: Any, row: RowType, pointer: Any, index: Any, past: int = 0) -> Any:
        inside = builder.icmp_unsigned("<", index, _WORD(row.slot.length + past))
        self.require(context, builder, inside, IndexError, f"out of the bounds of {row.name}")
        return builder.gep(pointer, [builder.mul(index, _WORD(row.stride))], inbounds=True)


@cache
def install(checked: bool) -> None:
    """Register the record types and the intrinsic functions with numba. Repeated calls do nothing."""
    access = _FieldAccess(checked)
    _install_classes()
    _install_records(access)
    _install_rows(access)
    _install_words()
    _install_lanes(access)
    _install_memory(access)


def _install_classes() -> None:
    register_model(ClassType)(models.OpaqueModel)
    for metaclass in (CodesType, RecordType):
        typeof_impl.register(metaclass)(lambda value, context: ClassType(value))
    imputils.lower_constant(ClassType)(lambda context, builder, kind, value: context.get_dummy_value())

    class Members(templates.AttributeTemplate):  # type: ignore[misc]
        key = ClassType

        def generic_resolve(self, kind: ClassType, name: str) -> Any:
            return types.int64 if name in kind.python.__members__ else None

    templates.infer_getattr(Members)
    imputils.lower_getattr_generic(ClassType)(lambda context, builder, kind, value, name: _WORD(int(kind.python[name])))


def _install_records(access: _FieldAccess) -> None:
    register_model(PointerType)(models.OpaqueModel)

    class Fields(templates.AttributeTemplate):  # type: ignore[misc]
        key = PointerType

        def generic_resolve(self, kind: PointerType, name: str) -> Any:
            slot = slots(kind.record).get(name)
            return slot and (RowType(kind.record, name) if slot.length else _value_type(slot.element))

    def get(context: Any, builder: Any, kind: PointerType, pointer: Any, name: str) -> Any:
        place = _offset(builder, pointer, kind.record, name)
        return place if slots(kind.record)[name].length else _load(builder, place, kind.record, name)

    def put(context: Any, builder: Any, call: Any, arguments: Any, name: str) -> None:
        record = call.args[0].record
        value = context.cast(builder, arguments[1], call.args[1], _value_type(slots(record)[name].element))
        access.store(context, builder, _offset(builder, arguments[0], record, name), value, record, name)

    templates.infer_getattr(Fields)
    imputils.lower_getattr_generic(PointerType)(get)
    imputils.lower_setattr_generic(PointerType)(put)


def _install_rows(access: _FieldAccess) -> None:
    register_model(RowType)(models.OpaqueModel)

    class Get(templates.AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, keywords: Any) -> Any:
            row = arguments[0]
            return signature(_value_type(row.slot.element), row, types.int64) if isinstance(row, RowType) else None

    class Put(templates.AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, keywords: Any) -> Any:
            row = arguments[0]
            return (
                signature(types.none, row, types.int64, _value_type(row.slot.element))
                if isinstance(row, RowType)
                else None
            )

    def get(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        row = call.args[0]
        return _load(builder, access.entry(context, builder, row, *arguments), row.record, row.field)

    def put(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        row = call.args[0]
        place = access.entry(context, builder, row, *arguments[:2])
        access.store(context, builder, place, arguments[2], row.record, row.field)
        return context.get_dummy_value()

    templates.infer_global(operator.getitem)(Get)
    templates.infer_global(operator.setitem)(Put)
    imputils.lower_builtin(operator.getitem, RowType, types.Integer)(get)
    imputils.lower_builtin(operator.setitem, RowType, types.Integer, types.Any)(put)


def _builtin(function: Any, typer: Any, lower: Any, arity: int) -> None:
    """Register `function` with numba: `typer` gives a call's signature, and `lower` generates its code inline."""

    class Call(templates.AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, keywords: Any) -> Any:
            return typer(*arguments)

    templates.infer_global(function)(Call)
    imputils.lower_builtin(function, *[types.Any] * arity)(lower)


def _install_words() -> None:
    def mix(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        key, index = arguments
        word = builder.add(key, builder.mul(builder.add(index, _WORD(1)), _WORD(intrinsics.MIX[0])))
        for shift, factor in ((30, intrinsics.MIX[1]), (27, intrinsics.MIX[2])):
            word = builder.mul(builder.xor(word, builder.lshr(word, _WORD(shift))), _WORD(factor))
        return builder.lshr(builder.xor(word, builder.lshr(word, _WORD(31))), _WORD(1))

    def lowest_bit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    def count_bits(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    def on_words(*arguments: Any) -> Any:
        return signature(types.int64, *[types.int64] * len(arguments))

    def unlikely(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        expect = ir.FunctionType(cgutils.bool_t, [cgutils.bool_t] * 2)
        function = cgutils.get_or_insert_function(builder.module, expect, "llvm.expect.i1")
        return builder.call(function, [arguments[0], cgutils.false_bit])

    _builtin(intrinsics.unlikely, lambda condition: signature(types.boolean, types.boolean), unlikely, 1)
    _builtin(intrinsics.mix, on_words, mix, 2)
    _builtin(intrinsics.lowest_bit, on_words, lowest_bit, 1)
    _builtin(intrinsics.count_bits, on_words, count_bits, 1)


def _install_lanes(access: _FieldAccess) -> None:
    def compare(test: Any) -> Any:
        def lower(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
            row, (pointer, first, value) = call.args[0], arguments
            access.entry(context, builder, row, pointer, builder.add(first, _WORD(intrinsics.LANES)), past=1)
            vector = ir.VectorType(_stored_type(row.slot.element), intrinsics.LANES)
            place = builder.bitcast(access.entry(context, builder, row, pointer, first), vector.as_pointer())
            entries = _tagged(builder, builder.load(place, align=row.stride), row.record, row.field)
            single_value = builder.insert_element(vector(ir.Undefined), builder.trunc(value, vector.element), _WORD(0))
            values = builder.shuffle_vector(
                single_value, single_value, ir.VectorType(ir.IntType(32), intrinsics.LANES)(None)
            )
            return builder.zext(builder.bitcast(test(builder, entries, values), ir.IntType(intrinsics.LANES)), _WORD)

        return lower

    def share_bits(builder: Any, entries: Any, values: Any) -> Any:
        return builder.icmp_unsigned("!=", builder.and_(entries, values), entries.type(None))

    def on_row(row: Any, first: Any, value: Any) -> Any:
        return signature(types.int64, row, types.int64, types.int64)

    _builtin(intrinsics.matching, on_row, compare(share_bits), 3)
    _builtin(intrinsics.equal, on_row, compare(lambda builder, *pair: builder.icmp_unsigned("==", *pair)), 3)
    _builtin(intrinsics.at_least, on_row, compare(lambda builder, *pair: builder.icmp_signed(">=", *pair)), 3)


def _install_memory(access: _FieldAccess) -> None:
    def zero(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        cgutils.memset(builder, arguments[0], _WORD(layout(call.args[0].record).itemsize), 0)
        return context.get_dummy_value()

    def zero_inherited(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        record = call.args[0].record
        fields: Any = layout(record).fields
        first_own = list(fields)[len(slots(record.__mro__[1]))]
        cgutils.memset(builder, arguments[0], _WORD(fields[first_own][1]), 0)
        return context.get_dummy_value()

    def zero_row(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        row, (pointer, count) = call.args[0], arguments
        access.entry(context, builder, row, pointer, count, past=1)
        cgutils.memset(builder, pointer, builder.mul(count, _WORD(row.stride)), 0)
        return context.get_dummy_value()

    def copy(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        record = call.args[0].record
        fields: Any = layout(record).fields
        links = [fields[name][1] for name, slot in slots(record).items() if slot.link]
        for first, end in zip([0, *(link + 8 for link in links)], [*links, layout(record).itemsize], strict=True):
            pair = [builder.gep(pointer, [_WORD(first)], inbounds=True) for pointer in arguments]
            cgutils.raw_memmove(builder, *pair, _WORD(end - first), 1)
        return context.get_dummy_value()

    def record_at(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[1], _POINTER)

    _builtin(intrinsics.zero, lambda record: signature(types.none, record), zero, 1)
    _builtin(intrinsics.zero_inherited, lambda record: signature(types.none, record), zero_inherited, 1)
    _builtin(intrinsics.zero_row, lambda row, count: signature(types.none, row, types.int64), zero_row, 2)
    _builtin(intrinsics.copy, lambda target, source: signature(types.none, target, target), copy, 2)
    _builtin(
        intrinsics.record_at, lambda kind, at: signature(PointerType(kind.python), kind, types.int64), record_at, 2
    )
