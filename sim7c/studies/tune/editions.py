"""The scenario with one set of balancing edits (an edition), and the way through the curse on which it is played.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.
Choosing one takes seconds, so all the sets of edits use a way that was chosen earlier. An edit could then seem to
make the game harder merely because the party keeps to a way that it ought to leave. The best edits are therefore
checked on a way that is chosen afresh. If they fail there, the search is repeated on that way, with the earlier
ways as alternatives.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from sim7c import limits
from sim7c.runner import CellSpec, Keep, Tally, Variant
from sim7c.runner.margin_search import ALWAYS_WON
from sim7c.runner.way_choice import choice_for, on_its_best_way
from sim7c.stats import Estimate, Unit
from sim7c.studies.common import Margins


@dataclass(frozen=True)
class Edition:
    """The scenario with one set of edits applied, which can be played at any player count, mode and agent.

    Attributes:
        scale: Finds the handicaps that give a 50% win rate. Its `runner` plays all of the edition's games.
        edits: The edits, as overrides.
        edits_by_players: For each player count that has been tuned already, the overrides to use instead of `edits`.
        ways_of: The sets of edits for which a way through the curse has been chosen, oldest first. The party takes the
            newest way, unless an older one wins significantly more. The default is the unedited scenario's way.
    """

    scale: Margins
    edits: tuple[str, ...] = ()
    edits_by_players: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    ways_of: tuple[tuple[str, ...], ...] = ((),)
    # A cache that maps each edited game to a copy with the party's way through the map set, which is slow to choose.
    # It is shared by the copies of this object that differ only in their `edits`.
    _on_its_way: dict[Variant, Variant] = field(default_factory=dict, compare=False)

    def variant(self, cell: CellSpec, *more_edits: str) -> Variant:
        """Return this edited scenario ready to play at one player count, mode and agent, with any further edits."""
        variant = Variant(cell, self.edits_by_players.get(cell.players, self.edits))
        if variant not in self._on_its_way:
            *earlier, latest = (Variant(cell, edits).edited_cell for edits in self.ways_of)
            # Plan for the edited costs, as a run does. After a large edit, the earlier plan wins far fewer games.
            held = replace(variant, baseline=latest if self.ways_of[-1] else None, replanned=True)
            rivals = [way for chosen_for in earlier if (way := choice_for(chosen_for).way) != held.played_way]
            self._on_its_way[variant] = on_its_best_way(held, rivals) if rivals else held
        return replace(self._on_its_way[variant].edited(*more_edits), keep=Keep.DETAILS)

    def tally(self, cell: CellSpec) -> Tally:
        """Return the counts of the games that this edited scenario has played at one player count, mode and agent."""
        return self.scale.runner.tally(self.variant(cell))

    def margin(self, variant: Variant, baseline: Variant | None = None) -> Estimate:
        """Return a variant's margin, minus that of `baseline` if one is given.

        The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won. One
        that is too high or too low to be measured counts as the highest or lowest possible strain.
        """
        found = self.scale.difference(variant, baseline) if baseline else self.scale.value(variant)
        if found.known:
            return Estimate(Unit.COUNT, found.value, found.low, found.high)
        if baseline:
            return Estimate(Unit.COUNT, self.margin(variant).value - self.margin(baseline).value).exact()
        return Estimate(Unit.COUNT, limits.STRAIN if found.reason == ALWAYS_WON else limits.LEAST_STRAIN).exact()
