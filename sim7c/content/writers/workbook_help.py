"""Makes an exported workbook easier to fill in, with a comment on each column's header and with drop-down lists."""

from collections.abc import Iterator, Sequence
from typing import Any

from openpyxl.comments import Comment
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from sim7c.content.language.fields import StrictModel
from sim7c.content.language.schema import Action, Area, Card, Character, Curse

LISTS = "Lists"  # The name of the hidden sheet that lists the action types for a drop-down list.

_DROP_DOWN_ROWS = 1000
_MODELS: dict[str, list[type[StrictModel]]] = {
    "Curse": [Curse],
    "Cards": [Card],
    "Actions": [Action],
    "Areas": [Area, Action],
    "Characters": [Character, Action],
}
_NOTES = {
    "card": "The card's ID: a short name that you choose, with no dot. A curse's route names actions as card.action.",
    "action": "The action's ID. It is also its type, unless the column type gives another.",
    "curse": 'The curse\'s ID. An action wins the game with the effect "lift ID".',
    "area": "The area's ID. Each area has its own Exploration deck, and this row gives the action that explores it.",
    "character": "The character's ID.",
    "setting": "The name of a rule, such as skill_hand, or the path of any other key. include lists built-in packs.",
    "value": "A number, yes or no, or a list with commas.",
    "assumed": 'Values that are guesses, with their ranges, as in "cost 1 to 3".',
    "why": "Why those values are not known.",
    "replace": "With yes, only this workbook's values for the entry count, and those in included files are ignored.",
    "notes": "Your own remarks. They are not read.",
}
_EXAMPLES = {
    "arrows": "north 013, east 011",
    "cost": "2, or 2, 3, 4, 5",
    "success": "recover 3 | take 030",
    "failure": "discard 2 | take 104",
    "effects": "climb: +1 success",
    "requires": "holding 030",
    "route": "wreck.dive, 014, beacon.light",
    "avoid": "016, 017",
    "checks": "steady wins 55-65% at every player count | no dead card",
    "face": "*L7",
}
# These columns have a drop-down list of IDs. Each (sheet, column) maps to the sheet that the IDs come from.
_ID_SHEETS = {("Cards", "area"): "Areas", ("Cards", "owner"): "Characters", ("Actions", "card"): "Cards"}


def add_help(book: Any, action_types: Sequence[str]) -> None:
    """Add the header comments and drop-down lists to an openpyxl workbook that holds a complete curse."""
    sheets, lists = list(book.worksheets), book.create_sheet(LISTS)
    lists.sheet_state = "hidden"
    for row, name in enumerate(sorted(action_types), 1):
        lists.cell(row, 1, name).data_type = "s"
    for sheet in sheets:
        schemas = dict(_column_schemas(sheet.title))
        for header in sheet[1]:
            schema, letter = schemas.get(header.value, {}), get_column_letter(header.column)
            example = f" For example: {_EXAMPLES[header.value]}" if header.value in _EXAMPLES else ""
            header.comment = Comment(
                schema.get("description", _NOTES.get(header.value, "")) + example, "sim7c", 110, 340
            )
            if choices := _choices(sheet.title, header.value, schema, len(action_types)):
                # A value that is not in the drop-down list gets only a warning, because it may be the ID of built-in
                # content.
                rule = DataValidation("list", choices, allow_blank=True, showErrorMessage=True, errorStyle="warning")
                rule.add(f"{letter}2:{letter}{max(_DROP_DOWN_ROWS, 2 * sheet.max_row)}")
                sheet.add_data_validation(rule)


def _column_schemas(sheet: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the name and JSON Schema of each column on the sheet with this title."""
    for model in reversed(_MODELS.get(sheet, [])):
        for key, schema in model.model_json_schema()["properties"].items():
            yield key, schema | schema.get("anyOf", [{}])[0]


def _choices(sheet: str, column: str, schema: dict[str, Any], action_type_count: int) -> str:
    """Return the Excel formula that lists a column's allowed values, or an empty string if it needs no drop-down."""
    if (sheet, column) in _ID_SHEETS:
        return f"{_ID_SHEETS[sheet, column]}!$A$2:$A${_DROP_DOWN_ROWS}"
    if column == "type":
        return f"{LISTS}!$A$1:$A${max(action_type_count, 1)}"
    words = ["yes", "no"] if schema.get("type") == "boolean" or column == "replace" else schema.get("enum", [])
    return f'"{",".join(words)}"' if words else ""
