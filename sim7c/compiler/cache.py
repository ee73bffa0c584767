"""Compiled entry points on disk, under a hash of all the sources that they were built from.

numba's own cache looks at the entry point's file alone, so it would run stale code after an edit to a callee. It also
writes beside the sources, which an install may not allow, and runs a damaged file's machine code unchecked.
"""

import hashlib
import os
import pickle
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import platformdirs

from sim7c import notes, sources
from sim7c.compiler.machine_code import MachineCode, processor

_BUILDS_KEPT = 40
_CHECKSUM_BYTES = 32


def load_or_compile(function: Callable[..., Any], settings: str, compile_anew: Callable[[], Any]) -> Any:
    """Return the compiled function, from disk or else from `compile_anew`, which gives machine code or a dispatcher.

    `settings` holds all that decides the machine code, but for the sources, the versions and the processor. Of two
    processes that start at once, one compiles and one waits.
    """
    key = repr((sources.module_hash(function.__module__), settings, _numba_settings(), sys.version, processor()))
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir()) / "sim7c"
    folder = root / f"{function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:20]}"
    built = _restored(function, _read(folder))
    if built is None:
        with _locked(folder):
            built = _restored(function, _read(folder))
            if built is None:
                built = compile_anew()
                _write(folder, built)
    _forget_old_builds(folder)
    return built.load() if isinstance(built, MachineCode) else built


def _numba_settings() -> tuple[Any, ...]:
    """Return what tells numba's version and its choice of processor, without importing it."""
    package = find_spec("numba")
    assert package and package.origin
    version = Path(package.origin).with_name("_version.py").read_bytes()
    return version, *(os.environ.get(f"NUMBA_{name}") for name in ("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "OPT"))


def _restored(function: Callable[..., Any], saved: bytes | None) -> Any:
    built = saved and pickle.loads(saved)
    if not built or isinstance(built, MachineCode):
        return built or None
    import numba
    from numba.core.compiler import CompileResult

    dispatcher = numba.njit(function)
    dispatcher.add_overload(CompileResult._rebuild(dispatcher.targetctx, *built))
    dispatcher.disable_compile()
    return dispatcher


def _pickled(built: Any) -> bytes | None:
    if isinstance(built, MachineCode):
        return pickle.dumps(built)
    import numba

    try:
        from numba.core.serialize import dumps

        (result,) = built.overloads.values()
        return bytes(dumps(result._reduce())) if result._rebuild and built.add_overload else None
    except (ImportError, AttributeError):
        notes.warn(f"With numba {numba.__version__}, sim7c cannot keep compiled code, so every run compiles it again.")
        return None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, if it can be written to."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / "lock"))
        yield


def _read(folder: Path) -> bytes | None:
    """Return the build that the folder holds, unless it is missing or does not match its checksum."""
    try:
        data = (folder / "build.nbc").read_bytes()
    except OSError:
        return None
    checksum, build = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    return build if hashlib.sha256(build).digest() == checksum else None


def _write(folder: Path, built: Any) -> None:
    """Save a build. A full or read-only disk costs the next run a compile, and this one nothing."""
    if build := _pickled(built):
        with suppress(OSError):
            (folder / "build.nbc").write_bytes(hashlib.sha256(build).digest() + build)


def _forget_old_builds(folder: Path) -> None:
    with suppress(OSError):
        os.utime(folder)
        builds = sorted(folder.parent.glob("*-" + "[0-9a-f]" * 20), key=lambda build: build.stat().st_mtime)
        for build in builds[:-_BUILDS_KEPT]:
            shutil.rmtree(build, ignore_errors=True)
