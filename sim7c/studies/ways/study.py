"""Playing the different ways through a curse on the same games, and comparing each with the party's chosen way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sim7c.cancellation import cancellable
from sim7c.content.setup import combined_agent
from sim7c.runner import Budget, CellSpec, Variant
from sim7c.runner.way_changes import neighbours_of
from sim7c.runner.way_choice import choice_for
from sim7c.stats import Estimate
from sim7c.studies.common import Margins, StudySession
from sim7c.studies.ways.places import Places
from sim7c.studies.ways.rows import ComparedWayRow, DetourRow, WayNames, way_rows
from sim7c.tables.ways import Way

_MOST_BRANCHES, _MOST_DETOURS = 3, 6
# The fewest and most games to play at each handicap, in the search for the one that gives a 50% win rate.
_LEAST_MARGIN_GAMES, _MOST_MARGIN_GAMES = 100, 2500


@dataclass(frozen=True)
class WayComparison:
    """What the games show about the different ways through a curse, for one player count, mode and agent.

    A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.

    Attributes:
        cell: The scenario, player count, mode and agent.
        ways: The ways, with the highest win rate first.
        branches: Those of the ways that differ from the chosen way only by taking another branch.
        detours: The side trips and errands, with the largest gain first.
    """

    cell: CellSpec
    ways: Sequence[ComparedWayRow]
    branches: Sequence[Way]
    detours: Sequence[DetourRow]


def distinct_ways(cell: CellSpec) -> list[Way]:
    """Return the party's chosen way through the curse, followed by the alternatives.

    For an agent that does not follow a planned path, unnamed ways that differ only in their path count as one.
    """
    ways = choice_for(cell).ways
    firsts = {(tuple(way.goals), way.avoid): way for way in reversed(ways)}.values()
    return [way for way in ways if way.name or way in firsts or _follows_a_path(cell)]


def compared_ways(cell: CellSpec) -> tuple[list[Way], list[Way]]:
    """Return two lists of ways through the curse: all that are worth comparing, and those that differ only by a branch.

    The second list holds the ways that are the chosen way except for one branch of the map.
    """
    choice, waypoints, branches = choice_for(cell), set(Way.prescribed(cell.scenario).terrains), list[Way]()
    if _follows_a_path(cell) and not choice.fixed:
        branches = cancellable(neighbours_of(cell).branches, _MOST_BRANCHES)
    branches = [way for way in branches if waypoints & set(choice.way.terrains) <= set(way.terrains)]
    return [*distinct_ways(cell), *(way for way in branches if way not in choice.ways)], branches


def compare_ways(session: StudySession, cell: CellSpec, names: WayNames) -> WayComparison:
    """Play and compare the ways through a curse, including the chosen way with each other branch and detour."""
    choice, neighbours, (ways, branches) = choice_for(cell), neighbours_of(cell), compared_ways(cell)
    trips = cancellable(neighbours.detours, _MOST_DETOURS) if _follows_a_path(cell) else []
    pairs = [*((way, choice.way) for way in ways), *((trip.taking, trip.leaving) for trip in trips)]
    variants = {way: Variant(cell, way=way) for pair in pairs for way in pair}

    runner, margins = session.runner, Margins(session.runner).on_the_limit([cell])
    tallies = dict(zip(variants, runner.play(variants.values(), session.budget), strict=True))
    # Make the table rows now, because the later search for the handicap that gives a 50% win rate may add games to the
    # counts that they are read from.
    rows = way_rows(cell, ways, tallies, names)
    games = session.budget.most_games
    budget = Budget(min(games, max(games // 3, _LEAST_MARGIN_GAMES), _MOST_MARGIN_GAMES))
    margins.play([variants[choice.way]], budget)
    margins.play_against([(variant, variants[choice.way]) for variant in variants.values()], budget)

    def gains(way: Way, baseline: Way) -> dict[str, Any]:
        pair = variants[way], variants[baseline]
        return {
            "gain": runner.difference(*pair),
            "margin_gain": margins.difference(*pair),
            "counter": margins.counter or None,
        }

    compared = [
        ComparedWayRow(**vars(row), margin=margins.value(variants[row.way]), **gains(row.way, choice.way))
        for row in rows
    ]
    places = Places(cell.scenario)
    detours = [
        DetourRow(
            cell=cell.key,
            target=trip.target,
            name=_detour_name(trip.target, places),
            planned=trip.planned,
            **gains(trip.taking, trip.leaving),
        )
        for trip in trips
    ]
    compared.sort(key=lambda row: (-row.win_rate.value, -_value(row.margin)))
    detours.sort(key=lambda row: (-_value(row.margin_gain), -row.gain.value))
    return WayComparison(cell, compared, branches, detours)


def _follows_a_path(cell: CellSpec) -> bool:
    """Return whether the agent follows a planned path.

    An agent that does not know the map follows only the order of goals.
    """
    agent = combined_agent(cell.scenario.content, cell.agent)
    return agent.policy != "random" and agent.knowledge != "first-time"


def _detour_name(target: str, places: Places) -> str:
    if "." in target:
        return places.goal(target)
    return f"{item} at {places.terrain(target)}" if (item := places.item_at(target)) else places.terrain(target)


def _value(estimate: Estimate) -> float:
    return estimate.value if estimate.known else 0.0
