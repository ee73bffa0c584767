"""xlsx and ods workbooks: sheets, formulas, errors and merged cells."""

import zipfile

import pytest

from sim7c import InputError, limits
from sim7c.content.language.header import OwnParts
from sim7c.content.readers.cardsheets import read_card_sheet
from sim7c.content.readers.routes import read_route
from tests.support.command import CASES
from tests.support.workbooks import rewrite, save_workbook

ROWS = [["action", "draw", "need", "retry"], ["Café", 3, 2.0, True], ["Walk", "1", None, False]]
MEANT = [("Café", 3, 2, True), ("Walk", 1, 0, False)]
CALCULATED = (b' fullCalcOnLoad="1"', b"")


@pytest.fixture(params=["route.xlsx", "route.ods"])
def path(request, tmp_path):
    return tmp_path / request.param


def read(path, **options):
    return [(step.action, step.draw, step.need, step.retry) for step in read_route(path, **options).steps]


def with_results(folder, *results):
    """A route whose needs are formulas with these results, as a library saves it."""
    path = save_workbook(folder / "route.xlsx", Route=[["draw", "need"], *([3, f"={one}"] for one in results)])
    return rewrite(path, *((b"<f>%d</f><v/>" % one, b"<f>%d</f><v>%d</v>" % (one, one)) for one in results))


def test_a_workbook_reads_like_the_text_and_other_sheets_are_named(path):
    save_workbook(path, hidden=["Old"], Notes=[["to do"]], Route=[["Our trek"], [], *ROWS], Old=ROWS, Empty=[])
    assert read(path) == MEANT
    assert read_route(path).notes == (
        f'{path}: ignored the sheet "Notes" (no column "draw")',
        f'{path}: ignored the hidden sheet "Old"',
    )
    assert read_route(path, ignored=OwnParts(own_sheets=["notes", "Old"])).notes == ()


def test_one_of_several_sheets_must_be_chosen(path):
    save_workbook(path, North=ROWS, South=ROWS[:2])
    assert read(path, sheet="south") == MEANT[:1]
    with pytest.raises(InputError, match='"North", "South" each have'):
        read(path)


def test_a_formula_with_no_result_never_passes_for_empty(path):
    with pytest.raises(InputError, match='sheet "Route": row 2, column "need": a formula with no saved result'):
        read(save_workbook(path, Route=[["draw", "need"], [3, "=1+1"]]))


@pytest.mark.parametrize("saved", [b'<c r="B2" t="str"><f>C2</f></c>', b'<c r="B2"><f>C2</f><v>0</v></c>'])
def test_an_uncalculated_formula_in_a_card_workbook(tmp_path, saved):
    path = save_workbook(tmp_path / "cards.xlsx", Cards=[["card", "name"], ["shore", "=C2"]])
    with pytest.raises(InputError, match='row 2, column "name": a formula with no saved result'):
        read_card_sheet(rewrite(path, (b'<c r="B2"><f>C2</f><v/></c>', saved)))


def test_formulas_and_errors_in_a_column_that_is_not_read_do_no_harm(path):
    save_workbook(path, Route=[["draw", "mine"], [3, "=1+1"], [1, "#REF!"]])
    assert read(path) == [("Step 1", 3, 0, False), ("Step 2", 1, 0, False)]


def test_a_formula_gives_its_saved_result(tmp_path):
    assert read(with_results(tmp_path, 2)) == [("Step 1", 3, 2, False)]


def test_a_result_of_0_counts_only_if_the_workbook_was_calculated(tmp_path):
    path = with_results(tmp_path, 0)
    with pytest.raises(InputError, match='row 2, column "need": a formula with no saved result'):
        read(path)
    assert read(rewrite(path, CALCULATED)) == [("Step 1", 3, 0, False)]
    assert read_route(path).notes == ()


def test_a_result_of_0_among_others_that_a_library_saved_is_refused(tmp_path):
    with pytest.raises(InputError, match='row 3, column "need": a formula with no saved result'):
        read(with_results(tmp_path, 2, 0))


def test_results_that_excel_marks_as_outdated_are_refused(tmp_path):
    path = rewrite(with_results(tmp_path, 2), (b'fullCalcOnLoad="1"', b'calcMode="manual" calcCompleted="0"'))
    with pytest.raises(InputError, match='row 2, column "need": a formula with no saved result'):
        read(path)


def test_a_route_on_a_hidden_sheet_is_read_if_it_is_chosen_or_the_only_one(path):
    assert read(save_workbook(path, hidden=["Trek"], Notes=[["to do"]], Trek=ROWS)) == MEANT
    assert read(save_workbook(path, hidden=["Trek"], Other=ROWS[:2], Trek=ROWS), sheet="Trek") == MEANT


def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path):
    merged = b'</sheetData><mergeCells><mergeCell ref="C2:C3"/></mergeCells>'
    path = rewrite(save_workbook(tmp_path / "route.xlsx", Route=ROWS), (b"</sheetData>", merged))
    assert [need for _, _, need, _ in read(path)] == [2, 2]


def test_a_wrongly_stated_size_loses_no_cell(tmp_path):
    assert read(rewrite(save_workbook(tmp_path / "route.xlsx", Route=ROWS), (b'ref="A1:D3"', b'ref="A1"'))) == MEANT


def test_rows_out_of_order_are_refused_and_not_dropped(tmp_path):
    path = rewrite(save_workbook(tmp_path / "route.xlsx", Route=ROWS), (b'<row r="2"', b'<row r="9"'))
    with pytest.raises(InputError, match="not a workbook that can be read"):
        read(path)


@pytest.mark.parametrize("name", ["libreoffice.ods", "libreoffice.xlsx"])
def test_what_libreoffice_saves(name):
    """The sheet Route has a merged cell, a comment, equal neighbours, and formulas that give 4, 0 and no text."""
    meant = [("Climb up", 3, 3, True), ("Swim", 4, 3, False), ("Walk", 1, 0, False), ("Step 4", 1, 0, False)]
    assert read(CASES / name, sheet="Route") == meant
    assert read_route(CASES / name, ignored=OwnParts(own_sheets=["Errors"])).notes == (
        f'{CASES / name}: ignored the hidden sheet "Old"',
    )
    with pytest.raises(InputError, match='sheet "Errors": row 2, column "action": the cell holds the error #DIV/0!'):
        read(CASES / name, sheet="Errors")


def test_a_workbook_that_unpacks_too_large_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "large.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", b" " * (limits.WORKBOOK_BYTES + 1))
    with pytest.raises(InputError, match="unpacks to more than"):
        read(tmp_path / "large.xlsx")
