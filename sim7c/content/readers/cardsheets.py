"""Reads cards from a spreadsheet. Each row gives values for one card, and for one of its actions if it names one.

A workbook that also has a sheet for a curse is a complete scenario, with characters, areas and settings.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sim7c import limits
from sim7c.content import paths
from sim7c.content.language.header import Mark, OwnParts
from sim7c.content.paths import Keys
from sim7c.content.readers import cells, settings
from sim7c.content.readers.cells import ACTION_KEYS, CARD_KEYS, read_cell, read_id, read_text
from sim7c.content.readers.formula_inputs import FormulaInputs, trace_formula_inputs
from sim7c.content.readers.grids import SheetGrid
from sim7c.content.readers.headers import SheetLayout, column_name, header_row
from sim7c.content.readers.rows import SheetRow
from sim7c.content.readers.sheets import SheetTable, first_table, grids_of, tables_in, without_own_sheets
from sim7c.errors import InputError, unknown
from sim7c.notes import briefly


class SheetKind(NamedTuple):
    """Describes a sheet of cards, curses, characters or areas."""

    section: str  # The section of a scenario that the sheet fills, such as "cards".
    keys: Mapping[str, str]  # The keys that an entry of that section may have, with the type of each.
    has_action_column: bool = False

    def columns(self, id_column: str) -> tuple[str, ...]:
        """Return every column that such a sheet may have, starting with the one that holds the IDs."""
        action_column = ["action"] if self.has_action_column else []
        # An area has exactly one action, exploring it, so its row has the action's columns but needs no action ID.
        action_keys = ACTION_KEYS if self.has_action_column or self.section == "areas" else {}
        return id_column, *action_column, *self.keys, *action_keys, "replace", "assumed", "why"


KINDS = {
    "card": SheetKind("cards", CARD_KEYS, has_action_column=True),
    "curse": SheetKind("curses", cells.CURSE_KEYS),
    "character": SheetKind("characters", cells.CHARACTER_KEYS, has_action_column=True),
    "area": SheetKind("areas", cells.AREA_KEYS),
}
"""The kinds of sheet, by the name of the column that holds their IDs."""

COLUMNS = KINDS["card"].columns("card")

_ASSUMED_ENTRY = re.compile(r"(\S+)(?:\s+([0-9]{1,7})\s*(?:to|\.\.|-|–)\s*([0-9]{1,7}))?", re.IGNORECASE)
_COPIES_ADVICE = 'give each card one row, with its number in the column "copies"'
_ROWS_TO_SEARCH = 20  # How far down an unrecognised sheet we look for a row that was meant as a header.


@dataclass
class CardSheet:
    """The content that was read from one CSV file or workbook."""

    # The cards and settings, as nested dictionaries with the same structure as a TOML scenario file.
    body: dict[str, Any] = field(default_factory=lambda: {"cards": {}})
    places: dict[Keys, str] = field(default_factory=dict)  # The row or cell of each value, as error messages name it.
    rows: dict[Keys, list[SheetRow]] = field(default_factory=dict)  # The rows of each card, action or setting.
    assumed: dict[str, Mark] = field(default_factory=dict)  # The values that the file marks as guesses, by path.
    notes: list[str] = field(default_factory=list)  # Warnings for the user, such as which columns were ignored.
    whole: bool = False  # Whether the file has a curse, and so is a complete scenario.
    formula_inputs: FormulaInputs = field(default_factory=FormulaInputs)


def read_card_sheet(path: Path, *, ignored: OwnParts | None = None) -> CardSheet:
    """Read every sheet that has a `card` column. If a sheet has a curse, also read characters, areas and settings.

    Args:
        path: A CSV file or a workbook.
        ignored: The user's own columns and sheets, which are not read.
    """
    own_columns, own_sheets = (ignored.own_columns, ignored.own_sheets) if ignored else ([], [])
    all_grids, sheet = grids_of(path, SheetLayout(COLUMNS, ["card"])), CardSheet()
    card_layout, curse_layout, *_ = layouts = _layouts(own_columns, own_sheets)
    others = [grid for grid in without_own_sheets(all_grids, own_sheets) if not header_row(grid, card_layout)]
    sheet.whole = any(grid.name and header_row(grid, curse_layout) for grid in others)
    if sheet.whole:
        own_columns = [*own_columns, "notes", *_list_setting(others, "own_columns")]
        own_sheets = [*own_sheets, *_list_setting(others, "own_sheets")]
        layouts = _layouts(own_columns, own_sheets)
    grids = without_own_sheets(all_grids, own_sheets)
    tables, sheet.notes = tables_in(grids, path, layouts if sheet.whole else layouts[:1])
    lacks_settings = sheet.whole and all(table.kind != "setting" for table in tables)
    for grid in grids:
        if all(table.sheet != grid.name for table in tables):
            _require_safe_to_ignore(grid, layouts, lacks_settings=lacks_settings)
    for table in sorted(tables, key=lambda table: table.kind == "setting"):
        for row in table.rows:
            if table.kind == "setting":
                _read_setting(sheet, row)
            else:
                _read_row(sheet, row, table.kind)
            if len(sheet.body["cards"]) > limits.DESIGNS:
                raise InputError(f"{row.place}: more than the limit of {limits.DESIGNS:,} different cards")
    _count_repeated_rows(path, sheet, [table for table in tables if table.kind == "card"])
    sheet.formula_inputs = trace_formula_inputs(all_grids, [column for table in tables for column in table.read_cells])
    return sheet


def _layouts(own_columns: Collection[str], own_sheets: Collection[str]) -> list[SheetLayout]:
    """Return the required and optional columns of each kind of sheet, in the order in which we try to match a sheet."""
    columns = {id_column: kind.columns(id_column) for id_column, kind in KINDS.items()} | {"setting": settings.COLUMNS}
    return [
        SheetLayout(columns[required[0]], required, own_columns, own_sheets)
        for required in (["card"], ["curse", "start"], list(settings.COLUMNS), ["character"], ["area"])
    ]


def _list_setting(grids: list[SheetGrid], name: str) -> list[str]:
    """Return the entries that any settings sheet lists for the setting with this name, such as `own_sheets`."""
    tables = [first_table(grid, [SheetLayout(settings.COLUMNS, settings.COLUMNS)]) for grid in grids]
    rows = [row for table in tables if table for row in table.rows if column_name(row.cells.get("setting", "")) == name]
    lists = [settings.read_value(row, (name,)) for row in rows]
    return [str(entry) for entries in lists if isinstance(entries, list) for entry in entries]


def _require_safe_to_ignore(grid: SheetGrid, layouts: Sequence[SheetLayout], *, lacks_settings: bool) -> None:
    """Raise InputError if a sheet that we did not read looks like game content, since play would differ without it.

    Args:
        grid: The sheet.
        layouts: The layout of each kind of sheet.
        lacks_settings: Whether the workbook has a curse but no sheet that was recognised as its settings.
    """
    for number, line in list(grid.lines.items())[:_ROWS_TO_SEARCH]:
        filled = [cell for cell in line if cell]
        names = set(map(column_name, filled))
        if any(names.issuperset(layout.required) and len(names & {*layout.columns}) > 1 for layout in layouts):
            cause = 'a sheet of this kind is read only in a workbook that has a sheet with "curse" and "start"'
        elif column := _column_lacking(names, layouts):
            cause = f'it looks like a header, but it has no column "{column}", so the sheet cannot be read'
        elif lacks_settings and len(filled) > 1 and settings.is_setting(filled[0]):
            cause = 'it looks like a setting, but the sheet has no header with "setting" and "value"'
        else:
            continue
        advice = "if the sheet is your own, list its name in the scenario's own_sheets"
        raise InputError(f"{grid.label}: row {number}: {cause} ({advice})")


def _column_lacking(names: set[str], layouts: Sequence[SheetLayout]) -> str:
    """Return the name of a required column that is missing from a row that otherwise looks like a table's header.

    `names` holds the row's cells. The result is empty if the row does not resemble the header of any of the `layouts`.
    """
    layout = max(layouts, key=lambda layout: len(names.intersection(layout.columns)))
    known = names.intersection(layout.columns)
    lacking = next((name for name in layout.required if name not in known), "")
    has_renamed_id = any({lacking, f"{lacking}s", "id"}.intersection(name.split("_")) for name in names - known - {""})
    # Treat the row as a header of game content only if it has at least three known columns, including a distinctive
    # one. A user's lookup table for formulas may also have columns such as `type` and `cost`.
    describes_entries = len(known) >= 3 and not known.isdisjoint(("action", "kind", "curse", "name", "number"))
    return lacking if "draw" not in names and (describes_entries or (len(known) >= 2 and has_renamed_id)) else ""


def _read_setting(sheet: CardSheet, row: SheetRow) -> None:
    """Add the setting that one row gives to the content read so far."""
    keys, value = settings.read_setting(row)
    if value is not None:
        table = sheet.body
        for key in keys[:-1]:
            if not isinstance(table := table.setdefault(key, {}), dict):
                raise row.fault("setting", f'"{key}" has a single value already, so it cannot also contain keys')
        if table.setdefault(keys[-1], value) != value:
            raise row.fault("value", f"another row gives a different value ({sheet.places.get(keys, 'its sheet')})")
    sheet.places.setdefault(keys, f'{row.place}, column "value"')
    sheet.rows.setdefault(keys, []).append(row)


def _count_repeated_rows(path: Path, sheet: CardSheet, tables: list[SheetTable]) -> None:
    """Count identical rows that define a card as copies of it. Raises InputError if the number of copies is unclear."""
    counted, harmless = [], []
    for name, rows in _identical_rows(tables):
        card = sheet.body["cards"][name]
        if "copies" not in card and rows[0].text("kind"):
            card["copies"] = len(rows)
            sheet.places["cards", name, "copies"] = rows[-1].place
            counted.append(f'{len(rows):,} of "{name}"')
        elif card.get("copies") == len(rows) or not _filled_card_keys(rows[0]):
            harmless.append(f'"{name}"')
        else:
            cause = f'"{name}" has {len(rows):,} identical rows, so its number of copies is unclear ({_COPIES_ADVICE})'
            raise rows[1].fault("card", cause)
    if counted:
        sheet.notes.append(f"{path}: equal rows are read as copies: {briefly(counted)} ({_COPIES_ADVICE})")
    if harmless:
        names = briefly([*dict.fromkeys(harmless)])
        sheet.notes.append(f"{path}: the repeated rows of {names} add no copies ({_COPIES_ADVICE})")


def _identical_rows(tables: list[SheetTable]) -> Iterator[tuple[str, list[SheetRow]]]:
    """Yield each group of duplicate rows that define the same card on one sheet, together with the card's ID.

    Rows count as duplicates if they fill the same columns and name no action. Their values need not be compared,
    because rows that disagree about a card have already been refused.
    """
    for table in tables:
        groups: dict[tuple[str, ...], list[SheetRow]] = {}
        for row in table.rows:
            # Skip rows whose card ID cell is merged across rows, because they describe one card and not several copies.
            if not row.text("action") and not row.is_merged("card"):
                groups.setdefault((read_id(row, "card"), *_filled_card_keys(row)), []).append(row)
        yield from ((key[0], rows) for key, rows in groups.items() if len(rows) > 1)


def _filled_card_keys(row: SheetRow) -> list[str]:
    return [key for key, text in row.cells.items() if text and key in CARD_KEYS]


def _read_row(sheet: CardSheet, row: SheetRow, id_column: str) -> None:
    """Add the values that one row gives for a card, curse, character or area to the content read so far."""
    kind, name, action_name = KINDS[id_column], read_id(row, id_column), read_id(row, "action")
    if not name:
        raise row.fault(id_column, f"the {id_column}'s ID is missing (repeat it on each row of that {id_column})")
    entry_path = (kind.section, name)
    owners: dict[str, Keys] = dict.fromkeys(kind.keys, entry_path)
    entry = sheet.body.setdefault(kind.section, {}).setdefault(name, {})
    if row.yes("replace"):
        entry["replace"] = True
    if action_name:
        action_path = (*entry_path, "actions", action_name)
        if action_path in sheet.places:
            advice = '; for several of a card, give their number in the column "copies"' if id_column == "card" else ""
            cause = f'"{name}" has the action "{action_name}" already ({sheet.places[action_path]}){advice}'
            raise row.fault("action", cause)
        entry.setdefault("actions", {})[action_name] = {}
        owners |= dict.fromkeys(ACTION_KEYS, action_path)
    elif id_column == "area":
        entry.setdefault("explore", {})
        owners |= dict.fromkeys(ACTION_KEYS, (*entry_path, "explore"))
    for keys in dict.fromkeys(owners.values()):
        sheet.places.setdefault(keys, row.place)
        sheet.rows.setdefault(keys, []).append(row)
    for key in row.cells:
        if (key in kind.keys or key in ACTION_KEYS) and (value := read_cell(row, key)) is not None:
            if key in owners:
                _set_value(sheet, row, (*owners[key], key), value)
            elif value:
                raise row.fault(key, 'it belongs to an action, and this row names none in the column "action"')
    sheet.assumed |= _read_assumed(row, sheet.body, owners)


def _set_value(sheet: CardSheet, row: SheetRow, keys: Keys, value: Any) -> None:
    """Store a value at the path `keys`. Raises InputError if an earlier row gave a different value for that path."""
    key = str(keys[-1])
    if paths.value_at(sheet.body, keys[:-1]).setdefault(key, value) != value:
        raise row.fault(key, f"another row gives this {str(keys[0])[:-1]} a different value ({sheet.places[keys]})")
    sheet.places.setdefault(keys, f'{row.place}, column "{key}"')


def _read_assumed(row: SheetRow, body: dict[str, Any], owners: dict[str, Keys]) -> dict[str, Mark]:
    """Read a row's `assumed` cell, such as `cost 1 to 3, need`, which marks some of the row's values as guesses.

    A mark is dropped if its value has been deleted or now lies outside the mark's range.

    Args:
        row: The row.
        body: The content read so far, which includes this row's values.
        owners: For each column, the path of the card or action that the column's value belongs to.
    """
    marks = {}
    why = row.cells["why"] if row.is_date("why") else read_text(row, "why")
    for part in filter(None, (part.strip() for part in re.split("[|\n;,]", read_text(row, "assumed")))):
        match = _ASSUMED_ENTRY.fullmatch(part)
        if not match or (match[2] and int(match[2]) > int(match[3])):
            raise row.fault("assumed", f'cannot read "{part[:40]}" (write a column and a range, as in "cost 1 to 3")')
        key, *inner = match[1].split(".")
        if key.lower() not in owners:
            raise row.fault("assumed", unknown("column", key, owners))
        try:
            found = paths.find(body, ".".join([paths.dotted((*owners[key.lower()], key.lower())), *inner]))
        except InputError as error:
            raise row.fault("assumed", str(error)) from None
        for keys in [entry for value in found for entry in paths.find(body, f"{paths.dotted(value)}.*") or [value]]:
            amount = paths.amount_at(body, keys)
            if amount is not None and not match[2]:
                marks[paths.dotted(keys)] = Mark(spread=1, why=why)
            elif amount is not None and int(match[2]) <= amount <= int(match[3]):
                marks[paths.dotted(keys)] = Mark(range=[int(match[2]), int(match[3])], why=why)
    return marks
