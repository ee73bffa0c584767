"""Nothing in a file or on the command line is ignored or misread in silence."""

import logging

import pytest

import sim7c as api
from sim7c import InputError, load
from sim7c.content.setup import combined_agent, combined_mode
from tests.support.command import CASES, LEDGE, ROOT, ledge_with, sim7c
from tests.support.playing import whole_route
from tests.support.workbooks import save_workbook

MISREAD = CASES / "misread"
ISLAND = MISREAD / "island.toml"
CLIMB = "cards.shore.actions.climb"
FEW = ("--games", 20)
COMMANDS = {
    "check": (),
    "list": (),
    "run": FEW,
    "replay": (),
    "export": ("exported",),
    "compare": ("--change", f"{CLIMB}.cost=1", *FEW),
    "sweep": ("--vary", f"{CLIMB}.cost=1..2", *FEW),
    "advise": FEW,
    "report": ("--players", 1, "--mode", "normal", *FEW),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def overlay(folder, table="card,name", more="", name="cards.csv"):
    if name.endswith(".csv"):
        (folder / name).write_text(table, encoding="utf-8")
    (folder / "top.toml").write_text(f"format = 1\ninclude = ['{ISLAND}', '{name}']\n{more}", encoding="utf-8")
    return folder / "top.toml"


def notes(path):
    return api.check(path).input_notes


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_names_an_ignored_column_once(tmp_path, command):
    finished = sim7c(command, overlay(tmp_path, "card,art\nshore,blue"), *COMMANDS[command])
    assert finished.code == 0, finished.err
    assert (finished.out + finished.err).count('cards.csv: ignored the column "art"') == 1


@pytest.mark.parametrize(
    ("case", "note"),
    [
        ("row-per-copy", 'equal rows are read as copies: 6 of "star"'),
        ("capital-action", 'row 2: cards.shore.actions.Climb: read as the action "climb"'),
    ],
)
def test_check_lists_the_notes(case, note):
    finished = sim7c("check", MISREAD / f"{case}.toml", "--json")
    (listed,) = finished.json["input_notes"]
    assert note in listed
    assert finished.err == f"note: {listed}\n"


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("unknown-column", 'unknown column "difficulty" (did you mean "need"?)'),
        ("quantity", 'unknown column "Qty" (did you mean "copies"?)'),
        ("skipped-sheet", 'sheet "Actions": row 1: it looks like a header, but it has no column "card"'),
    ],
)
def test_what_would_change_the_result_is_never_ignored(case, message):
    assert message in sim7c("check", MISREAD / f"{case}.toml").refusal


def test_a_call_that_was_refused_does_not_silence_the_notes_of_later_calls(caplog):
    case = MISREAD / "row-per-copy.toml"
    with pytest.raises(api.InputError) as refusal:
        api.run(case, threads=0)
    for _ in range(2):
        api.run(case, games=20)
    assert "threads" in str(refusal.value)
    assert ["copies" in record.message for record in caplog.records] == [True, True]


def test_the_api_logs_a_note_once_in_each_call(caplog, capsys):
    case = MISREAD / "row-per-copy.toml"
    api.compare(case, case, games=20)
    assert [(one.name, one.levelno, "copies" in one.message) for one in caplog.records] == [
        ("sim7c", logging.WARNING, True)
    ]
    load(case)
    assert len(caplog.records) == 2
    assert capsys.readouterr().out == ""


def test_a_note_comes_before_the_error_that_it_explains(tmp_path):
    note, error = sim7c("check", overlay(tmp_path, "card,category\nbog,terrain")).refusal.splitlines()
    assert 'ignored the column "category"' in note
    assert '"kind" is missing' in error


def test_declared_columns_are_neither_read_nor_named(tmp_path):
    table = "card,Art notes,nam,price,Name (French)\nshore,blue,x,£2,Rivage"
    with pytest.raises(InputError, match="own_columns"):
        load(overlay(tmp_path, "card,nam\nshore,x"))
    path = overlay(tmp_path, table, 'own_columns = ["art_notes", "nam", "Price", "name (french)"]')
    assert (notes(path), load(path).digest) == ([], load(ISLAND).digest)


