"""Results and files as the bytes of a download."""

import io
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_KINDS = {".html": "HTML report", ".zip": "All tables", ".csv": "CSV", ".json": "JSON", ".txt": "Transcript"}


def kinds_of(result: Any) -> dict[str, str]:
    """Map each ending that the page offers for this result to its name."""
    return {ending: name for ending, name in _KINDS.items() if ending in result.ENDINGS}


def saved(result: Any, ending: str) -> bytes:
    """Return what the result's `save` writes to a file with this ending."""
    with tempfile.TemporaryDirectory() as folder:
        return Path(result.save(Path(folder, f"result{ending}"))).read_bytes()


def zipped(files: Sequence[Path], top: Path) -> bytes:
    """Return an archive of files, under their names within the folder `top`."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for file in files:
            writer.write(file, file.relative_to(top))
    return archive.getvalue()
