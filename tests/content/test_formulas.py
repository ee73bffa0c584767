"""Editing workbooks that have formulas: which cells are refused, and which saved results the copy keeps."""

import re

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

from sim7c import InputError, apply, load, tune
from sim7c.content import places
from sim7c.content.readers.cardsheets import read_card_sheet
from sim7c.content.readers.formula_references import ReferenceResolver
from sim7c.content.readers.grids import UNCALCULATED
from sim7c.content.readers.sheetfiles import read_grids
from tests.support.command import CASES, sim7c
from tests.support.workbooks import part_of, rewrite, save_workbook, with_saved_results

FILES = CASES / "files"
EVERYTHING = None


def actions(formula):
    """Return a sheet whose costs are in C2 to C5, and whose cell D3 holds the formula."""
    needs = [1, formula, 1, 1]
    return [["card", "action", "cost", "need"], *(["pier", f"a{row}", 2, need] for row, need in enumerate(needs, 2))]


def locked_costs(path):
    """Return the rows of the costs on the sheet Acts that cannot be edited, or EVERYTHING."""
    inputs = read_card_sheet(path).formula_inputs
    return (
        EVERYTHING
        if inputs.untraceable
        else sorted(row for _, row, column in inputs.used_by if column == 3 and row > 1)
    )


@pytest.mark.parametrize(
    ("formula", "rows"),
    [
        ("=1+2", []),
        ('=IF(TRUE,LEN("C2"),0)', []),
        ("=C2+$C$5", [2, 5]),
        ("=SUM(acts!C3:C4)", [3, 4]),
        ("=MAX(C:C)", [2, 3, 4, 5]),
        ("=MAX(4:4)", [4]),
        ("='Ann''s sums'!A1", [4]),
        ("=SUM(First:Last!C2)", [2]),
        ("=SUM('Ann''s sums:Last'!A1)", [4]),
        ("=Base", [2]),
        ("=Shadowed", [3]),
        ("=Last!Shadowed", [4]),
        ("=Doubled", [2]),
        ("=Circular", []),
        ("=Relative", [2, 3, 4, 5]),
        ("=Deeds[[#This Row],[cost]]+1", [3]),
        ("=[@cost]", [3]),
        ("=SUM(deeds[Cost])", [2, 3, 4, 5]),
        ("=COUNTA(Deeds[[card]:[action]])", []),
        ("=COUNTA(Deeds[[#This Row],[action]:[need]])", [3]),
        ("=ROWS(Deeds[])", [2, 3, 4, 5]),
        ("=Last!B2", [4, 5]),
        ("=SUM(_xlfn.ANCHORARRAY(Last!B1))", [4, 5]),
        ("=_xlfn.LET(_xlpm.x,C5,_xlpm.x+1)", [5]),
        ("=SUMIF(B2:B3,B2,C2:C3)", [2, 3]),
        ("=SUMIF(B2:B5,B2,C2)", EVERYTHING),
        ('=INDIRECT("C"&2)', EVERYTHING),
        ("=OFFSET(A2,0,2)", EVERYTHING),
        ("=Moving", EVERYTHING),
        ("=SUM(B2:INDEX(D:D,2))", EVERYTHING),
        ("=RANDBETWEEN(1,3)", EVERYTHING),
        ("=[1]Other!A1", EVERYTHING),
        ("=MyMacro()", EVERYTHING),
        ("=Undefined", EVERYTHING),
    ],
)
def test_the_cells_that_an_excel_formula_depends_on(tmp_path, formula, rows):
    sheets = {"First": [], "Acts": actions(formula), "Ann's sums": [["=A2*2"], ["=Acts!C4"], ["=NOW()"]], "Last": []}
    book = openpyxl.load_workbook(path := save_workbook(tmp_path / "cards.xlsx", **sheets))
    book["Acts"].add_table(Table(displayName="Deeds", ref="A1:D5"))
    book["Last"]["B1"] = ArrayFormula("B1:B2", "=Acts!C4:C5")
    for scope, name, text in [
        (book, "Base", "Acts!$C$2"),
        (book, "Doubled", "Base*2"),
        (book, "Circular", "Circular+1"),
        (book, "Relative", "Acts!$C1"),
        (book, "Moving", "OFFSET(Acts!$A$1,1,2)"),
        (book, "Shadowed", "Acts!$C$5"),
        (book["Acts"], "Shadowed", "Acts!$C$3"),
        (book["Last"], "Shadowed", "Acts!$C$4"),
    ]:
        scope.defined_names[name] = DefinedName(name, attr_text=text)
    book.save(path)
    assert locked_costs(with_saved_results(path, 1)) == rows


