"""tune on a map with two branches, where a party that kept to its first path would give a wrong answer."""

import re
from pathlib import Path

import pytest

from sim7c import run, tune, verify

FORK = Path(__file__).parents[1] / "cases/ways/fork.toml"
LANTERN = FORK.with_name("lantern.toml")
# With these edits the two branches cost about the same, so a toll on only one of them is simply avoided.
EVEN = [f"cards.{name}.actions.move.cost=4" for name in ("reeds", "bog", "mire")]
EVEN += ["rules.strain=120", "cards.rosary.effects=[]", "cards.beacon.actions.pray.need=3"]
RIDGE, BOG = "cards.ridge.actions.move.cost", "cards.bog.actions.move.cost"


def test_a_target_is_not_reached_by_a_toll_that_the_party_can_walk_around():
    result = tune(FORK, overrides=EVEN, vary=f"{RIDGE}=3..40", target="30..50%", games=600)
    assert not result.reached
    assert result.summary.win_rate[0] > 0.9


def test_the_search_goes_on_until_both_branches_have_a_toll():
    result = tune(FORK, overrides=EVEN, vary=[f"{RIDGE}=3..40", f"{BOG}=4..40"], target="25..55%", games=600)
    assert (result.reached, set(result.changes)) == (True, {RIDGE, BOG})
    played = run(result.scenario, players=1, mode="normal", games=600)
    assert played.summary.win_rate[0] == result.summary.win_rate[0]


def test_the_best_so_far_is_won_as_often_as_a_run_with_its_edits():
    shown = {}

    def watch(update):
        if update.best and update.best["met"]:
            overrides = tuple(f"{path}={cost}" for path, cost in update.best["changes"].items())
            shown[overrides] = float(re.search(r"([\d.]+)%", update.best["summary"])[1]) / 100

    vary = ["areas.shore.explore.cost=1..5", "cards.t013.actions.move.cost=3..12"]
    assert tune(LANTERN, vary=vary, target="55..70%", games=500, progress=watch).reached and shown
    for overrides, rate in shown.items():
        assert run(LANTERN, overrides=overrides, games=1500).summary.win_rate[0] == pytest.approx(rate, abs=0.05)


def test_the_goal_of_several_good_ways_is_met_only_if_the_other_branch_is_about_as_cheap():
    goal = "at least 2 ways within 5 points of the best"
    shut = ["curses.far-beacon.route=['beacon.pray']", "curses.far-beacon.avoid=[805, 813]"]
    dear = [f"{BOG}=30"]
    assert verify(FORK, overrides=EVEN + shut, goal=goal, games=400).ok
    (row,) = verify(FORK, overrides=EVEN + shut + dear, goal=goal, games=400).to_dict()["goals"]
    assert (row["met"], row["value"] > 0.3) == (False, True)
