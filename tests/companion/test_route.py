"""`sim7c route`: its input, its options and what it prints."""

from xml.etree import ElementTree

import pandas as pd
import pytest

from sim7c import InputError, route
from tests.support.command import CASES, sim7c

TREK = CASES / "trek.csv"


def played(*options):
    found = sim7c("route", "--json", *options).json
    return [{key: value for key, value in cell.items() if key != "seconds"} for cell in found["cells"]]


def test_the_json_has_a_step_for_each_row():
    found = sim7c("route", TREK, "--json", "--games", 1000).json
    assert found["low"] < found["survival"] < found["high"]
    assert (found["games"], len(found["steps"]), found["steps"][-1]["alive"]) == (1000, 9, found["survival"])
    assert found["seconds"] > 0
    first = found["steps"][0]
    assert (first["action"], first["alive"], first["success"], first["cards_left"]) == ("Move inland", 1, 1, 35)


@pytest.mark.parametrize("budget", [["--games", 30_001], ["--precision", 0.002]])
def test_results_depend_on_the_seed_and_not_on_the_threads(budget):
    one = played(TREK, *budget, "--threads", 1)
    assert one == played(TREK, *budget, "--threads", 3)
    assert one != played(TREK, *budget, "--seed", 1)


def test_a_run_to_a_precision_stops_soon_after_it_is_reached():
    [cell] = played(TREK, "--precision", 0.002)
    assert 0.0015 < (cell["high"] - cell["low"]) / 2 <= 0.002
    assert played(TREK, "--games", cell["games"]) == [cell]


def test_running_out_of_games_before_the_precision_is_said():
    assert "ran out" in " ".join(route(TREK, precision=0.001, games=500).notes)


def test_several_cells_are_each_as_if_played_alone():
    found = sim7c("route", TREK, "--json", "--games", 500, "--players", "1,3", "--mode", "normal,easy+prodigy").json
    assert [(cell["players"], cell["mode"], cell["steps"][0]["cards_left"]) for cell in found["cells"]] == [
        (1, "normal", 35),
        (1, "easy+prodigy", 40),
        (3, "normal", 45),
        (3, "easy+prodigy", 50),
    ]
    assert found["steps"] == found["cells"][0]["steps"]
    assert found["cells"][2]["steps"] == played(TREK, "--games", 500, "--players", 3)[0]["steps"]


def test_a_file_phrases_mappings_and_a_frame_are_one_route(tmp_path):
    path = tmp_path / "hunt.csv"
    path.write_text("action,draw,need,recover,repeat,retry\nHunt: deer,3,2,4,9,x\nNever,9,,,0,\nWalk,2,,,,\n")
    mappings = [{"action": "Hunt: deer", "draw": 3, "need": 2, "recover": 4, "repeat": 9, "retry": True}]
    forms = [
        ["Hunt: deer: 3+/2 recover=4, Repeat = 9 retry", "Walk: draw=2"],
        [*mappings, {"action": "Walk", "draw": 2.0}],
        pd.read_csv(path),
    ]
    expected = route(path, games=500).steps
    assert expected["action"].tolist() == ["Hunt: deer", "Walk"]
    for form in forms:
        pd.testing.assert_frame_equal(route(form, games=500).steps, expected)


def test_each_repeat_has_its_own_row_among_the_actions():
    counted = route(["2 repeat=3"], left=7, games=10)
    assert counted.actions["cards_left"].tolist() == [7, 5, 3, 1] and "make the risk higher" in " ".join(counted.notes)
    with pytest.raises(InputError, match="a route needs the faces of the held cards"):
        route(["2"], table={"left": 7, "held_count": 3})


def test_m_hardcore_discards_at_the_start_of_a_game_only():
    assert route(["0"], mode="hardcore", games=1).steps["cards_left"][0] == 40
    assert route(["0"], mode="hardcore", pile="*", games=1).steps["cards_left"][0] == 44


def test_a_house_rule_makes_a_large_draw_succeed():
    steps = route(["2/40", "3/40"], overrides=["rules.auto_success=3"], games=10).steps
    assert steps["success"].tolist() == [0, 1]


