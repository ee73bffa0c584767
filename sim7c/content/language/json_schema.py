"""The JSON Schema of a scenario file, for text editors. A file may be an overlay, so only `format` is required."""

from typing import Any

from sim7c import limits
from sim7c.content.language.header import Header
from sim7c.content.language.schema import FORMAT, Content
from sim7c.content.readers.sources import NAMED_SECTIONS

_CARD_NUMBER = {"type": ["string", "integer"], "pattern": "^ *([Ww][Hh][Ii][Tt][Ee] )?[0-9]{1,5} *$", "minimum": 0}
_REPLACE = {"type": "boolean", "description": "Discard earlier files' definitions of this entry."}


def file_schema() -> dict[str, Any]:
    """Return the JSON Schema of a scenario file. It follows draft 7, which has the widest support among editors."""
    header, content = (
        _relaxed(model.model_json_schema(ref_template="#/definitions/{model}")) for model in (Header, Content)
    )
    definitions = header["$defs"] | content["$defs"]
    for section in NAMED_SECTIONS:
        entry = content["properties"][section]["additionalProperties"]["$ref"].rpartition("/")[2]
        definitions[entry]["properties"]["replace"] = _REPLACE
    card = definitions["Card"]["properties"]
    numbers = [card["number"], card["companion"], card["events"]["items"], card["arrows"]["additionalProperties"]]
    numbers += [definitions["Curse"]["properties"]["start"], definitions["Rules"]["properties"]["paranoid"]]
    for number in numbers:
        number.update(_CARD_NUMBER)
    for counts in definitions["Deck"]["properties"].values():
        # Allow negative numbers of copies in a deck, by which a file removes cards that an earlier file added.
        counts["additionalProperties"]["minimum"] = -limits.DECK
    header["properties"]["format"]["const"] = FORMAT
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "sim7c scenario file",
        "type": "object",
        "required": ["format"],
        "additionalProperties": False,
        "properties": header["properties"] | content["properties"],
        "definitions": definitions,
    }


def _relaxed(schema: dict[str, Any]) -> dict[str, Any]:
    """Adapt a schema from pydantic: drop its lists of required keys, its titles, and null, which TOML does not have."""
    relaxed = {key: value for key, value in schema.items() if key not in ("required", "title") and value is not None}
    if isinstance(relaxed.get("default"), dict):
        del relaxed["default"]
    if forms := [_relaxed(form) for form in relaxed.pop("anyOf", []) if form != {"type": "null"}]:
        relaxed |= forms[0] if len(forms) == 1 else {"anyOf": forms}
    for key in ("properties", "$defs"):
        if key in relaxed:
            relaxed[key] = {name: _relaxed(inner) for name, inner in relaxed[key].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(relaxed.get(key), dict):
            relaxed[key] = _relaxed(relaxed[key])
    return relaxed