@pytest.mark.parametrize(
    ("formula", "rows"),
    [
        ('=IF(TRUE();LEN("[.C2];");0)', []),
        ("=[.C2]+[.$C$5]", [2, 5]),
        ("=SUM([$Acts.C3:.C4])", [3, 4]),
        ("=MAX([.C:.C])", [2, 3, 4, 5]),
        ("=[$'Sums. More'.A1]", [4]),
        ("=SUM([$First.C2:$Last.C2])", [2]),
        ("=base+own", [2, 3]),
        ("=doubled", [2]),
        ('=INDIRECT("C2")', EVERYTHING),
        ("=['file:///other.ods'#$Sheet1.A1]", EVERYTHING),
    ],
)
def test_the_cells_that_an_opendocument_formula_depends_on(tmp_path, formula, rows):
    sheets = {"First": [], "Acts": actions(formula), "Sums. More": [["=[.A2]*2"], ["=[$Acts.C4]"]], "Last": []}
    own = b'<table:named-range table:name="own" table:cell-range-address="$Acts.$C$3"/>'
    shared = b"""<table:named-range table:name="base" table:cell-range-address="$Acts.$C$2"/>
        <table:named-range table:name="own" table:cell-range-address="$Acts.$C$5"/>
        <table:named-expression table:name="doubled" table:expression="of:=base*2"/>"""
    names = b"<table:named-expressions>%s</table:named-expressions>"
    path = rewrite(
        save_workbook(tmp_path / "cards.ods", **sheets),
        (b'table:name="Acts">', b'table:name="Acts">' + names % own),
        (b"</office:spreadsheet>", names % shared + b"</office:spreadsheet>"),
    )
    assert locked_costs(with_saved_results(path, 1)) == rows


def test_a_formula_that_was_filled_down_depends_on_its_own_row(tmp_path):
    rows = actions("=C3+1")
    rows[4][3] = "=FILLED"
    path = rewrite(
        with_saved_results(save_workbook(tmp_path / "cards.xlsx", Acts=rows), 3),
        (b"<f>C3+1</f>", b'<f t="shared" si="0" ref="D3:D5">C3+1</f>'),
        (b"<f>FILLED</f>", b'<f t="shared" si="0"/>'),
    )
    assert locked_costs(path) == [3, 5]


def test_dropping_results_keeps_shared_and_array_formulas_intact(tmp_path):
    sums = [["=SHARED", "=ARRAY"], ["=FILLED", 7]]
    rows = [["card", "kind", "number", "action", "cost"], ["pier", "terrain", 10, "dig", 1]]
    path = save_workbook(tmp_path / "gull.xlsx", Curse=[["curse", "start"], ["gull", 10]], Acts=rows, Sums=sums)
    formulas = {
        b"<f>SHARED</f>": b'<f t="shared" si="0" ref="A1:A2">Acts!E1</f>',
        b"<f>FILLED</f>": b'<f t="shared" si="0"/>',
        b"<f>ARRAY</f>": b'<f t="array" ref="B1:B2">Acts!E1:E2</f>',
    }
    rewrite(with_saved_results(path, 7), *formulas.items())
    xml = part_of(apply(path, tmp_path / "copy", overrides=["cards.pier.actions.dig.cost=2"]).path, "sheet3.xml$")
    assert all(formula in xml for formula in formulas.values()) and b"<v>" not in xml


def test_a_formula_that_shows_an_empty_row_counts_as_read(tmp_path):
    path = save_workbook(tmp_path / "cards.xlsx", Acts=[*actions(1), ['=IF(C4>5,"extra","")']])
    assert locked_costs(rewrite(path, (b'<c r="A6">', b'<c r="A6" t="str">'))) == [4]


