"""Extends numba to compile the SIMD vector operations of vectors.py.

The vectors become LLVM vector types, which are not tied to any processor: LLVM splits each one over as many SSE, AVX or
NEON registers as it needs. Nothing relies on automatic loop vectorisation, which a small edit can silently disable.
"""

import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import signature, templates
from numba.extending import models, register_model

from sim7c.compiler import vectors
from sim7c.compiler.vectors import LANES

_INDEX = ir.IntType(32)
_WORD = ir.IntType(64)
_ARITHMETIC = {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.and_: "and_",
    operator.or_: "or_",
    operator.xor: "xor",
    operator.lshift: "shl",
    operator.rshift: "lshr",
}
_COMPARISONS = {operator.lt: "<", operator.le: "<=", operator.eq: "==", operator.ge: ">=", operator.gt: ">"}


class Vector(types.Type):  # type: ignore[misc]
    """The numba type of a SIMD vector of `count` integers, all of the type `element`."""

    def __init__(self, element: Any, count: int = LANES) -> None:
        self.element, self.count = element, count
        self.llvm = ir.VectorType(ir.IntType(element.bitwidth), count)
        super().__init__(f"{type(self).__name__}_{element}x{count}")


class Mask(Vector):
    """The numba type of a SIMD vector of booleans.

    Each boolean is a byte of all ones or all zeros, because most processors have no registers of single bits.
    """


_MASK = Mask(types.int8)


