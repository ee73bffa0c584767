"""Content at the limits plays by the rules, and content without an end stalls."""

import pytest

from sim7c import limits
from sim7c.engine.games import Cell
from sim7c.errors import InputError
from tests.support.referee.game import referee
from tests.support.scenarios import scenario

ROAD = 1000  # terrains


def shore(actions, cards=None, *, deck=None, **more):
    home = {"kind": "terrain", "number": "010", "actions": actions}
    return scenario(
        cards={"shore": home, **(cards or {})},
        curses={"ledge": {"start": "010", "route": [f"shore.{next(iter(actions))}"]}},
        deck={"common": deck or {"*": 9}},
        **more,
    )


def long_road(*, spare_cards=0, spare_skills=0):
    """The most Adventure and Exploration cards, and the largest Action Deck."""
    cards = {}
    for number in range(1, ROAD + 1):
        arrows = {way: other for way, other in (("west", number - 1), ("east", number + 1)) if 1 <= other <= ROAD}
        cards[f"t{number}"] = {
            "kind": "terrain",
            "number": number,
            "area": "road",
            "arrows": arrows,
            "actions": {"move": {}},
        }
    for index in range(limits.CARDS - ROAD + spare_cards):
        cards[f"e{index}"] = {"kind": "temporary", "area": "road", "on_reveal": ["discard 2", "recover 2"]}
    cards[f"t{ROAD}"]["actions"]["pray"] = {"cost": limits.COST, "need": 20, "success": ["lift far"]}
    return scenario(
        cards=cards,
        areas={"road": {}},
        curses={"far": {"start": "001", "route": [f"t{ROAD}.pray"]}},
        deck={"common": {"*": limits.DECK - 1 + spare_skills}},
        rules={"saving": False},
    )


def test_the_largest_content_is_played_to_its_last_card():
    assert (limits.CARDS, limits.DECK) >= (2000, 127)
    seen = referee(Cell(long_road(), 2, "normal", "steady"), 0, [0])
    assert seen["won"] == 1
    assert seen["actions"] >= 2 * (ROAD - 1)


@pytest.mark.parametrize("spare", ["spare_cards", "spare_skills"])
def test_one_card_more_is_refused(spare):
    with pytest.raises(InputError, match="limit"):
        Cell(long_road(**{spare: 1}), 1, "normal", "steady")


def test_every_action_card_can_be_in_the_deck_and_drawn_at_once():
    lessons = {"lesson": {"kind": "advanced", "face": "****LR7777", "copies": limits.ACTION_CARDS - limits.DECK}}
    study = {"type": "think", "cost": limits.COST, "success": ["learn 16", "discard 300", "recover 300"]}
    cell = Cell(
        shore({"study": study}, lessons, deck={"*": limits.DECK - 1}, rules={"action_cap": 150}),
        1,
        "immortal",
        "random",
    )
    assert referee(cell, 0, [0])["purchase"] == limits.ACTION_CARDS - limits.DECK


def event(*on_reveal, **keys):
    return {"echo": {"kind": "temporary", "number": "200", "on_reveal": list(on_reveal), **keys}}


ENDLESS = {
    "a card that takes itself": event("return this", "take 200"),
    "and has more to do afterwards": event("return this", "take 200", "count echoes"),
    "twice": event("discard this", "take 200", "take 200"),
    "events that pile up": event("take 200", copies=500, actions={"listen": {}}),
    "a hidden number that finds itself": event(
        copies=2, actions={"look": {"type": "observe", "secret": "hidden", "mandatory": True, "success": ["take 200"]}}
    ),
}


@pytest.mark.parametrize("agent", ["steady", "random"])
@pytest.mark.parametrize("chain", ENDLESS)
def test_an_endless_chain_stalls(chain, agent):
    cell = Cell(shore({"search": {"success": ["take 200"]}}, ENDLESS[chain]), 1, "immortal", agent)
    assert referee(cell, 0, [0])["stalled_chain"] == 1


@pytest.mark.parametrize("agent", ["steady", "random"])
def test_a_game_with_no_way_on_stalls(agent):
    stuck = shore({"search": {"once": True}})
    assert referee(Cell(stuck, 1, "immortal", agent), 0, range(3))["stalled_stuck"] == 3
    endless = shore({"search": {}}, rules={"action_cap": 300})
    assert referee(Cell(endless, 1, "immortal", agent), 0, range(3))["stalled_cap"] == 3
