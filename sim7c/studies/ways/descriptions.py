"""Naming ways, and describing each by what distinguishes it, as in `north first, by the vale, with the rosary`.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase

from sim7c.studies.ways.places import Places
from sim7c.tables.ways import Way
from sim7c.words import counted, joined

_MOST_NAMED = 3  # the most terrains, items or optional actions that one phrase names
_MOST_DESTINATIONS = 6  # the most destinations that are listed when describing the order in which a party visits them


def letter_names(taken: Collection[str]) -> Iterator[str]:
    """Yield the names A to Z, then AA and so on, except for those that are taken in either letter case."""
    names = ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))
    return (name for name in names if name not in {other.upper() for other in taken})


def descriptions(ways: Sequence[Way], places: Places) -> dict[Way, str]:
    """Return a short description of each way through a curse, which says how it differs from the others.

    The first is the party's chosen way, and the others' paths are compared with its path.
    """
    found, described = dict[Way, str](), dict[tuple[str, ...], Way]()
    for way in dict.fromkeys(ways):
        goals, path = (*_order(way, ways, places), *_goals(way, ways, places)), tuple(_path(way, ways, places))
        # Each way through the map needs a description of its own, so add phrases until it differs from all the earlier
        # ones. The first way's path phrases are left out of that check, because readers assume the first way's path
        # whenever a description mentions no path.
        phrases = goals if way == ways[0] else goals + path
        while phrases in described:
            phrases += (_first_difference(way, described[phrases], places),)
        described[phrases] = way
        found[way] = ", ".join(goals + path if way == ways[0] else phrases) or "straight to the goals"
    return found


def endings(way: Way) -> tuple[str, ...]:
    """Return the final action that lifts each curse, on a party's way through the map."""
    return tuple(route[-1] for route in way.routes if route and "." in route[-1])


def landmarks(numbers: Sequence[str], places: Places) -> list[str]:
    """Return the few terrains by which a reader would know a stretch of the path, in their given order."""
    middle_first = sorted(numbers, key=lambda number: abs(numbers.index(number) - (len(numbers) - 1) / 2))
    ranked = sorted(dict.fromkeys(middle_first), key=places.interest, reverse=True)
    notable = [number for number in ranked[:_MOST_NAMED] if places.interest(number) > (False, 1)]
    return sorted(notable or ranked[:1], key=numbers.index)


def _order(way: Way, ways: Sequence[Way], places: Places) -> Iterator[str]:
    """Yield a phrase such as `north first` on the order of places in a way through the map, if ways differ in it."""
    visits = {other: places.destinations(other) for other in ways}
    shared = set.intersection(*map(set, visits.values()))
    orders = {other: [number for number in own if number in shared] for other, own in visits.items()}
    varied = [numbers[0] for numbers in zip(orders[way], *orders.values(), strict=True) if len(set(numbers)) > 1]
    if varied:
        directions = [places.direction(number) for number in varied]
        by_compass = all(directions) and len(set(directions)) == len(directions)
        first, *later = directions if by_compass else map(places.name, varied[:_MOST_DESTINATIONS])
        if len(varied) == 2:
            yield f"{first} before {later[0]}"
        else:
            yield f"{first} first, then {joined(later)}"


def _goals(way: Way, ways: Sequence[Way], places: Places) -> Iterator[str]:
    """Yield phrases on how one way through a curse differs from the other `ways` in its goals.

    They name its ending if the endings vary, and any of its goals that other ways to the same ending lack.
    """
    alike = [other for other in ways if endings(other) == endings(way)]
    if optional := [goal for goal in dict.fromkeys(way.goals) if any(goal not in other.goals for other in alike)]:
        yield f"with {joined([places.goal(goal) for goal in optional[:_MOST_NAMED]])}"
    if own := [goal for goal in endings(way) if any(goal not in endings(other) for other in ways)]:
        yield f"ending with {joined([places.goal(goal) for goal in own])}"


def _path(way: Way, ways: Sequence[Way], places: Places) -> Iterator[str]:
    """Yield phrases on the terrains and items that set one way through the curse apart from the first of `ways`."""
    chosen, goals = ways[0], {number for other in (ways[0], way) for number in places.goal_terrains(other)}
    others = [other for other in ways if other != chosen] if way == chosen else [chosen]
    common = set(way.terrains).intersection(*(other.terrains for other in others)) if others else way.terrains[:1]
    added = landmarks([number for number in way.terrains if number not in {*common, *goals}], places)
    if passed := [places.terrain(number) for number in added if not places.item_at(number)]:
        yield f"by {joined(passed)}"
    if items := list(filter(None, map(places.item_at, added))):
        yield f"with {joined(items)}"
    if left_out := [number for number in dict.fromkeys(chosen.terrains) if number not in {*way.terrains, *goals}]:
        names = [places.item_at(number) or places.terrain(number) for number in landmarks(left_out, places)]
        more = [counted(len(left_out) - len(names), "other terrain")] if len(left_out) > len(names) else []
        yield f"without {joined([*names, *more])}"


def _first_difference(way: Way, other: Way, places: Places) -> str:
    """Return a phrase on the first goal or terrain in which two ways through the curse differ.

    It tells apart two ways that would otherwise have the same description.
    """
    own, theirs = (way.goals, other.goals) if way.goals != other.goals else (way.entries, other.entries)
    for entry, their_entry in zip(own, theirs, strict=False):
        if entry != their_entry:
            name, their_name = (places.goal(key) if "." in key else places.terrain(key) for key in (entry, their_entry))
            return f"{name} before {their_name}" if entry in theirs and their_entry in own else f"with {name}"
    avoided = [places.terrain(number) for number in way.avoid if number not in other.avoid]
    return f"avoiding {joined(avoided[:_MOST_NAMED])}" if avoided else "with less to avoid or do"
