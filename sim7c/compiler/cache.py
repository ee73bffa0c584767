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
from pathlib import Path
from typing import Any

import numba
import platformdirs
from filelock import FileLock

from sim7c import notes, sources

_BUILDS_KEPT = 40
_CHECKSUM_BYTES = 32


def load_or_compile(function: Callable[..., Any], settings: str, compile_anew: Callable[[], Any]) -> Any:
    """Return numba's dispatcher for the function, from disk or else from `compile_anew`.

    `settings` holds all that decides the machine code, but for the sources, the versions and the processor. Of two
    processes that start at once, one compiles and one waits.
    """
    dispatcher = numba.njit(function)
    try:
        from numba.core.compiler import CompileResult
        from numba.core.serialize import dumps

        reduce, rebuild, adopt = CompileResult._reduce, CompileResult._rebuild, dispatcher.add_overload
        processor = dispatcher.targetctx.codegen().magic_tuple()
    except (ImportError, AttributeError):
        notes.warn(f"With numba {numba.__version__}, sim7c cannot keep compiled code, so every run compiles it again.")
        return compile_anew()
    key = repr((sources.module_hash(function.__module__), settings, numba.__version__, sys.version, processor))
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir()) / "sim7c"
    folder = root / f"{function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:20]}"
    with _locked(folder):
        if saved := _read(folder):
            adopt(rebuild(dispatcher.targetctx, *pickle.loads(saved)))
            dispatcher.disable_compile()
        else:
            dispatcher = compile_anew()
            (result,) = dispatcher.overloads.values()
            _write(folder, dumps(reduce(result)))
    _forget_old_builds(folder)
    return dispatcher


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, if it can be written to."""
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


def _write(folder: Path, build: bytes) -> None:
    """Save a build. A full or read-only disk costs the next run a compile, and this one nothing."""
    with suppress(OSError):
        (folder / "build.nbc").write_bytes(hashlib.sha256(build).digest() + build)


def _forget_old_builds(folder: Path) -> None:
    with suppress(OSError):
        os.utime(folder)
        builds = sorted(folder.parent.glob("*-" + "[0-9a-f]" * 20), key=lambda build: build.stat().st_mtime)
        for build in builds[:-_BUILDS_KEPT]:
            shutil.rmtree(build, ignore_errors=True)
