"""No command loses a file: only unedited results are replaced without --force, and an input never is."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import sim7c as api
from sim7c import InputError, outputs
from tests.support.command import CASES, LEDGE, sim7c
from tests.support.ledges import CLIMB
from tests.support.playing import counting_games

EDIT = f"{CLIMB}.cost=2"
MARGIN = ["margin", "ledge.toml", "--games", 20, "--out"]
TUNE = ["tune", "ledge.toml", "--vary", f"{CLIMB}.cost=1..2", "--target", "0.1..0.9", "--games", 20]
TRAIN = ["train", "ledge.toml", "--generations", 1, "--batch", 2, "--games", 10, "--no-break-even"]
REPORT = ["report", "ledge.toml", "--games", 10, "--players", 1, "--mode", "normal"]
RESULTS = {
    "games.parquet": ["run", "ledge.toml", "--games", 10, "--out"],
    **{f"margin.{ending}": MARGIN for ending in ("csv", "json", "zip", "html")},
    "odds.png": ["odds", "--plot"],
    "hunt.svg": ["hunt", "2/2", "--tier", "2=6", "--plot"],
    "route.pdf": ["route", CASES / "trek.csv", "--games", 10, "--plot"],
    "overlay.toml": [*TUNE, "--out"],
    "agent.toml": [*TRAIN, "--weights", "caution,hunger", "--out"],
    "position.toml": ["replay", "ledge.toml", "--after", 0, "--out"],
}


@pytest.fixture(autouse=True)
def in_a_folder_with_a_curse(tmp_path, monkeypatch, without_figures):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr("sim7c.report.figures.rendered", lambda figure, kind: kind.encode())
    for file in (LEDGE, CASES / "files" / "beacon.xlsx", CASES / "files" / "mine.xlsx"):
        shutil.copyfile(file, file.name)


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refusal(*command):
    """Return the command's error message, after checking that it changed nothing and did no long work."""
    before = everything()
    with counting_games() as played:
        message = sim7c(*command).refusal
    assert everything() == before
    assert played == ([1] if command[0] == "replay" else [])
    return message


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_replaced_until_the_user_edits_it(name):
    command = [*RESULTS[name], name]
    assert [sim7c(*command).code for _ in range(2)] == [0, 0]
    Path(name).write_bytes(Path(name).read_bytes() + b"# mine\n")
    message = refusal(*command)
    assert f"{name}: it exists already" in message and "--force" in message
    assert sim7c(*command, "--force").code == 0
    assert b"# mine" not in Path(name).read_bytes()
    assert {path.name for path in everything()} == {name, "ledge.toml", "beacon.xlsx", "mine.xlsx"}


def test_a_result_stays_one_when_its_folder_moves_but_not_when_it_is_renamed():
    odds = api.draw_odds("3+/2")
    odds.save("first/odds.csv")
    Path("first").rename("second")
    assert odds.save("second/odds.csv") == Path("second/odds.csv")
    Path("second/odds.csv").rename("kept.csv")
    with pytest.raises(InputError, match="exists already"):
        odds.save("kept.csv")
    assert odds.save("kept.csv", force=True) == Path("kept.csv")


def test_a_result_is_written_where_no_register_can_be_kept(monkeypatch, caplog):
    monkeypatch.setenv("XDG_STATE_HOME", str(Path("ledge.toml").absolute()))
    assert api.draw_odds().save("odds.json").is_file()
    assert "will need --force" in caplog.text


def test_a_new_curse_is_not_replaced_by_an_overlay():
    sim7c("new", "other.toml")
    assert "other.toml: it exists already" in refusal("tune", "beacon.xlsx", "--out", "other.toml")


def test_an_exported_card_sheet_is_not_replaced_by_a_table():
    sim7c("export", "beacon.xlsx", "sheets", "--own")
    assert "cards.csv: it exists already" in refusal("margin", "beacon.xlsx", "--out", "sheets/cards.csv")
    assert "being read" in refusal("margin", "sheets/scenario.toml", "--out", "sheets/cards.csv", "--force")


def test_a_tuned_copy_is_not_replaced_by_the_overlay_of_the_same_call():
    sim7c("new", "c.toml")
    assert "another output of this command" in refusal("tune", "c.toml", "--apply", "t", "--out", "t/c.toml")


