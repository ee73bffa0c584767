"""The table reader takes files as people save them, and refuses what it would have to guess."""

import pytest

from sim7c import InputError, limits
from sim7c.content.language.faces import Face
from sim7c.content.readers.routes import read_route
from sim7c.content.readers.rows import SheetRow

CLEAN = "action,draw,need,retry\nCafé,3,2,yes\nWalk,1,0,no\n"
MEANT = [("Café", 3, 2, True), ("Walk", 1, 0, False)]


def read(path, **options):
    return [(step.action, step.draw, step.need, step.retry) for step in read_route(path, **options).steps]


def saved(folder, text, encoding="utf-8"):
    path = folder / "route.csv"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(("delimiter", "line_end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
def test_encodings_delimiters_and_line_ends(tmp_path, encoding, delimiter, line_end):
    assert read(saved(tmp_path, CLEAN.replace(",", delimiter).replace("\n", line_end), encoding)) == MEANT


@pytest.mark.parametrize(
    "text",
    [
        "Our trek, day 1, north\n\n Action ;DRAW; Need (stars) ;Retry?\n;;;\nCafé ;3,0;2.00;X\n\nWalk;1E+00;-;\n;;;",
        "Draw\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        CLEAN + ",,,FALSE\n,,,FAUX\n,,,☐,false\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        ',"action", "draw",need,retry,,\n,"Café", "3",+2,TRUE,,\n,Walk,1\n',
        "need,retry,draw,action\n2,1,3,Café\n# then home\nneed,retry,draw,action\n0,0,1,Walk\n",
    ],
)
def test_titles_spaces_empty_rows_and_spellings(tmp_path, text):
    assert read(saved(tmp_path, text)) == MEANT


def test_only_draw_is_required_and_other_columns_are_named(tmp_path):
    route = read_route(saved(tmp_path, 'draw,My notes,\n3,"cold,\nwet",\n'))
    assert [(step.action, step.draw, step.repeat) for step in route.steps] == [("Step 1", 3, 1)]
    assert route.notes == (f'{tmp_path / "route.csv"}: ignored the column "My notes"',)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["é", "ÉÉÉ ÀÈ", "€ 5 ½ × °", "Œuf – “big” …", "★ ☆ ✓", "日本語", "Привет"])
@pytest.mark.parametrize("draw", [3, 33])  # an even number of bytes could be UTF-16
def test_a_short_file_with_unusual_signs_is_decoded_exactly(tmp_path, encoding, name, draw):
    name = name.encode(encoding, "replace").decode(encoding)
    assert read(saved(tmp_path, f"action,draw\n{name},{draw}\n", encoding)) == [(name, draw, 0, False)]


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
        ("action,draw\n#REF!,1", 'row 2, column "action": the cell holds the error #REF!'),
        ("action,draw\nWalk,1\n#N/A", 'row 3, column "action": the cell holds the error #N/A'),
        ("draw;need\n1;#BEZUG!", 'row 2, column "need": the cell holds the error #BEZUG!'),
        ("draw,action\n1,Err:502", 'row 2, column "action": the cell holds the error Err:502'),
        ("Our trek\nAbseil,2\naction,draw\nWalk,1", "row 2: it looks like data, but it is above the header in row 3"),
        ("draw,stars\n3,2", 'row 1, column 2: unknown column "stars" (did you mean "need"?)'),
        ("draw,Erfolge\n3,2\n1,0", 'unknown column "Erfolge" (did you mean "need"?)'),
        ("draw,need,times\n3,2,4", 'unknown column "times" (did you mean "repeat"?)'),
        ("PK\x03\x04 cut short", "not a workbook"),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_ambiguous_is_refused_by_row_and_column(tmp_path, text, message):
    with pytest.raises(InputError, match=r"route\.csv") as refusal:
        read(saved(tmp_path, text))
    assert message in str(refusal.value)


def test_a_face_may_be_typed_in_lower_case_or_with_a_star():
    assert SheetRow("cards.csv: row 2", {"face": "★ l7"}).face("face") == Face(stars=1, left=True, sevens=1)
    with pytest.raises(InputError, match='row 2, column "face": unknown face "q"'):
        SheetRow("cards.csv: row 2", {"face": "q"}).face("face")


def test_other_rows_above_the_header_are_named_and_a_title_is_not(tmp_path):
    route = read_route(saved(tmp_path, "Our trek\nAuthor,Ann\naction,draw\nWalk,1"))
    assert route.notes == (f"{tmp_path / 'route.csv'}: ignored the row 2, above the header in row 3",)
