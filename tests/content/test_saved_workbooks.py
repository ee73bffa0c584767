"""Workbooks as people really keep them: with hidden sheets, checkboxes, dates, merged cells, bold text and pictures."""

import datetime
import random
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from sim7c import InputError, apply, limits, load
from sim7c.content.readers.cardsheets import read_card_sheet
from tests.support.command import CASES, sim7c
from tests.support.workbooks import part_of, rewrite, save_workbook

FILES = CASES / "files"
HEADER = ["card", "kind", "number", "action", "cost", "need", "locked", "success"]
CLIMB = ["pier", "terrain", 10, "climb", 3, 2, True, "recover 2 | lift gull"]
DIG = ["pier", None, None, "dig", 1, None, None, None]
SHEETS = {
    "Curse": [["curse", "start"], ["gull", 10]],
    "Rules": [["setting", "value"], ["include", "core"], ["revivals", 2]],
    "Cards": [HEADER, CLIMB, DIG],
}
ACTIONS = "cards.pier.actions"


@pytest.fixture(params=["gull.xlsx", "gull.ods"])
def path(request, tmp_path):
    return tmp_path / request.param


@pytest.fixture
def plain(tmp_path):
    return load(save_workbook(tmp_path / "plain.xlsx", **SHEETS)).content


def saved(path, *, hidden=(), **sheets):
    return save_workbook(path, hidden=hidden, **SHEETS | sheets)


def test_hiding_the_rules_does_not_drop_them():
    assert load(FILES / "hidden-rules.xlsx").content.rules.revivals == 2


def test_hidden_sheets_are_read(path, plain):
    assert load(saved(path, hidden=["Curse", "Rules"])).content == plain
    old = [HEADER, CLIMB]
    with pytest.raises(InputError, match=r'hidden sheet "Old": row 2, column "action": .* already'):
        load(saved(path, hidden=["Old"], Old=old))


def test_an_old_copy_of_the_rules_can_be_declared_as_the_user_s_own(path, plain):
    old = [["setting", "value"], ["own_sheets", "Lists"], ["revivals", "many"]]
    assert load(saved(path, hidden=["Old"], Rules=[*SHEETS["Rules"], ["own_sheets", "Old"]], Old=old)).content == plain


def test_very_hidden_sheets_and_hidden_rows_are_read(tmp_path, plain):
    path = saved(tmp_path / "gull.xlsx", hidden=["Rules"])
    rewrite(path, (b'state="hidden"', b'state="veryHidden"'), (b'<row r="3"', b'<row r="3" hidden="1"'))
    assert load(path).content == plain


def test_a_hidden_sheet_past_a_limit_matters_only_if_it_is_needed(path, plain):
    wide = ["x"] * (limits.SHEET_COLUMNS + 1)
    assert load(saved(path, hidden=["Wide"], Wide=[wide])).content == plain
    with pytest.raises(InputError, match="limit of 256 columns"):
        load(saved(path, hidden=["Wide"], Wide=[["card"], wide]))


def test_a_need_under_another_header_is_refused():
    assert 'unknown column "difficulty" (did you mean "need"?)' in sim7c("run", FILES / "difficulty.xlsx").refusal


@pytest.mark.parametrize(("column", "header"), [("need", "Schwierigkeit"), ("cost", "effort"), ("need", None)])
def test_small_numbers_in_an_unknown_column_may_be_a_missing_cost_or_need(path, column, header):
    cards = [[header if name == column else name for name in HEADER], CLIMB, DIG]
    with pytest.raises(InputError, match=f'did you mean "{column}"'):
        load(saved(path, Cards=cards))


