"""Removes a Skill card's effects from a prepared game set-up, without rebuilding the tables or the agent's plan."""

from dataclasses import replace

from sim7c.agents.plan import CardValue
from sim7c.agents.planning.values import FOR_A_GOAL
from sim7c.engine.games import Cell
from sim7c.tables.layout import CardRecord


def with_blank_card(cell: Cell, card_id: str) -> Cell | None:
    """Return a copy of a game set-up in which the Skill card `card_id` has no effects and no actions.

    The agent's valuation of that card is updated, and the rest of its plan is kept. Returns None if the plan may need
    the card to lift a curse.
    """
    plan, names = cell.plan, cell.names
    cards, values = list(cell.built.tables.cards), list(plan.cards)
    for index, design in enumerate(names.designs[design] for design in names.cards):
        if (design.id, design.kind) == (card_id, "skill"):
            card, old = cards[index], values[index]
            if old.floor == FOR_A_GOAL or any(
                card.first_action <= action < card.end_action for action in plan.suppliers
            ):
                return None
            cards[index], values[index] = _blank(card), CardValue(floor=old.floor, met=old.met, removal=old.removal)
    return cell.with_cards(cards, values)


def _blank(card: CardRecord) -> CardRecord:
    """Return a copy of a card's record with no actions or effects, and with the fields derived from those cleared."""
    return replace(
        card,
        end_action=card.first_action,
        end_modifier=card.first_modifier,
        on_reveal=0,
        durability=0,
        affects=0,
        item_size=0,
        skill_hand=0,
        active_when_held=False,
        hinders=False,
        unusual=False,
        keeps_durability=False,
        mandatory=False,
        edible=False,
    )
