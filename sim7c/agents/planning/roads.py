"""The map as a graph: what each step costs the first time, and which errands lie near each site."""

from collections import defaultdict
from collections.abc import Iterator

from sim7c.agents.plan import EDGE_SLOTS, NEARBY_SLOTS, PACES, Appraisal, Edge, Locale, Nearby, Passage
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Verb
from sim7c.tables.layout import Site

_EVENT = 1.0  # what an Exploration card costs, more or less
_FLIGHT = 2.5
_DEAREST_STEP = 60.0
_NEAR = 3  # steps


class Roads:
    """The edges of the map, sorted by where they lead."""

    def __init__(self, values: Values, appraisals: list[Appraisal], wanted: set[int]) -> None:
        self._values, self._tables, self._appraisals, self._wanted = values, values.tables, appraisals, wanted
        edges = [edge for index in range(1, len(self._tables.sites)) for edge in self._edges_from(index)]
        self.edges = [Edge(), *sorted(edges[: EDGE_SLOTS - 1], key=lambda edge: edge.to)]

    def _card_at(self, site: Site) -> int:
        return self._tables.numbers[site.number].first_card

    def _move_cost(self, site: Site) -> float:
        move = self._appraisals[self._card_at(site)].move
        return self._values.outlay(move) if move else _DEAREST_STEP

    def _edges_from(self, origin: int) -> Iterator[Edge]:
        tables, site = self._tables, self._tables.sites[origin]
        card, appraisal = tables.cards[self._card_at(site)], self._appraisals[self._card_at(site)]
        if site.obstacle:
            return
        fog = self._values.outlay(tables.areas[card.area].explore) + _EVENT

        def edge(to: int, cost: float, passage: Passage, via: int = 0, action: int = 0) -> Edge:
            return Edge(
                origin=origin,
                to=to,
                paces=1 + round(PACES * min(cost, _DEAREST_STEP)),
                passage=passage,
                via=via,
                type_bit=tables.actions[action].type_bit if tables.actions[action].need else 0,
            )

        if site.downstream:
            yield edge(site.downstream, fog + self._values.outlay(appraisal.wait), Passage.DRIFT)
        for direction, other in enumerate(site.arrows):
            beside = tables.sites[other]
            if beside.obstacle:
                obstacle = tables.cards[self._card_at(beside)]
                actions = range(obstacle.first_action, obstacle.end_action)
                best = min(filter(self._values.opens, actions), key=self._values.outlay, default=0)
                for far in beside.arrows:
                    if far and far != origin and best:
                        yield edge(far, fog + self._values.outlay(best), Passage.CROSS, other, best)
            elif other and site.wind:
                yield edge(other, fog + _FLIGHT, Passage.FLY, direction)
            elif site.joins[direction] and appraisal.move:
                yield edge(other, fog + self._move_cost(site), Passage.WALK)
        for action in range(card.first_action, card.end_action):
            printed = tables.actions[action]
            dependable = printed.first_condition == printed.end_condition and not printed.once
            if (dependable or action in self._wanted) and (to := self._destination(site, action)):
                yield edge(
                    to,
                    self._values.outlay(action) - min(0, self._values.success(action).total),
                    Passage.ACTION,
                    action,
                    action,
                )

    def _destination(self, site: Site, action: int) -> int:
        """Where a success leads: for certain, or, if the action is on the route, at all."""
        numbers = self._tables.numbers
        for op, times, *_ in self._values.reader.likely(self._tables.actions[action].success):
            if op.verb in (Verb.GO, Verb.LAND) and (times >= 1 or action in self._wanted):
                return numbers[op.subject if op.verb == Verb.GO else numbers[site.number].ground].site
        return 0

    def locales(self, errands: dict[int, int], gains: list[float]) -> tuple[list[Locale], list[Nearby]]:
        """Each site's locale, and its row of the errands that could repay a few steps, the nearest first."""
        sites = self._tables.sites
        locales = [Locale(move_cost=self._move_cost(site), errand=errands.get(i, 0)) for i, site in enumerate(sites)]
        onward = defaultdict(list)
        for index, edge in enumerate(self.edges):
            locales[edge.to].first_edge = locales[edge.to].first_edge or index
            locales[edge.to].end_edge = index + 1
            onward[edge.origin].append(edge)
        self._mark_lands(locales)
        nearby, nowhere = [], Nearby()
        for site, locale in enumerate(locales):
            ways = {site: (0, 0)}  # paces, and the first step
            rim = [site]
            for _ in range(_NEAR):
                edges, rim = [edge for origin in rim for edge in onward[origin]], []
                for edge in edges:
                    paces, first = ways[edge.origin]
                    if edge.to not in ways or paces + edge.paces < ways[edge.to][0]:
                        ways[edge.to] = paces + edge.paces, first or edge.to
                        rim.append(edge.to)
            found = sorted(
                (way, other)
                for other, way in ways.items()
                if other != site and other in errands and gains[errands[other]] > min(locale.move_cost, way[0] / PACES)
            )[:NEARBY_SLOTS]
            locale.nearby_count = len(found)
            nearby += [Nearby(site=other, first_step=first, paces=paces) for (paces, first), other in found]
            nearby += [nowhere] * (NEARBY_SLOTS - len(found))
        return locales, nearby

    def _mark_lands(self, locales: list[Locale]) -> None:
        sites = self._tables.sites
        for first in range(1, len(sites)):
            waiting = [first]
            while waiting:
                site = waiting.pop()
                if not locales[site].land and not sites[site].obstacle:
                    locales[site].land = first
                    waiting += filter(None, sites[site].joins)
