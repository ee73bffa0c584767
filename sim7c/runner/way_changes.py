"""Small changes to the party's way through a curse, for studies that ask what a detour or a branch is worth.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.
"""

import threading

from cachetools import LRUCache, cached

from sim7c.cancellation import cancellable
from sim7c.runner.cells import CellSpec
from sim7c.runner.way_choice import choice_for, finder_for, reference_variant
from sim7c.tables.ways import Way
from sim7c.wayfinding.neighbours import Neighbours


def way_fetching(cell: CellSpec, card: str) -> Way | None:
    """Return the party's usual way through the curse, plus the cheapest detour that fetches this card.

    The action that gives the card becomes a goal of the way. The result is None if no action within reach gives the
    card, or if the chosen way's goals fetch it already.
    """
    return cancellable(neighbours_of(cell).fetching, cell.scenario.content.cards[card].key)


@cached(LRUCache(4), key=lambda cell: (cell.scenario.digest, cell[1:]), lock=threading.Lock())
def neighbours_of(cell: CellSpec) -> Neighbours:
    """Return an object that generates small variations of the party's chosen way through the curse."""
    reference = reference_variant(cell.scenario.starting_from(None))
    finder = cancellable(finder_for, reference, Way.prescribed(cell.scenario))
    return cancellable(Neighbours, finder, reference.unplanned().built, choice_for(cell).way)