def _row_of(rows: Any) -> Vector:
    return Vector(rows.dtype, vectors.row_length(rows.dtype.bitwidth // 8))


def _viewed(vector: Vector, width: Any) -> Vector:
    return Vector(width.dtype, vector.count * vector.element.bitwidth // width.dtype.bitwidth)


def _common_type(*operands: Any) -> Any:
    """Return the vector type of an operation on the given vector, mask and integer types, or None if they clash."""
    kinds = {kind for kind in operands if not isinstance(kind, types.Integer)}
    if len(kinds) > 1:
        kinds.discard(_MASK)
    return next(iter(kinds)) if len(kinds) == 1 and all(isinstance(kind, Vector) for kind in kinds) else None


def _mask_bits(builder: Any, mask: Any) -> Any:
    return builder.icmp_signed("<", mask, _MASK.llvm(None))


def _resized(builder: Any, value: Any, target: Any, *, signed: bool) -> Any:
    old, new = (getattr(kind, "element", kind).width for kind in (value.type, target))
    if old == new:
        return value
    return (builder.trunc if old > new else builder.sext if signed else builder.zext)(value, target)


def _as_vector(builder: Any, value: Any, kind: Any, wanted: Vector) -> Any:
    if kind == wanted:
        return value
    if kind == _MASK:
        return builder.zext(_mask_bits(builder, value), wanted.llvm)
    number = _resized(builder, value, wanted.llvm.element, signed=kind.signed)
    first = builder.insert_element(wanted.llvm(None), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, wanted.llvm.count)(None))


def _operands(builder: Any, kinds: Any, values: Any) -> list[Any]:
    return [_as_vector(builder, value, kind, _common_type(*kinds)) for kind, value in zip(kinds, values, strict=True)]


def _arithmetic(name: str, context: Any, builder: Any, call: Any, values: Any) -> Any:
    if name == "lshr" and call.return_type.element.signed:
        name = "ashr"
    return getattr(builder, name)(*_operands(builder, call.args, values))


def _comparison(sign: str, context: Any, builder: Any, call: Any, values: Any) -> Any:
    compare = builder.icmp_signed if _common_type(*call.args).element.signed else builder.icmp_unsigned
    return builder.sext(compare(sign, *_operands(builder, call.args, values)), _MASK.llvm)


def _row(context: Any, builder: Any, call: Any, values: Any) -> Any:
    kind = call.args[0]
    rows, vector = context.make_array(kind)(context, builder, values[0]), _row_of(kind).llvm
    index = context.cast(builder, values[1], call.args[1], types.int64)
    if context.enable_boundscheck or cgutils.config.BOUNDSCHECK:
        cgutils.do_boundscheck(context, builder, index, builder.extract_value(rows.shape, 0))
    return builder.bitcast(builder.gep(rows.data, [builder.mul(index, _WORD(vector.count))]), vector.as_pointer())


def _load(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.load(_row(context, builder, call, values), align=1, typ=call.return_type.llvm)


def _store(context: Any, builder: Any, call: Any, values: Any) -> Any:
    builder.store(values[2], _row(context, builder, call, values), align=1)
    return context.get_dummy_value()


def _fill(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return _as_vector(builder, values[0], call.args[0], call.return_type)


def _first_lanes(context: Any, builder: Any, call: Any, values: Any) -> Any:
    wide = Vector(types.int32)
    count = _as_vector(builder, values[0], call.args[0], wide)
    return builder.sext(builder.icmp_signed("<", wide.llvm(list(range(LANES))), count), _MASK.llvm)


def _cast(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return _resized(builder, values[0], call.return_type.llvm, signed=call.args[0].element.signed)


def _view(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.bitcast(values[0], call.return_type.llvm)


def _invert(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.not_(values[0])


def _choose(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.select(_mask_bits(builder, values[0]), *_operands(builder, call.args[1:], values[1:]))


def _reduced(builder: Any, name: str, vector: Any) -> Any:
    element = vector.type.element
    intrinsic = f"llvm.vector.reduce.{name}.v{LANES}i{element.width}"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(element, [vector.type]), intrinsic)
    return builder.call(function, [vector])


def _anyone(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return _reduced(builder, "or", _mask_bits(builder, values[0]))


def _total(context: Any, builder: Any, call: Any, values: Any) -> Any:
    if call.args[0] == _MASK:
        bits = builder.bitcast(_mask_bits(builder, values[0]), ir.IntType(LANES))
        return builder.trunc(builder.ctpop(bits), _WORD)
    return builder.zext(_reduced(builder, "add", builder.zext(values[0], Vector(types.int16).llvm)), _WORD)


def _register(function: Any, result: Callable[..., Any], lower: Any, *forms: tuple[Any, ...]) -> None:
    """Register a vector function with numba, for each tuple of argument classes in `forms`.

    `result` maps the argument types to the return type, or to None to reject them. `lower` generates the code.
    """

    class VectorCall(templates.AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, keywords: Any) -> Any:
            fits = any(len(form) == len(arguments) and all(map(isinstance, arguments, form)) for form in forms)
            returned = result(*arguments) if fits else None
            return None if returned is None else signature(returned, *arguments)

    templates.infer_global(function)(VectorCall)
    for form in forms:
        imputils.lower_builtin(function, *form)(lower)


@cache
def install() -> None:
    """Register the vector types and their operations with numba. Repeated calls do nothing."""
    for kind in (Vector, Mask):
        register_model(kind)(lambda manager, vector: models.PrimitiveModel(manager, vector, vector.llvm))
    number, width, rows = types.Integer, types.NumberClass, types.Array
    pairs = ((Vector, Vector), (Vector, number), (number, Vector))
    for function, name in _ARITHMETIC.items():
        _register(function, _common_type, partial(_arithmetic, name), *pairs)
    for function, sign in _COMPARISONS.items():
        _register(function, lambda *kinds: _common_type(*kinds) and _MASK, partial(_comparison, sign), *pairs)
    _register(operator.invert, _common_type, _invert, (Vector,))
    _register(vectors.load, lambda rows, _: _row_of(rows), _load, (rows, number))
    _register(
        vectors.store,
        lambda rows, _, vector: types.none if vector == _row_of(rows) else None,
        _store,
        (rows, number, Vector),
    )
    _register(vectors.fill, lambda _, width: _row_of(width), _fill, (number, width))
    _register(vectors.first_lanes, lambda _: _MASK, _first_lanes, (number,))
    _register(vectors.cast, lambda vector, width: Vector(width.dtype, vector.count), _cast, (Vector, width))
    _register(vectors.view, _viewed, _view, (Vector, width))
    _register(vectors.choose, lambda _, *kinds: _common_type(*kinds), _choose, *((Mask, *pair) for pair in pairs))
    _register(vectors.anyone, lambda _: types.boolean, _anyone, (Mask,))
    _register(vectors.total, lambda _: types.int64, _total, (Vector,))
