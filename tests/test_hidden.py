"""An agent sees what a player sees: its choice is the same when only hidden things differ."""

import copy
import random

import pytest

from sim7c.content.scenario import load
from sim7c.engine import playout
from sim7c.engine.games import Cell
from sim7c.tables.records import slots

_KEYS = ("deck_key", "stock_key", "draw_key")


def in_another_world(game, chance):
    """The game with other luck to come, its decks in another order, and the others' Fate cards turned round."""
    other = copy.copy(game)
    for key in _KEYS:
        assert hasattr(game, key)
        setattr(other, key, chance.getrandbits(63))
    other.deck = copy.copy(game.deck)
    other.deck.cards = chance.sample(game.deck.cards[: game.deck.count], game.deck.count)
    other.heroes = [copy.copy(hero) for hero in game.heroes]
    for seat, hero in enumerate(other.heroes):
        hero.traitor ^= bool(game.tables.rules.fates) and seat != game.chooser
    return other


def twin(mind):
    """Links are shared: they hold what follows from the content, and scratch space."""
    other = copy.copy(mind)
    for name, slot in slots(type(mind)).items():
        field = getattr(mind, name)
        if not slot.link:
            plain = slot.length and isinstance(field[0], int | float)
            setattr(other, name, list(field) if plain else copy.deepcopy(field))
    return other


def differences(monkeypatch, cell, games, policy):
    """How many choices were compared, and how many of them differed."""
    chance, same = random.Random(0), []

    def choose_twice(game, mind, *step):
        elsewhere = policy(in_another_world(game, chance), twin(mind), *step)
        choice = policy(game, mind, *step)
        same.append(choice == elsewhere)
        return choice

    with monkeypatch.context() as patch:
        patch.setattr(playout, "choose", choose_twice)
        cell.play(3, 0, games)
    return len(same), same.count(False)


@pytest.mark.parametrize(
    ("curse", "players", "mode", "agent", "games"),
    [
        ("voracious-goddess", 1, "easy", "steady", 1),
        ("bloody-hunt", 4, "traitor", "steady", 2),
        ("prison-of-clouds", 2, "traitor", "steady", 2),
        ("dark-chest", 3, "traitor", "random", 8),
    ],
)
def test_no_choice_depends_on_what_is_hidden(monkeypatch, curse, players, mode, agent, games):
    changes = ["modes.traitor.traitors=3", "rules.action_cap=250"]
    cell = Cell(load(curse, overrides=changes), players, mode, agent, interpreted=True)
    compared, differed = differences(monkeypatch, cell, games, playout.choose)
    assert compared > 100
    assert differed == 0


@pytest.mark.parametrize(
    "peek", [lambda game: game.draw_key, lambda game: game.deck.cards[0], lambda game: game.heroes[1].traitor]
)
def test_an_agent_that_peeks_is_caught(monkeypatch, peek):
    honest = playout.choose

    def peeking(game, mind, *step):
        mind.rolls += game.deck.count and peek(game) % 1000
        return honest(game, mind, *step)

    cell = Cell(load("voracious-goddess"), 2, "traitor", "random", interpreted=True)
    assert differences(monkeypatch, cell, 1, peeking)[1] > 0
