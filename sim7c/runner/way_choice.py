"""Choosing the party's way through a curse. The choice is made once for given content, and cached on disk.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.

The search is made for one reference set-up: a solo `steady` veteran in normal mode, from the start of the game. Every
other player count, mode and agent takes the reference's way, unless one of a few rival ways is significantly better for
it. The search has its own seed and finds its own handicap, so the choice depends on the content alone.
"""

import hashlib
import json
import threading
from collections import defaultdict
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
from sim7c.global_state import collecting_seldom, single_threaded_algebra
from sim7c.runner.base_variants import AnyVariant, BaseVariant, load_engine
from sim7c.runner.break_even import at_break_even, at_its_limit
from sim7c.runner.cells import CellSpec
from sim7c.runner.playing import Runner
from sim7c.runner.pool import Pool
from sim7c.runner.progress import ProgressTracker
from sim7c.runner.remaining_ways import remaining_ways
from sim7c.runner.stored_answers import stored
from sim7c.runner.way_rivals import THOROUGH_LOOKS, better_rival
from sim7c.runner.way_search import WayRace
from sim7c.tables.ways import Way
from sim7c.wayfinding.proposals import WayFinder
from sim7c.wayfinding.rerouting import rerouted

_SEED = 0x3A75 << 44
_REFERENCE_AGENT = "steady"
_MOST_WAYS, _MOST_RIVALS = 12, 3
_WAYS_FOR_A_PARTY = 8  # another player count, mode or agent tries this many of the best ways through the curse
_BALANCING_GAMES = 256  # the games at each handicap, in finding the one at which that party compares them
# Two ways through the map with the same goals count as different if more than this share of their terrains differ.
_DISTINCT_TERRAINS = 0.12


@dataclass(frozen=True)
class WayChoice:
    """The result of the search for the party's best way through a curse.

    A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.

    Attributes:
        ways: The chosen way, followed by other ways that differ from it and from each other, the better ones first.
        strain: About the handicap at which the chosen way wins half of its games: in cards discarded per 100 drawn, or
            in units of `counter` if that is set.
        fixed: Whether the designer has prescribed the whole way, so that no other may take its place.
        counter: The clock that limits the party more than the deck does, or "" if there is none.
        errands: The optional actions, each as `card.action`, that the search has added to the goals of some ways.
    """

    ways: tuple[Way, ...]
    strain: int = 0
    fixed: bool = False
    counter: str = ""
    errands: tuple[str, ...] = ()

    @property
    def way(self) -> Way:
        """The best way through the curse, which is the one that the party takes."""
        return self.ways[0]

    @property
    def rivals(self) -> list[Way]:
        """Other ways through the curse to try after an edit: the next best, and the best for each other ending."""
        endings = {tuple(way.goals[-1:]): way for way in reversed(self.ways)}.values()
        return [
            way
            for way in dict.fromkeys([*self.ways[: 1 + _MOST_RIVALS], *endings])
            if way != self.way and not self.fixed
        ]


@cached(LRUCache(64), key=lambda cell: (cell.scenario.digest, cell[1:]), condition=threading.Condition())
def choice_for(cell: CellSpec) -> WayChoice:
    """Return the party's best way through the curse (its goals and path), with the next best alternatives.

    The first call for given content may take a few seconds.
    """
    if cell.scenario.position:
        choice = choice_for(cell._replace(scenario=cell.scenario.starting_from(None)))
        return replace(choice, ways=remaining_ways(choice.ways, cell.scenario))
    reference, own = reference_variant(cell.scenario), _policy_only(cell)
    if own.cache_key == reference.cache_key:
        return _remembered(reference, partial(_search, reference))
    choice = choice_for(reference.cell)
    if own.weights and not _knows_the_map(own.weights):
        # A party that does not know the map cannot know where an optional action would pay.
        return replace(choice, ways=tuple(dict.fromkeys(way.without(choice.errands) for way in choice.ways)))
    return _remembered(own, partial(_hold, own, choice)) if own.weights and choice.rivals else choice


def limiting_counter(cell: CellSpec) -> str:
    """Return the name of the deadline counter that limits the party more than its deck does, or "" if none does.

    The answer does not depend on the user's seed. Pass the name as a variant's `strained_counter` to handicap the party
    in time instead of in cards.
    """
    variant = _policy_only(
        cell._replace(scenario=cell.scenario.starting_from(None)) if cell.scenario.position else cell
    )
    return choice_for(cell).counter if any(clock.fatal for clock in variant.unplanned().clocks.values()) else ""


