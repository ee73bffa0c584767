"""What differs between two versions of a scenario, and how much of their difference each change causes.

A change is played twice: made alone in the first version, and undone alone in the second. Its part is the mean of the
two. For up to two changes the parts add up to the whole; with more, what they do only together may be left over.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from sim7c.cancellation import cancellable
from sim7c.content import paths
from sim7c.content.changes import Change, changes
from sim7c.content.paths import Keys
from sim7c.content.places import source_of
from sim7c.content.readers.sources import NAMED_SECTIONS
from sim7c.content.scenario import Scenario, with_content
from sim7c.errors import InputError
from sim7c.files import printable
from sim7c.runner import Budget, CellSpec, grid
from sim7c.runner.trials import Trial, Trials
from sim7c.studies.common import Scale
from sim7c.studies.common.scales import Measure

Row = dict[str, Any]

MOST_PLAYED = 24  # changes; of more, those to one card count as one, and if they are still too many none is played


class Difference(NamedTuple):
    """The values that are judged as one change."""

    keys: Keys
    values: list[Change]


def differences(old: Scenario, new: Scenario) -> list[Difference]:
    """Return what changed. A card or another entry that comes or goes is one change."""
    before, after = old.content.model_dump(), new.content.model_dump()
    found: dict[Keys, Change] = {}
    for change in changes(before, after):
        entry = change.keys[:2]
        if entry[0] in NAMED_SECTIONS and not (paths.has(before, entry) and paths.has(after, entry)):
            change = Change(entry, paths.value_at(before, entry), paths.value_at(after, entry))
        elif len(change.keys) > 4 and change.keys[2] == "actions" and not paths.has(before, change.keys[:4]):
            change = Change(change.keys[:4], None, paths.value_at(after, change.keys[:4]))
        found[change.keys] = change
    if len(found) <= MOST_PLAYED:
        return [Difference(keys, [change]) for keys, change in found.items()]
    grouped: dict[Keys, list[Change]] = {}
    for keys, change in found.items():
        grouped.setdefault(keys[:2], []).append(change)
    return [Difference(own[0].keys if len(own) == 1 else keys, own) for keys, own in grouped.items()]


def rows(
    before: CellSpec, after: CellSpec, found: Sequence[Difference], trials: Trials, scale: Scale, budget: Budget
) -> Iterator[Row]:
    """Yield a row for each change in one cell."""
    old, new = Trial(before), Trial(after)
    played = found if len(found) <= MOST_PLAYED else []
    pairs: dict[Keys, list[tuple[Trial, Trial]]] = {one.keys: [] for one in found}
    for one in played:
        if len(found) == 1:
            pairs[one.keys].append((new, old))
            continue
        if made := cancellable(partial(_with, before, [(change.keys, change.new) for change in one.values])):
            pairs[one.keys].append((made, old))
        if undone := cancellable(partial(_with, after, [(change.keys, change.old) for change in one.values])):
            pairs[one.keys].append((new, undone))
    every = [pair for own in pairs.values() for pair in own]
    trials.expected = trials.played + scale.cost(budget) * (len(every) + 2)
    scale.play_against(trials, {one: old for one, base in every if base is old}, budget)
    scale.play_against(trials, {one: new for later, one in every if one is not old and later is new}, budget)
    for one in found:
        parts = [
            scale.difference(later, base) if base is old else scale.difference(base, later).negated()
            for later, base in pairs[one.keys]
        ]
        yield {**after.key._asdict(), **_described(one, before.scenario, after.scenario), **_mean(parts)}


def _with(cell: CellSpec, values: Sequence[tuple[Keys, Any]]) -> Trial | None:
    """Return the cell with these values, or None if it cannot be played so."""
    tree = cell.scenario.content.model_dump()
    for keys, value in values:
        tree = paths.with_value(tree, keys, value)
    try:
        (spec,) = grid([with_content(cell.scenario, tree)], players=cell.players, modes=cell.mode, agents=cell.agent)
    except InputError:
        return None
    return Trial(spec)


def _mean(parts: Sequence[Measure]) -> Row:
    """The two parts share their games, so the mean of their intervals holds however they are correlated."""
    known = [part for part in parts if part.known]
    if not known:
        return {"games": 0, "difference": None, "low": None, "high": None}
    means = (
        sum(figures) / len(known) for figures in zip(*((one.value, one.low, one.high) for one in known), strict=True)
    )
    return {"games": min(part.games for part in known), **dict(zip(("difference", "low", "high"), means, strict=True))}


def _described(one: Difference, old: Scenario, new: Scenario) -> Row:
    first, whole = one.values[0], len(one.values) > 1
    kind = "changed" if whole or None not in (first.old, first.new) else "added" if first.old is None else "removed"
    before, after = (None if whole or isinstance(value, dict) else value for value in (first.old, first.new))
    provenance = (old if kind == "removed" else new).provenance
    overrides = [
        text for text, named in provenance.changes if any(key[: len(one.keys)] == one.keys[: len(key)] for key in named)
    ]
    source = printable(overrides[-1]) if overrides else source_of(provenance, first.keys)
    return {"path": paths.dotted(one.keys), "change": kind, "before": before, "after": after, "source": source}