def test_an_overlay_declares_for_the_files_that_it_includes(tmp_path):
    save_workbook(tmp_path / "cards.xlsx", Cards=[["card", "art"], ["shore", 1]], Draft=[["card"], ["bog"]])
    overlay(tmp_path, name="cards.xlsx")
    (tmp_path / "mine.toml").write_text(
        "format = 1\ninclude = ['top.toml']\nown_columns = ['art']\nown_sheets = ['draft']"
    )
    assert (notes("mine.toml"), list(load("mine.toml").content.cards)) == ([], ["shore"])


def test_a_route_names_its_ignored_columns_unless_its_scenario_declares_them(tmp_path):
    (tmp_path / "trek.csv").write_text("draw,need,weather\n1,1,wet")
    (tmp_path / "mine.toml").write_text("format = 1\nown_columns = ['weather', 'need']")
    named = sim7c("route", "trek.csv", *FEW)
    assert (named.out + named.err).count('trek.csv: ignored the column "weather"') == 1
    quiet = sim7c("route", "trek.csv", "--scenario", "mine.toml", "--json", *FEW)
    assert "weather" not in quiet.out + quiet.err
    assert quiet.json["steps"][0]["need"] == 1


def test_a_row_for_each_copy():
    assert load(MISREAD / "row-per-copy.toml").content.cards["star"].copies == 6


@pytest.mark.parametrize(
    ("table", "copies", "note"),
    [
        ("card,kind,face,serial\nstar,skill,*,1\nstar,Skill,★,2", 2, "read as copies"),
        ("card,kind,face,copies\nstar,skill,*,2\nstar,skill,*,2", 2, 'rows of "star" add no copies'),
        ("card,kind,face\nstar,skill,*\nstar\nstar", 1, 'rows of "star" add no copies'),
        ("card,kind,face,action\nstar,skill,*,dig\nstar,skill,*,swim", 1, ""),
        ("card,kind,face\nstar,skill,\nstar,,*", 1, ""),
    ],
)
def test_which_repeated_rows_are_copies(tmp_path, table, copies, note):
    loaded = load(overlay(tmp_path, table, "own_columns = ['serial']"))
    assert loaded.content.cards["star"].copies == copies
    assert [note in one for one in notes(loaded)] == [True] * bool(note)


@pytest.mark.parametrize("table", ["card,kind,face,copies" + "\nstar,skill,*,1" * 3, "card,name" + "\nshore,Bay" * 3])
def test_repeated_rows_with_an_unclear_number_of_copies_are_refused(tmp_path, table):
    with pytest.raises(InputError, match=r'row 3, column "card": .* has 3 identical rows'):
        load(overlay(tmp_path, table))


def test_an_action_in_capitals_is_the_same_action(tmp_path):
    in_toml = overlay(tmp_path, more="cards.shore.actions.CLIMB.cost = 4")
    assert load(MISREAD / "capital-action.toml").digest == load(in_toml).digest
    assert load(in_toml).digest == load(ISLAND, overrides=[f"{CLIMB}.cost=4"]).digest


def test_a_respelt_action_keeps_its_marks_and_its_place(tmp_path):
    loaded = load(overlay(tmp_path, "card,action,cost,assumed\nshore,Climb,4,cost 3 to 4"))
    assert [list(one.plausible) for one in loaded.assumptions if one.path == f"{CLIMB}.cost"] == [[3, 4]]
    with pytest.raises(InputError, match='row 2, column "cost"'):
        load(overlay(tmp_path, "card,action,cost\nshore,Climb,41"))


