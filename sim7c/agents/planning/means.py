"""What a card is worth as a means: to pay a price, to meet a condition, or to follow a banner."""

from collections.abc import Collection

from sim7c.agents.planning.demand import Demand, best_uses
from sim7c.agents.planning.supply import Gift, spent_by
from sim7c.tables.codes import Kind, Test, Verb
from sim7c.tables.layout import Card, Tables

_FOR_A_GOAL = 12.0
_ASKED_FOR = 2.5  # by a banner, or by an effect or condition that no goal needs
_MOST_FOR_A_PRICE = 2.5
_ANY_CARD = 1.0  # where an option can be paid for with any card of the hand


class Means:
    """`needs` is what the goals ask for."""

    def __init__(self, tables: Tables, demand: Demand, needs: Collection[Gift]) -> None:
        self._needs = needs
        self._asked = {*map(spent_by, tables.ops), *((one.test, one.subject) for one in tables.conditions)}
        self._bannered = {tables.cards[entry.card].design for entry in tables.banners if entry.card}
        self._pays_from_hand = any(tables.ops[first].verb == Verb.DISCARD_FROM_HAND for first in tables.options)
        seated = tables.seated[: tables.rules.players]
        dealt = seated.count(0) / tables.character_count
        self._prices: list[tuple[int, float]] = []  # a keyword, and what one card with it buys
        for card in {card.design: card for card in tables.cards}.values():
            in_play = dealt if card.owner and card.owner not in seated else 1.0
            for modifier in tables.modifiers[card.first_modifier : card.end_modifier]:
                if modifier.paid_with:
                    bought = best_uses(demand.savings([modifier]), 1) / modifier.price
                    self._prices.append((modifier.paid_with, in_play * min(bought, _MOST_FOR_A_PRICE)))

    def worth(self, card: Card) -> float:
        """The least that a card which can be held is worth."""
        paying = max((worth for keyword, worth in self._prices if keyword & card.keywords), default=0.0)
        keywords = [bit for bit in range(card.keywords.bit_length()) if card.keywords >> bit & 1]
        gifts = [(Test.HOLDING_KEYWORD, bit) for bit in keywords] + [(Test.HOLDING_NUMBER, card.number)] * bool(
            card.number
        )
        if any(gift in self._needs for gift in gifts):
            return _FOR_A_GOAL
        asked = card.design in self._bannered or not self._asked.isdisjoint(gifts)
        paying = max(paying, _ANY_CARD * (self._pays_from_hand and card.kind != Kind.ITEM))
        return max(paying, _ASKED_FOR * (asked and card.kind != Kind.SKILL))
