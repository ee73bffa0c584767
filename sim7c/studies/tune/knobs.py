"""The values that a tuning may change."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sim7c import limits
from sim7c.content import overrides, paths, places, survey
from sim7c.content.paths import Keys
from sim7c.content.ranges import Range, more_is_harder
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError

HIGHEST_PRINTED = 9  # a proposed cost has one digit
_MOST_DOWN, _MOST_UP = 3, 4  # from the present cost
_MORE_FOR_A_PLAYER = 2
_PER_PLAYER_RULES = ("items", "item_size", "skill_hand", "bonus_hand")


class Value(NamedTuple):
    """A whole number of the content, or one for each player count, and what it may become."""

    keys: Keys
    now: int | list[int]
    allowed: frozenset[int]
    more_is_harder: bool
    growth: int = 0  # how much higher it may go for each further player

    @property
    def path(self) -> str:
        """Its name."""
        return paths.dotted(self.keys)

    def at(self, players: int) -> int:
        """Return the present number for this many players."""
        return self.now[min(players, len(self.now)) - 1] if isinstance(self.now, list) else self.now

    def allowed_at(self, players: int) -> set[int]:
        """Return what it may become for this many players."""
        highest = max(self.allowed)
        return {*self.allowed, *range(highest, min(highest + self.growth * (players - 1), HIGHEST_PRINTED) + 1)}


Group = tuple[Value, ...]
"""Values that all move by the same step. Most groups have one."""


def by_player_count(keys: Keys) -> bool:
    """Whether the value may be a list, with a number for each player count."""
    return keys[-1] in ("cost", "need") or (len(keys) == 2 and keys[0] == "rules" and keys[1] in _PER_PLAYER_RULES)


def groups_of(
    scenario: Scenario,
    ranges: Sequence[Range],
    *,
    exclude: Iterable[str],
    tie: Iterable[str],
    per_player: bool,
    in_place: bool,
) -> list[Group]:
    """Return what the ranges name, or with none the costs to propose. With `per_player` a list is one value."""
    tree = scenario.content.model_dump()
    named = _named(scenario, tree, ranges) if ranges else _proposed(scenario, tree)
    values: dict[Keys, Value] = {}
    growth = _MORE_FOR_A_PLAYER * (per_player and not ranges)
    for keys, allowed in named.items():
        whole = per_player and isinstance(keys[-1], int) and by_player_count(keys[:-1])
        keys = keys[:-1] if whole else keys
        now: Any = paths.value_at(tree, keys) if whole else paths.amount_at(tree, keys)
        allowed |= values[keys].allowed if keys in values else set()
        values[keys] = Value(keys, now, frozenset(allowed), more_is_harder(tree, paths.dotted(keys)), growth)
    for pattern in exclude:
        for keys in _among("exclude", pattern, values, tree):
            del values[keys]
    tunable = places.tunable(scenario.provenance, list(values), in_place=in_place or not ranges)
    values = {keys: values[keys] for keys in tunable}
    groups = [tuple(map(values.pop, _among("tie", pattern, values, tree))) for pattern in tie]
    for group in (group for group in groups if len(steps_of(group, 1)) == 1):
        raise InputError(f"tie: the ranges of {group[0].path} and the values tied to it allow no step in common")
    groups += [(value,) for value in values.values()]
    groups = [group for group in groups if any(len(steps_of(group, players)) > 1 for players in range(1, 5))]
    if not groups:
        raise InputError("vary: the range is empty but for the present value, so there is nothing to try")
    if len(groups) > limits.VARIANTS:
        raise InputError(f"vary: {len(groups):,} values to tune are more than the limit of {limits.VARIANTS:,}")
    return groups


def steps_of(group: Group, players: int) -> list[int]:
    """Return, in order, the steps that every value of a group allows. To stay as it is is always allowed."""
    steps = [{number - value.at(players) for number in value.allowed_at(players)} for value in group]
    return sorted({0} | set.intersection(*steps))


def _named(scenario: Scenario, tree: dict[str, Any], ranges: Sequence[Range]) -> dict[Keys, set[int]]:
    """Where two ranges name the same value, the later holds."""
    for one in ranges:
        if not one.relative and overrides.multiplies(tree, one.pattern):
            raise InputError(f"{one.text}: tune cannot multiply (write PATH=LO..HI or PATH+=LO..HI)")
    return {
        paths.find(tree, path)[0]: set(one.options(now))
        for one in ranges
        for path, now in scenario.amounts(one.pattern).items()
    }


def _proposed(scenario: Scenario, tree: dict[str, Any]) -> dict[Keys, set[int]]:
    """Return the costs that the user's own files give, or all costs if none of those can be edited."""
    costs = [(*one.keys, "cost") for one in survey.actions(scenario.content) if one.keys[0] != "modes"]
    return {
        entry: set(range(max(now - _MOST_DOWN, min(now, 1)), max(min(now + _MOST_UP, HIGHEST_PRINTED), now) + 1))
        for keys in places.prefer_own(scenario.provenance, costs)
        for entry in paths.entries(tree, keys)
        for now in [paths.value_at(tree, entry)]
    }


def _among(option: str, patterns: str, values: dict[Keys, Value], tree: dict[str, Any]) -> list[Keys]:
    """Return the values that some globs name, or that lie within what they name."""
    try:
        named = {keys for pattern in patterns.split(",") for keys in overrides.matches(tree, pattern.strip())}
    except InputError as error:
        raise InputError(f"{option}: {patterns[:200]}: {error}") from None
    found = [keys for keys in values if any(keys[:depth] in named for depth in range(1, len(keys) + 1))]
    if not found:
        raise InputError(f"{option}: {patterns[:200]}: it names none of the values that are left to vary")
    return found
