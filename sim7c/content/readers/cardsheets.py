"""Cards and actions kept in a spreadsheet: a row gives keys of one card, and of the action that it names."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sim7c import limits
from sim7c.content import paths
from sim7c.content.language.schema import Mark
from sim7c.content.paths import Keys
from sim7c.content.readers.cells import ACTION_KEYS, CARD_KEYS, read_cell, read_id, read_text
from sim7c.content.readers.rows import Row
from sim7c.content.readers.sheets import Layout, Table, read_tables
from sim7c.errors import InputError, unknown
from sim7c.notes import briefly

COLUMNS = ("card", "action", *CARD_KEYS, *ACTION_KEYS, "replace", "assumed", "why")

_MARK = re.compile(r"(\S+)(?:\s+([0-9]{1,7})\s*(?:to|\.\.|-|–)\s*([0-9]{1,7}))?", re.IGNORECASE)


@dataclass
class CardSheet:
    """What one CSV file or workbook says."""

    body: dict[str, Any] = field(default_factory=lambda: {"cards": {}})  # as a TOML file would say it
    places: dict[Keys, str] = field(default_factory=dict)  # the row of each table, and the column of each value
    assumed: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # on what was not read, or was read by a guess


def read_card_sheet(path: Path, *, own_columns: Collection[str] = (), own_sheets: Collection[str] = ()) -> CardSheet:
    """Read every sheet of the file that has a `card` column."""
    tables, notes = read_tables(path, Layout(COLUMNS, ["card"], own_columns, own_sheets))
    sheet = CardSheet(notes=notes)
    for table in tables:
        for row in table.rows:
            _read_row(sheet, row)
            if len(sheet.body["cards"]) > limits.DESIGNS:
                raise InputError(f"{row.place}: more than the limit of {limits.DESIGNS:,} different cards")
    _count_repeated_rows(path, sheet, tables)
    return sheet


def _count_repeated_rows(path: Path, sheet: CardSheet, tables: list[Table]) -> None:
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


def _equal_rows(tables: list[Table]) -> Iterator[tuple[str, list[Row]]]:
    """Each group of rows on one sheet that name no action and give one card the same keys, hence the same values."""
    for table in tables:
        groups: dict[tuple[str, ...], list[Row]] = {}
        for row in table.rows:
            if not row.text("action"):
                keys = [key for key, text in row.cells.items() if text and key in CARD_KEYS]
                groups.setdefault((read_id(row, "card"), *keys), []).append(row)
        yield from ((key[0], rows) for key, rows in groups.items() if len(rows) > 1)


def _read_row(sheet: CardSheet, row: Row) -> None:
    name, deed = read_id(row, "card"), read_id(row, "action")
    if not name:
        raise row.fault("card", "the card's ID is missing (repeat it on each row of that card)")
    owners: dict[str, Keys] = dict.fromkeys(CARD_KEYS, ("cards", name))
    card = sheet.body["cards"].setdefault(name, {})
    sheet.places.setdefault(("cards", name), row.place)
    if row.yes("replace"):
        card["replace"] = True
    if deed:
        action = ("cards", name, "actions", deed)
        if action in sheet.places:
            advice = 'for several of a card, give their number in the column "copies"'
            raise row.fault("action", f'"{name}" has the action "{deed}" already ({sheet.places[action]}); {advice}')
        card.setdefault("actions", {})[deed] = {}
        sheet.places[action] = row.place
        owners |= dict.fromkeys(ACTION_KEYS, action)
    for key in row.cells:
        if (key in CARD_KEYS or key in ACTION_KEYS) and (value := read_cell(row, key)) is not None:
            if key in owners:
                _give(sheet, row, (*owners[key], key), value)
            elif value:
                raise row.fault(key, 'it belongs to an action, and this row names none in the column "action"')
    sheet.assumed |= _read_marks(row, sheet.body, owners)


def _give(sheet: CardSheet, row: Row, keys: Keys, value: Any) -> None:
    key = str(keys[-1])
    if paths.value_at(sheet.body, keys[:-1]).setdefault(key, value) != value:
        raise row.fault(key, f"another row gives this card a different value ({sheet.places[keys]})")
    sheet.places.setdefault(keys, f'{row.place}, column "{key}"')


def _read_marks(row: Row, body: dict[str, Any], owners: dict[str, Keys]) -> dict[str, Mark]:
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
