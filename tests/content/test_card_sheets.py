"""Cards and actions in CSV files and workbooks."""

import csv
import io

import pytest

from sim7c import InputError, load
from sim7c.content.readers.cells import read_cell, written
from sim7c.content.readers.rows import SheetRow
from tests.support.command import LEDGE
from tests.support.workbooks import save_workbook

AS_TOML = """
[cards.020]
kind = "terrain"
number = "020"
arrows = { north = "010", east = "white 007" }
events = ["030", "031"]
resources = ["wood", "stone"]
effects = ["climb, swim: -1 card, seven = star", "prevent 102"]
actions.climb = { cost = 2, locked = true, success = ["if a >= 1: recover 2; count b", "discard 1"] }
actions.dig = { discounts = { wood = 2 } }
"""
AS_CSV = """card,kind,number,arrows,events,resources,effects,action,cost,locked,success,discounts,my notes
20,Terrain,20,"North 10, east = white 7","30, 31",wood;stone,"climb, swim: -1 card, seven = star | prevent 102",,,,,,x
20,,,,,,,climb,2.0,x,"if a >= 1: recover 2; count b
discard 1",,
020,terrain,20.0,,,,,dig,,,,wood: 2,
"""


def scenario(folder, table, *, name="cards.csv", more=""):
    if not name.endswith(".csv"):
        rows = [[int(cell) if cell.isdigit() else cell for cell in row] for row in csv.reader(io.StringIO(table))]
        save_workbook(folder / name, Sheet=rows)
    else:
        (folder / name).write_text(table, encoding="utf-8")
    (folder / "main.toml").write_text(f"format = 1\ninclude = ['{LEDGE}', '{name}']\n{more}", encoding="utf-8")
    return load(folder / "main.toml")


def assumed(loaded):
    return {one.path: list(one.plausible) for one in loaded.assumptions if one.path.startswith("cards")}


@pytest.mark.parametrize("name", ["cards.csv", "cards.xlsx", "cards.ods"])
def test_a_sheet_without_leading_zeros_says_what_toml_says(tmp_path, name):
    assert scenario(tmp_path, AS_CSV, name=name).digest == scenario(tmp_path, "card,kind", more=AS_TOML).digest


def test_a_no_break_space_is_a_space(tmp_path):
    loaded = scenario(tmp_path, "card,keywords\nshore,sea\u00a0shell")
    assert loaded.content.cards["shore"].keywords == ["sea shell"]


def test_an_accent_that_is_stored_separately_names_the_same_card(tmp_path):
    loaded = scenario(tmp_path, "card,kind,number,name\ncaf\u00e9,quest,11,\ncafe\u0301,,,Inn")
    assert loaded.content.cards["caf\u00e9"].name == "Inn"


