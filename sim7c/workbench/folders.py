"""The files that a tab may read and write: those of the server's folder, and its own uploads."""

import os
import re
import tempfile
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import sim7c
from sim7c import limits

UPLOAD_ENDINGS = (".toml", ".xlsx", ".xlsm", ".ods", ".csv", ".tsv")
_SCENARIO_ENDINGS = (".toml", ".xlsx", ".xlsm", ".ods")
_DEPTH, _MOST_FOLDERS, _MOST_FILES = 2, 300, 500
_PLAIN_NAME = re.compile(r'[^\x00-\x1f<>:"/\\|?*.\s][^\x00-\x1f<>:"/\\|?*]{0,119}')
_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9]) *(\..*)?", re.IGNORECASE)  # on Windows


@dataclass(frozen=True)
class Folders:
    """`given` is the working directory. Each tab has a folder of its own name within `all_uploads`."""

    given: Path
    all_uploads: Path

    def scenario_files(self, uploads: str) -> list[str]:
        """Return the files that may be scenarios, as commands name them: uploads first, then those of the folder."""
        own = [str(path.relative_to(self.given)) for path in _files_in(self.given)]
        return [*map(str, _files_in(self.all_uploads / uploads)), *own]

    def is_upload(self, source: str) -> bool:
        """Whether the file was uploaded."""
        return Path(source).is_relative_to(self.all_uploads)

    def keep_upload(self, uploads: str, name: str, data: bytes) -> Path:
        """Write an uploaded file, in place of any earlier one of its name. Raises InputError for one past a limit."""
        folder = self.all_uploads / uploads
        path = folder / plain_name(name)
        if path.suffix.lower() not in UPLOAD_ENDINGS:
            raise sim7c.InputError(f"{name}: its name must end in {' or '.join(UPLOAD_ENDINGS)}")
        if len(data) > limits.FILE_BYTES:
            raise sim7c.InputError(f"{name}: larger than the limit of {limits.FILE_BYTES:,} bytes")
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
        """Return a free name in the given folder; or among the uploads, if `beside` is one of them."""
        name = plain_name(name)
        name += ending * (not name.lower().endswith(ending))
        path = Path(beside).with_name(name) if self.is_upload(beside) else Path(name)
        if os.path.lexists(path):
            raise sim7c.InputError(f"{name}: it exists already (choose another name)")
        return path


def plain_name(name: str) -> str:
    """Return the name, less the spaces around it. Raises InputError unless it is one that every system allows."""
    if not _PLAIN_NAME.fullmatch(name := name.strip()) or name.endswith("."):
        raise sim7c.InputError(
            f'"{name[:60]}" cannot be a file\'s name: give 1 to 120 characters, with no dot first or last and '
            'none of / \\ : * ? " < > |'
        )
    if _DEVICE_NAME.fullmatch(name):
        raise sim7c.InputError(f'"{name[:60]}" cannot be a file\'s name: Windows keeps it for a device')
    return name


def _files_in(top: Path) -> list[Path]:
    """Return the scenario files near the top of a folder. Hidden files and spreadsheets' lock files are left out."""
    found: list[Path] = []
    for folder, inner, names in islice(os.walk(top), _MOST_FOLDERS):
        deep = len(Path(folder).relative_to(top).parts) >= _DEPTH
        inner[:] = [] if deep else sorted(name for name in inner if not name.startswith(".") and name.isprintable())
        wanted = [name for name in names if name.lower().endswith(_SCENARIO_ENDINGS) and name.isprintable()]
        found += [Path(folder, name) for name in sorted(wanted) if not name.startswith((".", "~$"))]
    return found[:_MOST_FILES]
