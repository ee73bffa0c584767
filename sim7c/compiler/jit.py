"""Marks the functions that numba compiles, and sets the compiler's options.

The decorators return each function unchanged, and numba is imported only when an entry point (a function that Python
calls in compiled form) has to be built. The same code can therefore also run as plain Python, as it does in many tests.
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
SampleRun = Callable[[Callable[..., Any]], object]

OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
"""numba's options: release the GIL, and omit memory management and checks for division by zero."""

# Extra recursion depth for compiling, because numba uses about 35 Python frames for each level of nested calls.
_FRAMES = 1000
_INLINED = ("alwaysinline",)

_attributes: dict[Callable[..., Any], tuple[str, ...]] = {}  # the LLVM attributes of each function marked for compiling
_registered: set[Callable[..., Any]] = set()  # the functions already registered with numba
_lock = threading.Lock()


def kernel(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function as one that compiled code may call. The function itself is returned unchanged."""
    _attributes[function] = ()
    return function


def inlined(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function as one that compiled code may call, and have the compiler inline it at every call."""
    _attributes[function] = _INLINED
    return function


def rare(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function as one that compiled code calls only rarely, so that the compiler never inlines it."""
    _attributes[function] = ("noinline", "cold")
    return function


def interpreted() -> bool:
    """Return whether the environment variable `NUMBA_DISABLE_JIT` turns compiling off."""
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


def checked() -> bool:
    """Return whether the environment variable `NUMBA_BOUNDSCHECK` turns on run-time checks in compiled code.

    The checks catch array indices that are out of range, and values that are too large for their field.
    """
    return os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")


class Entry(Generic[P, T]):
    """A function that Python calls in compiled form. It is compiled on first use, and cached on disk."""

    def __init__(self, function: Callable[P, T], signature: str) -> None:
        self._function = function
        self._signature = signature  # in numba's notation, such as "void(int64, int8[::1])"
        self._compiled: Callable[P, T] | None = None

    def load(
        self, before_compiling: Callable[[], None] = lambda: None, run_sample: SampleRun | None = None
    ) -> Callable[P, T]:
        """Return the compiled function.

        Args:
            before_compiling: It is called first, if the function is not in the disk cache.
            run_sample: If the function has to be compiled, this may be called with a slow build of it, to which it
                should give some typical work. The final build is optimised for such work.
        """
        if self._compiled:  # do not wait while another function is compiled, whose sample may be calling this one
            return self._compiled
        with _lock:
            if self._compiled is None:
                self._compiled = self._function if interpreted() else self._build(before_compiling, run_sample)
            return self._compiled

    def _build(self, before_compiling: Callable[[], None], run_sample: SampleRun | None) -> Callable[P, T]:
        from sim7c.compiler.cache import load_or_compile

        def compile_anew() -> Any:
            before_compiling()
            return _compile(self._function, self._signature, run_sample)

        settings = repr((self._signature, checked(), _stock_requested()))
        compiled: Callable[P, T] = load_or_compile(self._function, settings, compile_anew)
        return compiled


def _stock_requested() -> bool:
    """Return whether `SIM7C_STOCK_NUMBA` asks for numba's standard compiler pipeline instead of sim7c's faster one."""
    return os.environ.get("SIM7C_STOCK_NUMBA", "0") not in ("", "0")


def _compile(entry: Callable[..., Any], signature: str, run_sample: SampleRun | None) -> Any:
    """Compile a function, with everything that it calls, for one signature.

    Returns a `MachineCode`, which can be loaded without numba, if the signature and the platform allow it. Otherwise
    returns a numba dispatcher.
    """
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
        # Only numbers and arrays can be passed to an object file.
        if linking and "Tuple" not in signature and not checked() and os.name == "posix":
            return linking.machine_code(entry, signature, OPTIONS, run_sample)
        pipeline = {"pipeline_class": linking.EntryCompiler} if linking else {}
        return numba.njit(signature, **OPTIONS, **pipeline)(entry)


@cache
def _linking() -> ModuleType | None:
    """Return sim7c's faster compiler pipeline, the module `linking`, if it works with the installed numba.

    If it does not, warn the user and return None.
    """
    import numba

    try:
        from sim7c.compiler import linking

        linking.self_test(OPTIONS)
    except Exception as error:  # linking.py uses numba's private API, so a new version could raise any error
        cause = f"{type(error).__name__}: {str(error).strip().splitlines()[0] if str(error).strip() else ''}"
        notes.warn(
            f"numba {numba.__version__} lacks something that sim7c's faster build needs ({cause}). Its stock pipeline "
            "is used instead: the results are the same, but compiling takes several times as long."
        )
        return None
    return linking
