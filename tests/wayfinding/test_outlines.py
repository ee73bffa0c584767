"""The ways that are proposed for a curse. No games are played here."""

import pytest

import sim7c
from sim7c.runner.way_choice import finder_for, reference_variant
from sim7c.tables.ways import Way
from sim7c.wayfinding.goal_lists import goal_lists
from tests.support.command import CASES
from tests.support.forks import RICH_HILL, fork, outliner_of

HUB = CASES / "ways" / "hub-order.toml"
EASTERN, NORTHERN = ["010", "011", "014"], ["010", "012", "013", "014"]


def paths_of(scenario):
    outliner = outliner_of(scenario)
    outlines = (outliner.drawn(outliner.finder.plain_goals, seed) for seed in range(40))
    return [outliner.finder.completed(outliner.way(outline)) for outline in outlines]


def goals_proposed(scenario):
    outliner = outliner_of(scenario)
    return [outliner.way(outliner.drawn(goals)).goals for goals in goal_lists(outliner.finder)]


def test_both_branches_of_a_fork_are_proposed_and_the_shorter_comes_first(tmp_path):
    paths = [way.terrains for way in paths_of(fork(tmp_path, *RICH_HILL))]
    assert paths[0] == EASTERN and NORTHERN in paths


def test_no_proposed_path_enters_an_avoided_terrain(tmp_path):
    paths = paths_of(fork(tmp_path, *RICH_HILL, 'curses.gate.avoid = ["013"]'))
    assert not any("013" in way.terrains for way in paths)


def test_every_proposed_way_does_the_goals_of_the_route_and_lists_its_whole_path():
    scenario = sim7c.load(HUB)
    ways, reference = set(paths_of(scenario)), reference_variant(scenario)
    assert len(ways) > 5
    for way in ways:
        assert way.goals == Way.prescribed(scenario).goals
        assert finder_for(reference, way).fixed_way == way


@pytest.mark.parametrize("edit", ["cards.belfry.actions.move.cost+=1", "cards.eyrie.actions.rob-nest.need+=1"])
def test_a_small_edit_changes_only_the_few_paths_that_are_drawn_with_exact_costs(edit):
    before, after = paths_of(sim7c.load(HUB)), paths_of(sim7c.load(HUB, overrides=edit))
    assert {seed for seed, way in enumerate(before) if way != after[seed]} <= {0, 2, 16, 30}


def test_all_24_orders_of_four_goals_are_proposed():
    orders = goals_proposed(sim7c.load(HUB.with_stem("hub")))
    assert len({tuple(goal for goal in goals if not goal.startswith("belfry")) for goals in orders}) == 24


def test_following_a_way_skips_what_is_explored_and_fills_gaps_by_the_shortest_path(tmp_path):
    outliner = outliner_of(fork(tmp_path, *RICH_HILL))
    ways = {
        tuple(outliner.way(way).terrains): way
        for way in map(outliner.drawn, [outliner.finder.plain_goals] * 9, range(9))
    }
    north, hill, gate, goal = ways[tuple(NORTHERN)].entries
    assert outliner.following((hill, goal)) is ways[tuple(NORTHERN)]
    assert outliner.following((hill, north, gate, goal)) is ways[tuple(NORTHERN)]
    assert outliner.following((goal,)) is ways[tuple(EASTERN)]


def test_a_way_is_planned_alike_before_and_after_it_is_completed():
    scenario = sim7c.load(HUB)
    outliner, cell = outliner_of(scenario), reference_variant(scenario).unplanned()
    ways = [outliner.way(outliner.drawn(outliner.finder.plain_goals, seed)) for seed in range(12)]
    completed = list(map(outliner.finder.completed, ways))
    assert ways != completed
    assert all(cell.on(way).plays_like(cell.on(other)) for way, other in zip(ways, completed, strict=True))


def test_a_path_to_a_waypoint_does_not_lead_through_the_goal(tmp_path):
    paths = paths_of(fork(tmp_path, 'curses.gate.route = ["013", "gate.open"]'))
    assert {tuple(way.terrains) for way in paths} == {tuple(NORTHERN)}


def test_an_errand_comes_after_the_goal_that_gives_its_key(tmp_path):
    chest = "cards.start.actions.open = { once = true, requires = ['holding 020'], success = ['recover 20'] }"
    key = "cards.hill.actions.dig = { once = true, success = ['take 020'] }"
    orders = goals_proposed(fork(tmp_path, chest, key, 'curses.gate.route = ["hill.dig", "gate.open"]'))
    assert orders == [["hill.dig", "gate.open"], ["hill.dig", "start.open", "gate.open"]]


def test_a_locked_prize_with_a_lasting_effect_is_proposed_even_if_its_test_is_expensive(tmp_path):
    """Only games can tell what the charm saves, so its test must not rule it out beforehand."""
    chest = "cards.hill.actions.open = { cost = 4, once = true, requires = ['holding 020'], success = ['take 021'] }"
    charm = "cards.charm = { kind = 'quest', number = '021', effects = ['any: -1 card'] }"
    key = "cards.north.actions.dig = { once = true, success = ['take 020'] }"
    assert ["hill.open", "gate.open"] in goals_proposed(fork(tmp_path, chest, charm, key))


def test_each_repeat_of_a_goal_keeps_its_own_waypoints(tmp_path):
    pray = "cards.start.actions.pray = { success = ['recover 1'] }"
    route = ["011", "start.pray", "013", "start.pray", "gate.open"]
    for way in paths_of(fork(tmp_path, pray, f"curses.gate.route = {route}")):
        entries = iter(way.entries)
        assert all(entry in entries for entry in route)