def on_its_best_way(variant: AnyVariant, more_rivals: Iterable[Way] = (), *, fresh: bool = False) -> AnyVariant:
    """Return an edited game unchanged, or with another way or a new plan if that is now significantly better.

    Args:
        variant: An edited game whose party still follows the way chosen for the unedited game.
        more_rivals: Ways to try besides the runners-up of the search on the unedited game.
        fresh: Whether to search for a way on the edited content too, which takes as long as the baseline's search.
    """
    choice, weights = choice_for(variant.way_holder), _policy_only(variant.edited_cell).weights
    if not weights or not _knows_the_map(weights) or variant.scenario.digest == variant.way_holder.scenario.digest:
        return variant
    ways = [*choice.rivals, *more_rivals, *([choice_for(variant.edited_cell).way] if fresh else [])]
    if not choice.fixed:
        cells = BaseVariant(variant.way_holder).unplanned(), variant.unplanned()
        ways += cancellable(partial(rerouted, variant.played_way, *cells))
    ways = [way for way in dict.fromkeys(ways) if way != variant.played_way and way.is_possible_in(variant.scenario)]
    # After a large edit, the party may do better on the same way if it plans anew what to hunt, keep and craft.
    ways += [variant.played_way] if variant.keeps_a_plan else []
    if not ways:
        return variant
    held = BaseVariant(variant.cell, variant.edits, weights=weights, way=variant.played_way, baseline=variant.baseline)
    with private_runner() as runner:
        held = at_break_even(runner, replace(held, strained_counter=choice.counter), choice.strain)
        better = better_rival(runner, held, [replace(held, way=way, replanned=True) for way in ways])
    return replace(variant, way=better.way, replanned=True) if better else variant


def reference_variant(scenario: Scenario) -> BaseVariant:
    """Return the standard setup in which the best way through a curse is searched: normal mode and a `steady` agent."""
    return _policy_only(
        CellSpec(scenario, combined_mode(scenario.content, "normal").min_players, "normal", _REFERENCE_AGENT)
    )


def finder_for(reference: BaseVariant, directions: Way) -> WayFinder:
    """Return an object that proposes ways through the curse, within the goals and path prescribed in `directions`."""
    cell = reference.unplanned().on(directions)
    cell.weights = reference.weights or cell.weights
    return WayFinder(cell, directions)


@contextmanager
def private_runner() -> Iterator[Runner]:
    """Yield a runner for the games that choose the party's way through the map. It has a fixed seed of its own."""
    load_engine()
    with Pool() as pool:
        yield Runner(pool, _SEED, ProgressTracker())


def _knows_the_map(weights: Agent) -> bool:
    return weights.policy != "random" and weights.knowledge != "first-time"


def _policy_only(cell: CellSpec) -> BaseVariant:
    """Return a version of the game whose agent plays no trial games to decide, since those would slow a search down."""
    weights: Agent = combined_agent(cell.scenario.content, cell.agent)
    return BaseVariant(cell, weights=weights.model_copy(update={"rollouts": 0}), way=Way.prescribed(cell.scenario))


def _search(reference: BaseVariant) -> WayChoice:
    """Search for the party's best way through the curse, by playing many proposed ways against each other.

    Any way that the designer has named has its gaps filled in, and is then compared with the best one found.
    """
    scenario = reference.cell.scenario
    names = dict.fromkeys(name for curse in scenario.curses for name in scenario.content.curses[curse].ways)
    finders = {
        name: cancellable(partial(finder_for, reference, Way.prescribed(scenario, name))) for name in ("", *names)
    }
    with collecting_seldom, single_threaded_algebra, private_runner() as runner:
        races = {name: WayRace(runner, reference, finder) for name, finder in finders.items()}
        ranking, even = races[""].run(), races[""].variant
        found: dict[str, Any] = {"strain": even.strain, "counter": even.strained_counter}
        found["errands"] = tuple(reference.unplanned().names.actions[action].id for action in finders[""].errands)
        named = [replace(cancellable(finders[name].completed, races[name].run()[0]), name=name) for name in names]
        kept = dict.fromkeys(cancellable(finders[""].completed, way) for way in _distinct(ranking))
        ways = [next((way for way in named if way == other), other) for other in kept]
        if finders[""].fixed_way:
            return WayChoice((ways[0], *(way for way in named if way is not ways[0])), fixed=True, **found)
        others = [way for way in ways[1:] if way not in named]
        choice = WayChoice((ways[0], *(way for way in named if way is not ways[0]), *others), **found)
        return _held(runner, reference, choice, named) if named else choice


