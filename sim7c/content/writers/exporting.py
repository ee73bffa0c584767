"""Exporting a scenario: its cards and actions become rows of sheets, and the rest becomes TOML or further sheets."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from sim7c.content import paths
from sim7c.content.assumptions import Assumption, assumptions
from sim7c.content.language.header import Header
from sim7c.content.language.schema import FORMAT, Content
from sim7c.content.paths import Keys
from sim7c.content.readers import cells, settings
from sim7c.content.readers.cardsheets import COLUMNS, KINDS
from sim7c.content.readers.grids import cell_text
from sim7c.content.readers.rows import SheetRow
from sim7c.content.readers.sources import DATA, NAMED_SECTIONS, Library, Source, merge, shipped_path
from sim7c.content.scenario import Scenario
from sim7c.content.standins import stand_ins
from sim7c.content.writers import formats
from sim7c.errors import InputError
from sim7c.files import printable

Cells = dict[str, str | int]
Sheet = list[list[str | int]]
_CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")
_FIRST_COLUMNS = ("card", "action", "name", "kind", "number")
_LAST_COLUMNS = ("stand_in", "replace", "assumed", "why")
_OTHER_SHEETS = {"Curse": "curse", "Areas": "area", "Characters": "character"}


class Parts(NamedTuple):
    """The content of an export, before it is written.

    Attributes:
        sheets: The rows of each sheet by its name, starting with the header.
        document: Everything that is not in a sheet. Its `include` names only built-in content.
    """

    sheets: dict[str, Sheet]
    document: dict[str, Any]


def write_files(scenario: Scenario, files: Sequence[Path], *, own: bool) -> None:
    """Write a scenario with its cards and actions in spreadsheets.

    Args:
        scenario: The scenario to write.
        files: Either one workbook for the whole scenario, or a TOML file followed by the files for the sheets. Those
            are one workbook, or a CSV file each for the cards and the actions.
        own: Whether to include built-in content by its name, instead of copying it.
    """
    main, *sheet_files = files
    grids, document = parts(scenario, own=own, whole=not sheet_files)
    document = {key: value for key, value in document.items() if value != {}}
    if not sheet_files:
        from sim7c.content.writers.workbook_help import LISTS, add_help

        if list(scenario.curses) == [row[0] for row in grids["Curse"][1:]]:
            del document["play"]
        grids["Rules"] = settings_grid({"own_sheets": [LISTS]} | document)
        formats.write_workbook(main, grids, partial(add_help, action_types=scenario.content.action_types))
        return
    if len(sheet_files) == 1:
        formats.write_workbook(sheet_files[0], grids)
    else:
        for file, grid in zip(sheet_files, grids.values(), strict=True):
            formats.write_csv(file, grid)
    names = [file.name for file in sheet_files]
    heading = f"Cards and their actions are in {' and '.join(names)}.\n{stand_ins(scenario).footnote}"
    document = {"format": FORMAT, **document, "include": document["include"] + names}
    main.write_bytes(printable(formats.toml_text(document, heading=heading, inline=["assumed"])).encode())


def parts(scenario: Scenario, *, own: bool = False, whole: bool = False) -> Parts:
    """Split a scenario into sheets and a document. A value that no cell can hold stays in the document.

    Args:
        scenario: The scenario to export.
        own: Whether to leave out what comes unchanged from built-in files, and include those files by name.
        whole: Whether the curses, the areas and the characters also get sheets.
    """
    built_in = [source for source in scenario.provenance.sources if not source.path]
    beneath = built_in if own and built_in else Library().sources
    full, brief = scenario.content.model_dump(), scenario.content.model_dump(exclude_defaults=True)
    standard = Content.model_validate(merge(beneath)).model_dump()
    marks = {paths.find(full, assumed.path)[0]: assumed for assumed in scenario.assumptions}
    for keys in marks:
        _copy(full, brief, keys)
    body = _changes_from(standard, full, brief)
    for assumed in assumptions(tuple(beneath), []):
        if assumed not in scenario.assumptions:
            _copy(full, body, paths.find(standard, assumed.path)[0])
    replaces = frozenset[Keys](
        (section, name)
        for section in NAMED_SECTIONS
        for name, entry in standard[section].items()
        if full[section].get(name) not in (None, entry)
    )
    inherited = assumptions((*beneath, Source("", Header(format=FORMAT), body, (), replaces)), [])
    marks = {keys: assumed for keys, assumed in marks.items() if assumed not in inherited}
    for section, name in replaces:
        body[str(section)][name]["replace"] = True
    cards, actions = _rows("card", body, marks)
    sheets = {"cards": _grid("cards", cards), "actions": _grid("actions", actions)}
    if whole:
        others = {title: _other_grid(first, *_rows(first, body, marks)) for title, first in _OTHER_SHEETS.items()}
        sheets = {
            "Curse": others["Curse"],
            **{name.title(): _used_first(grid) for name, grid in sheets.items()},
        } | others
    for keys in marks:
        _copy(full, body, keys)
    document = {"include": _shipped_names(beneath), "play": list(scenario.curses)}
    if removed := [paths.dotted(("cards", name)) for name in standard["cards"] if name not in full["cards"]]:
        document["remove"] = removed
    document |= dict(sorted(body.items(), key=lambda item: list(full).index(item[0])))
    return Parts(sheets, document | {"assumed": {assumed.path: _mark(assumed) for assumed in marks.values()}})


def settings_grid(document: dict[str, Any]) -> Sheet:
    """Return a TOML document as a sheet that has a row for each value, with its path."""

    def rows(keys: Keys, value: Any) -> Iterator[list[str | int]]:
        if isinstance(value, dict) and value:
            yield from (row for key, inner in value.items() for row in rows((*keys, key), inner))
        elif value != {} or len(keys) > 1:
            name = paths.dotted(keys[1:] if keys[0] == "rules" and len(keys) == 2 else keys)
            plain = (
                "-" if value == [] else "" if isinstance(value, dict | float) else cells.written(str(keys[-1]), value)
            )
            literal = "{}" if value == {} else tomlkit.item(value).as_string()
            yield [name, plain if _setting_reads_back(keys, plain, value) else cells.as_text(literal), ""]

    return [[*settings.COLUMNS, "notes"], *rows((), document)]


def _setting_reads_back(keys: Keys, cell: str | int, value: Any) -> bool:
    try:
        read = settings.read_value(SheetRow("", {"value": str(cell)}), keys)
    except InputError:
        return False
    return _is_plain(str(cell)) and type(read) is type(value) and bool(read == value)


def _shipped_names(sources: Sequence[Source]) -> list[str]:
    """Return the names of the built-in files among these sources, except those that another of them includes."""
    files = [DATA / source.label for source in sources]
    names = [name for file in files for name in (file.stem, file.parent.name) if shipped_path(name) == file]
    return [name for name in names if not any(name in source.header.include for source in sources)]


def _changes_from(standard: dict[str, Any], full: dict[str, Any], brief: dict[str, Any]) -> dict[str, Any]:
    """Return the content that an exported file must add to the built-in files it includes, to equal the scenario.

    A card that differs in any way is returned in full.

    Args:
        standard: The content of the built-in files that the export includes.
        full: The scenario's content.
        brief: The scenario's content without the keys that have their default values.
    """
    others = [key for key in full if key not in (*NAMED_SECTIONS, "deck")]
    body = _differences({key: full[key] for key in others if standard[key]}, standard, brief)
    body |= {key: brief[key] for key in others if brief.get(key) and not standard[key]}
    for section in NAMED_SECTIONS:
        body[section] = {
            name: brief[section][name] for name, entry in full[section].items() if entry != standard[section].get(name)
        }
    for part, counts in full["deck"].items():
        for face, copies in counts.items():
            if copies != standard["deck"][part].get(face):
                body.setdefault("deck", {}).setdefault(part, {})[face] = copies - standard["deck"][part].get(face, 0)
    return body


def _copy(source: dict[str, Any], target: dict[str, Any], keys: Keys) -> None:
    """Copy the value at the path `keys` from `source` to `target`. If the path enters a list, copy the whole list."""
    key, rest = str(keys[0]), keys[1:]
    if rest and isinstance(source.get(key), dict):
        _copy(source[key], target.setdefault(key, {}), rest)
    elif source.get(key) is not None:
        target[key] = source[key]


def _differences(full: dict[str, Any], standard: dict[str, Any], brief: dict[str, Any]) -> dict[str, Any]:
    """Return the nested keys in which `full` differs from `standard`. `brief` is `full` without default values."""
    found = {}
    for key, value in full.items():
        if isinstance(value, dict) and isinstance(standard.get(key), dict):
            if inner := _differences(value, standard[key], brief.get(key, {})):
                found[key] = inner
        elif value != standard.get(key):
            found[key] = brief.get(key, value)
    return found


def _has_plain_ids(name: str, card: dict[str, Any]) -> bool:
    return all(_is_plain(text) and '"' not in text for text in (name, *card.get("actions", {})))


def _is_plain(text: str) -> bool:
    return cell_text(text) == text and not _CONTROL.search(text)


def _rows(first: str, body: dict[str, Any], marks: dict[Keys, Assumption]) -> tuple[list[Cells], list[Cells]]:
    """Move the entries of one kind out of the document and into rows, as far as cells can hold their values.

    Args:
        first: The heading of the sheet's first column, which names the kind: card, curse, area or character.
        body: The document. The values that go into rows are removed from it.
        marks: The assumed values by their paths. Those that go into rows are removed.

    Returns:
        The rows of the entries, and the rows of their actions.
    """
    section, rows, action_rows = KINDS[first].section, [], []
    entries = body[section]
    for name in list(takewhile(lambda name: _has_plain_ids(name, entries[name]), entries)):
        entry = entries[name]
        identity = f"'{name}" if first == "card" and name.isdigit() and len(name) < 3 else cells.as_text(name)
        row: Cells = {first: identity, **({"replace": "yes"} if entry.pop("replace", False) else {})}
        rows.append(row | _take_cells(entry, (section, name), marks))
        for action_id, action in list(entry.get("actions", {}).items()):
            taken = _take_cells(action, (section, name, "actions", action_id), marks)
            action_rows.append({first: identity, "action": cells.as_text(action_id), "cost": 0, "need": 0, **taken})
            if not action:
                del entry["actions"][action_id]
        if "explore" in entry and "assumed" not in rows[-1]:
            rows[-1] |= _take_cells(entry["explore"], (section, name, "explore"), marks)
        entries[name] = {key: value for key, value in entry.items() if value != {}}
        if not entries[name]:
            del entries[name]
    return rows, action_rows


def _take_cells(table: dict[str, Any], place: Keys, marks: dict[Keys, Assumption]) -> Cells:
    """Return the cells of one row for the TOML table at the path `place`.

    The values that the row holds are removed from `table`, and their assumptions are removed from `marks`.
    """
    row: Cells = {}
    assumed: list[str] = []
    for key in [key for key in table if key not in ("actions", "explore", "ways")]:
        cell = cells.written(key, table[key])
        own = {keys: marks[keys] for keys in _within((*place, key), table[key]) if keys in marks}
        words = [_mark_text(keys[len(place) :], assumption) for keys, assumption in own.items()]
        whys = {cells.as_text(assumption.why) for assumption in own.values()} | (
            {str(row["why"])} if "why" in row else set()
        )
        if _reads_back(key, cell, table[key]) and all(words) and len(whys) <= 1 and all(map(_is_plain, whys)):
            row[key] = cell
            assumed += words
            row.update(("why", why) for why in whys)
            del table[key]
            for keys in own:
                del marks[keys]
    return row | ({"assumed": ", ".join(assumed)} if assumed else {})


def _within(keys: Keys, value: Any) -> Iterator[Keys]:
    yield keys
    for inner in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (*keys, inner)


def _reads_back(key: str, cell: str | int, value: Any) -> bool:
    try:
        return _is_plain(str(cell)) and bool(cells.read_cell(SheetRow("", {key: str(cell)}), key) == value)
    except InputError:
        return False


def _mark_text(keys: Keys, assumption: Assumption) -> str:
    """Return the text that marks a value as a guess in a sheet's `assumed` column, such as `success.1 2 to 4`.

    That example says that the amount of the first success effect may be from 2 to 4. The result is empty if the
    column's syntax cannot express the assumption.
    """
    path, values = paths.dotted(keys), assumption.plausible
    fits = isinstance(values, range) and values[0] >= 0 and re.fullmatch(r"[\w.-]+", path)
    return f"{path} {assumption.plausible_text}" if fits else ""


def _mark(assumption: Assumption) -> dict[str, Any]:
    values = assumption.plausible
    form = {"range": [values[0], values[-1]]} if isinstance(values, range) else {"choices": list(values)}
    return {**form, "why": assumption.why}


def _grid(sheet: str, rows: list[Cells]) -> Sheet:
    """Build the `cards` or `actions` sheet. It has the unused columns too, to show what may be filled in."""
    own = (
        ["card", *cells.CARD_KEYS, *{"replace"}.intersection(key for row in rows for key in row)]
        if sheet == "cards"
        else ["card", "action", *cells.ACTION_KEYS]
    )
    header = sorted(
        {*own, "assumed", "why"},
        key=lambda name: (name in _LAST_COLUMNS, (_FIRST_COLUMNS + COLUMNS).index(name)),
    )
    return [list(header), *([row.get(name, "") for name in header] for row in rows)]


def _other_grid(first: str, rows: list[Cells], action_rows: list[Cells]) -> Sheet:
    header = KINDS[first].columns(first)
    return _used_first([list(header), *([row.get(name, "") for name in header] for row in rows + action_rows)])


def _used_first(grid: Sheet) -> Sheet:
    """Return a sheet with its empty columns moved to the end, followed by a new column for the user's notes."""
    columns = sorted(
        zip(*grid, strict=True), key=lambda column: len(grid) > 1 and all(cell == "" for cell in column[1:])
    )
    return [[*row, "" if number else "notes"] for number, row in enumerate(zip(*columns, strict=True))]
