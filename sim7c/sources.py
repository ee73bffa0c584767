"""Hashes of the package's own source files, as this process imported them.

`sim7c/__init__.py` imports this module first, and it notes each file's size and time. A file that is edited later may
be in memory in either version, so a hash that covers it is made unique to this process.
"""

import hashlib
import os
import re
from collections.abc import Iterable

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_IMPORT = re.compile(rb"^\s*from sim7c\.?([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_THIS_PROCESS = os.urandom(16)


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _list_modules() -> dict[str, tuple[str, tuple[int, int] | None]]:
    modules = {}
    for folder, subfolders, files in os.walk(_PACKAGE):
        subfolders[:] = set(subfolders) - {"__pycache__", "data"}
        for path in (os.path.join(folder, name) for name in files if name.endswith(".py")):
            modules[path[len(_PACKAGE) + 1 : -len(".py")].replace(os.sep, ".")] = path, _stamp(path)
    return modules


_MODULES = _list_modules()  # by dotted name within the package


def _source(module: str) -> bytes:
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
    """Return a hash of every module."""
    return _hash(map(_source, sorted(_MODULES)))


def module_hash(module: str) -> str:
    """Return a hash of this module of the package, and of every one that it imports, directly or not."""
    sources: dict[str, bytes] = {}
    waiting = [module.removeprefix("sim7c.")]
    while waiting:
        name = waiting.pop()
        if name in _MODULES and name not in sources:
            sources[name] = _source(name)
            for parent, names in ((one.decode(), two.decode()) for one, two in _IMPORT.findall(sources[name])):
                waiting += [parent, *(f"{parent}.{child}".lstrip(".") for child in re.findall(r"\w+", names))]
    return _hash(sources.values()) if sources else _hash([_THIS_PROCESS])
