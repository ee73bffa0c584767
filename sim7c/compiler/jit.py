"""Which functions numba compiles, and with what options.

Marking a function leaves it plain Python, and numba is imported only when an entry point needs it. So tests
and the step-by-step game run the very same code interpreted.
"""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from types import ModuleType
from typing import Any, Generic, ParamSpec, TypeVar

from sim7c import notes

P = ParamSpec("P")
T = TypeVar("T")

OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
"""No allocation or reference counting, and no check on division: compiled code never divides by 0."""

_FRAMES = 1000  # numba compiles a callee from within its caller, some 35 Python frames down
_INLINED = ("alwaysinline",)

_attributes: dict[Callable[..., Any], tuple[str, ...]] = {}  # each marked function, with its attributes for LLVM
_registered: set[Callable[..., Any]] = set()  # those that numba has been told of
_lock = threading.Lock()


def kernel(function: Callable[P, T]) -> Callable[P, T]:
    """Let compiled code call this function."""
    _attributes[function] = ()
    return function


def inlined(function: Callable[P, T]) -> Callable[P, T]:
    """As `kernel`, with the body put in place of each call."""
    _attributes[function] = _INLINED
    return function


def rare(function: Callable[P, T]) -> Callable[P, T]:
    """As `kernel`, for what few actions need: it is kept out of the way of the rest."""
    _attributes[function] = ("noinline", "cold")
    return function


def interpreted() -> bool:
    """Whether `NUMBA_DISABLE_JIT` asks for no compiling."""
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


def checked() -> bool:
    """Whether `NUMBA_BOUNDSCHECK` asks for a check on every index, and on every store into a narrow field."""
    return os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")


class Entry(Generic[P, T]):
    """A function that Python calls compiled. It is built once for each version of its sources, and kept on disk."""

    def __init__(self, function: Callable[P, T], signature: str) -> None:
        self._function = function
        self._signature = signature  # as numba writes it: "void(int64, int8[::1])"
        self._compiled: Callable[P, T] | None = None

    def load(self, before_compiling: Callable[[], None] = lambda: None) -> Callable[P, T]:
        """Return the compiled function. `before_compiling` is called if there is no sound build on disk."""
        with _lock:
            if self._compiled is None:
                self._compiled = self._function if interpreted() else self._build(before_compiling)
            return self._compiled

    def _build(self, before_compiling: Callable[[], None]) -> Callable[P, T]:
        from sim7c.compiler.cache import load_or_compile

        def compile_anew() -> Any:
            before_compiling()
            return _compile(self._function, self._signature)

        settings = repr((self._signature, checked(), _stock_requested()))
        compiled: Callable[P, T] = load_or_compile(self._function, settings, compile_anew)
        return compiled


def _stock_requested() -> bool:
    """Whether `SIM7C_STOCK_NUMBA` asks for numba's own pipeline."""
    return os.environ.get("SIM7C_STOCK_NUMBA", "0") not in ("", "0")


def _compile(entry: Callable[..., Any], signature: str) -> Any:
    """Return an entry point compiled for its one signature: as machine code where that will do, or a dispatcher."""
    import numba
    from numba.extending import register_jitable

    from sim7c.compiler import lowering

    lowering.install(checked())
    with ExitStack() as stack:
        stack.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(sys.getrecursionlimit() + _FRAMES)
        linking = None if _stock_requested() else _linking()
        if linking:
            stack.enter_context(linking.compiling())
        for function, attributes in list(_attributes.items()):
            if function not in _registered:
                _registered.add(function)
                if linking:
                    register_jitable(**OPTIONS, pipeline_class=linking.helper_compiler(attributes))(function)
                else:
                    register_jitable(**OPTIONS, forceinline=attributes == _INLINED)(function)
        if linking and signature.endswith("(int64)") and not checked() and os.name == "posix":
            options = OPTIONS | {"no_cpython_wrapper": True}
            return linking.machine_code(numba.njit(signature, **options, pipeline_class=linking.EntryCompiler)(entry))
        pipeline = {"pipeline_class": linking.EntryCompiler} if linking else {}
        return numba.njit(signature, **OPTIONS, **pipeline)(entry)


@cache
def _linking() -> ModuleType | None:
    """Return the module linking.py if it works with this version of numba, and otherwise log a note."""
    import numba

    try:
        from sim7c.compiler import linking

        linking.self_test(OPTIONS)
    except Exception as error:  # a private part of numba can change in any way
        cause = f"{type(error).__name__}: {str(error).strip().splitlines()[0] if str(error).strip() else ''}"
        notes.warn(
            f"numba {numba.__version__} lacks something that sim7c's faster build needs ({cause}). Its stock pipeline "
            "is used instead: the results are the same, but compiling takes several times as long."
        )
        return None
    return linking
