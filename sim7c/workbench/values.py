"""The content's values as the rows of a grid, and a cell's new text as an edit."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import sim7c
from sim7c.words import value_text
from sim7c.workbench.state import Edit, Edits, overrides_of
from sim7c.workbench.workspace import Opened

Row = dict[str, Any]

_PHRASE_LISTS = ("success", "failure", "effects", "on_reveal")
_BASES = {
    "invented": "Invented: our stand-in for a card whose text is not public.",
    "assumed": "Assumed: no public source settles it.",
    "real": "Real, or your own.",
}


@dataclass(frozen=True, eq=False)
class Sheets:
    """The rows of each sheet, by their path; and the catalogue's row of each value, by its own."""

    rows: dict[str, dict[str, Row]]
    values: dict[str, Row]

    @classmethod
    def of(cls, opened: Opened, edits: Edits) -> "Sheets":
        """List the scenario's values, with the edits made."""
        values = sim7c.catalogue(opened.scenario, topics="values", overrides=overrides_of(edits)).rows["values"]
        sites = {card: site_term(row["site"]) for row in opened.lists["map"] for card in row["cards"]}
        edited = {edit.path: edit for edit in edits}
        rows: dict[str, dict[str, Row]] = {"actions": {}, "cards": {}, "rules": {}}
        for value in values:
            is_rule = value["kind"] == "rule"
            entry, _, key = (value["path"], "", "value") if is_rule else value["path"].rpartition(".")
            sheet = rows["rules" if is_rule else "actions" if value["action"] else "cards"]
            if entry not in sheet:
                names = {name: value[name] for name in ("name", "kind", "number", "action")}
                terms = f"{value['id']} {value['kind']} {value['number']} {sites.get(value['id'], '')}"
                sheet[entry] = {"entry": entry, **names, "terms": terms, "marks": {}, "notes": {}}
            row, edit = sheet[entry], edited.get(value["path"])
            row[key] = value["value"] if key == "locked" else shown(value)
            row["marks"][key] = value["basis"] + " edited" * bool(edit)
            notes = [f"Edited: it was {edit.before}." if edit else "", _BASES[value["basis"]]]
            notes += [f"Plausibly {value['plausible']}."] * bool(value["plausible"])
            row["notes"][key] = " ".join(filter(None, notes))
        return cls(rows, {value["path"]: value for value in values})


def site_term(site: str) -> str:
    """Return the search term that finds the cards of one terrain."""
    return f"@{site.replace(' ', '-')}"


def shown(value: Row) -> str:
    """Return the text of a cell, for a row of the catalogue's values."""
    if value["kind"] == "rule" and isinstance(value["value"], list):
        return toml_text(value["value"])
    return "" if value["value"] == [] else value_text(value["value"])


def edit_of(value: Row, typed: object) -> Edit:
    """Return the edit that a cell's new content means. Lists of effects are parted by `|`, as in a spreadsheet."""
    key, text = value["path"].rpartition(".")[2], value_text(typed).strip()
    new: object
    if key in _PHRASE_LISTS:
        new = parts(text, "|")
    elif isinstance(value["value"], bool):
        new = {"yes": True, "no": False}.get(text.lower())
    elif re.fullmatch(r"\[? *[0-9]{1,9}( *, *[0-9]{1,9})* *\]?", text):
        numbers = [int(part) for part in re.findall("[0-9]+", text)]
        new = numbers if len(numbers) > 1 else numbers[0]
    else:
        new = None
    if new is None and not text:
        raise sim7c.InputError("it needs a value")
    written, after = (text, text) if new is None else (toml_text(new), shown(value | {"value": new}))
    label = " ".join(filter(None, [value["name"] + ":", value["action"], key.replace("_", " ")]))
    label = value["name"] if value["kind"] == "rule" else label
    before = shown(value) or "none"
    return Edit(
        path=value["path"], override=f"{value['path']}={written}", label=label, before=before, after=after or "none"
    )


def parts(text: str, separator: str) -> list[str]:
    """Split a list that was typed in one field."""
    return [part.strip() for part in text.split(separator) if part.strip()]


def toml_text(value: object) -> str:
    """Return a value as TOML on one line."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{toml_key(key)} = {toml_text(one)}" for key, one in value.items()) + "}"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return "[" + ", ".join(map(toml_text, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def toml_key(key: str) -> str:
    """Return a key as TOML and dotted paths write it."""
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_text(key)
