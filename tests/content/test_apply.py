"""Edits written back: into cells and lines of a copy, or into an overlay that changes one amount."""

import shutil
import zipfile

import openpyxl
import pytest

from sim7c import InputError, apply, check, compare, load, run, tune
from sim7c.content.readers.sheetfiles import read_grids
from sim7c.content.writers.overlay import overlay
from tests.support.command import CASES, LEDGE, ledge_with, sim7c
from tests.support.ledges import CLIMB, PATHS, rate, small
from tests.support.workbooks import save_workbook

RING = "cards.belfry.actions.ring"
ROWS = [
    ["card", "action", "cost", "need", "failure", "mine"],
    ["shore", "swim", 2, None, "discard 1|count slips", "=C2*2"],
    ["shore", "dig", 1, 1, None, "ünïcode, kept"],
]


@pytest.fixture
def bell(tmp_path):
    return shutil.copytree(CASES / "bell", tmp_path / "bell") / "bell.toml"


def cells_of(path):
    book = openpyxl.load_workbook(path)
    cells = [(sheet.title, cell) for sheet in book for row in sheet.rows for cell in row]
    return {f"{title}!{cell.coordinate}": (cell.value, cell.font.b) for title, cell in cells}


def changed_cells(old, new):
    before, after = cells_of(old), cells_of(new)
    return {name: after[name][0] for name in before | after if before.get(name) != after[name]}


def with_sheet(folder, name):
    path = folder / "main.toml"
    path.write_text(f'format = 1\ninclude = ["small.toml", "{name}"]\nown_columns = ["mine"]\n')
    small(folder)
    return path


def test_only_the_edited_cells_and_lines_change_and_the_originals_stay(bell, tmp_path):
    bell.write_bytes(bell.read_bytes().replace(b"cost = 1 }", b"cost = 1 }  # thin fog").replace(b"\n", b"\r\n"))
    originals = {path: path.read_bytes() for path in bell.parent.iterdir()}
    edits = [f"{RING}.cost=[4,5,6,7]", f"{RING}.failure.1=5", "cards.landing.actions.move.need=1"]
    edits += ["areas.saltings.explore.cost=3"]
    written = apply(bell, tmp_path / "copy", overrides=edits)
    assert [file.name for file in written.files] == ["bell.toml", "cards.xlsx"]
    assert written.path.read_bytes() == originals[bell].replace(b"cost = 1 }", b"cost = 3 }")
    assert changed_cells(bell.with_name("cards.xlsx"), written.files[1]) == {
        "Actions!D29": "4, 5, 6, 7",
        "Actions!K29": "discard 5 | take 103",
        "Actions!E2": 1,
    }
    with zipfile.ZipFile(bell.with_name("cards.xlsx")) as old, zipfile.ZipFile(written.files[1]) as new:
        assert {name for name in old.namelist() if old.read(name) != new.read(name)} <= {
            "xl/worksheets/sheet3.xml",
            "xl/workbook.xml",
        }
    assert load(written.path).content == load(bell, overrides=edits).content
    assert originals == {path: path.read_bytes() for path in bell.parent.iterdir()}
    assert "--force" in sim7c("apply", bell, tmp_path / "copy", "--set", edits[0]).refusal
    assert "never altered" in sim7c("apply", bell, bell.parent, "--set", edits[0], "--force").refusal


@pytest.mark.slow
def test_one_command_levels_every_player_count_with_printable_costs(bell, tmp_path):
    result = sim7c(
        "tune", bell, "--players=1-4", "--target=0.6", "--tolerance=0.03", "--apply", tmp_path / "t", "--json"
    ).json
    assert result["reached"]
    for costs in (value if isinstance(value, list) else [value] for value in result["changes"].values()):
        assert costs in (sorted(costs), sorted(costs, reverse=True)) and max(costs) <= 9
    rates = run(result["applied"][0], players="1-4", games=4000, seed=77).summary
    assert ((rates["high"] >= 0.57) & (rates["low"] <= 0.63)).all()
    named = {edit["source"].rpartition(" ")[2] for edit in result["edits"] if "xlsx" in edit["source"]}
    assert named == changed_cells(bell.with_name("cards.xlsx"), result["applied"][1]).keys() != set()


@pytest.mark.parametrize("name", ["cards.xlsx", "cards.ods"])
def test_a_workbook_keeps_its_other_cells(tmp_path, name):
    main = with_sheet(tmp_path, save_workbook(tmp_path / name, Actions=ROWS, Other=[["kept", 1]]).name)
    edits = [f"cards.shore.actions.swim.{edit}" for edit in ("cost=5", "need=2", "failure.1=3")]
    old, new = (
        read_grids(path, len) for path in (tmp_path / name, apply(main, tmp_path / "copy", overrides=edits).files[-1])
    )
    old[0].lines[2][2:5] = "5", "2", "discard 3|count slips"
    assert [(grid.name, grid.lines, grid.formulas) for grid in new] == [
        (grid.name, grid.lines, grid.formulas) for grid in old
    ]


