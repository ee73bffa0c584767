"""Bad input exits with 2 and names the place and the cause, in every command, and nothing is lost."""

import pytest

from sim7c import limits
from tests.support.command import LEDGE, ledge_with, sim7c

CLIMB = "cards.shore.actions.climb"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", ["run", "report", "replay", "check", "list"])
@pytest.mark.parametrize(
    ("more", "message"),
    [
        (f"{CLIMB}.cots = 1", f'{CLIMB}: unknown key "cots" (did you mean "cost"?)'),
        ("[rule]", 'unknown key "rule" (did you mean "rules"?)'),
        (f"{CLIMB}.cost = 'two'", f"{CLIMB}.cost: must be a whole number, not 'two'"),
        (f"{CLIMB}.cost = true", f"{CLIMB}.cost: must be a whole number, not true"),
        (f"{CLIMB}.cost = -1", f"{CLIMB}.cost: must be 0 or more, not -1"),
        (f"{CLIMB}.failure = ['recuver 2']", 'unknown effect "recuver" (did you mean "recover"?)'),
        (f"{CLIMB}.success = ['lift cliff']", f'{CLIMB}.success: unknown curse "cliff"'),
        ("cards.shore.kind = 'Terrain'", 'cards.shore.kind: unknown value "Terrain" (did you mean "terrain"?)'),
        ("deck.common.X = 1", 'deck.common: unknown face "X"'),
        ("curses.ledge.start = '011'", 'curses.ledge.start: no terrain has the number "011"'),
        ("curses.ledge.route = ['shore.swim']", 'curses.ledge.route: goal "shore.swim": unknown action "swim"'),
        (f"cards.shore.copies = {limits.CARDS + 1}", f"is more than the limit of {limits.CARDS:,}"),
        ("cost = = 3", "not valid TOML: Invalid value (at line 3"),
    ],
)
def test_a_fault_in_a_file(tmp_path, command, more, message):
    refusal = sim7c(command, ledge_with(tmp_path, more)).refusal
    assert "island.toml: " in refusal
    assert message in refusal
    assert [path.name for path in tmp_path.iterdir()] == ["island.toml"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "the file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b"cost,need\n1,2\n", "not valid TOML"),
        (b"format = 2", "format: unknown version 2"),
        (b"include = []", '"format" is missing'),
        (b"format = 1\ninclude = ['bass']", 'unknown pack or file "bass" (did you mean "base"?)'),
        (b"format = 1\ninclude = ['odd.toml']", "include cycle: odd.toml -> odd.toml"),
        (b"format = 1\ninclude = []", "there is no curse to play"),
        (b"format = 1\nx = " + b"[" * 50_000, "nested too deeply"),
        (b"#" * (limits.FILE_BYTES + 1), "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_scenario(tmp_path, data, message):
    (tmp_path / "odd.toml").write_bytes(data)
    refusal = sim7c("run", "odd.toml").refusal
    assert "odd.toml: " in refusal
    assert message in refusal


@pytest.mark.parametrize("command", ["run", "check"])
def test_more_action_cards_than_the_kernel_holds(tmp_path, command):
    refusal = sim7c(command, ledge_with(tmp_path, "deck.common = { '*' = 100, L = 100 }")).refusal
    assert f"more than the limit of {limits.DECK}" in refusal


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--players", "0"], "players: must be from 1 to 4, not 0"),
        (["--players", "1-5"], "players: must be from 1 to 4, not 5"),
        (["--players", "4-1"], 'players: cannot read "4-1"'),
        (["--players", "two"], 'players: cannot read "two"'),
        (["--players", "1", "--mode", "traitor"], 'mode "traitor" needs 2 or more'),
        (["--mode", "eazy"], 'unknown mode "eazy" (did you mean "easy"?)'),
        (["--mode", "easy+hardcore"], '"easy" and "hardcore" cannot be combined'),
        (["--mode", "easy,"], "mode: a name is missing"),
        (["--agent", "stedy"], 'unknown agent "stedy" (did you mean "steady"?)'),
        (["--curse", "cliff"], 'unknown curse "cliff"'),
        (["--games", "0"], "games: must be a whole number from 1"),
        (["--games", 10**20], "games: must be a whole number from 1"),
        (["--games", "many"], "--games"),
        (["--seed", "-1"], "seed: must be a whole number from 0"),
        (["--threads", "0"], "threads: must be a whole number from 1"),
        (["--precision", "5"], "precision: must be at least"),
        (["--set", "cards.shore.cost=1"], "cards.shore.cost=1: the path matches nothing"),
        (["--set", f"{CLIMB}.cost"], "write PATH=VALUE"),
        (["--set", f"{CLIMB}.cost-=4"], f"{CLIMB}.cost: must be 0 or more, not -1"),
        (["--out", "."], "it is a folder"),
        (["--out", "ledge.toml"], "its name must end in"),
    ],
)
@pytest.mark.parametrize("command", ["run", "report"])
def test_a_bad_option(command, options, message):
    assert message in sim7c(command, LEDGE, *options).refusal


def test_an_unknown_scenario():
    assert 'did you mean "voracious-goddess"' in sim7c("run", "voracious-godess").refusal
    assert "island.toml: no such file" in sim7c("run", "island.toml").refusal
    two_changes = ["--change", "rules.revivals=1", "rules.trade_cost+=1"]
    assert "repeat --set or --change" in sim7c("compare", "voracious-goddess", *two_changes).refusal


@pytest.mark.parametrize(
    "arguments",
    [["run", "--out", "file/a.parquet"], ["report", "--out", "file/a.html"], ["report", "--export", "file"]],
)
def test_an_unwritable_path_is_reported_before_any_game(tmp_path, arguments):
    (tmp_path / "file").write_text("kept")
    assert "cannot write it" in sim7c(*arguments, LEDGE, "--games", limits.GAMES).refusal
    assert (tmp_path / "file").read_text() == "kept"
