"""Compiled entry points on disk, under a hash of all the sources that they were built from.

numba's own cache looks at the entry point's file alone, so it would run stale code after an edit to a callee, and it
writes beside the sources, which an install may not allow.
"""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import platformdirs
from filelock import FileLock
from numba.core import caching

_PACKAGE = Path(__file__).resolve().parent.parent
_IMPORT = re.compile(r"^\s*from sim7c\.?([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_BUILDS_KEPT = 40


def source_hash(module: str, package: Path = _PACKAGE) -> str:
    """A hash of this module of the package and of every one that it imports, at any remove."""
    digest = hashlib.sha256()
    seen, waiting = set(), [module.removeprefix("sim7c.")]
    while waiting:
        name = waiting.pop()
        path = package / f"{name.replace('.', '/')}.py"
        if name in seen or not path.is_file():
            continue
        seen.add(name)
        text = path.read_text(encoding="utf-8")
        digest.update(text.encode())
        for parent, names in _IMPORT.findall(text):
            waiting += [parent, *(f"{parent}.{child}".lstrip(".") for child in re.findall(r"\w+", names))]
    return digest.hexdigest()


def load_or_compile(dispatcher: Any, signature: str, flags: str, before_compiling: Callable[[], None]) -> None:
    """Give the dispatcher its one signature. Of two processes that start at once, one compiles and one waits."""
    function = dispatcher.py_func
    parts = (source_hash(function.__module__), flags, signature, numba.__version__, sys.version)
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir()) / "sim7c"
    folder = root / f"{function.__name__}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:20]}"
    if not any(folder.glob("*.nbc")):
        before_compiling()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "lock")
        lock.acquire()
    except OSError:  # nowhere to write: compile in every process
        dispatcher.compile(signature)
    else:
        try:
            dispatcher._cache = _cache_in(folder, function)
            dispatcher.compile(signature)
        finally:
            lock.release()
        _forget_old_builds(folder)
    dispatcher.disable_compile()


def _cache_in(folder: Path, function: Callable[..., Any]) -> Any:
    class Locator(caching._CacheLocator):  # type: ignore[misc]
        def get_cache_path(self) -> str:
            return str(folder)

        def get_source_stamp(self) -> str:
            return folder.name

        def get_disambiguator(self) -> str:
            return "entry"

        @classmethod
        def from_function(cls, function: object, path: str) -> "Locator":
            return cls()

    class Store(caching.CompileResultCacheImpl):  # type: ignore[misc]
        _locator_classes = (Locator,)

    class Cache(caching.FunctionCache):  # type: ignore[misc]
        _impl_class = Store

        def load_overload(self, signature: object, context: object) -> Any:
            try:
                return self._load_overload(signature, context)  # the public one first imports all of numba
            except Exception:  # a damaged file can fail to unpickle in any way; it is built again
                self.flush()
                return None

        def save_overload(self, signature: object, result: object) -> None:
            with suppress(OSError):  # a full disk costs the next run a compile, and this one nothing
                super().save_overload(signature, result)

    return Cache(function)


def _forget_old_builds(folder: Path) -> None:
    with suppress(OSError):
        folder.touch()
        builds = sorted(folder.parent.glob("*-" + "[0-9a-f]" * 20), key=lambda build: build.stat().st_mtime)
        for build in builds[:-_BUILDS_KEPT]:
            shutil.rmtree(build, ignore_errors=True)