@pytest.mark.parametrize(("header", "values"), [("art", ["blue", 2]), ("year", [2017, 2018]), ("#", [1, 2])])
def test_other_unknown_columns_are_only_named(path, header, values):
    rows = [[header, "card", "action", "cost"], *([value, "pier", f"a{value}", 1] for value in values)]
    assert read_card_sheet(save_workbook(path, Cards=rows)).notes == [f'{path}: ignored the column "{header}"']


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"Rules": [["rule", "number"], ["revivals", 2]]}, 'sheet "Rules": row 2: it looks like a setting'),
        ({"More": [["Card ID", "action", "cost"], ["pier", "swim", 2]]}, 'it has no column "card"'),
        ({"Rules": [["include", "core"], ["setting", "value"], ["skill_hand", 2]]}, "row 1: it looks like data"),
        ({"Cards": [CLIMB, HEADER, DIG]}, "row 1: it looks like data, but it is above the header in row 2"),
    ],
)
def test_content_that_would_be_skipped_is_refused(path, sheets, message):
    with pytest.raises(InputError, match=message):
        load(saved(path, **sheets))


def test_titles_lookup_tables_and_routes_beside_the_cards_do_no_harm(path, plain):
    cards = [["Author", "Ann"], ["Total", None, None, None, 4], HEADER, CLIMB, DIG]
    prices, trek = [["type", "cost", "need"], ["dig", 1, 2]], [["action", "draw", "need", "cost"], ["Walk", 1, 0, 1]]
    assert load(saved(path, Cards=cards, Prices=prices, Trek=trek)).content == plain


def test_a_carriage_return_is_a_line_break():
    assert load(FILES / "line-break-crlf.xlsx").digest == load(FILES / "line-break-lf.xlsx").digest


@pytest.mark.parametrize(
    ("escaped", "text"), [("a_x0009_b", "a\tb"), ("a_x005F_x000D_b", "a_x000D_b"), ("_xD83D__xDE00__x0000_", "😀")]
)
def test_excel_s_escapes_are_undone(tmp_path, escaped, text):
    path = save_workbook(tmp_path / "cards.xlsx", Cards=[["card", "name"], ["pier", "NAME"]])
    assert read_card_sheet(rewrite(path, (b"NAME", escaped.encode()))).body["cards"]["pier"]["name"] == text


def test_rows_with_only_an_unticked_box_are_empty(path, plain):
    assert sim7c("check", FILES / "checkbox-rows.toml").code == 0
    spare = [None] * HEADER.index("locked") + [False]
    assert load(saved(path, Cards=[HEADER, CLIMB, spare, DIG, spare, spare])).content == plain


def test_strict_open_xml_is_read_and_stays_strict_when_edited(tmp_path):
    copy = apply(FILES / "strict.xlsx", tmp_path, overrides=[f"{ACTIONS}.climb.cost=[1,2,3,4]"]).path
    assert load(copy).content.cards["pier"].actions["climb"].cost == [1, 2, 3, 4]
    assert b"schemas.openxmlformats.org" not in part_of(copy, "sheet3.xml$")


def test_an_id_that_became_a_date_is_refused_at_its_cell():
    assert 'row 3, column "card": the spreadsheet has turned Cards!A3' in sim7c("check", FILES / "date.xlsx").refusal


@pytest.mark.parametrize("value", [datetime.date(2026, 1, 2), datetime.time(1, 30)])
@pytest.mark.parametrize(("index", "cell"), [(0, "A3"), (3, "D3"), (4, "E3")])
def test_a_date_or_time_is_refused_in_any_column(path, value, index, cell):
    with pytest.raises(InputError, match=f"has turned Cards!{cell} into the date or time"):
        load(saved(path, Cards=[HEADER, CLIMB, [*DIG[:index], value, *DIG[index + 1 :]]]))


@pytest.mark.parametrize("text", ["02-Jan", "2026-01-02", "1/2/2026", "02.01.2026", "01:30:00"])
def test_an_id_that_became_a_date_is_refused_in_a_csv_file(tmp_path, text):
    (tmp_path / "cards.csv").write_text(f"card,name\n'{text},marked as text\n{text},x")
    with pytest.raises(InputError, match=r'row 3, column "card": .* turned into a date'):
        read_card_sheet(tmp_path / "cards.csv")


