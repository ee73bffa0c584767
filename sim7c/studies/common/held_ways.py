"""Choosing the party's way through the map in an edited game and in the original, so that only the edit is measured.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path. The
edited game (the variant) starts from its baseline's way, and changes to another only if that is significantly better
after the edit. The baseline is then offered that way too. These choices are made on separate games, which do not
depend on the user's seed.
"""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cachetools import LRUCache, cached

from sim7c import cancellation
from sim7c.content import survey
from sim7c.content.language.schema import Card, Content
from sim7c.runner import Variant
from sim7c.runner.break_even import at_break_even
from sim7c.runner.way_choice import choice_for, on_its_best_way, private_runner
from sim7c.tables.patching import differ_only_in_amounts
from sim7c.tables.ways import Way

_KINDS_OFF_THE_MAP = ("skill", "advanced", "state")
# The games played to decide whether the unedited game should also take a way through the map that an edited one took.
_BASELINE_GAMES = 2000


def lies_on_the_map(card: Card) -> bool:
    """Return whether a card is on the map or is found there, so that editing it may change the best way through it."""
    return card.kind not in _KINDS_OFF_THE_MAP


def holding(variant: Variant, baseline: Variant) -> Variant:
    """Return an edited game (`variant`) whose party has the same way through the map and plan as in `baseline`.

    The way is chosen afresh if the edits remove one of its goals, or change the way that the designer prescribes.
    """
    if not can_take_way_of(variant, baseline):
        return replace(variant, way=None, baseline=variant.edited_cell, replanned=False)
    way, planned_for = baseline.played_way, baseline.way_holder
    if not baseline.keeps_a_plan or not _only_amounts_differ(baseline, Variant(planned_for, way=way)):
        planned_for = baseline.edited_cell
    return replace(variant, way=way, baseline=planned_for, replanned=False)


def can_take_way_of(variant: Variant, other: Variant) -> bool:
    """Return whether the party in `variant` can take the same way through the map as the party in `other`.

    It can if the designer prescribes the same `route` in both, and none of those goals is missing from `variant`.
    """
    return _same_directions(variant, other) and other.played_way.is_possible_in(variant.scenario)


def on_best_ways(
    variants: Sequence[Variant], baseline: Variant, more_rivals: Iterable[Way] = (), *, search: bool = False
) -> tuple[list[Variant], Variant]:
    """Return some edited games and their baseline, each set to the way through the curse on which to compare them.

    Args:
        variants: Edited games that follow the baseline's way. A variant that is equal to the baseline is returned
            equal to the new baseline.
        baseline: What they are compared with.
        more_rivals: Ways to try besides the runners-up that the baseline's own search found.
        search: Whether to search afresh for a variant whose edits touch the map and change more than numbers such as
            costs.
    """
    rivals, moved, offered = list(more_rivals), list[Variant](), list[Way]()
    for variant in variants:
        cancellation.check()
        moved.append(tested := _tested(variant, baseline, rivals, search=search))
        if tested.played_way != baseline.played_way and can_take_way_of(baseline, tested):
            offered.append(tested.played_way)
    best = _best_way_for(baseline, offered)
    if best == baseline.played_way:
        return moved, baseline

    # The baseline now takes a different way through the curse, so test each edited game again, starting from that way.
    new_baseline, rivals = replace(baseline, way=best), [baseline.played_way, *offered, *rivals]

    def from_new_way(variant: Variant, tested: Variant) -> Variant:
        if not can_take_way_of(variant, new_baseline):
            return tested
        held = replace(variant, way=best)
        return held if tested.played_way == best else _tested(held, new_baseline, rivals, search=False)

    return list(map(from_new_way, variants, moved)), new_baseline


def _tested(variant: Variant, baseline: Variant, rivals: Sequence[Way], *, search: bool) -> Variant:
    """Return an edited game unchanged, or with another way through the curse if that is significantly better.

    An edit that changes only the handicap (`rules.strain`) never changes the way.
    """
    new, old = variant.scenario.content, baseline.scenario.content
    if new.model_copy(update={"rules": new.rules.model_copy(update={"strain": old.rules.strain})}) == old:
        return variant
    fresh = search and _map_of(new) != _map_of(old) and not _only_amounts_differ(variant, baseline)
    return on_its_best_way(variant, rivals, fresh=fresh)


def _best_way_for(baseline: Variant, offered: Iterable[Way]) -> Way:
    """Return the best way through the curse for a baseline: its own, or one of those `offered`.

    They are compared under a handicap at which about half of the games are won.
    """
    ways = list(dict.fromkeys([baseline.played_way, *offered]))
    if len(ways) == 1 or (choice := choice_for(baseline.way_holder)).fixed:
        return ways[0]
    # Turn off the agent's trial games before each decision, which would take far too long here.
    weights = baseline.unplanned().weights.model_copy(update={"rollouts": 0})
    with private_runner() as runner:
        held = replace(baseline.edited(), weights=weights, strained_counter=choice.counter)
        even = at_break_even(runner, held, choice.strain)
        tallies = runner.play([replace(even, way=way) for way in ways], _BASELINE_GAMES)
    wins = [tally.wins for tally in tallies]
    return ways[wins.index(max(wins))]


def _same_directions(variant: Variant, other: Variant) -> bool:
    """Return whether the designer prescribes the same start, goals and path in two versions of the game."""
    cell = other.edited_cell
    return replace(variant, baseline=cell).way_holder.scenario is cell.scenario


@cached(
    LRUCache(64),
    key=lambda variant, baseline: (variant.scenario.digest, variant.cell[1:], baseline.cache_key),
    lock=threading.Lock(),
)
def _only_amounts_differ(variant: Variant, baseline: Variant) -> bool:
    """Return whether two versions of the game differ only in numbers such as costs, so that one plan suits both."""
    tables = (side.unplanned().on(baseline.played_way).built for side in (variant, baseline))
    return differ_only_in_amounts(*tables)


def _map_of(content: Content) -> object:
    """Return the parts of some content that make up its map, its goals and what is found on the way."""
    cards = {name: card for name, card in survey.cards_in_box(content).items() if lies_on_the_map(card)}
    return cards, content.areas, content.curses
