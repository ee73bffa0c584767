"""Small answers that are slow to work out, kept as JSON files in the user's cache folder."""

import json
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

_FILES_KEPT = 4000


def stored(kind: str, key: str, work_out: Callable[[], Any]) -> Any:
    """Return the answer that is stored under a key, after working it out and storing it if there is none.

    A cache that cannot be read or written only costs time.

    Args:
        kind: The name of the folder for such answers.
        key: A hash of all that the answer depends on.
        work_out: Returns the answer as JSON data.
    """
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir(), "sim7c-answers", kind)
    with suppress(OSError, ValueError, LookupError, TypeError):
        return json.loads((folder / f"{key}.json").read_bytes())[key]
    answer = work_out()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        scratch = folder / f"{secrets.token_hex(8)}.tmp"
        scratch.write_text(json.dumps({key: answer}), encoding="ascii")
        scratch.replace(folder / f"{key}.json")
        if len(files := list(folder.iterdir())) > _FILES_KEPT:
            for old in sorted(files, key=os.path.getmtime)[: _FILES_KEPT // 2]:
                old.unlink()
    return answer
