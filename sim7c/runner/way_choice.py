"""Which way each cell plays. It is chosen once for some content, and kept on disk.

The search is made for one reference cell: a solo `steady` veteran in normal mode, from the start of the game. Every
other cell takes the reference's way, unless one of a few rival ways is significantly better for it. The search has
its own seed and finds its own strain, so the choice depends on the content alone.
"""

import hashlib
import json
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from cachetools import LRUCache, cached

from sim7c import sources
from sim7c.cancellation import cancellable
from sim7c.content.language.weights import Agent
from sim7c.content.scenario import Scenario
from sim7c.content.setup import combined_agent, combined_mode
from sim7c.runner.break_even import at_break_even, at_its_limit
from sim7c.runner.cells import CellSpec
from sim7c.runner.playing import Runner
from sim7c.runner.pool import Pool
from sim7c.runner.progress import ProgressTracker
from sim7c.runner.remaining_ways import remaining_ways
from sim7c.runner.stored_answers import stored
from sim7c.runner.variants import Variant, load_engine
from sim7c.runner.way_search import WayRace, better_rival
from sim7c.tables.ways import Way
from sim7c.wayfinding.proposals import Proposal, WayFinder
from sim7c.wayfinding.rerouting import rerouted

_SEED = 0x3A75 << 44
_REFERENCE_AGENT = "steady"
_MOST_WAYS, _MOST_RIVALS = 12, 3
_DISTINCT_TERRAINS = 0.12  # two ways with the same goals are distinct if they differ in this share of their terrains


@dataclass(frozen=True)
class WayChoice:
    """The outcome of choosing a way.

    Attributes:
        ways: The chosen way, followed by other ways that differ from it and from each other, the better ones first.
        strain: About the strain at which the chosen way wins half of its games, or that head start of `counter`.
        fixed: Whether the designer has prescribed the whole way, so that no other may take its place.
        counter: The clock that limits the party more than the deck does, or "" if there is none.
    """

    ways: tuple[Way, ...]
    strain: int = 0
    fixed: bool = False
    counter: str = ""

    @property
    def way(self) -> Way:
        """The way that is played."""
        return self.ways[0]

    @property
    def rivals(self) -> list[Way]:
        """The ways to try when something changes: the next best, and the best with each other ending."""
        endings = {tuple(way.goals[-1:]): way for way in reversed(self.ways)}.values()
        return [
            way
            for way in dict.fromkeys([*self.ways[: 1 + _MOST_RIVALS], *endings])
            if way != self.way and not self.fixed
        ]


@cached(LRUCache(64), key=lambda cell: (cell.scenario.digest, cell[1:]), condition=threading.Condition())
def choice_for(cell: CellSpec) -> WayChoice:
    """Return the way that a cell plays, with its rivals. The first call for some content may take a few seconds."""
    if cell.scenario.position:
        choice = choice_for(cell._replace(scenario=cell.scenario.starting_from(None)))
        return replace(choice, ways=remaining_ways(choice.ways, cell.scenario))
    reference, own = reference_variant(cell.scenario), _policy_only(cell)
    if own.cache_key == reference.cache_key:
        return _remembered(reference, partial(_search, reference))
    choice = choice_for(reference.cell)
    if own.weights and _knows_the_map(own.weights) and choice.rivals:
        return _remembered(own, partial(_hold, own, choice))
    return choice


def limiting_counter(cell: CellSpec) -> str:
    """Return the clock that limits a cell's party, or "" if the deck does. It depends on the content alone.

    Pass the name as a variant's `strained_counter` to measure the margin, or to find break-even, in ticks.
    """
    variant = _policy_only(
        cell._replace(scenario=cell.scenario.starting_from(None)) if cell.scenario.position else cell
    )
    return choice_for(cell).counter if any(clock.fatal for clock in variant.unplanned().clocks.values()) else ""


def on_its_best_way(variant: Variant, more_rivals: Iterable[Way] = (), *, fresh: bool = False) -> Variant:
    """Return an edited variant as it is, or on a rival way if that is significantly better after its edits.

    Args:
        variant: A variant that holds its baseline's way.
        more_rivals: Ways to try besides the baseline's own rivals.
        fresh: Whether to search for a way on the edited content too, which takes as long as the baseline's search.
    """
    choice, weights = choice_for(variant.way_holder), _policy_only(variant.edited_cell).weights
    if not weights or not _knows_the_map(weights) or variant.scenario.digest == variant.way_holder.scenario.digest:
        return variant
    ways = [*choice.rivals, *more_rivals, *([choice_for(variant.edited_cell).way] if fresh else [])]
    if not choice.fixed:
        cells = Variant(variant.way_holder).unplanned(), variant.unplanned()
        ways += cancellable(partial(rerouted, variant.played_way, *cells))
    # Where the baseline's whole plan is kept, a new plan for the same way is a rival too.
    ways = [way for way in dict.fromkeys(ways) if way != variant.played_way and way.is_possible_in(variant.scenario)]
    ways += [variant.played_way] if fresh and variant.keeps_a_plan else []
    if not ways:
        return variant
    held = Variant(variant.cell, variant.edits, weights=weights, way=variant.way, baseline=variant.baseline)
    with private_runner() as runner:
        held = at_break_even(runner, replace(held, strained_counter=choice.counter), choice.strain)
        better = better_rival(runner, held, [replace(held, way=way, replanned=True) for way in ways])
    return replace(variant, way=better.way, replanned=True) if better else variant