def _hold(variant: BaseVariant, choice: WayChoice) -> WayChoice:
    # This choice is made only once for each party, so it can afford more alternatives than an edit in a study.
    rivals = [*choice.ways[:_WAYS_FOR_A_PARTY], *choice.rivals, *_found_with_more_skill(variant)]
    with private_runner() as runner:
        return _held(runner, variant, choice, list(dict.fromkeys(rivals)))


def _found_with_more_skill(variant: BaseVariant) -> list[Way]:
    """Return the best ways that an agent finds by a search of its own, if it is more skilled than the standard agent.

    The list is empty unless the map is small and the goals may come in any order. Such a curse has so many good ways
    that the runners-up of the standard search often lack the one that suits a better player.
    """
    scenario = variant.cell.scenario
    reference = reference_variant(scenario)
    if not (variant.weights and reference.weights and variant.weights.skill > reference.weights.skill):
        return []
    alone = _policy_only(reference.cell._replace(agent=variant.cell.agent))
    finder = cancellable(finder_for, alone, Way.prescribed(scenario))
    if not finder.explores_orders:
        return []
    if alone.cache_key != variant.cache_key:
        return [choice_for(alone.cell).way]
    with collecting_seldom, single_threaded_algebra, private_runner() as runner:
        return list(map(finder.completed, WayRace(runner, alone, finder).run()[:_MOST_RIVALS]))


def _held(runner: Runner, variant: BaseVariant, choice: WayChoice, rivals: Sequence[Way]) -> WayChoice:
    """Test `rivals` against the best way through the curse in `choice`, in this version of the game.

    Return the ranking of `choice`, with the best rival moved to the front if it wins significantly more.
    """
    held = at_its_limit(runner, replace(variant, way=choice.way, strained_counter=choice.counter), choice.strain)
    # Which way is best can change with the handicap, so find the handicap for a 50% win rate more precisely first.
    held = at_break_even(runner, held, held.strain, _BALANCING_GAMES)
    better = better_rival(runner, held, [replace(held, way=way) for way in rivals if way != choice.way], THOROUGH_LOOKS)
    best = better.way if better and better.way else choice.way
    ways = best, *(way for way in choice.ways if way is not best)
    return replace(choice, ways=ways, strain=held.strain, counter=held.strained_counter)


def _distinct(ranking: Sequence[Way]) -> list[Way]:
    """Pick a varied selection from a ranking of ways through the curse, dropping near duplicates.

    The selection includes the best way for each set of goals, and one way with the worst order of goals.
    """
    kept, paths = list[Way](), defaultdict[tuple[str, ...], list[set[str]]](list)
    for way in ranking:
        terrains, others = set(way.terrains), paths[tuple(way.goals)]
        if all(len(other ^ terrains) > _DISTINCT_TERRAINS * len(terrains) for other in others):
            kept.append(way)
            others.append(terrains)
    best_by_goals = {frozenset(way.goals): way for way in reversed(kept)}.values()
    best_by_order = {tuple(way.goals): way for way in reversed(kept)}.values()
    wanted = [*best_by_goals, max(best_by_order, key=kept.index), *kept][:_MOST_WAYS]
    return [way for way in kept if way in wanted]


def _remembered(variant: BaseVariant, choose: Callable[[], WayChoice]) -> WayChoice:
    """Return the party's way through the map for this version of the game from the disk cache, or call `choose`."""
    scenario = variant.cell.scenario
    ignored: dict[str, Any] = {"agents": True, "rules": {"strain"}, "curses": {"__all__": {"checks"}}}
    content = scenario.content.model_dump(exclude_defaults=True, exclude=ignored)
    agents = [repr(variant.weights), repr(combined_agent(scenario.content, _REFERENCE_AGENT))]
    key = [sources.module_hash(__name__), scenario.curses, content, variant.cell.players, variant.cell.mode, agents]
    data = stored("ways", hashlib.sha256(json.dumps(key).encode()).hexdigest(), lambda: asdict(choose()))
    ways = (Way(tuple(map(tuple, way["routes"])), tuple(way["avoid"]), way["name"]) for way in data["ways"])
    return WayChoice(tuple(ways), data["strain"], data["fixed"], data["counter"], tuple(data["errands"]))
