"""Small changes to a way through a curse, which the search for the best way tries alone and in combination.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path. An
errand is an optional action that is added to the goals because it may help, such as opening a shortcut.

Most changes copy a part of another way from a fixed stock. That keeps the number of changes small enough for most of
them to be tried, so that two searches on nearly the same content usually find ways that are about equally good.
"""

from collections.abc import Collection, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache, partial
from itertools import chain, pairwise
from random import Random
from typing import NamedTuple

from sim7c.wayfinding.orders import is_feasible
from sim7c.wayfinding.outlines import Entries, Outline, Outliner
from sim7c.wayfinding.proposals import Goals

_MOST_CHANGES = 200  # if a way has more possible changes than this, a random selection of them is tried
# Each pair gives how many goals may be moved together, and how many other goals they may jump over.
_GOAL_MOVES_ON_A_SMALL_MAP, _GOAL_MOVES = (2, 4), (1, 1)


class Change(NamedTuple):
    """A change to the entries of a way: the sites that the party explores, and its targets.

    Attributes:
        removed: The entries that are left out.
        inserted: The entries that are added. Any that the way already has are moved.
        before: The entry before which they are added, or 0 for the end.
    """

    removed: Entries = ()
    inserted: Entries = ()
    before: int = 0


class Changes:
    """Finds and applies small changes to ways through one curse.

    Args:
        outliner: Makes the ways.
        stock: The ways whose parts may be copied. Apart from errands, each curse keeps goals that it has in one of
            them.

    Attributes:
        of: Given a way, returns a dictionary from each way that is one change away to that change.
    """

    def __init__(self, outliner: Outliner, stock: Collection[Outline]) -> None:
        self._outliner, self._finder, self._stock = outliner, outliner.finder, stock
        self._stock_goals = {outline.goals for outline in stock}
        self._essences = {essence for goals in self._stock_goals for essence in self._essences_of(goals)}
        self.of, self._is_allowed = cache(self._of), cache(self._allows)

    def combined(self, outline: Outline, results: Sequence[Outline], most: int) -> Outline:
        """Return `outline` with up to `most` changes made together. Each of `results` is `outline` with one change.

        The earlier results are preferred. A change is skipped if it affects an entry that an earlier change affects.
        """
        changes, taken, affected = self.of(outline), list[Outline](), set[int]()
        for result in results:
            change = changes[result]
            entries = set(outline.entries).symmetric_difference(result.entries)
            entries |= {*change.removed, *change.inserted, *([change.before] if change.inserted else [])}
            if affected.isdisjoint(entries):
                taken.append(result)
                affected |= entries
            if len(taken) == most:
                break
        return self._applied(outline, [changes[result] for result in taken]) or taken[0]

    def _of(self, outline: Outline) -> dict[Outline, Change]:
        entries = outline.entries
        possible = dict.fromkeys(chain(self._copied(entries), self._moved_goals(entries), self._trips(entries)))
        changes = [change for change in possible if change.removed != change.inserted]
        results: dict[Outline, Change] = {}
        for change in changes if len(changes) <= _MOST_CHANGES else Random(0).sample(changes, _MOST_CHANGES):
            if (result := self._applied(outline, [change])) and result is not outline:
                results.setdefault(result, change)
        return results

    def _applied(self, outline: Outline, changes: Sequence[Change]) -> Outline | None:
        """Return a way with these changes made, or None if its goals would then not lift the curses."""
        gone = {entry for change in changes for entry in (*change.removed, *change.inserted)}
        inserted = {change.before: change.inserted for change in changes if change.inserted}
        entries: list[int] = []
        for entry in outline.entries:
            if entry in inserted:
                entries += inserted[entry]
            if entry not in gone:
                entries.append(entry)
        changed = *entries, *inserted.get(0, ())
        return self._outliner.following(changed) if self._is_allowed(self._outliner.goals_in(changed)) else None

    def _allows(self, goals: Goals) -> bool:
        finder = self._finder
        return goals in self._stock_goals or (
            self._essences.issuperset(self._essences_of(goals))
            and all(is_feasible(finder.planner(goals), route) for route in goals)
        )

    def _essences_of(self, goals: Goals) -> Iterator[Hashable]:
        """Yield for each curse what a change must keep of its goals.

        That is the last goal, the goals other than errands, and their order if the designer prescribes it.
        """
        for curse, route in enumerate(goals):
            needed = [goal for goal in route if goal not in self._finder.errands]
            yield curse, route[-1:], tuple(sorted(needed) if curse in self._finder.free_curses else needed)

    def _copied(self, entries: Entries) -> Iterator[Change]:
        """Yield the changes that copy a part of a way in the stock.

        The part is either one stretch in which the two ways differ, or the whole path between two shared targets.
        """
        matcher, ends = SequenceMatcher(None, entries, entries, autojunk=False), (*entries, 0)
        for other in (outline.entries for outline in self._stock):
            matcher.set_seq1(other)
            stretches = [
                (entries[start:end], other[other_start:other_end], ends[end])
                for tag, other_start, other_end, start, end in matcher.get_opcodes()
                if tag != "equal"
            ]
            for removed, inserted, before in stretches:
                yield Change(removed, inserted, before)
                # The way may already visit some inserted sites in other stretches. Also try it without those stretches.
                if abandoned := [own for own, *_ in stretches if own and not set(own).isdisjoint(inserted)]:
                    yield Change((*removed, *chain(*abandoned)), inserted, before)
            places, shared = {entry: place for place, entry in enumerate(other) if entry < 0}, [(-1, -1)]
            for place, entry in enumerate(entries):
                if places.get(entry, -1) > shared[-1][1]:
                    shared.append((place, places[entry]))
            for (start, other_start), (end, other_end) in pairwise(shared):
                yield Change(entries[start + 1 : end], other[other_start + 1 : other_end], entries[end])

    def _moved_goals(self, entries: Entries) -> Iterator[Change]:
        """Yield the changes that drop an errand, or move goals to another place with or without the path to them."""
        finder, goal_of = self._finder, self._outliner.goal_of
        starts = [0, *(place + 1 for place, entry in enumerate(entries[:-1]) if entry in goal_of)]
        most_goals, farthest = _GOAL_MOVES_ON_A_SMALL_MAP if self._finder.has_small_map else _GOAL_MOVES
        for first, (start, end) in enumerate(pairwise(starts)):
            curse, action = goal_of[entries[end - 1]]
            if action in finder.errands:
                yield Change(entries[start:end])
            elif curse not in finder.free_curses:
                continue
            if finder.has_small_map and curse in finder.free_curses:
                # The party may also explore the path to a goal as before, and come back later to do the goal.
                yield from (Change((), (entries[end - 1],), entries[place]) for place in starts[first + 2 :][:farthest])
            for last in range(first + 1, min(first + most_goals + 1, len(starts))):
                moved = entries[start : starts[last]]
                for place in (*starts[max(first - farthest, 0) : first], *starts[last + 1 : last + 1 + farthest]):
                    yield Change((), moved, entries[place])
                    yield Change(moved, tuple(entry for entry in moved if entry < 0), entries[place])

    def _trips(self, entries: Entries) -> Iterator[Change]:
        """On a small map, yield the changes that drop the side trip to a reward, or make it at some point of the way.

        The trip is tried at the start, after each target, and after the explored site that is nearest to the reward.
        """
        roads = self._finder.planner(self._finder.plain_goals).roads
        for site, prize in enumerate(self._finder.prizes if self._finder.has_small_map else ()):
            if prize > 0 and site not in self._outliner.target_sites:
                yield Change((site,))
                others = [entry for entry in entries if entry > 0 and entry != site]
                nearest = min(others, key=partial(roads.distance, target=site), default=0)
                for before, after in pairwise((-1, *entries)):
                    if before < 0 or before == nearest:
                        yield Change((), (site,), after)
