"""Lists, names and stores the files that a browser tab may use: those in the server's folder, and its uploads."""

import errno
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import sim7c
from sim7c import limits

UPLOAD_ENDINGS = (".toml", ".xlsx", ".xlsm", ".ods", ".csv", ".tsv")
_SCENARIO_ENDINGS = (".toml", ".xlsx", ".xlsm", ".ods")
_EARLIER_SAVES = "earlier-saves"
_DEPTH, _MAX_FOLDERS, _MAX_FILES = 2, 300, 500
_PLAIN_NAME = re.compile(r'[^\x00-\x1f<>:"/\\|?*.\s][^\x00-\x1f<>:"/\\|?*]{0,119}')
# Windows reserves these file names for devices.
_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9]) *(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Folders:
    """The two places in which the workbench keeps users' files.

    `working` is the folder that the server was started for. `all_uploads` contains one subfolder for the uploads of
    each browser tab.
    """

    working: Path
    all_uploads: Path

    def scenario_files(self, uploads: str) -> list[str]:
        """Return the paths of possible scenario files, first from a tab's `uploads`, then from the working folder."""
        local_files = [str(path.relative_to(self.working)) for path in _files_in(self.working)]
        return [*map(str, _files_in(self.all_uploads / uploads)), *local_files]

    def is_upload(self, source: str) -> bool:
        """Return whether a path is inside the folder of uploaded files."""
        return Path(source).is_relative_to(self.all_uploads)

    def keep_upload(self, uploads: str, name: str, data: bytes) -> Path:
        """Store an uploaded file in a tab's subfolder `uploads`, replacing any earlier upload of the same name.

        Raises InputError if the name or the type of the file is not allowed, or if it exceeds a limit.
        """
        folder = self.all_uploads / uploads
        path = folder / plain_name(name)
        if path.suffix.lower() not in UPLOAD_ENDINGS:
            raise sim7c.InputError(f"{name}: its name must end in {' or '.join(UPLOAD_ENDINGS)}")
        limit = limits.UPLOAD_BYTES if path.suffix.lower() in (".xlsx", ".xlsm", ".ods") else limits.FILE_BYTES
        if len(data) > limit:
            raise sim7c.InputError(f"{name}: larger than the limit of {limit:,} bytes")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if len(os.listdir(folder)) >= limits.INCLUDED_FILES and not path.exists():
                raise sim7c.InputError(f"{name}: a tab may upload at most {limits.INCLUDED_FILES} files")
            with tempfile.TemporaryDirectory(dir=self.all_uploads) as scratch:
                Path(scratch, "upload").write_bytes(data)
                os.replace(Path(scratch, "upload"), path)
        except OSError as error:
            raise sim7c.InputError(f"{name}: cannot keep it: {error.strerror}") from None
        return path

    def new_path(self, name: str, ending: str = "", *, beside: str = "") -> Path:
        """Return the path for a new file or folder, or raise InputError if that path already exists.

        The extension `ending` is added if the name lacks it. The path is in the working folder, unless `beside` is an
        uploaded file, in which case it is next to that file.
        """
        name = plain_name(name)
        if not name.lower().endswith(ending):
            name += ending
        path = Path(beside).with_name(name) if self.is_upload(beside) else Path(name)
        if os.path.lexists(path):
            raise sim7c.InputError(f"{name}: it exists already (choose another name)")
        return path


def overwrite(source: str, write: Callable[[Path], object]) -> Path:
    """Replace a file with the one that `write` creates at the path it is given, and keep the old one in a subfolder.

    Returns the path of the old one. Raises InputError, and leaves the file as it was, if that cannot be done.
    """
    path, folder = Path(source).resolve(), Path(source).with_name(_EARLIER_SAVES)
    try:
        if not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
            write(new := Path(scratch, path.name))
            shutil.copymode(path, new)
            folder.mkdir(exist_ok=True)
            names = (folder / f"{path.stem}-{number}{path.suffix}" for number in count(1))
            shutil.copy2(path, earlier := next(name for name in names if not os.path.lexists(name)))
            os.replace(new, path)
    except OSError as error:
        raise sim7c.InputError(f"{source}: cannot save it: {error.strerror} (save a copy instead)") from None
    except sim7c.InputError as error:
        raise sim7c.InputError(str(error).replace(str(new), source)) from None
    return earlier


def plain_name(name: str) -> str:
    """Return a file name without surrounding spaces. Raises InputError unless all operating systems allow it."""
    if not _PLAIN_NAME.fullmatch(name := name.strip()) or name.endswith("."):
        raise sim7c.InputError(
            f'"{name[:60]}" cannot be a file\'s name: give 1 to 120 characters, with no dot first or last and '
            'none of / \\ : * ? " < > |'
        )
    if _DEVICE_NAME.fullmatch(name):
        raise sim7c.InputError(f'"{name[:60]}" cannot be a file\'s name: Windows keeps it for a device')
    return name


def _files_in(top: Path) -> list[Path]:
    """Return the scenario files in a folder and its nearest subfolders, except hidden files and lock files."""
    found: list[Path] = []
    for folder, inner, names in islice(os.walk(top), _MAX_FOLDERS):
        deep = len(Path(folder).relative_to(top).parts) >= _DEPTH
        inner[:] = [] if deep else sorted(name for name in inner if not name.startswith(".") and name.isprintable())
        wanted = [name for name in names if name.lower().endswith(_SCENARIO_ENDINGS) and name.isprintable()]
        found += [Path(folder, name) for name in sorted(wanted) if not name.startswith((".", "~$"))]
    return found[:_MAX_FILES]
