"""A curse's `route`, `avoid` and named ways: their errors, their checks, and every way of storing them."""

from pathlib import Path

import openpyxl
import pytest

import sim7c

FORK = Path(__file__).parents[1] / "cases/ways/fork.toml"
CURSE = "curses.far-beacon"
STEERED = [
    f"{CURSE}.route=803,beacon.pray",
    f"{CURSE}.avoid=814",
    f'{CURSE}.ways.low road.route=[812, "beacon.dive"]',
    f"{CURSE}.ways.low road.avoid=[802, 805]",
    f"{CURSE}.ways.free={{}}",
]
EXPECTED = [
    {"way": "", "route": ["803", "beacon.pray"], "avoid": ["814"]},
    {"way": "low road", "route": ["812", "beacon.dive"], "avoid": ["802", "805"]},
    {"way": "free", "route": [], "avoid": []},
]


def listed(scenario, overrides=()):
    rows = sim7c.catalogue(scenario, topics="ways", overrides=overrides).rows["ways"]
    return [{key: row[key] for key in ("way", "route", "avoid")} for row in rows]


@pytest.mark.parametrize("place", [CURSE, f"{CURSE}.ways.mine"])
@pytest.mark.parametrize(
    ("lines", "key", "cause"),
    [
        ("route = [899]", "route", 'no terrain has the number "899"'),
        ("route = [821]", "route", '"rosary" is of kind item'),
        ('route = ["vale2"]', "route", "must be written as card.action"),
        ('route = ["beacon.prey"]', "route", 'did you mean "pray"'),
        ('route = ["bacon.pray"]', "route", 'did you mean "beacon"'),
        ("avoid = [99]", "avoid", 'no terrain has the number "099"'),
        ('avoid = ["vale"]', "avoid", "not a card number"),
        ("avoid = [801]", "avoid", "starts on"),
        ("route = [803]\navoid = [803]", "route", 'terrain "803" is in "avoid" too'),
        ('route = ["beacon.pray"]\navoid = [806]', "route", 'lies on terrain "806"'),
        ("rout = []", "", 'did you mean "route"'),
    ],
)
def test_a_fault_is_reported_with_its_place(tmp_path, place, lines, key, cause):
    (file := tmp_path / "mine.toml").write_text(f"format = 1\ninclude = ['{FORK}']\n[{place}]\n{lines}\n")
    with pytest.raises(sim7c.InputError) as raised:
        sim7c.load(file)
    assert all(part in str(raised.value) for part in ("mine.toml", f"{place}.{key}".rstrip("."), cause))


def test_a_named_way_cannot_pass_what_its_curse_avoids():
    with pytest.raises(sim7c.InputError, match=r'ways.mine.route.*"803" is in "avoid"'):
        sim7c.load(FORK, overrides=[f"{CURSE}.avoid=803", f"{CURSE}.ways.mine.route=803"])


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (STEERED, []),
        ([f"{CURSE}.avoid=803"], []),
        ([f"{CURSE}.avoid=803,812"], [("cut off", f"{CURSE}.avoid")]),
        (
            [f"{CURSE}.avoid=803", f"{CURSE}.ways.a.route=chapel.search,beacon.pray"],
            [("cut off", f"{CURSE}.ways.a.route")],
        ),
        ([f"{CURSE}.ways.a={{route=[814], avoid=[813]}}"], [("cut off", f"{CURSE}.ways.a.avoid")]),
        ([f"{CURSE}.route=beacon.pray,805"], [("late waypoint", f"{CURSE}.route")]),
        (
            ["cards.dunes.arrows={east='801'}", "cards.wreck.arrows={}", f"{CURSE}.route=814"],
            [("unreachable waypoint", f"{CURSE}.route")],
        ),
        (
            ["cards.dunes.arrows={east='801'}", "cards.wreck.arrows={}", f"{CURSE}.ways.a.route=wreck.search"],
            [("unreachable goal", f"{CURSE}.ways.a.route")],
        ),
    ],
)
def test_check_finds_directions_that_cannot_be_followed(changes, expected):
    findings = sim7c.check(FORK, overrides=changes).findings
    assert [(finding.kind, finding.path) for finding in findings if finding.path.startswith(CURSE)] == expected


def test_overrides_add_directions_and_list_shows_them():
    assert listed(FORK, STEERED) == EXPECTED
    rows = sim7c.catalogue(FORK, topics="curses,goals", overrides=STEERED).rows
    assert (rows["curses"][0]["goals"], [row["goal"] for row in rows["goals"]]) == (1, ["beacon.pray"])


@pytest.mark.parametrize("name", ["whole.xlsx", "folder"])
def test_directions_survive_an_export(tmp_path, name):
    scenario = sim7c.load(FORK, overrides=STEERED)
    file = sim7c.export(scenario, tmp_path / name, own=True).files[0]
    assert listed(file) == EXPECTED
    assert sim7c.load(file).content == scenario.content


@pytest.mark.parametrize("source", ["toml", "xlsx"])
@pytest.mark.parametrize("target", ["copy", "overlay.toml"])
def test_apply_adds_and_changes_directions(tmp_path, source, target):
    file = FORK if source == "toml" else sim7c.export(FORK, tmp_path / "fork.xlsx", own=True).files[0]
    first = sim7c.apply(file, tmp_path / target, overrides=STEERED).files[0]
    assert listed(first) == EXPECTED
    second = sim7c.apply(first, tmp_path / f"second-{target}", overrides=[f"{CURSE}.ways.low road.avoid=804"]).files[0]
    assert listed(second) == [EXPECTED[0], EXPECTED[1] | {"avoid": ["804"]}, EXPECTED[2]]


def test_a_workbook_is_steered_by_cells_as_a_designer_types_them(tmp_path):
    sim7c.export(FORK, file := tmp_path / "fork.xlsx", own=True)
    book = openpyxl.load_workbook(file)
    columns = {cell.value: cell.column for cell in book["Curse"][1]}
    assert "ways" not in columns
    book["Curse"].cell(2, columns["route"], "803, beacon.pray")
    book["Curse"].cell(2, columns["avoid"], 814)
    book["Rules"].append([f"{CURSE}.ways.low road.route", "812, beacon.dive"])
    book["Rules"].append([f"{CURSE}.ways.low road.avoid", "802; 805"])
    book.save(file)
    assert listed(file) == EXPECTED[:2]
    copy = sim7c.apply(file, tmp_path / "copy", overrides=[f"{CURSE}.ways.low road.avoid=804", f"{CURSE}.avoid=[]"])
    assert [path.name for path in copy.files] == ["fork.xlsx"]
    assert [row["avoid"] for row in listed(copy.files[0])] == [[], ["804"]]


def test_a_curse_keeps_the_order_of_keys_that_the_hashes_of_stored_scenarios_rest_on():
    changes = [f"{CURSE}.route=beacon.pray", f"{CURSE}.setup=take 821", f"{CURSE}.checks=wins 50%"]
    curse = sim7c.load(FORK, overrides=changes).content.curses["far-beacon"]
    assert list(curse.model_dump(exclude_defaults=True)) == ["name", "start", "route", "setup", "checks"]
