"""The changes that the search makes to a way. No games are played here."""

import pytest

import sim7c
from sim7c.tables.ways import Way
from sim7c.wayfinding.changes import Changes
from sim7c.wayfinding.goal_lists import goal_lists
from tests.support.command import CASES
from tests.support.forks import RICH_HILL, fork, outliner_of

HUB, ORDERED_HUB = CASES / "ways" / "hub.toml", CASES / "ways" / "hub-order.toml"


def changes_of(scenario):
    """The shortest way, what turns a way into card IDs and terrain numbers, and the changes from a small stock."""
    outliner = outliner_of(scenario)
    stock = [outliner.drawn(goals, seed) for goals in goal_lists(outliner.finder)[:6] for seed in range(4)]
    return stock[0], lambda outline: outliner.finder.completed(outliner.way(outline)), Changes(outliner, stock)


def test_changes_reorder_free_goals_but_never_drop_one_or_hang_a_tongue_before_it_is_fetched():
    start, way_of, changes = changes_of(sim7c.load(HUB))
    orders = {tuple(way_of(result).goals) for result in changes.of(start)}
    assert start not in changes.of(start) and len(orders) > 20
    fetches = {
        "north": "eyrie.rob-nest",
        "east": "drowned-chapel.dive",
        "south": "buried-gate.dig",
        "west": "boar-king.fight",
    }
    for goals in orders:
        assert sorted(goals) == sorted(way_of(start).goals) and goals[-1] == "belfry.ring"
        assert all(goals.index(fetch) < goals.index(f"belfry.hang-{side}") for side, fetch in fetches.items())


@pytest.mark.parametrize("waypoints", [[], ["727", "716"]])
def test_no_change_alters_what_the_designer_prescribes(waypoints):
    route = [*waypoints, *Way.prescribed(sim7c.load(ORDERED_HUB)).goals]
    start, way_of, changes = changes_of(sim7c.load(ORDERED_HUB, overrides=f"curses.silent-bell.route={route}"))
    results = list(changes.of(start))
    assert len(results) > 20
    for way in map(way_of, [*results, changes.combined(start, results, 5)]):
        entries = iter(way.entries)
        assert way.goals == route[len(waypoints) :] and all(entry in entries for entry in route)


def test_on_a_small_map_a_side_trip_is_tried_between_any_two_goals():
    start, way_of, changes = changes_of(sim7c.load(ORDERED_HUB))
    ways = [way.entries for way in map(way_of, changes.of(start)) if "746" in way.terrains]
    assert {sum("." in entry for entry in entries[: entries.index("746")]) for entries in ways} == set(range(9))


def test_changes_to_different_parts_combine_and_one_to_the_same_part_is_skipped():
    start, way_of, changes = changes_of(sim7c.load(ORDERED_HUB))

    def trips(way):
        return set(way_of(way).terrains) - set(way_of(start).terrains)

    warren, spring = ([way for way in changes.of(start) if trips(way) == {number}] for number in ("746", "716"))
    assert trips(changes.combined(start, [warren[-1], spring[0]], 2)) == {"746", "716"}
    assert changes.combined(start, [warren[-1], spring[0]], 1) is warren[-1]
    assert changes.combined(start, warren[:2], 2) is warren[0]


def test_a_goal_that_is_already_done_by_its_turn_does_not_block_changes_to_the_path(tmp_path):
    dig = "cards.start.actions.dig = { once = true, success = ['take 020'] }"
    route = ["start.dig", "start.dig", "gate.open"]
    start, way_of, changes = changes_of(fork(tmp_path, *RICH_HILL, dig, f"curses.gate.route = {route}"))
    ways = list(map(way_of, changes.of(start)))
    assert any("013" in way.terrains for way in ways) and all(way.goals == route for way in ways)


def test_a_free_goal_can_be_put_off_while_the_path_to_it_is_explored_as_before():
    """The first change puts off hanging the first tongue, and only then can the second put off fetching it."""
    start, way_of, changes = changes_of(sim7c.load(HUB))

    def on_the_same_path(outline):
        return [result for result in changes.of(outline) if way_of(result).terrains == way_of(start).terrains]

    first_goals = {way_of(second).goals[0] for first in on_the_same_path(start) for second in on_the_same_path(first)}
    assert first_goals > {way_of(start).goals[0]}