@pytest.mark.parametrize(
    ("more", "meant"),
    [
        ("cards.Shore = { kind = 'terrain', number = '011' }", "shore"),
        ("cards.shore.actions.Climb = { type = 'swim' }", "climb"),
        ("cards.shore.actions.Climb = {}\ncurses.own.route = ['shore.Climb']", "climb"),
        ("cards.shore.actions = { dig = {}, Dig = {} }", "dig"),
        ("modes.Easy.revivals = 3\nmodes.easy.revivals = 2", "easy"),
        ("agents.Expert.caution = 3\nagents.mine.like = 'Expert'", "expert"),
    ],
)
def test_a_second_spelling_that_may_be_meant_is_kept_and_named(tmp_path, more, meant):
    (note,) = notes(overlay(tmp_path, more=more))
    assert f'(did you mean "{meant}"?)' in note


def test_a_mode_or_an_agent_in_capitals_is_the_same_one(tmp_path):
    marked = "[assumed]\n'modes.Easy.revivals' = { spread = 1 }"
    loaded = load(overlay(tmp_path, more=f"modes.Easy.revivals = 3\nagents.Steady.caution = 2\n{marked}"))
    assert loaded.digest == load(ISLAND, overrides=["modes.easy.revivals=3", "agents.steady.caution=2"]).digest
    assert "modes.easy.revivals" in [assumption.path for assumption in loaded.assumptions]
    assert combined_mode(loaded.content, "Easy").revivals == 3
    assert combined_agent(loaded.content, "Steady").caution == 2


@pytest.mark.parametrize("change", ["deck.common.L*=2", "deck.common.*L*=2", "modes.easy.deck.L*=2"])
def test_a_star_that_could_be_part_of_a_face_or_multiply_is_refused(change):
    with pytest.raises(InputError, match="could be a star of the face or mean multiplication"):
        load(ISLAND, overrides=[change])


@pytest.mark.parametrize(("table", "more"), [("card,name\nSHORE,Beach", ""), ("card,name", "cards.SHORE.name = 'x'")])
def test_a_change_to_a_card_in_capitals_is_refused(tmp_path, table, more):
    with pytest.raises(InputError, match='did you mean "shore"'):
        load(overlay(tmp_path, table, more))


def test_formulas_that_were_never_calculated():
    refusal = sim7c("route", MISREAD / "uncalculated-route.xlsx").refusal
    assert 'sheet "Route": row 3, column "draw": a formula with no saved result' in refusal


@pytest.mark.parametrize(
    ("change", "path", "value"),
    [
        (f"{CLIMB}.cost*=3", f"{CLIMB}.cost", 6),
        ("cards.*.actions.*.cost *= 1.25", f"{CLIMB}.cost", 3),
        ("cards.shore.actions.climb.c*t*=0.5", f"{CLIMB}.cost", 1),
        ("rules.items*=2", "rules.items.1", 8),
        ("rules.items.*=2", "rules.items.1", 2),
        ("deck.common.*=2", "deck.common.*", 2),
        ("deck.common.**=2", "deck.common.**", 2),
        ("deck.common.*L=2", "deck.common.*L", 2),
        ('modes.easy.deck."L*"=2', "modes.easy.deck.*L", 2),
        ("deck.common.L *=2", "deck.common.L", 6),
        ('deck.common."*"*=2', "deck.common.*", 16),
        ("deck.common.curse*=2", "deck.common.curse", 8),
    ],
)
def test_a_star_before_the_equals_sign_multiplies_unless_it_is_a_segment_or_a_face(change, path, value):
    assert list(load(ISLAND, overrides=[change]).amounts(path).values()) == [value]


def test_a_path_that_needs_its_last_star_stays_a_glob_and_a_note_says_so(caplog):
    assert load(ISLAND, overrides=[f"{CLIMB}.co*=5"]).amounts(f"{CLIMB}.cost") == {f"{CLIMB}.cost": 5}
    assert "does not multiply" in caplog.text


def test_multiplying_in_studies():
    assert "tune cannot multiply" in sim7c("tune", ISLAND, "--vary", f"{CLIMB}.cost*=1..2", "--target", 0.5).refusal
    assert "*= takes a number" in sim7c("run", ISLAND, "--set", f"{CLIMB}.cost*=inf").refusal
    products, plain = (api.sweep(ISLAND, vary=f"{CLIMB}.cost{one}", games=200) for one in ("*=1,2", "=2,4"))
    assert products.summary["wins"].tolist() == plain.summary["wins"].tolist()


