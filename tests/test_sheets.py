"""The table reader takes files as people save them, and refuses what it would have to guess."""

import zipfile

import openpyxl
import pytest

from sim7c import InputError, limits
from sim7c.content.faces import Face
from sim7c.content.routes import read_route
from sim7c.content.sheets import Row, read_tables

CLEAN = "action,draw,need,retry\nCafé,3,2,yes\nWalk,1,0,no\n"
ROWS = [["action", "draw", "need", "retry"], ["Café", 3, 2.0, True], ["Walk", "1", None, False]]
MEANT = [("Café", 3, 2, True), ("Walk", 1, 0, False)]


def read(path, **options):
    return [(step.action, step.draw, step.need, step.retry) for step in read_route(path, **options).steps]


def saved(folder, text, encoding="utf-8"):
    path = folder / "route.csv"
    path.write_bytes(text.encode(encoding))
    return path


def workbook(folder, change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(folder / "route.xlsx")
    return folder / "route.xlsx"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(("delimiter", "line_end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
def test_encodings_delimiters_and_line_ends(tmp_path, encoding, delimiter, line_end):
    assert read(saved(tmp_path, CLEAN.replace(",", delimiter).replace("\n", line_end), encoding)) == MEANT


@pytest.mark.parametrize(
    "text",
    [
        "Our trek, day 1, north\n\n Action ;DRAW; Need (stars) ;Retry?\n;;;\nCafé ;3,0;2.00;X\n\nWalk;1E+00;-;\n;;;",
        "Draw\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        ',"action", "draw",need,retry,,\n,"Café", "3",+2,TRUE,,\n,Walk,1\n',
        "need,retry,draw,action\n2,1,3,Café\n# then home\nneed,retry,draw,action\n0,0,1,Walk\n",
    ],
)
def test_titles_spaces_empty_rows_and_spellings(tmp_path, text):
    assert read(saved(tmp_path, text)) == MEANT


def test_only_draw_is_required_and_other_columns_are_named(tmp_path):
    route = read_route(saved(tmp_path, 'draw,My notes,\n3,"cold,\nwet",\n'))
    assert ([(step.action, step.draw, step.repeat) for step in route.steps], route.ignored) == (
        [("Step 1", 3, 1)],
        ("My notes",),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("draw\n", "no action"),
        ("action,cards\nWalk,1", 'no row is a header with "draw"'),
        ("title\n\ndraw,need\n1,2\n2.5,1", 'row 5, column "draw": must be a whole number from 0 to 40, not "2.5"'),
        ("draw;repeat\n1;1.000", 'row 2, column "repeat": "1.000" may be a decimal or thousands'),
        ("draw,need\n,2", 'row 2, column "draw": a number is missing'),
        ("draw,retry\n1,maybe", 'row 2, column "retry"'),
        ("draw,need,Need\n1,2,3", 'row 1, column 3: "need" is there twice'),
        ("draw,penality\n1,2", 'row 1, column 2: unknown column "penality" (did you mean "penalty"?)'),
        ("draw,cards to recover\n1,2", 'did you mean "recover"'),
        ("draw,need\n3,0,2,0", 'row 2, column 3: "2" is under no header'),
        ("action,draw\nWalk,1\nTotal,1", 'row 3: "Total" looks like a sum'),
        ('draw,action\n1,"Walk\n2,Run\n', "row 2: a quote is opened and never closed"),
        ("draw\n" + "1\n" * limits.SHEET_ROWS, "limit of 20,000 rows"),
        ("draw" + ",x" * limits.SHEET_COLUMNS, "limit of 256 columns"),
        ("PK\x03\x04 cut short", "not a workbook"),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_ambiguous_is_refused_by_row_and_column(tmp_path, text, message):
    with pytest.raises(InputError, match=r"route\.csv") as refusal:
        read(saved(tmp_path, text))
    assert message in str(refusal.value)


def test_a_workbook_reads_like_the_text(tmp_path):
    assert read(workbook(tmp_path, Notes=[["to do"]], Route=[["Our trek"], [], *ROWS])) == MEANT


def test_every_sheet_can_be_read_and_one_can_be_chosen(tmp_path):
    def hide(book):
        book["Old"].sheet_state = "hidden"

    path = workbook(tmp_path, hide, North=ROWS, South=ROWS[:2], Old=ROWS)
    tables = read_tables(path, columns=["draw"], required=["draw"])
    assert [(table.sheet, len(table.rows)) for table in tables] == [("North", 2), ("South", 1)]
    assert read(path, sheet="south") == MEANT[:1]
    with pytest.raises(InputError, match='"North", "South" each have'):
        read(path)


def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path):
    path = workbook(tmp_path, lambda book: book["Route"].merge_cells("C2:C3"), Route=ROWS)
    assert [need for _, _, need, _ in read(path)] == [2, 2]


def test_a_formula_gives_its_saved_result_and_never_passes_for_empty(tmp_path):
    path = workbook(tmp_path, Route=[["draw", "need"], [3, "=1+1"]])
    with pytest.raises(InputError, match='sheet "Route": row 2, column "need": a formula with no saved result'):
        read(path)
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(tmp_path / "worked.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<v />", b"<v>2</v>").replace(b"<v></v>", b"<v>2</v>"))
    assert read(tmp_path / "worked.xlsx") == [("Step 1", 3, 2, False)]


def test_a_workbook_that_unpacks_too_large_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "large.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", b" " * (limits.WORKBOOK_BYTES + 1))
    with pytest.raises(InputError, match="unpacks to more than"):
        read(tmp_path / "large.xlsx")


def test_a_face_may_be_typed_in_lower_case_or_with_a_star():
    assert Row("cards.csv: row 2", {"face": "★ l7"}).face("face") == Face(stars=1, left=True, sevens=1)
    with pytest.raises(InputError, match='row 2, column "face": unknown face "q"'):
        Row("cards.csv: row 2", {"face": "q"}).face("face")
