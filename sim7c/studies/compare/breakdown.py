"""Listing the changes between two versions of a scenario, and measuring each change's share of their difference.

Each change is measured twice: added to the old version, and removed from the new one. Its share is the mean of the two.
With one or two changes, the shares add up to the whole difference. With more, they can miss what the changes do only
in combination.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sim7c.cancellation import cancellable
from sim7c.content import paths
from sim7c.content.changes import Change, changes
from sim7c.content.paths import Keys
from sim7c.content.places import source_of
from sim7c.content.readers.sources import NAMED_SECTIONS
from sim7c.content.scenario import Scenario, with_content
from sim7c.errors import InputError
from sim7c.files import printable
from sim7c.report import CellRow, figure, grouped
from sim7c.runner import Budget, Variant
from sim7c.stats import Estimate
from sim7c.studies.common import Scale
from sim7c.studies.common.held_ways import can_take_way_of, holding
from sim7c.studies.compare.comparisons import Comparison
from sim7c.tables.ways import Way

# With more changes than this, they are grouped by card. If there are still more groups than this, none is measured.
_MOST_PLAYED = 24
# One change's share of a difference is measured on half as many games as the whole, but on at least this many.
_FEWEST_GAMES = 2000


class ChangeRow(CellRow):
    """One change between two versions of a scenario, with its share of the `difference` between them."""

    path: str
    change: str  # "changed", "added" or "removed"
    before: object  # the old value, or None if there was none or it is a whole table
    after: object
    source: str  # the place in the user's files, or the override, that makes the change
    games: int
    difference: Estimate = figure()


def change_rows(comparison: Comparison, scale: Scale) -> Iterator[ChangeRow]:
    """Yield a row for each change between two versions that have been compared, with its share of their difference."""
    new, old = comparison
    groups, whole = cancellable(_grouped_changes, old.scenario, new.scenario), comparison.difference(scale)
    budget = Budget(max(whole.games // 2, min(whole.games, _FEWEST_GAMES)))
    ways = [old.played_way, new.played_way] if can_take_way_of(old, new) else []
    for keys, group in scale.runner.progress.each(groups.items()):
        shares = [whole] if len(groups) == 1 else []
        if 1 < len(groups) <= _MOST_PLAYED:
            added = _with_values(old, {change.keys: change.new for change in group}, ways)
            removed = _with_values(new, {change.keys: change.old for change in group}, ways)
            scale.play_against(added + removed, budget)
            shares = [pair.difference(scale) for pair in added] + [-pair.difference(scale) for pair in removed]
        share = Estimate.mean_of(known) if (known := [part for part in shares if part.known]) else scale.unmeasured
        _, before, after = group[0] if len(group) == 1 else Change(keys, {}, {})
        yield ChangeRow(
            cell=new.cell.key,
            path=paths.dotted(keys),
            change="added" if before is None else "removed" if after is None else "changed",
            before=None if isinstance(before, dict) else before,
            after=None if isinstance(after, dict) else after,
            source=_source(old.scenario if after is None else new.scenario, keys, group[0]),
            games=share.games,
            difference=share,
        )


def _grouped_changes(old: Scenario, new: Scenario) -> dict[Keys, list[Change]]:
    """Return the changed values in groups that are each measured as one change, under the path that names the group.

    A card, an action or another named entry that is added or removed is a single change.
    """
    before, after = old.content.model_dump(), new.content.model_dump()
    found: dict[Keys, Change] = {}
    for change in changes(before, after):
        entry, action = change.keys[:2], change.keys[:4]
        if entry[0] in NAMED_SECTIONS and not (paths.has(before, entry) and paths.has(after, entry)):
            change = Change(entry, paths.value_at(before, entry), paths.value_at(after, entry))
        elif len(change.keys) > 4 and change.keys[2] == "actions" and not paths.has(before, action):
            change = Change(action, None, paths.value_at(after, action))
        found[change.keys] = change
    groups = grouped(found.values(), lambda change: change.keys if len(found) <= _MOST_PLAYED else change.keys[:2])
    return {group[0].keys if len(group) == 1 else keys: group for keys, group in groups.items()}


def _with_values(baseline: Variant, values: dict[Keys, Any], rivals: Sequence[Way]) -> list[Comparison]:
    """Return a list that compares a baseline with a copy that has these values. It is empty if the copy is invalid.

    The copy's party takes the baseline's way through the curse, unless one of the runners-up or of `rivals` is
    significantly better.
    """
    tree = baseline.scenario.content.model_dump()
    for keys, value in values.items():
        tree = paths.with_value(tree, keys, value)
    with suppress(InputError):
        variant = Variant(baseline.cell._replace(scenario=cancellable(with_content, baseline.scenario, tree)))
        variant.require_playable()
        return [Comparison(holding(variant, baseline), baseline).on_best_ways(rivals)]
    return []


def _source(scenario: Scenario, keys: Keys, first: Change) -> str:
    """Return the last override that touches the path `keys`, or else the place in a file of its first changed value."""
    overrides = [
        text
        for text, touched in scenario.provenance.changes
        if any(path[: len(keys)] == keys[: len(path)] for path in touched)
    ]
    return printable(overrides[-1]) if overrides else source_of(scenario.provenance, first.keys)
