"""No built-in card makes its curse hard by taking a large part of the deck at once."""

import pytest

from sim7c.content import survey
from sim7c.content.language.effects import parse_effects, walk
from sim7c.content.loading import load
from sim7c.content.paths import dotted
from sim7c.content.readers.sources import shipped_curses, shipped_examples

MOST_DISCARDS = 6
HARDEST_COST, HARDEST_NEED = 7, 7  # the hardest known fight of the real game draws 7 cards
MOST_PLAYERS = 4


def most_discards(effects, content):
    """Return an upper bound on the discards that effects force, with those of the cards that they bring into play.

    A State's discard icon is left out, since the rules of the game decide what that costs (C7).
    """
    total = 0
    for effect in effects:
        own = most_discards(effect.body, content) * (MOST_PLAYERS if effect.verb == "everyone" else 1)
        if effect.verb == "discard":
            own = effect.amount
        elif effect.verb in ("take", "reveal"):
            cards = [card for card in content.cards.values() if card.key == effect.number]
            own = max((discards_on_arrival(card, content) for card in cards), default=0)
        total += float("inf") if own and effect.per else own
    return total


def discards_on_arrival(card, content):
    """Return the most discards that a card forces when it appears, counting its mandatory action."""
    outcomes = [
        side for action in card.actions.values() if action.mandatory for side in (action.success, action.failure)
    ]
    mandatory = max((most_discards(parse_effects(side), content) for side in outcomes), default=0)
    return most_discards(parse_effects(card.on_reveal), content) + mandatory


def too_large(content):
    """Return the paths of the lists of effects, and of the cards, that can force more discards than the limit."""
    lists = [
        keys for keys, _, effects in survey.effect_lists(content) if most_discards(effects, content) > MOST_DISCARDS
    ]
    cards = [
        ("cards", name) for name, card in content.cards.items() if discards_on_arrival(card, content) > MOST_DISCARDS
    ]
    return [dotted(keys) for keys in (*lists, *cards)]


@pytest.fixture(scope="module", params=["+".join(shipped_curses()), *shipped_examples()], ids=lambda name: name[:12])
def content(request):
    return load(request.param).content


def test_nothing_forces_more_than_six_discards(content):
    assert too_large(content) == []
    assert max(mode.start_discards for mode in content.modes.values()) <= MOST_DISCARDS


def test_no_action_has_an_outsize_cost_or_need(content):
    actions = [placed.action for placed in survey.actions(content)]
    assert max(action.cost_for(1) for action in actions) <= HARDEST_COST
    assert max(action.need_for(1) for action in actions) <= HARDEST_NEED


def test_only_crafting_triggers_discards(content):
    """A trigger on a common action would add its discards to those of the action itself."""
    triggers = [effect for *_, effect in survey.lasting_effects(content) if most_discards(effect.effects, content)]
    assert all(effect.after == ("craft",) for effect in triggers)
    crafts = [placed for placed in survey.actions(content) if placed.type == "craft"]
    assert not any(effect.verb == "discard" for placed in crafts for effect in walk(placed.success + placed.failure))


@pytest.mark.parametrize(
    "changes",
    [
        ["cards.hornets.on_reveal=['discard 4', 'discard 3']", "cards.hornets.actions.hide.failure=[]"],
        ["cards.hornets.on_reveal=['discard 3']", "cards.hornets.actions.hide.failure=['discard 4']"],
        ["cards.hornets.actions.hide.failure=['discard 1 per experience']"],
        ["cards.hornets.actions.hide.failure=['everyone: discard 2']"],
        ["cards.hornets.actions.hide.failure=['discard 4', 'take 470']", "cards.noon-glare.on_reveal=['discard 3']"],
    ],
)
def test_the_limit_counts_discards_that_are_split_or_multiplied(changes):
    assert "cards.hornets" in too_large(load("dark-chest", overrides=changes).content)