def test_a_workbook_is_not_exported_over_itself():
    assert "being read" in refusal("export", "mine.xlsx", "mine.xlsx", "--own", "--force")


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_an_included_file_is_not_replaced_through_a_link(link):
    Path("top.toml").write_text('format = 1\ninclude = ["ledge.toml"]')
    getattr(Path("link.toml"), link)("ledge.toml")
    assert "being read" in refusal("apply", "top.toml", "link.toml", "--set", EDIT, "--force")


def test_no_kind_of_input_is_replaced_even_with_force():
    replay = RESULTS["position.toml"]
    sim7c(*replay, "start.toml")
    Path("agent.toml").write_text("caution = 2")
    Path("table.svg").write_text("players = 2")
    shutil.copyfile(CASES / "trek.csv", "trek.csv")
    for command in (
        [*replay, "ledge.toml"],
        [*replay, "start.toml", "--position", "start.toml"],
        [*replay, "agent.toml", "--agent", "agent.toml"],
        [*TRAIN, "--agent", "agent.toml", "--out", "agent.toml"],
        [*TUNE, "--position", "start.toml", "--out", "start.toml"],
        [*TUNE, "--apply", "."],
        ["odds", "--table", "table.svg", "--plot", "table.svg"],
    ):
        assert "being read" in refusal(*command, "--force")
    with pytest.raises(InputError, match="being read"):
        api.route("trek.csv", games=10, out="trek.csv", force=True)


def test_a_report_exports_again_but_not_over_an_edited_table():
    command = [*REPORT, "--export", "figures"]
    assert [sim7c(*command).code for _ in range(2)] == [0, 0]
    Path("figures/stages.csv").write_text("mine")
    assert "stages.csv: it exists already" in refusal(*command)


@pytest.mark.parametrize("name", ["copy.xlsx", "copy.ods", "copy.html", "cards.CSV"])
def test_a_file_name_is_never_created_as_a_folder(name):
    assert "name a folder" in refusal("apply", "ledge.toml", name, "--set", "rules.revivals=1")
    assert "name a folder" in refusal(*TUNE, "--apply", name)
    assert "name a folder" in refusal(*REPORT, "--export", name)
    if name != "copy.xlsx":
        assert "name a folder" in refusal("export", "ledge.toml", name)
        assert "name a folder" in refusal("apply", "beacon.xlsx", name, "--set", "cards.beach.actions.move.cost=4")


def test_a_folder_may_have_a_dot_in_its_name():
    Path("curse.old").mkdir()
    assert [sim7c("export", "ledge.toml", folder).code for folder in ("v1.2", "curse.old")] == [0, 0]


@pytest.mark.parametrize("force", [False, True])
def test_only_one_of_several_simultaneous_writers_succeeds(force):
    names, barrier = ["out/a.csv", "out/b.csv"], threading.Barrier(4)

    def write(content):
        targets = outputs.claim(names, outputs.Permission.for_results(force))
        barrier.wait()
        try:
            outputs.write_together(dict.fromkeys(targets, content))
        except InputError as error:
            assert "another program wrote it" in str(error)
            return None
        return content

    for contents in ([b"1", b"2", b"3", b"4"], [b"55", b"66", b"77", b"88"]):  # The second round replaces the first.
        with ThreadPoolExecutor(4) as pool:
            (winner,) = filter(None, pool.map(write, contents))
        assert [path.read_bytes() for path in Path("out").iterdir()] == [winner, winner]


def test_a_file_that_appears_during_the_games_is_kept():
    def write_a_file(update):
        Path("margin.csv").write_text("mine")

    with pytest.raises(InputError, match="another program wrote it"):
        api.margin("ledge.toml", games=20, out="margin.csv", progress=write_a_file)
    assert Path("margin.csv").read_text() == "mine"


def test_a_stopped_tuning_resumes_over_its_own_copy_unless_that_was_edited():
    command = ["tune", "beacon.xlsx", "--players", "1-4", "--budget", 0.01, "--games", 20, "--apply", "T"]
    assert "The same command with --resume goes on" in sim7c(*command).err
    assert "exists already" in refusal(*command)
    resumed = sim7c(*command, "--resume")
    assert resumed.code == 0 and "Resuming from" in resumed.err
    shutil.copyfile("mine.xlsx", "T/beacon.xlsx")
    assert "exists already" in refusal(*command, "--resume")


def test_verify_plays_only_the_goal_that_is_given():
    printed = sim7c("verify", "beacon.xlsx", "--goal", "wins 70-85%", "--games", 1000, "--json").json
    assert [row["goal"] for row in printed["goals"]] == ["wins 70-85%"]
