"""Writing the text of a new TOML file."""

from collections.abc import Mapping, Sequence
from typing import Any


def toml_text(remarks: Sequence[str], values: Mapping[str, Any]) -> str:
    """Return a TOML document that has one comment line for each remark, followed by the values."""
    import tomlkit

    document = tomlkit.document()
    for remark in remarks:
        document.add(tomlkit.comment("".join(character if character.isprintable() else " " for character in remark)))
    document.update(values)
    return tomlkit.dumps(document)
