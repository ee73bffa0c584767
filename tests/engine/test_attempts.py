"""The record of each attempt at an action, against the state of the same game when it is played step by step."""

import numpy as np
import pytest

import sim7c
from sim7c.engine.attempts import attempts_in
from sim7c.engine.games import Cell, Outcome
from sim7c.engine.stepping import Stepper
from sim7c.kernel.log import LogEvent
from sim7c.kernel.state import GameStep, Zone
from tests.support.command import CASES


def state_of(game, cell):
    """The deck, the food, the other cards in items, the hands, the satchel and the clock."""
    tables = cell.built.tables
    zones, is_food = np.array(game.zone[: len(tables.cards)]), np.array([card.edible for card in tables.cards])
    held = (zones == Zone.ITEM) & is_food, (zones == Zone.ITEM) & ~is_food, zones == Zone.HAND, zones == Zone.SATCHEL
    return game.deck.count, *(cards.sum() for cards in held), game.counters[tables.clocks[0].counter]


@pytest.mark.parametrize(("players", "number"), [(1, 0), (1, 1), (3, 2)])
def test_each_attempt_has_the_state_in_which_its_action_was_chosen(players, number):
    cell = Cell(sim7c.load(CASES / "ways" / "timer.toml"), players, "normal", "steady")
    stepper, states = Stepper(cell), {}
    stepper.begin(5, number)
    while stepper.legal:
        if stepper.game.step == GameStep.ACTION:
            states[stepper.game.actions] = state_of(stepper.game, cell)
        stepper.take(stepper.suggestion)
    attempts, game = attempts_in(cell, cell.log(5, number)), stepper.game
    read = attempts[["deck", "food", "items", "hand", "satchel"]].tolist()
    assert [(*cards, clock) for cards, clock in zip(read, attempts["clocks"][:, 0], strict=True)] == [*states.values()]
    assert attempts["number"].tolist() == list(range(game.actions))
    assert attempts["drawn"].sum() == game.cards_drawn
    assert set(attempts["won"]) == {game.outcome == Outcome.WON}
    succeeded = attempts["action"][attempts["shown"] >= attempts["needed"]]
    assert np.bincount(succeeded).tolist() == game.wins[: succeeded.max() + 1]


@pytest.mark.parametrize("players", [1, 3])
def test_a_log_without_the_decisions_has_every_other_event(players):
    cell, in_a_batch = Cell(sim7c.load(CASES / "ways" / "timer.toml"), players, "normal", "steady"), []
    whole = cell.log(5, 0, with_choices=True)
    is_choice = whole[:, 0] == LogEvent.CHOICE
    cell.play(5, 0, 1, on_log=in_a_batch.append)
    assert is_choice.any()
    assert np.array_equal(cell.log(5, 0), whole[~is_choice])
    assert np.array_equal(in_a_batch, [whole[~is_choice]])
