"""Hashes of sim7c's own source files, which tell whether cached work was produced by the same code.

`sim7c/__init__.py` imports this module first, and it records the size and modification time of every source file. If a
file is edited after that, we cannot know which version this process has loaded. Any hash that covers such a file is
then made unique to this process, so that it matches no cache.
"""

import hashlib
import os
import re
from collections.abc import Iterable

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_IMPORT = re.compile(rb"from sim7c\.?([\w.]*) import (\([^)]*\)|.*)")
_THIS_PROCESS = os.urandom(16)


def _stamp(path: str) -> tuple[int, int] | None:
    """Return a file's size and modification time, or None if the file cannot be found."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _list_modules() -> dict[str, tuple[str, tuple[int, int] | None]]:
    """Map each module's dotted name within the package to its path, and its size and modification time."""
    modules = {}
    for folder, subfolders, files in os.walk(_PACKAGE):
        subfolders[:] = set(subfolders) - {"__pycache__", "data"}
        for path in (os.path.join(folder, name) for name in files if name.endswith(".py")):
            modules[path[len(_PACKAGE) + 1 : -len(".py")].replace(os.sep, ".")] = path, _stamp(path)
    return modules


_MODULES = _list_modules()


def _source(module: str) -> bytes:
    """Return a module's source, or bytes unique to this process if the file has changed since sim7c was imported."""
    path, stamp = _MODULES[module]
    try:
        with open(path, "rb") as file:
            text = file.read().replace(b"\r\n", b"\n")
    except OSError:
        return _THIS_PROCESS
    return text if _stamp(path) == stamp else _THIS_PROCESS


def _hash(sources: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(sources)).hexdigest()


def package_hash() -> str:
    """Return a hash of the source of every module in sim7c."""
    return _hash(map(_source, sorted(_MODULES)))


def module_hash(module: str) -> str:
    """Return a hash of the source of one sim7c module and of all the sim7c modules that it imports, even indirectly."""
    sources: dict[str, bytes] = {}
    waiting = [module.removeprefix("sim7c.")]
    while waiting:
        name = waiting.pop()
        if name in _MODULES and name not in sources:
            sources[name] = _source(name)
            for match in _IMPORT.finditer(sources[name]):
                parent, names = match[1].decode(), match[2].decode()
                waiting += [parent, *(f"{parent}.{child}".lstrip(".") for child in re.findall(r"\w+", names))]
    return _hash(sources.values()) if sources else _hash([_THIS_PROCESS])
