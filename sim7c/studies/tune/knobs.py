"""The values of a scenario that the automatic balancer may change, and the edits that change them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sim7c import limits
from sim7c.content import overrides, paths, places, survey
from sim7c.content.language.goals import EVERY_COUNT
from sim7c.content.paths import Keys
from sim7c.content.ranges import Range, more_is_harder, read_ranges
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.runner.way_choice import reference_variant

# If the user gives no range for a cost, the cost may fall by 3 or rise by 4. If it is tuned for each player count, it
# may rise by 2 more for each player after the first. It is never raised above 9.
_MOST_DOWN, _MOST_UP, _MORE_PER_PLAYER, _HIGHEST_COST = 3, 4, 2, 9
_COST_WITHOUT_A_RANGE = re.compile(r".*\.cost(\.[0-9])?")
_PER_PLAYER_RULES = ("items", "item_size", "skill_hand", "bonus_hand")


class Tunable(NamedTuple):
    """A whole number of the content that may be tuned, or a list with one such number for each player count."""

    keys: Keys
    now: int | tuple[int, ...]
    allowed: frozenset[int]
    hardening: int  # 1 if raising the number probably makes the game harder, and -1 if it probably makes it easier
    # For each player after the first, the search may raise the number this much further than the largest value in
    # `allowed`.
    growth: int

    @property
    def path(self) -> str:
        """The value's path, as it is written in an override."""
        return paths.dotted(self.keys)

    def at(self, players: int) -> int:
        """Return the present number for this many players."""
        return self.now[min(players, len(self.now)) - 1] if isinstance(self.now, tuple) else self.now

    def steps(self, players: int) -> set[int]:
        """Return the amounts that may be added to the present number for this many players."""
        higher = range(max(self.allowed), min(max(self.allowed) + self.growth * (players - 1), _HIGHEST_COST) + 1)
        return {number - self.at(players) for number in (*self.allowed, *higher)}


TiedValues = tuple[Tunable, ...]
"""Values that all move by the same step. Unless the user ties values together, there is only one."""

TiedEdit = dict[Tunable, int | list[int]]
"""The new number, or list of numbers by player count, for each of some tied values. It counts as one edit."""

Steps = tuple[int, ...]
"""A candidate in the search: the amount that it adds to each group of tied values."""


class Knob(NamedTuple):
    """One adjustable input of the balancer: game values that move together, and the amounts that may be added to them.

    The amounts, called steps, are those allowed at one player count.
    """

    values: TiedValues
    players: int
    steps: Sequence[int]  # the amounts that may be added to the values, in rising order; they include `start`
    # The search starts by adding this amount to the values. It is the amount that was chosen for the next smaller
    # player count, or 0 if there is none.
    start: int

    @staticmethod
    def of(values: TiedValues, players: int, earlier: Sequence[int] = ()) -> "Knob":
        """Return an input of the tuning, with the amounts that may be added to `values` at this player count.

        `earlier` has the amounts chosen for the smaller player counts. A value that has begun to rise or fall with the
        count may only continue in that direction.
        """
        start, trend = (earlier[-1], earlier[-1] - earlier[0]) if earlier else (0, 0)
        may_move = not earlier or all(_may_differ_by_player_count(value.keys) for value in values)
        allowed = {0} | set.intersection(*(value.steps(players) for value in values))
        steps = {step for step in allowed if may_move and (step - start) * trend >= 0}
        return Knob(values, players, sorted({start, *steps}), start)

    def towards(self, hardening: float) -> "Knob":
        """Return a copy that can only make the game harder if `hardening` > 0, or easier if it is < 0."""
        direction = hardening * self.values[0].hardening
        return self._replace(steps=[step for step in self.steps if (step - self.start) * direction >= 0])

    def overrides(self, step: int) -> list[str]:
        """Return the edits, as `path=value` texts, that add the amount `step` to each of the values."""
        return [f"{value.path}={value.at(self.players) + step}" for value in self.values if step]


def edits_for(groups: Sequence[TiedValues], tuned: Mapping[int, Steps]) -> list[TiedEdit]:
    """Turn the amounts that the search adds to each group of values, given for some player counts, into edits.

    Any other player count uses the amounts of the next smaller count that is given.
    """
    rows = [tuned[max((count for count in tuned if count <= players), default=min(tuned))] for players in EVERY_COUNT]

    def numbers(value: Tunable, steps: Sequence[int]) -> int | list[int]:
        by_players = [max(value.at(players) + step, 0) for players, step in enumerate(steps, 1)]
        return by_players[0] if len(set(by_players)) == 1 else by_players

    columns = zip(groups, zip(*rows, strict=True), strict=True)
    return [{value: numbers(value, steps) for value in group} for group, steps in columns if any(steps)]


def new_values(edits: Iterable[TiedEdit]) -> dict[str, int | list[int]]:
    """Return the new number, or list of numbers, for each path that the edits change."""
    return {value.path: new for edit in edits for value, new in edit.items()}


def overrides_of(edits: Iterable[TiedEdit]) -> tuple[str, ...]:
    """Return the edits as texts of the form `path=value`."""
    return tuple(f"{path}={new}" for path, new in new_values(edits).items())


