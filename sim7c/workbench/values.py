"""Converts a scenario's values into rows for the editing grid, and text typed into a grid cell into an edit."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import sim7c
from sim7c.words import value_text
from sim7c.workbench.curves import Row
from sim7c.workbench.state import DraftEdit, DraftEdits, overrides_of

if TYPE_CHECKING:
    from sim7c.workbench.workspace import LoadedScenario

_PHRASE_LISTS = ("success", "failure", "effects", "on_reveal")
_ORIGIN_NOTES = {
    "invented": "Invented: our stand-in for a card whose text is not public.",
    "assumed": "Assumed: no public source settles it.",
    "real": "Real, or your own.",
}


@dataclass(frozen=True, eq=False)
class GridSheets:
    """The contents of the editing grid's three sheets: actions, cards and rules.

    `rows` maps each sheet's name to its rows, which are keyed by dotted path. `values` maps the dotted path of each
    editable value to its description from `sim7c.catalogue`.
    """

    rows: dict[str, dict[str, Row]]
    values: dict[str, Row]

    @classmethod
    def of(cls, opened: "LoadedScenario", edits: DraftEdits) -> "GridSheets":
        """Build the sheets for a scenario with the given edits applied, or without them if they no longer fit it."""
        try:
            values = sim7c.catalogue(opened.scenario, topics="values", overrides=overrides_of(edits)).rows["values"]
        except sim7c.InputError:  # The view's other jobs fail too, and show the error.
            values, edits = sim7c.catalogue(opened.scenario, topics="values").rows["values"], ()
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
            row[key] = value["value"] if key == "locked" else cell_text(value)
            row["marks"][key] = f"{value['basis']} edited" if edit else value["basis"]
            notes = [f"Edited: it was {edit.before}." if edit else "", _ORIGIN_NOTES[value["basis"]]]
            notes += [f"Plausibly {value['plausible']}."] if value["plausible"] else []
            row["notes"][key] = " ".join(filter(None, notes))
        return cls(rows, {value["path"]: value for value in values})


def texts_in_files(scenario: sim7c.Scenario) -> dict[str, str]:
    """Return the text that an edit records as `before` for each editable value, under the value's dotted path."""
    return {row["path"]: cell_text(row) or "none" for row in sim7c.catalogue(scenario, topics="values").rows["values"]}


def site_term(site: str) -> str:
    """Return the text to type in the grid's search box to find the cards of one terrain."""
    return f"@{site.replace(' ', '-')}"


def cell_text(value: Row) -> str:
    """Return the text that a grid cell shows for one value from `sim7c.catalogue`."""
    if value["kind"] == "rule" and isinstance(value["value"], list):
        return toml_text(value["value"])
    return "" if value["value"] == [] else value_text(value["value"])


def edit_from_cell(value: Row, typed: object) -> DraftEdit:
    """Return the edit that sets a value from `sim7c.catalogue` to what the user typed in its grid cell.

    The effects in a list are separated by `|`, as they are in a spreadsheet.
    """
    key, text = value["path"].rpartition(".")[2], value_text(typed).strip()
    new: object
    if key in _PHRASE_LISTS:
        new = split_list(text, "|")
    elif isinstance(value["value"], bool):
        new = {"yes": True, "no": False}.get(text.lower())
    elif re.fullmatch(r"\[? *[0-9]{1,9}( *, *[0-9]{1,9})* *\]?", text):
        numbers = [int(part) for part in re.findall("[0-9]+", text)]
        new = numbers if len(numbers) > 1 else numbers[0]
    else:
        new = None
    if new is None and not text:
        raise sim7c.InputError("it needs a value")
    written, after = (text, text) if new is None else (toml_text(new), cell_text(value | {"value": new}))
    label = " ".join(filter(None, [value["name"] + ":", value["action"], key.replace("_", " ")]))
    label = value["name"] if value["kind"] == "rule" else label
    before = cell_text(value) or "none"
    return DraftEdit(
        path=value["path"], override=f"{value['path']}={written}", label=label, before=before, after=after or "none"
    )


def split_list(text: str, separator: str) -> list[str]:
    """Split typed text at a separator, trimming the items and dropping empty ones."""
    return [part.strip() for part in text.split(separator) if part.strip()]


def numbered_names(stem: str) -> Iterator[str]:
    """Yield `stem`, `stem-2`, `stem-3` and so on without end, as candidates for a name that is not yet in use."""
    yield stem
    for number in itertools.count(2):
        yield f"{stem}-{number}"


def toml_text(value: object) -> str:
    """Format a value as a single line of TOML."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{toml_key(key)} = {toml_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return "[" + ", ".join(map(toml_text, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def toml_key(key: str) -> str:
    """Return a key for use in TOML or in a dotted path, in quotes if it contains special characters."""
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_text(key)
