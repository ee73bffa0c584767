"""Which part of the content a party will meet: the terrains along its routes, and the cards that they bring."""

from collections import deque
from collections.abc import Collection
from itertools import pairwise

from sim7c import limits
from sim7c.agents.planning.reading import TAKING, Reader
from sim7c.tables.codes import Verb
from sim7c.tables.layout import Card

_ASIDE = 8  # steps from the way: detours for food go far


class Journey:
    """`sites` are on the ways between the stops, or near them. `numbers` are of all the cards to be met there."""

    def __init__(self, reader: Reader, stops: list[list[int]]) -> None:
        self._reader, self._tables = reader, reader.tables
        self._onward = [self._sites_after(site) for site in range(len(self._tables.sites))]
        legs = [leg for route in stops for leg in pairwise([self._tables.start, *route])]
        self.sites = {site for leg in legs for site in self._way(*leg)} or set(self._spread(self._tables.start))
        for _ in range(_ASIDE):
            self.sites |= {other for site in self.sites for other in self._onward[site]}
        self.numbers = self._numbers_met()

    def _cards(self, number: int) -> dict[int, Card]:
        """By index, one of each design."""
        span = self._tables.numbers[number]
        firsts = {self._tables.cards[index].design: index for index in range(span.first_card, span.end_card)}
        return {index: self._tables.cards[index] for index in firsts.values()}

    def _named(self, card: Card, verbs: Collection[int]) -> list[int]:
        """The subjects of the ops with these verbs that the card may run."""
        actions = self._tables.actions[card.first_action : card.end_action]
        programs = {card.on_reveal, *(first for action in actions for first in (action.success, action.failure))}
        programs |= {modifier.effects for modifier in self._tables.modifiers[card.first_modifier : card.end_modifier]}
        return [op.subject for first in programs for op, *_ in self._reader.likely(first) if op.verb in verbs]

    def _sites_after(self, index: int) -> list[int]:
        site, numbers = self._tables.sites[index], self._tables.numbers
        cards = self._cards(site.number).values()
        far = [number for card in cards for number in self._named(card, (Verb.GO,))] + [numbers[site.number].ground]
        return [other for other in (*site.arrows, site.downstream, *(numbers[one].site for one in far)) if other]

    def _spread(self, origin: int) -> dict[int, int]:
        """Each site that can be reached, with the one before it."""
        before, waiting = {origin: 0}, deque([origin])
        while waiting:
            site = waiting.popleft()
            for other in self._onward[site]:
                if other not in before:
                    before[other] = site
                    waiting.append(other)
        return before

    def _way(self, origin: int, end: int) -> list[int]:
        before, way = self._spread(origin), [origin, end]
        while before.get(way[-1]):
            way.append(before[way[-1]])
        return way

    def _numbers_met(self) -> set[int]:
        tables, met = self._tables, {0}
        waiting = [tables.sites[site].number for site in self.sites]
        waiting += [op.subject for op, *_ in self._reader.likely(tables.setup) if op.verb in TAKING]
        while waiting:
            number = waiting.pop()
            if number not in met:
                met.add(number)
                for index, card in self._cards(number).items():
                    first = index * limits.EVENTS_ON_TERRAIN
                    waiting += [tables.areas[card.area].number, *self._named(card, TAKING)]
                    waiting += tables.events[first : first + limits.EVENTS_ON_TERRAIN]
        return met
