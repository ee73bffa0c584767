"""Taking the effects off a Skill card in a game that is ready to play, without building its tables and plan again."""

from dataclasses import replace

from sim7c.agents.plan import CardValue
from sim7c.agents.planning.values import FOR_A_GOAL
from sim7c.engine.games import Cell
from sim7c.tables.layout import CardRecord


def with_blank_card(cell: Cell, card_id: str) -> Cell | None:
    """Return a copy of a game in which a Skill card has no effects and no actions, and the agent knows that.

    The rest of the agent's plan is kept. The result is None if that plan may need the card to reach a goal.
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
    """Return a card's record without its actions, its lasting effects and all that follows from them."""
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
    )