def test_each_formula_of_a_long_chain_is_followed_once(tmp_path, monkeypatch):
    followed = []
    references = ReferenceResolver.references
    monkeypatch.setattr(
        ReferenceResolver, "references", lambda self, formula: followed.append(formula) or references(self, formula)
    )
    chain = [["=Acts!C2"], *([f"=SUM(A1:A{row})"] for row in range(1, 500))]
    path = save_workbook(tmp_path / "cards.xlsx", Acts=actions("=Chain!A500"), Chain=chain)
    assert locked_costs(with_saved_results(path, 1)) == [2]
    assert len(followed) == 501


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("feeds.xlsx", "beach.actions.move.cost=4", "Actions!D3 is used by the formula in Actions!D"),
        ("feeds.xlsx", "heath.actions.move.cost=4", "Actions!D4 holds a formula"),
        ("table-feeds.xlsx", "wreck.actions.dive.cost=4", "Actions!D6 is used by the formula in Actions!E6"),
        ("table-formula.xlsx", "pier.actions.climb.cost=7", "Cards!E3 is used by the formula in Cards!F3"),
        ("array-formula.xlsx", "pier.actions.climb.cost=7", "Cards!E3 is filled by an array formula"),
        ("array-formula.xlsx", "pier.actions.climb.need=7", "Cards!F3 is used by the formula in Cards!E"),
        ("hmerge.xlsx", "beach.actions.move.need=2", "Actions!E3 is merged with other cells"),
    ],
)
def test_an_edit_that_a_spreadsheet_would_undo_or_spread_is_refused(tmp_path, name, edit, message):
    assert message in sim7c("apply", FILES / name, tmp_path / "copy", "--set", f"cards.{edit}").refusal
    assert not (tmp_path / "copy").exists()


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("table-formula.xlsx", "cards.pier.actions.search.cost=7"),
        ("named-range.ods", "cards.pier.actions.climb.cost=7"),
        ("chain2000.xlsx", "cards.beach.actions.move.cost=4"),
    ],
)
def test_the_formulas_that_are_not_read_lose_their_results(tmp_path, name, edit):
    copy = apply(FILES / name, tmp_path, overrides=[edit]).path
    assert load(copy).content == load(FILES / name, overrides=[edit]).content
    (stats,) = (grid for grid in read_grids(copy, len) if grid.name == "Stats")
    assert {stats.lines[row][column - 1] for row, column in stats.formulas} == {UNCALCULATED}


@pytest.mark.parametrize("name", ["cards.xlsx", "cards.ods"])
def test_a_formula_that_cannot_be_traced_locks_every_sheet_but_only_if_it_is_read(tmp_path, name):
    main, edit = tmp_path / "main.toml", "cards.pier.actions.swim.cost=5"
    main.write_text(f'format = 1\ninclude = ["core", "{name}", "more.csv"]\ncards.pier = {{kind="terrain", number=10}}')
    (tmp_path / "more.csv").write_text("card,action,cost\npier,swim,1")
    rows = [["card", "action", "cost"], ["pier", "dig", '=INDIRECT("A9")']]
    with_saved_results(save_workbook(tmp_path / name, Acts=rows), 1)
    with pytest.raises(InputError, match=r"more\.csv: cell C2 may be used by the formula in .*: Acts!C2"):
        apply(main, tmp_path / "copy", overrides=[edit])
    rows = [["card", "action", "cost", "mine"], ["pier", "dig", 1, '=INDIRECT("A9")']]
    with_saved_results(save_workbook(tmp_path / name, Acts=rows), 99)
    copy = apply(main, tmp_path / "copy", overrides=[edit, "cards.pier.actions.dig.cost=4"])
    assert read_grids(tmp_path / "copy" / name, len)[0].lines[2] == ["pier", "dig", "4", UNCALCULATED]
    assert load(copy.path).amounts("cards.pier.actions.swim.cost") == {"cards.pier.actions.swim.cost": 5}


def test_tune_leaves_out_what_cannot_be_edited_and_says_why(tmp_path, caplog):
    result = tune(FILES / "table-feeds.xlsx", exclude="areas.*", target=0.5, budget=1, games=50, apply=tmp_path)
    assert not {"cards.wreck.actions.dive.cost", "cards.beacon.actions.light.cost"} & set(result.changes)
    assert re.search(r"leaves out .*dive\.cost \(.*Actions!D6 is used by the formula in Actions!E6", caplog.text)
    assert load(result.applied[0]).content == result.scenario.content
    assert b"Acts[[#This Row],[cost]]+1</f><v>4</v>" in part_of(result.applied[0], "sheet3.xml$")


def test_tune_refuses_a_named_value_that_feeds_a_formula():
    refusal = sim7c("tune", FILES / "feeds.xlsx", "--vary", "cards.beach.actions.move.cost=1..12").refusal
    assert "none of the values to vary can be edited" in refusal and "Actions!D3 is used by the formula" in refusal


def test_a_formula_may_be_overridden_by_a_tuned_overlay():
    provenance, formula = load(FILES / "feeds.xlsx").provenance, ("cards", "heath", "actions", "move", "cost")
    assert places.tunable(provenance, [formula], in_place=False) == [formula]
    with pytest.raises(InputError, match="Actions!D4 holds a formula"):
        places.tunable(provenance, [formula], in_place=True)
