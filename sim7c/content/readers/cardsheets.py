"""Content kept in a spreadsheet: a row gives keys of one card, and of the action that it names.

A workbook with a sheet for the curse holds a whole scenario. Its characters, areas and settings are then read too.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sim7c import limits
from sim7c.content import paths
from sim7c.content.language.header import Mark
from sim7c.content.paths import Keys
from sim7c.content.readers import cells, settings
from sim7c.content.readers.cells import ACTION_KEYS, CARD_KEYS, read_cell, read_id, read_text
from sim7c.content.readers.rows import SheetRow
from sim7c.content.readers.sheets import SheetLayout, SheetTable, first_table, grids_of, header_row, not_own, tables_in
from sim7c.errors import InputError, unknown
from sim7c.notes import briefly


class Entries(NamedTuple):
    """A kind of sheet, which is known by the column that holds its IDs."""

    section: str
    keys: Mapping[str, str]
    action_column: bool = False  # a row may name an action; an area's row always gives the action on its fog

    def columns(self, first: str) -> tuple[str, ...]:
        """Return every column that such a sheet may have."""
        actions = ACTION_KEYS if self.action_column or self.section == "areas" else {}
        return first, *["action"] * self.action_column, *self.keys, *actions, "replace", "assumed", "why"


KINDS = {
    "card": Entries("cards", CARD_KEYS, True),
    "curse": Entries("curses", cells.CURSE_KEYS),
    "character": Entries("characters", cells.CHARACTER_KEYS, True),
    "area": Entries("areas", cells.AREA_KEYS),
}
COLUMNS = KINDS["card"].columns("card")

_MARK = re.compile(r"(\S+)(?:\s+([0-9]{1,7})\s*(?:to|\.\.|-|–)\s*([0-9]{1,7}))?", re.IGNORECASE)


@dataclass
class CardSheet:
    """What one CSV file or workbook says."""

    body: dict[str, Any] = field(default_factory=lambda: {"cards": {}})  # as a TOML file would say it
    places: dict[Keys, str] = field(default_factory=dict)  # the row of each table, and the column of each value
    rows: dict[Keys, list[SheetRow]] = field(default_factory=dict)  # of each entry, action and setting
    assumed: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # on what was not read, or was read by a guess
    whole: bool = False  # it holds a curse, and its body may have the keys of a file's header


def read_card_sheet(path: Path, *, own_columns: Collection[str] = (), own_sheets: Collection[str] = ()) -> CardSheet:
    """Read every sheet of the file that has a `card` column; and if one has a curse, the other kinds too."""
    grids, sheet = grids_of(path, SheetLayout(COLUMNS, ["card"])), CardSheet()
    cards, curses, *_ = layouts = _layouts(own_columns, own_sheets)
    others = [grid for grid in not_own(grids, own_sheets) if grid.name and not header_row(grid, cards)]
    sheet.whole = any(header_row(grid, curses) for grid in others)
    if sheet.whole:
        found = [first_table(grid, [SheetLayout(settings.COLUMNS, settings.COLUMNS)]) for grid in others]
        given = dict(settings.read_setting(row) for table in found if table for row in table.rows)
        more = [own if isinstance(own := given.get((key,)), list) else [] for key in ("own_columns", "own_sheets")]
        layouts = _layouts([*own_columns, "notes", *map(str, more[0])], [*own_sheets, *map(str, more[1])])
    tables, sheet.notes = tables_in(grids, path, *layouts[: None if sheet.whole else 1])
    for table in sorted(tables, key=lambda table: table.kind == "setting"):
        for row in table.rows:
            if table.kind == "setting":
                _read_setting(sheet, row)
            else:
                _read_row(sheet, row, table.kind)
            if len(sheet.body["cards"]) > limits.DESIGNS:
                raise InputError(f"{row.place}: more than the limit of {limits.DESIGNS:,} different cards")
    _count_repeated_rows(path, sheet, [table for table in tables if table.kind == "card"])
    return sheet


def _layouts(own_columns: Collection[str], own_sheets: Collection[str]) -> list[SheetLayout]:
    forms = [(kind.columns(first), [first, *["start"] * (first == "curse")]) for first, kind in KINDS.items()]
    forms.insert(2, (settings.COLUMNS, list(settings.COLUMNS)))
    return [SheetLayout(columns, required, own_columns, own_sheets) for columns, required in forms]


def _read_setting(sheet: CardSheet, row: SheetRow) -> None:
    keys, value = settings.read_setting(row)
    table = sheet.body
    for key in keys[:-1] if value is not None else ():
        if not isinstance(table := table.setdefault(key, {}), dict):
            raise row.fault("setting", f'"{key}" has a value already, so it has no keys')
    if value is not None and table.setdefault(keys[-1], value) != value:
        raise row.fault("value", f"another row gives a different value ({sheet.places.get(keys, 'its sheet')})")
    sheet.places.setdefault(keys, f'{row.place}, column "value"')
    sheet.rows.setdefault(keys, []).append(row)


def _count_repeated_rows(path: Path, sheet: CardSheet, tables: list[SheetTable]) -> None:
    """Equal rows that define a card are its copies, unless `copies` gives their number. Either way a note says so."""
    counted, uncounted = [], []
    for name, rows in _equal_rows(tables):
        card = sheet.body["cards"][name]
        if "copies" not in card and rows[0].text("kind"):
            card["copies"] = len(rows)
            sheet.places["cards", name, "copies"] = rows[-1].place
            counted.append(f'{len(rows):,} of "{name}"')
        else:
            uncounted.append(f'"{name}"')
    advice = 'give each card one row, with its number in the column "copies"'
    if counted:
        sheet.notes.append(f"{path}: equal rows are read as copies: {briefly(counted)} ({advice})")
    if uncounted:
        sheet.notes.append(
            f"{path}: the repeated rows of {briefly([*dict.fromkeys(uncounted)])} add no copies ({advice})"
        )


def _equal_rows(tables: list[SheetTable]) -> Iterator[tuple[str, list[SheetRow]]]:
    """Each group of rows on one sheet that name no action and give one card the same keys, hence the same values."""
    for table in tables:
        groups: dict[tuple[str, ...], list[SheetRow]] = {}
        for row in table.rows:
            if not row.text("action"):
                keys = [key for key, text in row.cells.items() if text and key in CARD_KEYS]
                groups.setdefault((read_id(row, "card"), *keys), []).append(row)
        yield from ((key[0], rows) for key, rows in groups.items() if len(rows) > 1)


def _read_row(sheet: CardSheet, row: SheetRow, first: str) -> None:
    kind, name, deed = KINDS[first], read_id(row, first), read_id(row, "action")
    if not name:
        raise row.fault(first, f"the {first}'s ID is missing (repeat it on each row of that {first})")
    own = (kind.section, name)
    owners: dict[str, Keys] = dict.fromkeys(kind.keys, own)
    entry = sheet.body.setdefault(kind.section, {}).setdefault(name, {})
    if row.yes("replace"):
        entry["replace"] = True
    if deed:
        action = (*own, "actions", deed)
        if action in sheet.places:
            advice = '; for several of a card, give their number in the column "copies"' * (first == "card")
            raise row.fault("action", f'"{name}" has the action "{deed}" already ({sheet.places[action]}){advice}')
        entry.setdefault("actions", {})[deed] = {}
        owners |= dict.fromkeys(ACTION_KEYS, action)
    elif first == "area":
        entry.setdefault("explore", {})
        owners |= dict.fromkeys(ACTION_KEYS, (*own, "explore"))
    for keys in dict.fromkeys(owners.values()):
        sheet.places.setdefault(keys, row.place)
        sheet.rows.setdefault(keys, []).append(row)
    for key in row.cells:
        if (key in kind.keys or key in ACTION_KEYS) and (value := read_cell(row, key)) is not None:
            if key in owners:
                _give(sheet, row, (*owners[key], key), value)
            elif value:
                raise row.fault(key, 'it belongs to an action, and this row names none in the column "action"')
    sheet.assumed |= _read_marks(row, sheet.body, owners)


def _give(sheet: CardSheet, row: SheetRow, keys: Keys, value: Any) -> None:
    key = str(keys[-1])
    if paths.value_at(sheet.body, keys[:-1]).setdefault(key, value) != value:
        raise row.fault(key, f"another row gives this {str(keys[0])[:-1]} a different value ({sheet.places[keys]})")
    sheet.places.setdefault(keys, f'{row.place}, column "{key}"')


def _read_marks(row: SheetRow, body: dict[str, Any], owners: dict[str, Keys]) -> dict[str, Mark]:
    """The column `assumed`: `cost 1 to 3, need`. A mark lapses when its value is taken away or leaves its range."""
    marks = {}
    why = read_text(row, "why")
    for part in filter(None, (part.strip() for part in re.split("[|\n;,]", read_text(row, "assumed")))):
        match = _MARK.fullmatch(part)
        if not match or (match[2] and int(match[2]) > int(match[3])):
            raise row.fault("assumed", f'cannot read "{part[:40]}" (write a column and a range, as in "cost 1 to 3")')
        key, *inner = match[1].split(".")
        if key.lower() not in owners:
            raise row.fault("assumed", unknown("column", key, owners))
        try:
            found = paths.find(body, ".".join([paths.dotted((*owners[key.lower()], key.lower())), *inner]))
        except InputError as error:
            raise row.fault("assumed", str(error)) from None
        for keys in [one for whole in found for one in paths.find(body, f"{paths.dotted(whole)}.*") or [whole]]:
            amount = paths.amount_at(body, keys)
            if amount is not None and not match[2]:
                marks[paths.dotted(keys)] = Mark(spread=1, why=why)
            elif amount is not None and int(match[2]) <= amount <= int(match[3]):
                marks[paths.dotted(keys)] = Mark(range=[int(match[2]), int(match[3])], why=why)
    return marks
