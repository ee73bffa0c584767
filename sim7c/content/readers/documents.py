"""Reading one TOML file, with helpful messages for the mistakes that people often make."""

import re
import tomllib
from pathlib import Path
from typing import Any

from sim7c.content.language.schema import FORMAT
from sim7c.content.readers.sizes import Allowance, parse_within_limits
from sim7c.errors import InputError
from sim7c.files import read_text

_HINTS_FOR_COMMON_MISTAKES = {
    r"= *\[?[“”]": "it has curly quotes, and TOML needs straight ones",
    r"(?m)^[^#\"'\n]*[=\[,] *0\d": 'put a card number in quotes, as "012"',
}


def read_document(path: Path, label: str, allowance: Allowance | None = None) -> dict[str, Any]:
    """Read and parse a TOML file, in any of the supported encodings.

    Args:
        path: The file to read.
        label: The name of the file in error messages.
        allowance: The size limit that this file shares with the other files of its scenario, if there are any.
    """
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{label}: the file is empty")
    (allowance or Allowance()).spend_on_toml(label, text)
    try:
        return _parsed(text, label)
    except tomllib.TOMLDecodeError as error:
        hint = next(
            (f"; {hint}" for mistake, hint in _HINTS_FOR_COMMON_MISTAKES.items() if re.search(mistake, text)), ""
        )
        raise InputError(f"{label}: not valid TOML: {error}{hint}") from None


def _parsed(text: str, label: str) -> dict[str, Any]:
    """Parse TOML. If that fails, try again without the debris that copying from a web page can leave."""
    try:
        return parse_within_limits(text, label)
    except tomllib.TOMLDecodeError:
        # Text pasted from a web page may contain no-break spaces and Markdown code fences.
        mended = re.sub(r"(?m)^```(toml)? *$", "", text.replace("\u00a0", " "))
        if mended == text:
            raise
        return parse_within_limits(mended, label)


def require_format(document: dict[str, Any], label: str) -> None:
    """Raise InputError unless the document's `format` key is the version that this release reads."""
    if "format" not in document:
        raise InputError(f'{label}: "format" is missing (start the file with format = {FORMAT})')
    if document["format"] == str(FORMAT):
        raise InputError(f"{label}: format: write it without quotes, as format = {FORMAT}")
    if type(document["format"]) is not int or document["format"] != FORMAT:
        raise InputError(f"{label}: format: unknown version {document['format']!r:.40} (this sim7c reads {FORMAT})")
