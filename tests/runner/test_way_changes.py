"""The ways that differ in one respect from a chosen way. The map is drawn at the top of fork.toml."""

from pathlib import Path

import sim7c
from sim7c.runner import CellSpec
from sim7c.runner.way_changes import neighbours_of, way_fetching

FORK = Path(__file__).parents[1] / "cases/ways/fork.toml"
DIRECT = "801 802 803 804 806 beacon.pray"


def cell_on(route, *overrides):
    scenario = sim7c.load(FORK, overrides=[f"curses.far-beacon.route={route.split()}", *overrides])
    return CellSpec(scenario, 1, "normal", "steady")


def test_a_card_is_fetched_where_the_path_passes_nearest():
    cell = cell_on(DIRECT)
    assert " ".join(way_fetching(cell, "rosary").entries) == "801 802 803 805 chapel.search 804 806 beacon.pray"
    assert " ".join(way_fetching(cell, "whistle").entries) == "801 813 814 wreck.search 802 803 804 806 beacon.pray"


def test_there_is_no_detour_for_a_card_that_is_fetched_already_or_cannot_be():
    cell = cell_on("801 802 803 805 chapel.search 804 806 beacon.pray", "curses.far-beacon.avoid=[813]")
    assert [way_fetching(cell, card) for card in ("rosary", "whistle", "gulls")] == [None, None, None]


def test_leaving_a_side_trip_leaves_the_track_to_it_too():
    trips = {trip.target: trip for trip in neighbours_of(cell_on(DIRECT.replace("801", "801 813 814"))).detours(5)}
    assert (trips["814"].planned, trips["805"].planned) == (True, False)
    assert (trips["814"].leaving.entries, trips["814"].leaving.avoid) == (DIRECT.split(), ("814",))
    assert " ".join(trips["805"].taking.entries) == "801 813 814 802 803 805 804 806 beacon.pray"


def test_the_other_branch_replaces_the_chosen_one():
    (branch,) = neighbours_of(cell_on(DIRECT)).branches(3)
    assert " ".join(branch.entries) == "801 811 812 807 806 beacon.pray"
