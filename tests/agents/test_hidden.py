"""An agent sees what a player sees: its choice is the same when only hidden things differ."""

import copy
import random
from functools import cache

import pytest

from sim7c.content.loading import load
from sim7c.engine import lookahead, playout
from sim7c.engine.games import Cell
from sim7c.kernel.stock import left_in
from sim7c.tables.records import slots
from tests.engine.test_golden import GOLDEN
from tests.support.referee.shipped import shipped_agents

_KEYS = ("deck_key", "stock_key", "draw_key")
_TRAITORS = "modes.traitor.traitors=3"
_TABLES = [("bloody-hunt", 4, "traitor"), ("prison-of-clouds", 2, "traitor"), ("voracious-goddess", 3, "easy+traitor")]


def with_other_luck(game, chance):
    """The game with other luck to come, and the others' Fate cards turned round."""
    other = copy.copy(game)
    for key in _KEYS:
        assert hasattr(game, key)
        setattr(other, key, chance.getrandbits(63))
    other.players = [copy.copy(player) for player in game.players]
    for seat, player in enumerate(other.players):
        player.traitor ^= bool(game.tables.rules.fates) and seat != game.chooser
    return other


def in_another_world(game, chance):
    """Likewise, with the Action Deck and the face-down Adventure and Exploration cards in another order."""
    other = with_other_luck(game, chance)
    other.deck = copy.copy(game.deck)
    other.deck.cards = chance.sample(game.deck.cards[: game.deck.count], game.deck.count)
    other.stock = list(game.stock)
    for index, stack in enumerate(game.tables.stacks):
        if stack.has_distinct_cards:
            places = range(stack.first, stack.first + left_in(game, index))
            for place, origin in zip(places, chance.sample(places, len(places)), strict=True):
                other.stock[place] = game.stock[origin] ^ origin ^ place
    return other


def twin(agent):
    """Links are shared: they hold what follows from the content, and scratch space."""
    other = copy.copy(agent)
    for name, slot in slots(type(agent)).items():
        field = getattr(agent, name)
        if not slot.link:
            plain = slot.length and isinstance(field[0], int | float)
            setattr(other, name, list(field) if plain else copy.deepcopy(field))
    return other


@cache
def scenario(curse):
    return load(curse, overrides=[_TRAITORS, "rules.action_cap=150", "agents.planner.rollouts=0"])


def differences(monkeypatch, cell, policy, enough):
    """How many of at least `enough` choices differed."""
    chance, same = random.Random(0), []

    def choose_twice(game, agent, *step):
        elsewhere = policy(in_another_world(game, chance), twin(agent), *step)
        choice = policy(game, agent, *step)
        same.append(choice == elsewhere)
        return choice

    monkeypatch.setattr(playout, "choose", choose_twice)
    for game in range(20):
        if len(same) < enough:
            cell.play(3, game, 1)
    assert len(same) >= enough
    return same.count(False)


@pytest.mark.parametrize("agent", shipped_agents())
def test_no_choice_depends_on_what_is_hidden(monkeypatch, agent):
    curse, players, mode = _TABLES[shipped_agents().index(agent) % len(_TABLES)]
    cell = Cell(scenario(curse), players, mode, agent, interpreted=True)
    assert differences(monkeypatch, cell, playout.choose, 300) == 0


PEEKS = {
    "the next draw": lambda game: game.draw_key,
    "the top card": lambda game: game.deck.cards[0],
    "the Adventure Deck": lambda game: hash(tuple(game.stock)),
    "a Fate card": lambda game: game.players[1].traitor,
}


@pytest.mark.parametrize("peek", PEEKS)
def test_an_agent_that_peeks_is_caught(monkeypatch, peek):
    honest = playout.choose

    def peeking(game, agent, *step):
        agent.rolls += game.deck.count and PEEKS[peek](game) % 1000
        return honest(game, agent, *step)

    cell = Cell(scenario("voracious-goddess"), 2, "traitor", "random", interpreted=True)
    assert differences(monkeypatch, cell, peeking, 20) > 0


def trials_that_differ(monkeypatch):
    """The order of the decks stays: rollouts sample by position, so another order would only be other luck for them."""
    chance, same, deliberate = random.Random(0), [], lookahead.deliberate

    def verdict(game, agent, rollout):
        deliberate(game, agent, rollout)
        return game.control.choice, [
            (one.choice, one.total) for one in rollout.options.entries[: rollout.options.count]
        ]

    def deliberate_twice(game, agent, rollout):
        other = with_other_luck(game, chance)
        other.control = copy.copy(game.control)
        elsewhere, here = verdict(other, twin(agent), rollout), verdict(game, agent, rollout)
        if here[1]:
            same.append(elsewhere == here)

    monkeypatch.setattr(lookahead, "deliberate", deliberate_twice)
    isle = load(GOLDEN / "isle.toml", overrides=["agents.planner.rollouts=2"])
    cell = Cell(isle, 2, "traitor", "planner", interpreted=True)
    for game in range(20):
        if len(same) < 12:
            cell.play(3, game, 1)
    assert len(same) >= 12
    return same.count(False)


def test_no_look_ahead_depends_on_what_is_hidden(monkeypatch):
    assert trials_that_differ(monkeypatch) == 0


def test_a_look_ahead_that_keeps_the_real_luck_is_caught(monkeypatch):
    monkeypatch.setattr(lookahead, "seed_streams", lambda game, seed, number: None)
    assert trials_that_differ(monkeypatch) > 0
