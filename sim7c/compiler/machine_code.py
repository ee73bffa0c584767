"""Loads and calls compiled code without importing numba, whose import takes longer than playing a thousand games."""

import ctypes
import platform
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding as llvm
from numpy.typing import NDArray

KEEPS_CODE_TOGETHER = (platform.system(), platform.machine()) == ("Linux", "x86_64")
"""Whether an object file's code and constants are loaded into one block of memory, so that short addresses suffice."""

_engines: list[Any] = []  # LLVM execution engines, kept alive because they own the memory of the loaded code
_Argument = int | float | NDArray[Any]


class MachineCode(NamedTuple):
    """An object file with one compiled function, which takes numbers and arrays by numba's calling convention."""

    object_file: bytes
    function: str
    imports: tuple[str, ...]  # the names of the external symbols that the object file refers to

    def load(self) -> Callable[..., int]:
        """Load the object file, and return a Python function that calls its code without holding the GIL."""
        if not all(hasattr(ctypes.CDLL(None), name) for name in self.imports):
            # Starting numba registers its runtime symbols with LLVM, so that the object file can find them.
            import_module("numba.core.registry").cpu_target.target_context.refresh()
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine, use_lmm=KEEPS_CODE_TOGETHER or None)
        engine.add_object_file(llvm.ObjectFileRef.from_data(self.object_file))
        engine.finalize_object()
        _engines.append(engine)
        address = engine.get_function_address(self.function)

        def call(*arguments: _Argument) -> int:
            result, exception = ctypes.c_int64(), ctypes.c_void_p()
            words = [word for argument in arguments for word in _as_words(argument)]
            native = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *map(type, words))(address)
            if native(ctypes.byref(result), ctypes.byref(exception), *words) > 0:
                raise RuntimeError("the compiled code raised an exception; set NUMBA_BOUNDSCHECK=1 to see it")
            return result.value

        return call


def _as_words(argument: _Argument) -> list[ctypes.c_int64 | ctypes.c_double]:
    """Return the machine words in which numba passes an argument. Nothing checks that it has the expected type."""
    if not isinstance(argument, np.ndarray):
        return [ctypes.c_double(argument) if isinstance(argument, float) else ctypes.c_int64(argument)]
    # The first two words would point to the array's owners, which code without memory management never reads.
    fields = 0, 0, argument.size, argument.itemsize, argument.ctypes.data, *argument.shape, *argument.strides
    return list(map(ctypes.c_int64, fields))


def processor() -> str:
    """Return the name and the features of this machine's processor."""
    try:
        return f"{llvm.get_host_cpu_name()} {llvm.get_host_cpu_features().flatten()}"
    except RuntimeError:  # on some systems LLVM cannot detect the processor's features
        return str(llvm.get_host_cpu_name())
