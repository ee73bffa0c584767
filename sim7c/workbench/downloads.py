"""Results and files as the bytes of a download."""

import io
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sim7c.errors import InputError

_KINDS = {".html": "HTML report", ".zip": "All tables", ".csv": "CSV", ".json": "JSON", ".txt": "Transcript"}


def kinds_of(result: Any) -> dict[str, str]:
    """Map each ending that the page offers for this result to its name."""
    return {ending: name for ending, name in _KINDS.items() if ending in result.ENDINGS}


@contextmanager
def temporary_folder() -> Iterator[str]:
    """Yield a folder that is removed afterwards. Raises InputError if it cannot be used, as when its disk is full."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield folder
    except OSError as error:
        raise InputError(f"cannot write in the temporary folder: {error.strerror}") from None


def saved(result: Any, ending: str) -> bytes:
    """Return what the result's `save` writes to a file with this ending."""
    with temporary_folder() as folder:
        return Path(result.save(Path(folder, f"result{ending}"))).read_bytes()


def zipped(files: Sequence[Path], top: Path) -> bytes:
    """Return an archive of files, under their names within the folder `top`."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for file in files:
            writer.write(file, file.relative_to(top))
    return archive.getvalue()
