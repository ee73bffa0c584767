"""No agent, however unskilled, does what any player can see to be pointless."""

from itertools import pairwise

import pytest

import sim7c
from sim7c.engine.games import Cell
from sim7c.kernel.log import LogEvent
from sim7c.tables.codes import TargetKind
from tests.agents.test_clocks import taken, with_clock
from tests.agents.test_effects import TWO, cell
from tests.kernel.rules.cards import card, does, item
from tests.support.command import CASES
from tests.support.curses import generated_curse
from tests.support.playing import won_games

MEAT = card("item", "001", durability=1, actions={"eat": {"success": ["if near fire: recover 9", "else: recover 2"]}})


def test_a_group_draws_only_the_cost_of_an_action_that_needs_nothing():
    game = cell("novice", {"goal": does("lift own") | {"cost": 2}}, **TWO)
    assert set(game.play(0, 0, 200).rows["cards"].tolist()) == {2}


def test_nobody_tries_for_a_success_without_drawing():
    goal = does("lift own") | {"need": 1}
    block = cell("novice", {"goal": goal}, deck={"*": 39}).play(0, 0, 200)
    assert block.statistics["actions"]["failed"].sum() <= 200 / 40  # Only the one Curse card can make a draw fail.


def test_a_lighter_in_hand_is_crafted_before_food_is_eaten_raw():
    actions = {"craft": {"cost": 1}, "make-fire": {"success": ["light fire"]}}
    cards = {"meat": MEAT, "flint": {"kind": "skill", "face": "-", "durability": 1, "copies": 39, "actions": actions}}
    goal = does("count steps", "discard 18", "if steps >= 2: lift own") | {"cost": 1}
    game = cell("expert", {"goal": goal}, cards, deck={"-": 0}, setup=["take 001", "discard 12"])
    assert game.play(0, 0, 1).statistics["actions"]["recovered"].sum() == 9


def test_food_is_eaten_before_exploring_where_an_event_could_empty_the_deck():
    cards = {
        "meat": MEAT | {"actions": {"eat": {"success": ["if near fire: recover 20", "else: recover 12"]}}},
        "flood": {"kind": "temporary", "area": "wilds", "on_reveal": ["discard 25"]},
        "far": {"kind": "terrain", "number": "011", "arrows": {"west": "010"}, "actions": {"goal": does("lift own")}},
    }
    game = cell(
        "expert",
        {"move": {}},
        cards,
        deck={"-": 39, "curse": 3},
        setup=["take 001", "discard 23"],
        route=["far.goal"],
        shore={"area": "wilds", "arrows": {"east": "011"}},
        areas={"wilds": {}},
    )
    assert won_games(game.play(0, 0, 50).rows).all()


def test_an_item_is_not_sought_by_a_party_that_would_leave_it_behind():
    goal = does("lift own") | {"type": "climb", "cost": 12}
    cards = {"rope": item("020", "climb: -8 cards", durability=6), "cord": item("021", "climb: -4 cards", durability=6)}
    actions = {"goal": goal, "dig": does("take 021") | {"cost": 1, "once": True}}
    game = cell("expert", actions, cards, setup=["take 020"], rules={"items": 1, "item_size": 1})
    assert taken(game, "shore.dig") == 0


@pytest.mark.parametrize(("toll", "rests"), [(2, 1), (7, 0)])
def test_an_action_is_not_taken_if_what_it_triggers_costs_more_than_it_brings(toll, rests):
    actions = {"goal": does("lift own"), "rest": does("recover 5") | {"type": "rest", "once": True}}
    game = with_clock("expert", actions, f"after each rest: discard {toll}", setup=["discard 9"])
    assert taken(game, "shore.rest") == rests


@pytest.mark.parametrize(("effects", "crafts"), [([], 1), (["climb: -4 cards"], 0)])
def test_a_tool_is_not_crafted_to_save_cards_that_the_curse_already_saves(effects, crafts):
    rope = {"kind": "skill", "face": "-", "durability": 4, "copies": 39, "effects": ["climb: -4 cards"]}
    cards = {"rope": rope | {"actions": {"craft": {"cost": 2}}}, "charm": card("quest", "020", *effects)}
    climb = does("count steps", "if steps >= 3: lift own") | {"type": "climb", "cost": 4}
    actions, route = {"look": does("count looks") | {"cost": 1}, "goal": climb}, ["shore.look", "shore.goal"]
    game = cell("expert", actions, cards, deck={"-": 0}, setup=["take 020"], route=route)
    assert min(1, taken(game, "rope.craft")) == crafts


