"""Advice, on a scenario where each first action's chance can be counted by hand."""

from math import comb

import pytest

import sim7c as api
from tests.support.command import sim7c

FORK = """
format = 1
include = []
rules = { skill_hand = 0, saving = false }
deck.common = { "*" = 9, "L" = 9 }
curses.end = { start = "1", route = ["fork.climb"] }

[cards.fork]
kind = "terrain"
number = "1"
actions.climb = { cost = 2, need = 2, locked = true, success = ["lift end"], failure = ["doom end"] }
actions.swim = { cost = 1, need = 1, locked = true, success = ["lift end"], failure = ["doom end"] }
actions.move = { cost = 0, locked = true }

[cards.haven]
kind = "terrain"
number = "2"
arrows = { west = "1" }
actions.rest = { mandatory = true, locked = true, success = ["lift end"] }

[cards.pit]
kind = "terrain"
number = "3"
arrows = { east = "1" }
actions.balance = { mandatory = true, locked = true, success = ["doom end"] }

[cards.shortcut]
kind = "temporary"
number = "4"
actions.climb = { cost = 3, need = 3, locked = true, success = ["lift end"], failure = ["doom end"] }
"""
DECK = {"deck": "* * * L"}


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    path = tmp_path_factory.mktemp("advise") / "fork.toml"
    path.write_text(FORK)
    return path


def rates(result):
    return dict(zip(result.summary["action"] + result.summary["target"], result.summary["win_rate"], strict=True))


def test_the_better_action_is_advised_over_the_route(fork):
    result = api.advise(fork, position=DECK, precision=0.02)
    assert rates(result) == pytest.approx({"fork.swim": 3 / 4, "fork.climb": comb(3, 2) / comb(4, 2)}, abs=0.08)
    swim, climb = result.to_dict()["actions"]
    assert (swim["advised"], swim["own"], climb["worse"], climb["own"]) == (True, False, True, True)
    assert climb["difference_low"] < -1 / 4 < climb["difference_high"]
    assert result.advice["draw"] == 1
    assert "It is the best" in result.findings[2] and "would choose" in result.findings[3]


def test_each_destination_is_an_action_of_its_own(fork):
    roads = 'cards.fork.arrows={ east = "2", west = "3" }'
    result = api.advise(fork, position=DECK | {"terrains": "1-3", "players": 3}, overrides=roads, games=1000)
    assert len(result.summary) == 4  # whoever is active
    assert (rates(result)["fork.move002"], rates(result)["fork.move003"]) == (1, 0)
    assert "move to haven (002)" in result.findings[0].lower()


def test_letting_an_event_go_by_is_weighed(fork):
    result = api.advise(fork, position=DECK | {"pending": "shortcut"}, agent="random", games=1600)
    by_kind = result.summary.set_index("kind")["win_rate"]
    assert by_kind["pick"] == pytest.approx(1 / comb(4, 3), abs=0.07)
    assert by_kind["pass"] == pytest.approx((3 / 4 + 1 / 2) / 2, abs=0.04)  # then either action, at random


def test_among_equals_the_agents_own_choice_stands(fork):
    equal = ["cards.fork.actions.swim.cost=2", "cards.fork.actions.swim.need=2"]
    for seed in range(4):
        result = api.advise(fork, position=DECK, overrides=equal, games=400, seed=seed)
        assert list(result.summary["action"]) == ["fork.climb", "fork.swim"] and not result.summary["worse"].any()
        assert "No detectable difference" in result.findings[2]


def test_progress_updates_name_each_action(fork):
    updates = []
    result = api.advise(fork, position=DECK, games=100, progress=updates.append)
    assert {row["description"] for row in updates[-1].estimates} == set(result.summary["description"])


def test_only_the_cards_named_are_weighed():
    goddess = api.load("voracious-goddess")
    named, dealt = (
        api.advise(goddess, position={"players": [{"character": "cook", "hand": hand}]}, games=1)
        for hand in (["ash-staff"], 3)
    )
    assert "ash-staff.craft" in set(named.summary["action"]) and not named.advice["left_out"]
    assert not dealt.summary["action"].str.endswith(".craft").any() and dealt.advice["left_out"]


def test_the_command_is_the_same_on_any_threads_and_writes_its_files(fork, tmp_path):
    (tmp_path / "here.toml").write_text('format = 1\ndeck = "* * * L"')
    command = ["advise", fork, "--position", tmp_path / "here.toml", "--games=900"]
    one, three = (sim7c(*command, f"--threads={threads}", "--json").json for threads in (1, 3))
    assert one["actions"] == three["actions"]
    assert "Advice: swim" in sim7c(*command, "--out", tmp_path / "advice.html").out
    assert "swim" in (tmp_path / "advice.html").read_text(encoding="utf-8")
    assert "one player count" in sim7c(*command, "--players=1-2").refusal
