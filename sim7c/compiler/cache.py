"""A disk cache of compiled functions, keyed by a hash of all the source files that each was built from.

numba's own cache checks only the file that defines the function, so it would run stale code after an edit to a function
that it calls. It also writes next to the source files, which may be read-only, and does not detect a damaged cache
file.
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
    """Return a compiled function from the disk cache, or else compile it and add it to the cache.

    If two processes need the same function at once, one compiles it while the other waits.

    Args:
        function: The Python function.
        settings: Every option that affects the compiled code. The sources, the versions of Python and numba, and the
            processor are added to the cache key here.
        compile_anew: Compiles the function, and returns a `MachineCode` or a numba dispatcher.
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
    """Return numba's version file and its code generation settings, without the delay of importing numba."""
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
    """Hold a lock on a cache folder during the `with` block. If the folder is not writable, go on without one."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / "lock"))
        yield


def _read(folder: Path) -> bytes | None:
    """Return the compiled code stored in a cache folder, or None if it is missing or fails its checksum."""
    try:
        data = (folder / "build.nbc").read_bytes()
    except OSError:
        return None
    checksum, build = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    return build if hashlib.sha256(build).digest() == checksum else None


def _write(folder: Path, built: Any) -> None:
    """Save compiled code in a cache folder. If the disk is full or read-only, the next run simply compiles again."""
    if build := _pickled(built):
        with suppress(OSError):
            (folder / "build.nbc").write_bytes(hashlib.sha256(build).digest() + build)


def _forget_old_builds(folder: Path) -> None:
    with suppress(OSError):
        os.utime(folder)
        builds = sorted(folder.parent.glob("*-" + "[0-9a-f]" * 20), key=lambda build: build.stat().st_mtime)
        for build in builds[:-_BUILDS_KEPT]:
            shutil.rmtree(build, ignore_errors=True)
