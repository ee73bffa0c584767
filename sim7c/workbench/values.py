"""Converts a scenario's values into rows for the editing grid, and text typed into a grid cell into an edit."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import sim7c
from sim7c.words import value_text
from sim7c.workbench.curves import Row
from sim7c.workbench.design.drafting import texts_of, toml_text
from sim7c.workbench.design.model import CurseDesign
from sim7c.workbench.design.rules import describe_rule
from sim7c.workbench.state import DraftEdit, DraftEdits, overrides_of

if TYPE_CHECKING:
    from sim7c.workbench.workspace import LoadedScenario

_PHRASE_LISTS = ("success", "failure", "effects", "on_reveal")
_NEVER_ADDED = ("character", "mode", "rule")
_ORIGIN_NOTES = {
    "invented": "Invented by us, because the real card's text is not public.",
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
            listed = sim7c.catalogue(opened.scenario, topics="values,map", overrides=overrides_of(edits)).rows
        except sim7c.InputError:  # The view's other jobs fail too, and show the error.
            listed, edits = sim7c.catalogue(opened.scenario, topics="values,map").rows, ()
        # Put unsaved cards and areas at the top, next to those from the user's files.
        saved = {*opened.scenario.content.cards, *opened.scenario.content.areas}
        values = sorted(listed["values"], key=lambda row: row["id"] in saved or row["kind"] in _NEVER_ADDED)
        sites = {card: site_term(row["site"]) for row in listed["map"] for card in row["cards"]}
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
                sheet[entry]["card"] = value["id"] if entry.startswith("cards.") else ""
                if is_rule:
                    sheet[entry] |= describe_rule(value["id"])._asdict()
            row, edit = sheet[entry], edited.get(value["path"])
            row[key] = value["value"] if key == "locked" else cell_text(value)
            row["marks"][key] = f"{value['basis']} edited" if edit else value["basis"]
            notes = [f"Edited: it was {edit.before}." if edit else "", _ORIGIN_NOTES[value["basis"]]]
            notes += [f"Plausibly {value['plausible']}."] if value["plausible"] else []
            row["notes"][key] = " ".join(filter(None, notes))
        return cls(rows, {value["path"]: value for value in values})


def texts_in_files(scenario: sim7c.Scenario) -> dict[str, str]:
    """Return the text that an edit records as `before` for each editable value, under the value's dotted path."""
    values = sim7c.catalogue(scenario, topics="values").rows["values"]
    return texts_of(CurseDesign.of(scenario)) | {row["path"]: cell_text(row) or "none" for row in values}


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
    label = describe_rule(value["id"]).name if value["kind"] == "rule" else label
    before = cell_text(value) or "none"
    return DraftEdit(
        path=value["path"], override=f"{value['path']}={written}", label=label, before=before, after=after or "none"
    )


def cost_edit(scenario: sim7c.Scenario, path: str, step: int) -> DraftEdit:
    """Return the edit that changes the cost at a dotted path by `step` cards for every player count, down to 0."""
    section, name, *inner = (key.strip('"') for key in re.findall(r'"[^"]*"|[^.]+', path))
    old = list(scenario.amounts(path).values())
    new = [max(cards + step, 0) for cards in old]
    label = f"{getattr(scenario.content, section)[name].name or name}: {inner[-2]} cost"
    override = f"{path}={new if len(new) > 1 else new[0]}"
    return DraftEdit(path=path, override=override, label=label, before=value_text(old), after=value_text(new))


def split_list(text: str, separator: str) -> list[str]:
    """Split typed text at a separator, trimming the items and dropping empty ones."""
    return [part.strip() for part in text.split(separator) if part.strip()]
