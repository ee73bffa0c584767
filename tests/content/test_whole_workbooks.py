"""A whole curse in one workbook: read from sheets, written by `new` and `export`, and edited by `apply`."""

import openpyxl
import pytest

from sim7c import apply, check, export, load, new, run
from sim7c.content.readers.sources import shipped_curses
from tests.support.command import CASES, sim7c
from tests.support.workbooks import save_workbook

SHEETS = {
    "Curse": [
        ["Curse", "Name", "Start", "Route", "Checks"],
        ["isle", "The isle", 10, "shore.climb", "wins 50% | length 5"],
    ],
    "Map": [
        ["card", "kind", "number", "area", "action", "cost", "success"],
        ["shore", "terrain", 10, "coast", "climb", 2, "lift isle"],
    ],
    "Fog": [["area", "cost", "need", "forbids", "assumed"], ["coast", "1, 2, 2, 3", 1, "swim", "need 0 to 2"]],
    "People": [
        ["character", "name", "effects", "action", "cost", "success", "notes"],
        ["ada", "Ada", "climb: +1 success", None, None, None, "mine"],
        ["ada", None, None, "pray", 1, "recover 2"],
    ],
    "Rules": [
        ["setting", "value"],
        ["include", "-"],
        ["Skill hand", "4, 3, 2, 1"],
        ["saving", "no"],
        ["strain", -5],
        ["deck.common.*L", 6],
        ["modes.easy.revivals", 2],
        ["agents.steady.caution", "1,5"],
        ["action_types", "whistle, hum"],
    ],
}
AS_TOML = """
format = 1
include = []
action_types = ["whistle", "hum"]
rules = { skill_hand = [4, 3, 2, 1], saving = false, strain = -5 }
deck.common = { "*L" = 6 }
modes.easy.revivals = 2
agents.steady.caution = 1.5
curses.isle = { name = "The isle", start = "010", route = ["shore.climb"], checks = ["wins 50%", "length 5"] }
cards.shore = {kind = "terrain", number = "010", area = "coast", actions.climb = {cost = 2, success = ["lift isle"]}}
areas.coast = { forbids = ["swim"], explore = { cost = [1, 2, 2, 3], need = 1 } }
characters.ada = { name = "Ada", effects = ["climb: +1 success"], actions.pray = { cost = 1, success = ["recover 2"] } }
assumed."areas.coast.explore.need".range = [0, 2]
"""


@pytest.mark.parametrize("name", ["isle.xlsx", "isle.ods"])
def test_sheets_say_what_the_toml_file_says(tmp_path, name):
    (tmp_path / "isle.toml").write_text(AS_TOML)
    book, text = load(save_workbook(tmp_path / name, **SHEETS)), load(tmp_path / "isle.toml")
    assert (book.curses, book.content, set(book.assumptions)) == (("isle",), text.content, set(text.assumptions))
    assert book.provenance.notes == []
    edits = ["areas.coast.explore.cost.2=4", "rules.saving=true", "characters.ada.actions.pray.success.1=3"]
    (copy,) = apply(tmp_path / name, tmp_path / "copy", overrides=edits).files
    assert (copy.name, load(copy).content) == (name, book.changed(edits).content)


@pytest.mark.parametrize(
    ("sheet", "row", "said"),
    [
        ("Rules", ["savng", "no"], 'sheet "Rules": row 10, column "value": unknown key "savng"'),
        ("Rules", ["saving", "yes"], 'row 10, column "value": another row gives a different value'),
        ("Rules", ["items", "many"], 'row 10, column "value": must be a whole number'),
        ("Rules", [None, 3], "the setting's name is missing"),
        ("Rules", ["rules.items", "[1, 2"], "a bracket or a quote"),
        ("Curse", ["other", None, 99], 'sheet "Curse": row 3, column "start": curses.other.start: no terrain'),
        ("Fog", [None, 1], "the area's ID is missing"),
    ],
)
def test_a_fault_is_named_at_its_cell(tmp_path, sheet, row, said):
    path = save_workbook(tmp_path / "isle.xlsx", **SHEETS | {sheet: [*SHEETS[sheet], row]})
    assert said in sim7c("run", path).refusal


def test_without_a_curse_sheet_a_sheet_of_areas_must_be_declared(tmp_path):
    save_workbook(tmp_path / "cards.xlsx", Map=SHEETS["Map"], Fog=[["area", "cost"], ["coast", 9]])
    (tmp_path / "isle.toml").write_text(
        'format = 1\ninclude = ["cards.xlsx"]\n[areas.coast]\n[curses.isle]\nstart = 10'
    )
    assert 'sheet "Fog": row 1: a sheet of this kind is read only' in sim7c("check", tmp_path / "isle.toml").refusal
    (tmp_path / "mine.toml").write_text('format = 1\ninclude = ["isle.toml"]\nown_sheets = ["Fog"]')
    assert load(tmp_path / "mine.toml").content.areas["coast"].explore.cost == 0


def test_the_template_runs_at_once_and_has_notes_and_lists(tmp_path):
    path = new(tmp_path / "beacon.xlsx").path
    checked = check(path)
    assert (checked.findings, checked.input_notes) == ((), [])
    assert checked.scenario.content == load(new(tmp_path / "beacon.toml").path).content
    assert run(path, games=50).summary["wins"][0]
    book = openpyxl.load_workbook(path)
    visible = [sheet for sheet in book if sheet.sheet_state == "visible"]
    assert [sheet.title for sheet in visible] == ["Curse", "Cards", "Actions", "Areas", "Characters", "Rules"]
    assert all(len(head.comment.text) > 10 for sheet in visible for head in sheet[1])
    lists = {
        book["Cards"].cell(1, min(rule.sqref.ranges).min_col).value: rule.formula1
        for rule in book["Cards"].data_validations.dataValidation
    }
    assert "terrain,obstacle" in lists["kind"] and lists["area"].startswith("Areas!") and lists["wind"] == '"yes,no"'
    assert book["Cards"].max_row < 12


def test_an_edit_with_no_cell_goes_into_an_overlay(tmp_path, caplog):
    path, edits = new(tmp_path / "beacon.xlsx").path, ["cards.beach.actions.move.cost=3", "rules.items=1"]
    written = apply(path, tmp_path / "copy", overrides=edits)
    assert [file.name for file in written.files] == ["edits.toml", "beacon.xlsx"]
    assert (
        load(written.path).content == load(path, overrides=edits).content and "no cell for rules.items" in caplog.text
    )


@pytest.mark.parametrize("out", ["folder", "one.xlsx"])
def test_an_export_can_leave_out_what_is_shipped(tmp_path, out):
    edits = ["cards.meat.durability=2", "rules.items=3", "deck.common.*+=1", "modes.easy.revivals=2"]
    original = load(CASES / "bell" / "bell.toml", overrides=edits)
    copy = load(export(original, tmp_path / out, own=True).path)
    assert (copy.content, set(copy.assumptions)) == (original.content, set(original.assumptions))
    own = {name for source in copy.provenance.sources if source.path for name in source.body.get("cards", {})}
    assert {"belfry", "meat"} <= own and "fish" not in own and len(own) == 35


def test_a_shipped_curse_fits_into_one_workbook(tmp_path):
    original = load(shipped_curses()[0])
    copy = load(export(original, tmp_path / "all.xlsx").path)
    assert (copy.curses, copy.content) == (original.curses, original.content)
    assert not any(source.label.startswith("base") for source in copy.provenance.sources)
