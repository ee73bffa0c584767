"""The summary of the items, which the agent updates piece by piece, equals a count of the cards on the table."""

import pytest

from sim7c.agents import turns
from sim7c.content.loading import load
from sim7c.engine.games import Cell
from tests.support.command import CASES


def counted(game, plan):
    """The meals, their cards raw and cooked, the room for more, and the cards with a use, by looking at every item."""
    allowed, cards, room = game.tables.rules.limits[game.at_table], [], 0
    for seat, player in enumerate(game.players[: game.seats]):
        items = [item for item in player.items if item.count]
        if game.present >> seat & 1:
            cards += [card for item in items for card in item.cards[: item.count]]
            larders = [item for item in items if game.tables.cards[item.cards[0]].keywords & plan.food_keywords]
            room += sum(max(0, allowed.item_size + item.room - item.count) for item in larders)
            room += max(0, allowed.items - len(items)) * allowed.item_size
    meals = [plan.cards[card] for card in cards if plan.cards[card].meal]
    held = cards + game.satchel[: game.satchel_count]
    usable = sorted(card for card in held if plan.cards[card].lighter or plan.cards[card].gain)
    return len(meals), sum(meal.raw for meal in meals), sum(meal.cooked for meal in meals), room, usable


@pytest.mark.parametrize("players", [1, 3])
def test_the_summary_equals_a_fresh_count_before_every_action(players, monkeypatch):
    update, meals = turns.update_inventory, set()

    def update_and_check(game, agent):
        update(game, agent)
        kept = agent.inventory
        usable = sorted(kept.usable[: kept.usable_count])
        assert (kept.meals, kept.raw, kept.cooked, kept.food_slots, usable) == counted(game, agent.plan)
        meals.add(kept.meals)

    monkeypatch.setattr(turns, "update_inventory", update_and_check)
    Cell(load(CASES / "ways/hub-order.toml"), players, "normal", "steady", interpreted=True).play(0, 0, 2)
    assert len(meals) > 2
