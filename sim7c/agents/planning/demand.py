"""How often each type of action comes up, and so what a lasting effect is worth."""

from collections import defaultdict
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from sim7c.agents.planning.odds import Odds
from sim7c.tables.codes import Kind, TargetKind
from sim7c.tables.layout import CURSE_IS_KEPT, CURSE_IS_STAR, Modifier, Tables

HORIZON = 20  # terrains ahead that a card held is expected to serve for
_TYPICAL_STAKE = 4.0
_MEALS = 1.0  # for each terrain
_CRAFTS = 0.2
_EVENTS = 0.5  # the share of the permanent events' actions that are taken with a given item at hand
_OPTIONAL = 0.2  # likewise for the other actions that can be let go by
_GOALS = 0.5
_FATEFUL = 4.0
_SEVENS_IN_A_CARD = 0.12
_CURSE_KEPT = 0.3  # what the right to keep a Curse card saves, for each action
_CONDITIONAL = 0.5  # the share of the occasions on which a condition holds


class Usage(NamedTuple):
    """Actions of one shape, and how many come up for each terrain crossed."""

    cost: int
    need: int
    locked: bool
    retry: bool


class Demand:
    """The actions to be expected, from the mix of cards along the way: those of these numbers."""

    def __init__(self, tables: Tables, odds: Odds, goals: list[int], fateful: list[int], numbers: set[int]) -> None:
        self._odds = odds
        self._rates: dict[int, dict[Usage, float]] = defaultdict(lambda: defaultdict(float))
        self._discounts: dict[int, float] = defaultdict(float)  # by the bit of a resource
        self.goal_types = reduce(or_, (tables.actions[action].type_bit for action in goals), 0)
        self._saved = cache(self._saved_on)
        cards = [card for card in tables.cards if card.number in numbers or card.kind == Kind.SKILL]
        terrains = [card for card in cards if card.kind == Kind.TERRAIN]
        crossed = max(1, len(terrains))
        in_area = {index: sum(card.area == index for card in terrains) for index in range(len(tables.areas))}
        for index, area in enumerate(tables.areas):
            self._add(tables, area.explore, in_area[index] / crossed, retry=True)
        decks = {area.number: index for index, area in enumerate(tables.areas) if area.number}
        for card in cards:
            share = 1.0
            if card.number in decks:
                number = tables.numbers[card.number]
                share = in_area[decks[card.number]] / (number.end_card - number.first_card)
            for action in range(card.first_action, card.end_action):
                printed = tables.actions[action]
                if card.kind in (Kind.TERRAIN, Kind.OBSTACLE, Kind.PERMANENT, Kind.TEMPORARY, Kind.WEATHER):
                    certain = printed.mandatory or printed.target_kind != TargetKind.NOTHING
                    times = _EVENTS if card.kind == Kind.PERMANENT else 1 if certain else _OPTIONAL
                    self._add(tables, action, share * times / crossed, card.kind != Kind.TEMPORARY)
                elif printed.eats or printed.crafts:
                    self._add(tables, action, (_MEALS if printed.eats else _CRAFTS) / 30, retry=True)
        for action in goals:
            self._add(tables, action, _GOALS / crossed, retry=True)
        for action in fateful:  # goals whose failure can end the game
            self._add(tables, action, _FATEFUL / crossed, retry=False)

    def _add(self, tables: Tables, action: int, rate: float, retry: bool) -> None:
        printed = tables.actions[action]
        if action and rate:
            self._rates[printed.type_bit][Usage(printed.cost, printed.need, printed.locked, retry)] += rate
            resources = [1 << bit for bit in range(printed.discounted.bit_length()) if printed.discounted >> bit & 1]
            for resource, cards in zip(resources, printed.discounts, strict=True):
                self._discounts[resource] += min(cards, printed.cost) * rate

    def occasions(self, modifier: Modifier) -> float:
        """How many of the actions that a lasting effect forbids or follows are expected within the horizon."""
        rate = sum(sum(usages.values()) for type_bit, usages in self._rates.items() if type_bit & modifier.concerns)
        return rate * HORIZON * _share([modifier])

    def discounts(self, resources: int) -> float:
        """The cards that these resources save within the horizon."""
        return HORIZON * sum(cards for resource, cards in self._discounts.items() if resource & resources)

    def common_types(self) -> int:
        """Those to be expected within the horizon."""
        return sum(type_bit for type_bit, usages in self._rates.items() if sum(usages.values()) * HORIZON >= 1)

    def savings(self, modifiers: list[Modifier]) -> list[tuple[float, float]]:
        """(cards saved, times expected within the horizon) for these effects used together, the best first."""
        found = []
        types = reduce(or_, (modifier.early_types | modifier.late_types for modifier in modifiers), 0)
        for type_bit in filter(types.__and__, self._rates):
            usages = self._rates[type_bit]
            active = [modifier for modifier in modifiers if (modifier.early_types | modifier.late_types) & type_bit]
            if active:
                worth = sum(modifier.seven_worth for modifier in active)
                curse_rules = reduce(or_, (modifier.curse_rules for modifier in active))
                gift = (
                    sum(modifier.more - modifier.cut for modifier in active),
                    sum(modifier.successes + modifier.sevens * worth + bool(modifier.redraw) for modifier in active),
                    worth + bool(curse_rules & CURSE_IS_STAR),  # Curse cards are about as common as sevens
                    max(modifier.mastery for modifier in active),
                )
                more = sum(one.recovered for one in active) + _CURSE_KEPT * bool(curse_rules & CURSE_IS_KEPT)
                horizon = HORIZON * _share(active)
                found += [(self._saved(usage, *gift) + more, rate * horizon) for usage, rate in usages.items()]
        return sorted(found, reverse=True)

    def _saved_on(self, usage: Usage, cards: int, successes: int, seven_worth: int, mastery: int) -> float:
        def outlay(cost: int, need: int) -> float:
            stake = _TYPICAL_STAKE / (4 if usage.retry else 1)
            return min(30, self._odds.outlay(cost, need, locked=usage.locked, stake=stake, retry=usage.retry))

        plain = outlay(usage.cost, usage.need)
        aided = outlay(max(0, usage.cost + cards), usage.need - successes)
        if usage.locked and cards < 0:
            aided = min(aided, outlay(usage.cost, usage.need - successes))
        if usage.locked and successes > 0:  # a share of what several such effects would save together
            reach = self._odds.likely_successes(usage.cost)
            if usage.need - successes > reach:
                aided = min(aided, plain - (plain - outlay(usage.cost, reach)) * successes / (usage.need - reach))
        lucky = min(aided, _SEVENS_IN_A_CARD * seven_worth * 1.3 * aided) if usage.need > successes else 0
        return plain - aided + lucky + (usage.cost if mastery >= max(usage.cost, usage.need) else 0)


def _share(modifiers: list[Modifier]) -> float:
    return _CONDITIONAL if all(modifier.condition for modifier in modifiers) else 1.0


def best_uses(savings: list[tuple[float, float]], uses: float) -> float:
    """What so many uses save, when each waits for a good occasion."""
    total = 0.0
    for saved, times in savings:
        taken = min(uses, times / 2)  # half of the occasions are missed: the holder is elsewhere, or has better
        total += max(0.0, saved) * taken
        uses -= taken
    return total
