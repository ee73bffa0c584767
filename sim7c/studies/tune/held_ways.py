"""Which way the party takes in each candidate of a tuning.

Choosing a way takes seconds, so the candidates hold a way that was chosen earlier. An edit could then seem to make the
game harder merely because the party keeps to a path that it ought to leave. So the winner is confirmed on a way that is
chosen afresh. If it fails there, the search is repeated on that way, with the earlier ways as its rivals.
"""

from dataclasses import dataclass, field, replace

from sim7c.runner import Variant
from sim7c.runner.way_choice import choice_for, on_its_best_way


@dataclass(frozen=True)
class HeldWays:
    """The way that candidates hold, and its rivals.

    Attributes:
        chosen_for: Each set of edits for which a way was chosen. The last one's way is held, and the others' are its
            rivals. By default the way of the unedited scenario is held.
    """

    chosen_for: tuple[tuple[str, ...], ...] = ((),)
    _placed: dict[Variant, Variant] = field(default_factory=dict, compare=False)

    def followed_by(self, edits: tuple[str, ...]) -> "HeldWays":
        """Return the ways with a new one to hold, which is chosen for the scenario with these edits."""
        return HeldWays((*self.chosen_for, edits))

    def place(self, variant: Variant) -> Variant:
        """Return a variant on the held way, or on a rival if paired games show that it is significantly better."""
        if variant not in self._placed:
            *earlier, latest = (Variant(variant.cell, edits).edited_cell for edits in self.chosen_for)
            held = replace(variant, baseline=latest) if self.chosen_for[-1] else variant
            rivals = [way for cell in earlier if (way := choice_for(cell).way) != held.played_way]
            self._placed[variant] = on_its_best_way(held, rivals) if rivals else held
        return self._placed[variant]
