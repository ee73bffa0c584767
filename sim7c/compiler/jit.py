"""Which functions numba compiles, and with what options.

Marking a function leaves it plain Python, and numba is imported only when an entry point is first loaded. So tests
and the step-by-step game run the very same code interpreted.
"""

import os
import threading
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
"""No allocation or reference counting, and no check on division: compiled code never divides by 0."""

_marked: list[Callable[..., Any]] = []
_attributes: dict[str, tuple[str, ...]] = {}  # LLVM's, by function name
_lock = threading.Lock()


def kernel(function: Callable[P, T]) -> Callable[P, T]:
    """Let compiled code call this function."""
    _marked.append(function)
    _attributes.setdefault(function.__qualname__, ())
    return function


def inlined(function: Callable[P, T]) -> Callable[P, T]:
    """As `kernel`, with the body put in place of each call."""
    _attributes[function.__qualname__] = ("alwaysinline",)
    return kernel(function)


def rare(function: Callable[P, T]) -> Callable[P, T]:
    """As `kernel`, for what few actions need: it is kept out of the way of the rest."""
    _attributes[function.__qualname__] = ("noinline", "cold")
    return kernel(function)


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
        """The compiled function. `before_compiling` is called if it is not on disk yet."""
        with _lock:
            if self._compiled is None:
                self._compiled = self._function if interpreted() else self._build(before_compiling)
            return self._compiled

    def _build(self, before_compiling: Callable[[], None]) -> Callable[P, T]:
        import numba
        from numba.extending import register_jitable

        from sim7c.compiler import cache, linking, lowering

        lowering.install(checked())
        options = OPTIONS | {"pipeline_class": linking.PlainCompiler}
        while _marked:
            register_jitable(**options)(_marked.pop())
        dispatcher = numba.njit(**options)(self._function)
        with linking.as_one_program(self._function.__qualname__, _attributes):
            cache.load_or_compile(dispatcher, self._signature, f"checked={checked()}", before_compiling)
        compiled: Callable[P, T] = dispatcher
        return compiled