def test_repeated_lists_add_up():
    repeats = [
        "--mode",
        "normal",
        "--mode=easy",
        "--players",
        1,
        "--players",
        3,
        "--agent",
        "random",
        "--agent",
        "steady",
    ]
    cells = sim7c("run", LEDGE, *repeats, *FEW, "--json").json["cells"]
    assert [(cell["players"], cell["mode"], cell["agent"]) for cell in cells] == [
        (players, mode, agent) for players in (1, 3) for mode in ("normal", "easy") for agent in ("random", "steady")
    ]
    assert sim7c("odds", "--pile", "* curse", "--seen", "*", "--json").json["pile"] == {"*": 2, "curse": 1}


def test_a_repeated_single_value_is_the_last_and_a_note_says_so():
    finished = sim7c("run", LEDGE, "--seed", 1, "--seed", 2, *FEW, *FEW, "--json")
    assert finished.json["seed"] == 2
    assert [line for line in finished.err.splitlines() if "more than once" in line] == [
        "note: --seed takes one value and is given more than once: 2 is used, and not 1"
    ]
    assert "--players takes one value" in sim7c("replay", LEDGE, "--players", 1, "--players", 2).err


@pytest.mark.parametrize(
    ("players", "places"), [([{}, {"at": "012"}], ["010", "012"]), ([{"at": "012"}, {}], ["012", "010"])]
)
def test_a_player_s_place_moves_nobody_else(players, places):
    game = api.Game(ROOT / "tests/released/island.toml", position={"players": players})
    assert [player["at"] for player in game.position()["players"]] == places


@pytest.mark.parametrize(
    ("options", "heading"),
    [
        (["--left", 9], "deck of 9 cards, pile of 36 cards (36 discarded unseen; 5 Curse in all)"),
        (["--left", 9, "--pile", "curse"], "deck of 9 cards, pile of 36 cards (35 discarded unseen; 5 Curse in all)"),
        (["--mode", "hardcore"], "deck of 40 cards, pile of 5 cards (5 discarded unseen; 5 Curse in all)"),
        ([], "deck of 45 cards (5 Curse), empty pile"),
    ],
)
def test_a_route_is_headed_by_the_deck_that_it_starts_with(options, heading):
    assert sim7c("route", "--step", "1", *options, *FEW).out.splitlines()[0].endswith(heading)


@pytest.mark.parametrize("command", ["run", "replay", "compare", "sweep", "advise", "report"])
def test_commands_that_play_print_what_check_finds_once(tmp_path, command):
    path = ledge_with(tmp_path, f"{CLIMB}.failure = ['take 555']")
    (finding,) = api.check(path).findings
    finished = sim7c(command, path, *COMMANDS[command])
    assert (finished.code, finished.err.count(f"check error: {finding.message}\n")) == (0, 1)


def test_a_changed_shipped_curse_is_checked():
    change = "curses.voracious-goddess.setup=take 5555"
    route = whole_route("voracious-goddess")
    assert "check error: " in sim7c("run", "voracious-goddess", "--set", change, "--set", route, *FEW).err


def test_many_findings_are_cut_short(tmp_path):
    path = ledge_with(tmp_path, f"{CLIMB}.failure = {[f'take {number}' for number in range(550, 558)]}")
    err = sim7c("run", path, *FEW).err
    assert (err.count("check error: "), err.count("3 more; see sim7c check")) == (5, 1)


@pytest.mark.parametrize("command", ["run", "replay", "compare", "sweep", "advise", "report"])
def test_stalled_games_point_to_check(command):
    finished = sim7c(command, ISLAND, "--set", "rules.action_cap=2", *COMMANDS[command])
    assert any("stalled" in line and "see sim7c check" in line for line in finished.err.splitlines())


def test_a_number_clash_points_to_check():
    assert "see sim7c check" in sim7c("run", MISREAD / "number-clash.toml", *FEW).err