def reference_variant(scenario: Scenario) -> Variant:
    """Return the cell for which a scenario's way is searched."""
    return _policy_only(
        CellSpec(scenario, combined_mode(scenario.content, "normal").min_players, "normal", _REFERENCE_AGENT)
    )


def finder_for(reference: Variant, directions: Way) -> WayFinder:
    """Return what proposes ways that keep to these directions."""
    cell = reference.unplanned().on(directions)
    cell.weights = reference.weights or cell.weights
    return WayFinder(cell, directions)


@contextmanager
def private_runner() -> Iterator[Runner]:
    """Yield a runner for choosing ways, whose seed is fixed and whose games no call counts as its own."""
    load_engine()
    with Pool() as pool:
        yield Runner(pool, _SEED, ProgressTracker())


def _knows_the_map(weights: Agent) -> bool:
    return weights.policy != "random" and weights.knowledge != "first-time"


def _policy_only(cell: CellSpec) -> Variant:
    """Return the cell as its agent plays it without looking ahead, which would take far too long for a search."""
    weights: Agent = combined_agent(cell.scenario.content, cell.agent)
    return Variant(cell, weights=weights.model_copy(update={"rollouts": 0}), way=Way.prescribed(cell.scenario))


def _search(reference: Variant) -> WayChoice:
    """Search among the ways that the curses allow. Each way that the designer has named is completed and then raced."""
    scenario = reference.cell.scenario
    names = dict.fromkeys(name for curse in scenario.curses for name in scenario.content.curses[curse].ways)
    finders = {
        name: cancellable(partial(finder_for, reference, Way.prescribed(scenario, name))) for name in ("", *names)
    }
    with private_runner() as runner:
        found = {name: WayRace(finder).run(runner, reference) for name, finder in finders.items()}
        ranking, even = found.pop("")
        limit: dict[str, Any] = {"strain": even.strain, "counter": even.strained_counter}
        named = [replace(own[0].way, name=name) for name, (own, _) in found.items()]
        ways = [next((way for way in named if way == other), other) for other in _distinct(ranking)]
        if finders[""].is_fixed:
            return WayChoice((ways[0], *(way for way in named if way is not ways[0])), fixed=True, **limit)
        others = [way for way in ways[1:] if way not in named]
        choice = WayChoice((ways[0], *(way for way in named if way is not ways[0]), *others), **limit)
        return _held(runner, reference, choice, named) if named else choice


def _hold(variant: Variant, choice: WayChoice) -> WayChoice:
    with private_runner() as runner:
        return _held(runner, variant, choice, choice.rivals)


def _held(runner: Runner, variant: Variant, choice: WayChoice, rivals: Sequence[Way]) -> WayChoice:
    """Return the choice for a variant: the same, unless one of the rivals is significantly better for it."""
    held = at_its_limit(runner, replace(variant, way=choice.way, strained_counter=choice.counter), choice.strain)
    better = better_rival(runner, held, [replace(held, way=way) for way in rivals if way != choice.way])
    best = better.way if better and better.way else choice.way
    return WayChoice(
        (best, *(way for way in choice.ways if way is not best)), held.strain, counter=held.strained_counter
    )


def _distinct(ranking: Sequence[Proposal]) -> list[Way]:
    """Return the best ways that differ from one another, with the best for each set of goals and the worst order."""
    kept: list[Proposal] = []
    for proposal in ranking:
        terrains = set(proposal.way.terrains)
        alike = (set(other.way.terrains) ^ terrains for other in kept if other.way.goals == proposal.way.goals)
        if all(len(difference) > _DISTINCT_TERRAINS * len(terrains) for difference in alike):
            kept.append(proposal)
    best_by_goals = {frozenset(proposal.way.goals): proposal for proposal in reversed(kept)}.values()
    worst_order = list({tuple(proposal.way.goals): proposal for proposal in reversed(kept)}.values())
    wanted = [*best_by_goals, max(worst_order, key=kept.index), *kept][:_MOST_WAYS]
    return [proposal.way for proposal in kept if proposal in wanted]


def _remembered(variant: Variant, choose: Callable[[], WayChoice]) -> WayChoice:
    """Return the choice that is stored for a variant's content, after making and storing it if there is none."""
    scenario = variant.cell.scenario
    ignored: dict[str, Any] = {"agents": True, "rules": {"strain"}, "curses": {"__all__": {"checks"}}}
    content = scenario.content.model_dump(exclude_defaults=True, exclude=ignored)
    agents = [repr(variant.weights), repr(combined_agent(scenario.content, _REFERENCE_AGENT))]
    key = [sources.module_hash(__name__), scenario.curses, content, variant.cell.players, variant.cell.mode, agents]
    data = stored("ways", hashlib.sha256(json.dumps(key).encode()).hexdigest(), lambda: asdict(choose()))
    ways = (Way(tuple(map(tuple, way["routes"])), tuple(way["avoid"]), way["name"]) for way in data["ways"])
    return WayChoice(tuple(ways), data["strain"], data["fixed"], data["counter"])
