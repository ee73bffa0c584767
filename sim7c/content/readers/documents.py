"""Reading one TOML file, as people save it."""

import re
import tomllib
from pathlib import Path
from typing import Any

from sim7c.content.language.schema import FORMAT
from sim7c.content.readers.sizes import Allowance, parse_within_limits
from sim7c.errors import InputError
from sim7c.files import read_text

_SLIPS = {
    r"= *\[?[“”]": "it has curly quotes, and TOML needs straight ones",
    r"(?m)^[^#\"'\n]*[=\[,] *0\d": 'put a card number in quotes, as "012"',
}


def read_document(path: Path, label: str, allowance: Allowance | None = None) -> dict[str, Any]:
    """Read a TOML file, in any of the supported encodings."""
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{label}: the file is empty")
    (allowance or Allowance()).spend_on_toml(label, text)
    try:
        return _parsed(text, label)
    except tomllib.TOMLDecodeError as error:
        hint = next((f"; {hint}" for slip, hint in _SLIPS.items() if re.search(slip, text)), "")
        raise InputError(f"{label}: not valid TOML: {error}{hint}") from None


def _parsed(text: str, label: str) -> dict[str, Any]:
    try:
        return parse_within_limits(text, label)
    except tomllib.TOMLDecodeError:
        # Text pasted from a page may have no-break spaces and the fence around its code.
        mended = re.sub(r"(?m)^```(toml)? *$", "", text.replace("\u00a0", " "))
        if mended == text:
            raise
        return parse_within_limits(mended, label)


def require_format(document: dict[str, Any], label: str) -> None:
    """Refuse a file that is not of the version that is read here."""
    if "format" not in document:
        raise InputError(f'{label}: "format" is missing (start the file with format = {FORMAT})')
    if document["format"] == str(FORMAT):
        raise InputError(f"{label}: format: write it without quotes, as format = {FORMAT}")
    if type(document["format"]) is not int or document["format"] != FORMAT:
        raise InputError(f"{label}: format: unknown version {document['format']!r:.40} (this sim7c reads {FORMAT})")
