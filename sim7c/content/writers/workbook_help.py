"""What makes a workbook easy to fill in: a note on each column, and drop-down lists."""

from collections.abc import Iterator, Sequence
from typing import Any

from openpyxl.comments import Comment
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from sim7c.content.language.schema import Action, Area, Card, Character, Curse, Table

LISTS = "Lists"  # the hidden sheet that holds the action types

_ROWS = 1000  # that get the drop-down lists
_MODELS: dict[str, list[type[Table]]] = {
    "Curse": [Curse],
    "Cards": [Card],
    "Actions": [Action],
    "Areas": [Area, Action],
    "Characters": [Character, Action],
}
_NOTES = {
    "card": "The card's ID: a short name of your own, with no dot. The route names an action as card.action.",
    "action": "The action's ID. It is also its type, unless the column type gives another.",
    "curse": 'The curse\'s ID. An action wins the game with the effect "lift ID".',
    "area": "An area's ID. An area has an Exploration deck, and the action of this sheet on its fog.",
    "character": "The character's ID.",
    "setting": "A rule, such as skill_hand; include, for the shipped packs; or any other key by its path.",
    "value": "A number, yes or no, or a list with commas.",
    "assumed": 'Values that are guesses, with their ranges, as in "cost 1 to 3".',
    "why": "Why those values are not known.",
    "replace": "Forget what included files say of this entry, and keep only what this workbook says.",
    "notes": "Your own remarks. They are not read.",
}
_EXAMPLES = {
    "arrows": "north 013, east 011",
    "cost": "2, or 2, 3, 4, 5",
    "success": "recover 3 | take 030",
    "failure": "discard 2 | take 104",
    "effects": "climb: +1 success",
    "requires": "holding 030",
    "route": "wreck.dive, beacon.light",
    "checks": "steady wins 55-65% at every player count | no dead card",
    "face": "*L7",
}
_FROM_SHEETS = {("Cards", "area"): "Areas", ("Cards", "owner"): "Characters", ("Actions", "card"): "Cards"}


def add_help(book: Any, action_types: Sequence[str]) -> None:
    """Add the notes and the lists to a workbook that holds a whole curse."""
    sheets, lists = list(book.worksheets), book.create_sheet(LISTS)
    lists.sheet_state = "hidden"
    for row, name in enumerate(sorted(action_types), 1):
        lists.cell(row, 1, name).data_type = "s"
    for sheet in sheets:
        forms = dict(_forms(sheet.title))
        for head in sheet[1]:
            form, letter = forms.get(head.value, {}), get_column_letter(head.column)
            example = f" For example: {_EXAMPLES[head.value]}" if head.value in _EXAMPLES else ""
            head.comment = Comment(form.get("description", _NOTES.get(head.value, "")) + example, "sim7c", 110, 340)
            if choices := _choices(sheet.title, head.value, form, len(action_types)):
                # Only a warning, since a shipped pack has areas, characters and cards of its own.
                rule = DataValidation("list", choices, allow_blank=True, showErrorMessage=True, errorStyle="warning")
                rule.add(f"{letter}2:{letter}{max(_ROWS, 2 * sheet.max_row)}")
                sheet.add_data_validation(rule)


def _forms(sheet: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for model in reversed(_MODELS.get(sheet, [])):
        for key, form in model.model_json_schema()["properties"].items():
            yield key, form | form.get("anyOf", [{}])[0]


def _choices(sheet: str, column: str, form: dict[str, Any], types: int) -> str:
    if (sheet, column) in _FROM_SHEETS:
        return f"{_FROM_SHEETS[sheet, column]}!$A$2:$A${_ROWS}"
    if column == "type":
        return f"{LISTS}!$A$1:$A${max(types, 1)}"
    words = ["yes", "no"] if form.get("type") == "boolean" or column == "replace" else form.get("enum", [])
    return f'"{",".join(words)}"' if words else ""