@pytest.mark.parametrize(
    ("encoding", "delimiter", "end"), [("utf-8-sig", ";", "\r\n"), ("cp1252", ",", "\n"), ("utf-16", "\t", "\r")]
)
def test_a_text_file_keeps_every_other_byte(tmp_path, encoding, delimiter, end):
    def saved(cost, tail):
        lines = [
            "card,mine,action,cost,need",
            '"shore","café ""x""\n1\x01 2",dig,1,1',
            "",
            f"shore, y,swim,{cost}{tail}",
        ]
        return (end.join(lines) + end).replace(",", delimiter).replace("\x01", ",").encode(encoding)

    (tmp_path / "cards.csv").write_bytes(saved(2, ""))
    edits = ["cards.shore.actions.swim.cost=[1,2,3,4]", "cards.shore.actions.swim.need=2"]
    copy = apply(with_sheet(tmp_path, "cards.csv"), tmp_path / "copy", overrides=edits).files[-1]
    listed = "1\x01 2\x01 3\x01 4"
    assert copy.read_bytes() == saved(f'"{listed}"' if delimiter == "," else listed, ",2")


def test_a_value_of_a_shipped_pack_is_added_to_the_main_file(bell, tmp_path):
    edits = ["cards.meat.actions.eat.success.1=8", "rules.items=3", "deck.common.*+=2", "cards.meat.durability=2"]
    written = apply(bell, tmp_path / "copy", overrides=edits)
    assert set(bell.read_text().splitlines()) <= set(written.path.read_text().splitlines())
    again = apply(
        written.path, tmp_path / "again", overrides=["cards.meat.actions.eat.success.1=9", "deck.common.*-=1"]
    )
    assert (
        load(again.path).content
        == load(bell, overrides=[*edits, "cards.meat.actions.eat.success.1=9", "deck.common.*-=1"]).content
    )
    shipped = apply("dark-chest", tmp_path / "shipped", overrides=edits)
    assert load(shipped.path).content == load("dark-chest", overrides=edits).content


def test_findings_and_edits_name_their_line(tmp_path):
    path = small(tmp_path, '[cards.shore.actions.dig]\n# dig\nsuccess = [\n  "recover 1",\n  "take 999",\n]\n')
    line = path.read_text().splitlines().index("success = [") + 1
    assert f"small.toml: line {line}: cards.shore.actions.dig.success" in check(path).findings[0].message
    (edit,) = tune(small(tmp_path), vary=f"{PATHS['need']}=1..2", target=rate(need=1)).to_dict()["edits"]
    assert edit["source"] == f"{path}: line {path.read_text().splitlines().index('need = 2') + 1}"


@pytest.mark.parametrize(
    ("old", "new", "success", "note"),
    [
        (">= 4", ">= 6", ["count foothold", "if foothold >= 6: lift ledge", "recover 3"], ""),
        (
            '"recover 2"',
            '"recover 1"',
            ["count foothold", "if foothold >= 4: lift ledge", "recover 3"],
            '"recover 2" to "recover 1"',
        ),
        (
            '["count',
            '["discard 1", "count',
            ["discard 1", "count foothold", "if foothold >= 4: lift ledge", "recover 3"],
            "",
        ),
        (
            "cost = 3",
            "cost = 1",
            ["count foothold", "if foothold >= 4: lift ledge", "recover 3"],
            "changed from 3 to 1",
        ),
    ],
)
def test_an_overlay_changes_one_amount_and_warns_of_changes_beneath(tmp_path, old, new, success, note):
    path, over = small(tmp_path), tmp_path / "over.toml"
    over.write_text(
        overlay(load(path, overrides=[f"{PATHS['meal']}=3", f"{CLIMB}.cost=4"]), folder=tmp_path, remarks=[])
    )
    path.write_text(path.read_text().replace(old, new))
    read = load(over)
    climb = read.content.cards["shore"].actions["climb"]
    assert (climb.success, climb.cost) == (success, 4)
    assert len(read.provenance.notes) == bool(note) and note in "".join(read.provenance.notes)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (f'"{CLIMB}.success.9" = 1', "names no amount"),
        (f'"{CLIMB}.cost" = 1', "one entry of a list"),
        ('"a..b" = 1', "dotted path"),
    ],
)
def test_a_faulty_amount_is_refused(tmp_path, entry, cause):
    with pytest.raises(InputError, match=f"island.toml: amounts: .*{cause}"):
        load(ledge_with(tmp_path, f"[amounts]\n{entry}"))


def test_two_versions_are_compared_change_by_change(tmp_path):
    old = small(tmp_path)
    new = small(tmp_path, '[cards.idle]\nnumber = "090"\nkind = "quest"\n', name="new.toml")
    new.write_text(new.read_text().replace("recover 2", "recover 3").replace("discard 1", "discard 2"))
    result = compare(old, new, games=100_000)
    rows = {row["path"]: row for row in result.to_dict()["changes"]}
    meal = (rate(meal=3) - rate() + rate(meal=3, penalty=2) - rate(penalty=2)) / 2
    exact = {PATHS["meal"]: meal, PATHS["penalty"]: rate(meal=3, penalty=2) - rate() - meal, "cards.idle": 0}
    assert {path: row["difference"] for path, row in rows.items()} == pytest.approx(exact, abs=0.005)
    assert (rows["cards.idle"]["change"], rows[PATHS["meal"]]["before"]) == ("added", "recover 2")
    assert rows[PATHS["meal"]]["source"].startswith(f"{new}: line")
    assert f"3 changes. Most comes from {PATHS['meal']}" in result.findings[-1]
    assert "changes" not in compare(LEDGE, new, breakdown=False, games=10).to_dict()
