"""Deciding which way through the curse the party takes while a tuning tries different sets of edits.

A way is a plan for getting through a curse: which actions the party aims for, in what order and by which paths.
Choosing one takes seconds, so all the sets of edits use a way that was chosen earlier. An edit could then seem to make
the game harder merely because the party keeps to a path that it ought to leave. The best edits are therefore checked on
a way that is chosen afresh. If they fail there, the search is repeated on that way, with the earlier ways as
alternatives.
"""

from dataclasses import dataclass, field, replace

from sim7c.runner import Variant
from sim7c.runner.way_choice import choice_for, on_its_best_way


@dataclass(frozen=True)
class HeldWays:
    """The way through the curse (goals and path) that the party uses during a tuning, and the alternatives to it.

    Attributes:
        chosen_for: Each set of edits for which a way was chosen. The party uses the last one's way, and the others'
            ways are the alternatives. By default it uses the way of the unedited scenario.
    """

    chosen_for: tuple[tuple[str, ...], ...] = ((),)
    _placed: dict[Variant, Variant] = field(default_factory=dict, compare=False)

    def followed_by(self, edits: tuple[str, ...]) -> "HeldWays":
        """Return a copy in which the party takes the path that is best with these edits.

        Earlier paths become alternatives.
        """
        return HeldWays((*self.chosen_for, edits))

    def place(self, variant: Variant) -> Variant:
        """Return a variant set to the party's current path, or to an earlier one if that wins significantly more."""
        if variant not in self._placed:
            *earlier, latest = (Variant(variant.cell, edits).edited_cell for edits in self.chosen_for)
            held = replace(variant, baseline=latest) if self.chosen_for[-1] else variant
            rivals = [way for cell in earlier if (way := choice_for(cell).way) != held.played_way]
            self._placed[variant] = on_its_best_way(held, rivals) if rivals else held
        return self._placed[variant]