def test_a_retry_that_cannot_succeed_ends_in_death():
    [cell] = played("--step", "1/9 retry", "--step", "1", "--games", 300)
    assert (cell["survival"], cell["stalled"]) == (0, 0)
    assert cell["steps"][1]["success"] is cell["steps"][1]["cards_left"] is None


@pytest.mark.parametrize(
    "options", [["1/9 retry", "--mode", "immortal"], ["0/1 retry"], ["1/2 retry", "--deck", "* L"]]
)
def test_a_retry_that_can_neither_succeed_nor_lose_is_refused(options):
    assert 'step 1, column "retry"' in sim7c("route", "--step", *options).refusal


def test_a_hopeless_retry_stalls_and_is_neither_a_survivor_nor_a_loss():
    result = route(["9/16 retry", "1"], mode="immortal", games=100)
    assert (result.survival, result.summary["stalled"][0], result.summary["lost"][0]) == (0, 100, 0)
    assert result.steps["alive"].tolist() == [0, 0]
    assert result.steps["tries"][0] == 1000
    assert "100 games stalled" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("cards", "survival"),
    [
        ({"deck": "-", "pile": "* * * curse", "unseen": 1}, 3 / 4),  # the deck's two cards, and one of the pile's three
        ({"deck": "-", "pile": "* * * curse", "unseen": 2, "moves": "draw *"}, 7 / 9),
        ({"deck": "* * * curse curse", "left": 2, "pile_curses": 1}, 2 / 3),
        ({"deck": "- -", "pile": "* curse", "mode": "easy"}, 1),
        ({"deck": "- -", "pile": "* curse", "mode": "easy", "revivals_used": 1}, 1 / 2),
    ],
)
def test_a_route_starts_from_every_deck_that_is_still_possible(cards, survival):
    result = route(["3"], games=200_000, **cards)
    assert result.survival == pytest.approx(survival, abs=0.005)
    assert result.low <= result.survival <= result.high


def test_names_stay_text_in_the_table_and_the_plot(tmp_path):
    done = sim7c("route", "--step", "[bold]$x^$\x1b: 5", "--games", 10, "--plot", tmp_path / "route.svg")
    assert "[bold]$x^$\\x1b 5/0 1 100.0% 100.0% 40.0" in " ".join(done.out.split())
    assert "[bold]$x^$" in [node.text for node in ElementTree.parse(tmp_path / "route.svg").iter()]


def test_the_plot_has_a_line_for_each_cell():
    result = route(TREK, players="1-2", games=500)
    ends = [line.get_ydata()[-1] for line in result.plot().axes[0].lines]
    assert ends == result.summary["survival"].tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "either a file or steps"),
        ([TREK, "--step", "1"], "either a file or steps"),
        (["nowhere.csv"], "nowhere.csv: cannot read it"),
        (["--step", "Hunt 3/2"], 'cannot read "Hunt"'),
        (["--step", "3 recovr=2"], 'did you mean "recover"'),
        (["--step", "3 draw=2"], "twice"),
        (["--step", "need=2"], 'column "draw": a number is missing'),
        (["--step", "41"], "from 0 to 40"),
        (["--step", "1 repeat=0"], "no action"),
        (["--step", "1 repeat=10000", "--step", "1"], "limit of 10,000"),
        ([TREK, "--left", 46], "only 45 cards"),
        ([TREK, "--games", 0], "games"),
        ([TREK, "--mode", "traitor"], "needs 2 or more"),
        ([TREK, "--sheet", "Route"], 'unknown sheet "Route"'),
        ([TREK, "--plot", "route.txt"], "must end in"),
    ],
)
def test_bad_input_is_refused(options, message):
    assert message in sim7c("route", *options).refusal


@pytest.mark.parametrize("steps", [3, {"draw": 3}, [3], []])
def test_the_api_refuses_what_is_no_route(steps):
    with pytest.raises(InputError):
        route(steps)
