"""A party that leaves its path for food does so in time, and takes what it came for."""

import pytest

from tests.agents.test_effects import WIN, cell
from tests.kernel.rules.cards import does, item, skill, terrain
from tests.support.playing import won_games


def actions_of(game, number=0):
    return [event["action"] for event in game.events(0, number) if event["event"] == "begin"]


@pytest.mark.parametrize("agent", ["steady", "expert"])
def test_a_hungry_party_fetches_food_before_a_goal_that_it_could_not_survive(agent):
    spring = terrain("011", west="010", actions={"rest": does("recover 25", once=True)})
    actions = {"move": {"cost": 0}, "goal": WIN | {"cost": 16, "locked": True}}
    deck = {"-": 20, "curse": 10}
    game = cell(agent, actions, {"spring": spring}, deck=deck, setup=["discard 26"], shore={"arrows": {"east": "011"}})
    assert won_games(game.play(0, 0, 20).rows).all()


@pytest.mark.parametrize("agent", ["steady", "expert"])
def test_a_party_that_walks_to_a_hunting_ground_hunts_there(agent):
    """Two slots are full of food, and the wood at the hunting ground makes a staff free, which would fill the third."""
    meat = item(
        "001", durability=1, copies=9, keywords=["food"], actions={"eat": {"type": "eat", "success": ["recover 12"]}}
    )
    staff = skill("climb: -4 cards", durability=4, actions={"craft": {"cost": 12, "discounts": {"wood": 12}}})
    hunt = does("take 001", once=True) | {"type": "hunt"}
    cards = {
        "meat": meat,
        "staff": staff,
        "grove": terrain("011", west="010", actions={"hunt": hunt}, keys={"resources": ["wood"]}),
        "cliff": terrain("012", south="010", actions={"goal": WIN | {"type": "climb", "cost": 40}}),
    }
    game = cell(
        agent,
        {"move": {"cost": 0}},
        cards,
        deck={"-": 20},
        route=["cliff.goal"],
        shore={"arrows": {"east": "011", "north": "012"}},
        rules={"items": 3, "item_size": 1},
    )
    position = {"at": "010", "players": [{"items": ["meat", "meat"], "hand": ["staff"]}]}
    game = type(game)(game.scenario.starting_from(position), 1, "normal", agent)
    assert "grove.hunt" in actions_of(game)