def read_vary(given: str | Iterable[str]) -> list[Range | str]:
    """Parse what a tuning may change. Each entry becomes a `Range`, but a cost's path with no range stays a string."""
    texts = [str(text).strip() for text in ([given] if isinstance(given, str) else given)]
    if not texts:
        read_ranges(texts)  # This raises the error that explains the syntax.
    return [text if _COST_WITHOUT_A_RANGE.fullmatch(text) else Range.read(text) for text in texts]


def tunable_values(
    scenario: Scenario,
    ranges: Sequence[Range | str],
    *,
    exclude: Iterable[str],
    tie: Iterable[str],
    per_player: bool,
    in_place: bool,
) -> list[TiedValues]:
    """Return the values that a tuning may change, in groups that move together.

    Args:
        scenario: The scenario to tune.
        ranges: What the user allows to vary, from `read_vary`. With none, the scenario's costs may.
        exclude: Globs for values that must stay as they are.
        tie: For each group of values that move together, globs separated by commas.
        per_player: Whether a list with a number for each player count is tuned as one value.
        in_place: Whether the edits will be written into a copy of the user's files, where formulas must stay.
    """
    tree, values = scenario.content.model_dump(), dict[Keys, Tunable]()
    clocks = {name: int(clock.direction) for name, clock in reference_variant(scenario).unplanned().clocks.items()}
    for entry, given in (_named(scenario, tree, ranges) if ranges else _costs(scenario, tree)).items():
        allowed = _usual_range(paths.value_at(tree, entry)) if given is None else given
        growth = _MORE_PER_PLAYER if per_player and given is None else 0
        is_list = per_player and isinstance(entry[-1], int) and _may_differ_by_player_count(entry[:-1])
        keys = entry[:-1] if is_list else entry
        now: Any = tuple(paths.value_at(tree, keys)) if is_list else paths.number_at(tree, keys)
        allowed |= values[keys].allowed if keys in values else set()
        hardening = 1 if more_is_harder(tree, paths.dotted(keys), clocks) else -1
        values[keys] = Tunable(keys, now, frozenset(allowed), hardening, growth)
    for pattern in exclude:
        for keys in _matching("exclude", pattern, values, tree):
            del values[keys]
    editable = places.tunable(scenario.provenance, list(values), in_place=in_place or not ranges)
    values = {keys: values[keys] for keys in editable}
    groups = [tuple(map(values.pop, _matching("tie", pattern, values, tree))) for pattern in tie]
    for group in (group for group in groups if len(Knob.of(group, 1).steps) == 1):
        raise InputError(f"tie: the ranges of {group[0].path} and the values tied to it allow no step in common")
    groups += [(value,) for value in values.values()]
    groups = [group for group in groups if any(len(Knob.of(group, players).steps) > 1 for players in EVERY_COUNT)]
    if not groups:
        raise InputError("vary: the range is empty but for the present value, so there is nothing to try")
    if len(groups) > limits.VARIANTS:
        raise InputError(f"vary: {len(groups):,} values to tune are more than the limit of {limits.VARIANTS:,}")
    return groups


def _may_differ_by_player_count(keys: Keys) -> bool:
    return keys[-1] in ("cost", "need") or (len(keys) == 2 and keys[0] == "rules" and keys[1] in _PER_PLAYER_RULES)


def _named(scenario: Scenario, tree: dict[str, Any], ranges: Sequence[Range | str]) -> dict[Keys, set[int] | None]:
    """Return the numbers that the user allows for each value, or None for a cost that is named without a range.

    If a value is named twice, the later range holds.
    """
    allowed = dict[Keys, set[int] | None]()
    for given in ranges:
        if isinstance(given, Range) and not given.relative and overrides.multiplies(tree, given.pattern):
            raise InputError(f"{given.text}: tune cannot multiply (write PATH=LO..HI or PATH+=LO..HI)")
        for path, now in scenario.amounts(given if isinstance(given, str) else given.pattern).items():
            allowed[paths.find(tree, path)[0]] = None if isinstance(given, str) else set(given.options(now))
    return allowed


def _costs(scenario: Scenario, tree: dict[str, Any]) -> dict[Keys, None]:
    """Return a dictionary whose keys are the paths of the costs that a tuning may change by default.

    These are the costs in the user's own files, or those of the built-in cards if the user's files have none.
    """
    costs = [(*action.keys, "cost") for action in survey.actions(scenario.content) if action.keys[0] != "modes"]
    return {
        entry: None for keys in places.prefer_own(scenario.provenance, costs) for entry in paths.entries(tree, keys)
    }


def _usual_range(cost: Any) -> set[int]:
    """Return the numbers that a tuning may try for a cost, if the user has given no range for it."""
    return set(range(max(cost - _MOST_DOWN, min(cost, 1)), max(min(cost + _MOST_UP, _HIGHEST_COST), cost) + 1))


def _matching(option: str, patterns: str, values: Iterable[Keys], tree: dict[str, Any]) -> list[Keys]:
    """Return the paths in `values` that match one of the comma-separated globs, or whose ancestor matches one."""
    try:
        named = {keys for pattern in patterns.split(",") for keys in overrides.matches(tree, pattern.strip())}
    except InputError as error:
        raise InputError(f"{option}: {patterns[:200]}: {error}") from None
    found = [keys for keys in values if any(keys[:depth] in named for depth in range(1, len(keys) + 1))]
    if not found:
        raise InputError(f"{option}: {patterns[:200]}: it names none of the values that are left to vary")
    return found