def test_an_empty_cell_leaves_a_value_and_a_dash_clears_it(tmp_path):
    before = load(LEDGE).content.cards["shore"].actions["climb"]
    after = scenario(tmp_path, "card,action,cost,need,failure\nshore,climb,,7,-").content.cards["shore"]
    assert before.failure and after.actions["climb"] == before.model_copy(update={"need": 7, "failure": []})


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("card,action,cost\nshore,climb,two", 'row 2, column "cost": must be a whole number'),
        ("card,action,cost\n\nshore,climb,41", 'row 3, column "cost": .*limit of 40'),
        ("card,action,success\nshore,climb,count a | recuver 2", 'row 2, column "success": .*did you mean "recover"'),
        ("card,action,success\nshore,climb,lift nothing", 'row 2, column "success": .*unknown curse'),
        ("card,kind,number\nbog,terain,11", 'row 2, column "kind": .*did you mean "terrain"'),
        ("card,number\nbog,11", 'row 2: cards.bog: "kind" is missing'),
        ("card,number\nshore,ten", 'row 2, column "number": "ten" is not a card number'),
        ("card,arrows\nshore,north", 'row 2, column "arrows": cannot read "north"'),
        ("card,arrows\nshore,up 11", 'row 2, column "arrows": .*unknown value "up"'),
        ("card,name\nshore,#REF!", 'row 2, column "name": the cell holds the error #REF!'),
        ("card,name\n#N/A", 'row 2, column "card": the cell holds the error #N/A'),
        ("card,cost\nshore,2", 'row 2, column "cost": it belongs to an action'),
        ("card,action\n,climb", 'row 2, column "card": .*missing'),
        ("card,action\nshore,dig\nshore,dig", 'row 3, column "action": .*already .*row 2'),
        ("card,copies\nshore,1\nshore,2", 'row 3, column "copies": another row .*row 2'),
        ("card,action,sucess\nshore,climb,x", 'row 1, column 3: .*did you mean "success"'),
        ("card,action,cost,assumed\nshore,climb,1,cots 1 to 2", 'row 2, column "assumed": .*did you mean "cost"'),
    ],
)
@pytest.mark.parametrize(("name", "place"), [("cards.csv", "cards.csv"), ("cards.xlsx", 'cards.xlsx: sheet "Sheet"')])
def test_an_error_names_the_file_row_and_column(tmp_path, table, message, name, place):
    with pytest.raises(InputError, match=f"{place}: {message}"):
        scenario(tmp_path, table, name=name)


def test_a_mark_lapses_when_its_value_leaves_its_range(tmp_path):
    table = 'card,action,cost,need,failure,assumed\nshore,climb,9,2,discard 3,"cost 1 to 3, need 1-4, failure"'
    climb = "cards.shore.actions.climb"
    assert assumed(scenario(tmp_path, table)) == {f"{climb}.need": [1, 2, 3, 4], f"{climb}.failure.1": [2, 3, 4]}


def test_the_including_file_s_flag_and_marks_cover_a_sheet(tmp_path):
    table = "card,kind,number,copies,stand_in\nours,quest,11,2,\nreal,quest,12,,no"
    loaded = scenario(tmp_path, table, more='stand_in = true\n[assumed]\n"cards.ours.copies" = { spread = 1 }')
    assert [card.stand_in for card in loaded.content.cards.values()] == [False, True, False]
    assert assumed(loaded) == {"cards.ours.copies": [1, 2, 3]}


@pytest.mark.parametrize("key", ["cost", "need"])
@pytest.mark.parametrize("text", ["3, 4, 5, 6", "[3, 4, 5, 6]", "3,4,5,6", "3; 4; 5; 6", "3/4/5/6", "[ 3 4 5 6 ]"])
def test_a_cell_may_give_a_number_for_each_player_count(key, text):
    assert read_cell(SheetRow("row 2", {key: text}), key) == [3, 4, 5, 6]
    assert written(key, [3, 4, 5, 6]) == "3, 4, 5, 6"


@pytest.mark.parametrize(
    "effects",
    [
        ["climb: +1 success", "swim: -1 card"],
        ["after each climb: count tide; discard 1"],
        ["after each climb: count tide; if tide >= 3: discard 1", "swim: -1 card", "after each rest: count tide"],
    ],
)
def test_a_semicolon_separates_lasting_effects_unless_it_continues_one(effects):
    for text in ("; ".join(effects), written("effects", effects)):
        assert read_cell(SheetRow("row 2", {"effects": text}), "effects") == effects


@pytest.mark.parametrize(("text", "number"), [("3", 3), ("3,0", 3), ("3.0", 3), ("-", 0)])
def test_one_number_is_no_list(text, number):
    assert read_cell(SheetRow("row 2", {"cost": text}), "cost") == number


@pytest.mark.parametrize("text", ["3,5", "3, 4, x, 6", "3,,5,6", "[]", "[3, 4", "3, -4, 5, 6", "2.5, 3, 4, 5"])
def test_a_list_of_other_things_is_refused(text):
    with pytest.raises(InputError, match='row 2, column "cost": must be a whole number'):
        read_cell(SheetRow("row 2", {"cost": text}), "cost")
