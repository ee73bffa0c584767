"""The shipped continent is a map that could lie on a table."""

from collections import Counter

import pytest

from sim7c.content import survey
from sim7c.content.loading import load
from sim7c.content.readers.sources import shipped_curses

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
OPPOSITE = {"north": "south", "east": "west", "south": "north", "west": "east"}


@pytest.fixture(scope="module")
def content():
    return load("+".join(shipped_curses())).content


@pytest.fixture(scope="module")
def places(content):
    return {card.key: card for card in content.cards.values() if card.arrows}


def reached(start, ways):
    found, queue = {start}, [start]
    for place in queue:
        fresh = ways[place] - found
        found |= fresh
        queue += fresh
    return found


def test_every_arrow_has_one_that_points_back(places):
    for number, card in places.items():
        for direction, neighbour in card.arrows.items():
            assert places[neighbour].arrows.get(OPPOSITE[direction]) == number


def test_ground_sky_and_canal_each_lie_on_a_grid_without_overlap(places):
    laid = set()
    for start in ("010", "white 252", "500"):
        cells, queue = {start: (0, 0)}, [start]
        for number in queue:
            for direction, neighbour in places[number].arrows.items():
                cell = (cells[number][0] + STEPS[direction][0], cells[number][1] + STEPS[direction][1])
                queue += [neighbour] if neighbour not in cells else []
                assert cells.setdefault(neighbour, cell) == cell, neighbour
        assert len(set(cells.values())) == len(cells)
        laid |= set(cells)
    assert laid == set(places)


def test_the_ground_has_a_hundred_terrains_and_an_island_of_six(places):
    areas = Counter(card.area for card in places.values() if card.kind == "terrain")
    assert areas.total() - areas["sky"] - areas["canal"] >= 100
    dry = {number: set(card.arrows.values()) - {"016"} for number, card in places.items()}
    assert len(reached("010", dry)) == areas["isle"] == 6


def test_every_terrain_can_be_reached_from_every_other(content, places):
    ways = {
        number: {card.arrows[card.flow]} if card.flow else set(card.arrows.values()) for number, card in places.items()
    }
    for one in survey.actions(content):
        for effect in one.success:
            if effect.verb in ("go", "land") and not one.action.requires and not one.action.once:
                ways[one.card.key].add(effect.number or one.card.number)
    for number in places:
        assert reached(number, ways) == set(places), number


def test_each_terrain_has_its_own_way_of_leaving(content, places):
    for name, card in content.cards.items():
        if card.kind == "terrain":
            ways = {"move", "snowshoe", "wait"} & set(card.actions)
            assert len(ways) == (0 if card.wind else 1), name
            assert ("wait" in ways) == bool(card.flow) == (card.area == "canal"), name
            assert card.wind == (card.color == "white") == (card.area == "sky"), name
            assert places[card.number].kind == "terrain", name


def test_each_hunting_ground_lies_on_one_terrain(content, places):
    laid = Counter(number for card in places.values() for number in card.events)
    assert {laid[card.number] for card in content.cards.values() if card.hunting_ground} == {1}
