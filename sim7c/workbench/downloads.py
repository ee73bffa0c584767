"""Turns results and files into the bytes that the browser downloads."""

import io
import re
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sim7c.errors import InputError

_KINDS = {".html": "HTML report", ".zip": "All tables", ".csv": "CSV", ".json": "JSON", ".txt": "Transcript"}


def formats_of(result: Any) -> dict[str, str]:
    """Return the download formats that a result supports, as a mapping from file extension to button label."""
    return {ending: name for ending, name in _KINDS.items() if ending in result.ENDINGS}


def file_name(subject: str, title: str, ending: str) -> str:
    """Return a download's name, such as `the-cove-2p-easy-price-list.csv`, which every operating system allows."""
    return "-".join(re.findall(r"[^\W_]+", f"{subject[:80]} {title[:80]}".lower())) + ending


@contextmanager
def temporary_folder() -> Iterator[str]:
    """Yield a folder that is removed afterwards. Raises InputError if it cannot be used, as when its disk is full."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield folder
    except OSError as error:
        raise InputError(f"cannot write in the temporary folder: {error.strerror}") from None


def saved(result: Any, ending: str) -> bytes:
    """Return the contents of the file that `result.save` writes for the file extension `ending`."""
    with temporary_folder() as folder:
        return Path(result.save(Path(folder, f"result{ending}"))).read_bytes()


def zipped(files: Sequence[Path], top: Path) -> bytes:
    """Return a ZIP archive of the files, in which each is named by its path relative to the folder `top`."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for file in files:
            writer.write(file, file.relative_to(top))
    return archive.getvalue()