@pytest.mark.parametrize(("spoils", "meals"), [([], 0), (["give up 001"], 1)])
def test_food_is_eaten_before_a_goal_that_would_take_it_away(spoils, meals):
    """The meal would recover 9 cards later, and there are only 4 to recover now."""
    meat = MEAT | {"actions": {"eat": {"success": ["if near fire: recover 9", "else: recover 4"]}}}
    game = cell("expert", {"goal": does(*spoils, "lift own")}, {"meat": meat}, setup=["take 001", "discard 4"])
    assert taken(game, "meat.eat") == meals


@pytest.mark.parametrize("durability", [1, 2])
def test_an_item_that_a_goal_requires_is_not_worn_out_to_save_cards(durability):
    climb = does("count ledges", type="climb", cost=12, once=True)
    goal = does("lift own") | {"requires": ["holding 020", "ledges >= 1"]}
    rope = item("020", "climb: -12 cards", durability=durability)
    route = ["shore.climb", "shore.goal"]
    game = cell("expert", {"climb": climb, "goal": goal}, {"rope": rope}, setup=["take 020"], route=route)
    (row,) = rows = game.play(0, 0, 1).rows
    assert won_games(rows).all() and row["cards"] == (12 if durability == 1 else 0)


@pytest.mark.parametrize(("durability", "fires"), [(1, 0), (2, 1)])
def test_an_item_that_a_goal_requires_is_not_worn_out_to_light_a_fire(durability, fires):
    meat = MEAT | {"actions": {"eat": {"success": ["if near fire: recover 30", "else: recover 1"]}}}
    flint = item("020", durability=durability, actions={"light": does("light fire", type="make fire")})
    goal = does("lift own", cost=20) | {"requires": ["holding 020"]}
    game = cell("expert", {"goal": goal}, {"meat": meat, "flint": flint}, setup=["take 020", "take 001", "discard 34"])
    assert taken(game, "flint.light") == fires


def test_the_last_meal_is_kept_for_a_goal_that_requires_food():
    goal = does("give up 001", "lift own") | {"requires": ["holding 001"]}
    game = cell("expert", {"goal": goal}, {"meat": MEAT}, setup=["take 001", "discard 34"])
    assert won_games(game.play(0, 0, 1).rows).all()


@pytest.mark.parametrize("name", ["hub", 10])
def test_a_party_hardly_ever_moves_to_a_terrain_only_to_leave_it(name):
    scenario = (
        sim7c.load(CASES / "ways" / "hub.toml") if name == "hub" else generated_curse(name, prizes=True, clock=True)
    )
    game, moves, idle = Cell(scenario, 1, "normal", "steady"), 0, 0
    for number in range(40):
        log = game.log(0, number)
        actions = log[log[:, 0] == LogEvent.BEGIN, 3]
        is_move = [game.built.tables.actions[action].target_kind == TargetKind.CHAIN for action in actions]
        moves, idle = moves + sum(is_move), idle + sum(map(all, pairwise(is_move)))
    assert idle < 0.003 * moves


def test_a_free_rest_comes_before_a_meal_that_would_leave_it_nothing_to_recover():
    meat = MEAT | {"actions": {"eat": {"success": ["recover 9"]}}}
    actions = {"goal": does("lift own"), "rest": does("recover 9") | {"type": "rest", "once": True}}
    game = cell("expert", actions, {"meat": meat}, setup=["take 001", "discard 9"])
    assert (taken(game, "shore.rest"), taken(game, "meat.eat")) == (1, 0)


def test_a_card_that_is_kept_while_exploring_is_crafted_before_the_move():
    staff = {"kind": "skill", "face": "-", "durability": 1, "copies": 39, "effects": ["move: -9 cards"]}
    cards = {
        "staff": staff | {"actions": {"craft": {}}},
        "far": {"kind": "terrain", "number": "011", "arrows": {"west": "010"}, "actions": {"goal": does("lift own")}},
    }
    shore, areas = {"area": "wilds", "arrows": {"east": "011"}}, {"wilds": {"explore": {"cost": 2}}}
    game = cell("expert", {"move": {"cost": 9}}, cards, deck={"-": 0}, route=["far.goal"], shore=shore, areas=areas)
    assert game.play(0, 0, 20).rows["cards"].tolist() == [2] * 20


def test_a_first_timer_does_not_take_the_first_move_as_typical_of_the_map():
    scenario = generated_curse(10)
    start = next(
        name
        for name, card in scenario.content.cards.items()
        if card.number == scenario.content.curses["generated"].start
    )
    edits = [f"cards.{start}.actions.move.cost={cost}" for cost in (1, 7)]
    cheap, costly = (Cell(scenario.changed([edit]), 1, "normal", "first-time").plan.forecasts for edit in edits)
    assert cheap == costly