def merged(path, first, last, *, rows):
    """Save a workbook whose sheet Cards has these rows, with the cells from `first` to `last` merged."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(saved(path, Cards=rows))
        book["Cards"].merge_cells(None, *first, *last)
        book.save(path)
        return path
    rows = [list(row) for row in rows]
    value, rows[first[0] - 1][first[1] - 1] = rows[first[0] - 1][first[1] - 1], "MERGED"
    spans = (
        f'table:number-rows-spanned="{last[0] - first[0] + 1}" table:number-columns-spanned="{last[1] - first[1] + 1}"'
    )
    return rewrite(saved(path, Cards=rows), (b"><text:p>MERGED", f" {spans}><text:p>{value or ''}".encode()))


@pytest.mark.parametrize(
    ("first", "last", "edit", "cell"),
    [
        ((3, 5), (3, 6), "dig.need", "F3"),
        ((2, 5), (3, 5), "dig.cost", "E3"),
        ((2, 5), (3, 5), "climb.cost", "E2"),
        ((2, 5), (3, 6), "dig.need", "F3"),
    ],
)
def test_a_merged_cell_is_not_edited(path, tmp_path, first, last, edit, cell):
    merged(path, first, last, rows=SHEETS["Cards"])
    with pytest.raises(InputError, match=f"Cards!{cell} is merged with other cells"):
        apply(path, tmp_path / "copy", overrides=[f"{ACTIONS}.{edit}=5"])


def test_rows_that_share_a_merged_id_are_not_copies(path):
    rows = [["card", "name", "notes"], ["pier", "Pier", "wet"], [None, "Pier", "cold"]]
    assert read_card_sheet(merged(path, (2, 1), (3, 1), rows=rows)).body["cards"] == {"pier": {"name": "Pier"}}


def test_edited_excel_cells_stay_bold(tmp_path):
    book = openpyxl.load_workbook(path := saved(tmp_path / "gull.xlsx"))
    sheet = book["Cards"]
    sheet["E2"].font = sheet.column_dimensions["F"].font = Font(bold=True)
    sheet["H2"] = CellRichText("recover ", TextBlock(InlineFont(b=True), "2"), " | lift gull")
    book.save(path)
    edits = [f"{ACTIONS}.{edit}" for edit in ("climb.cost=4", "dig.need=1", "climb.success.1=12")]
    sheet = openpyxl.load_workbook(apply(path, tmp_path / "copy", overrides=edits).path, rich_text=True)["Cards"]
    assert [(sheet[name].value, sheet[name].font.b) for name in ("E2", "F3")] == [(4, True), (1, True)]
    assert list(sheet["H2"].value) == ["recover ", TextBlock(InlineFont(b=True), "12"), " | lift gull"]


def test_edited_opendocument_cells_stay_bold_and_repeated_neighbours_keep_their_value(tmp_path):
    two = b'<table:table-cell office:value-type="float" office:value="2"/>'
    bold = b'<table:table-cell table:style-name="bold" office:value-type="float" office:value="%d"'
    path = rewrite(
        saved(tmp_path / "gull.ods"),
        (two.replace(b"2", b"3") + two, bold % 2 + b' table:number-columns-repeated="2"/>'),
        (b"recover 2", b'recover <text:span text:style-name="T1">2</text:span>'),
    )
    edits = [f"{ACTIONS}.climb.need=4", f"{ACTIONS}.climb.success.1=12"]
    content = part_of(apply(path, tmp_path / "copy", overrides=edits).path, "content.xml")
    assert bold % 2 + b"/>" + bold % 4 in content
    assert b'recover <text:span text:style-name="T1">12</text:span> | lift gull' in content


def test_pictures_do_not_count_towards_the_size_limit_and_are_kept(path, tmp_path, plain):
    picture = random.Random(1).randbytes(1_000_000) * 12
    with zipfile.ZipFile(saved(path), "a") as archive:
        archive.writestr("Pictures/map.png" if path.suffix == ".ods" else "xl/media/image1.png", picture)
    assert load(path).content == plain
    for edit in (f"{ACTIONS}.climb.cost=4", "rules.items=1"):
        apply(path, tmp_path / "copy", overrides=[edit], force=True)
        assert part_of(tmp_path / "copy" / path.name, "png$") == picture


def test_pictures_past_their_own_limit_are_refused(path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES_WITH_PICTURES", 100_000)
    with zipfile.ZipFile(saved(path), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("map.bmp", bytes(100_000))
    with pytest.raises(InputError, match="more than the limit of 100,000 bytes, with its pictures"):
        load(path)
