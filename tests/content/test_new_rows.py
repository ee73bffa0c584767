"""`apply` to a workbook's name edits the user's one workbook, and gives new cards and actions rows of their own."""

import openpyxl
import pytest

import sim7c
from tests.support.workbooks import save_workbook

SHEETS = {
    "Curse": [["curse", "start"], ["bell", "010"]],
    "Deck": [
        ["My cards"],
        ["Card", "Kind", "Number", "Arrows", "Action", "Cost", "Success", "notes"],
        ["quay", "terrain", "010", "east 011", "move", 2, "", "paint it blue"],
        ["quay", "", "", "", "dig", 1, "recover 1", "a spare idea"],
        ["tower", "terrain", "011", "west 010", "pray", 3, "lift bell", ""],
        ["oil", "quest", "030", "", "", "", "", "cut this"],
    ],
    "Rules": [["setting", "value"], ["include", "core"], ["own_sheets", "Story"]],
    "Story": [["It was a dark night."]],
}
EDITS = [
    'cards+={quay = {kind = "terrain", number = "010", arrows = {east = "011", south = "012"}, actions.move.cost = 2}}',
    'cards+={cave = {name = "=Cave", kind = "terrain", number = "012", arrows.north = "010", actions.move.cost = 4}}',
    'cards-=["oil"]',
    "cards.tower.actions.pray.need=2",
    'curses.bell.route=["tower.pray"]',
    "rules.revivals=1",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_workbook(tmp_path / "bell.xlsx", **SHEETS)
    save_workbook(tmp_path / "bell.ods", **SHEETS)


@pytest.mark.parametrize("ending", [".xlsx", ".ods"])
def test_the_copy_holds_every_edit(ending):
    (file,) = sim7c.apply(f"bell{ending}", f"new{ending}", overrides=EDITS).files
    assert sim7c.load(file).digest == sim7c.load(f"bell{ending}", overrides=EDITS).digest


def test_new_rows_and_columns_go_at_the_end_and_the_notes_stay():
    sim7c.apply("bell.xlsx", "new.xlsx", overrides=EDITS)
    book = openpyxl.load_workbook("new.xlsx", read_only=True)  # This mode reads only the range that a sheet declares.
    rows = [[cell for cell in row if cell not in (None, "")] for row in book["Deck"].iter_rows(values_only=True)]
    story = book["Story"]["A1"].value
    book.close()
    assert story == "It was a dark night."
    assert rows == [
        ["My cards"],
        [*SHEETS["Deck"][1], "name", "need"],
        ["quay", "terrain", "010", "east 011, south 012", "move", 2, "paint it blue"],
        ["a spare idea"],
        ["tower", "terrain", "011", "west 010", "pray", 3, "lift bell", 2],
        ["cut this"],
        ["cave", "terrain", "012", "north 010", "=Cave"],
        ["cave", "move", 4, 0],
    ]


def test_a_merged_cell_is_refused_and_nothing_is_written(tmp_path):
    book = openpyxl.load_workbook("bell.xlsx")
    book["Deck"].merge_cells("F3:G3")
    book.save("bell.xlsx")
    with pytest.raises(sim7c.InputError, match=r"bell.xlsx: Deck!G3 is merged with other cells"):
        sim7c.apply("bell.xlsx", "new.xlsx", overrides=['cards.quay.actions.move.success=["discard 1"]'])
    assert not (tmp_path / "new.xlsx").exists()


def test_built_in_cards_can_be_changed_and_removed():
    sim7c.new("beacon.xlsx")
    cards = sim7c.load("beacon.xlsx").content.cards
    first, second, *_ = (name for name, card in cards.items() if card.kind == "advanced")
    edits = [f'cards-=["{first}"]', f"cards.{second}.price=5"]
    wanted = sim7c.load("beacon.xlsx", overrides=edits).digest
    assert sim7c.load(sim7c.apply("beacon.xlsx", "rows.xlsx", overrides=edits).path).digest == wanted
    assert sim7c.load(sim7c.export("beacon.xlsx", "new.xlsx", own=True, overrides=edits).path).digest == wanted
