"""One search: the figures to meet, and the knobs to turn."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import NamedTuple

from sim7c.runner import CellSpec
from sim7c.studies.tune.figures import Figure, Version
from sim7c.studies.tune.knobs import Group

Edits = tuple[tuple[int, int], ...]
"""A candidate: each knob that it turns, by index and in order, with its step."""


class Knob(NamedTuple):
    """A group of values, as one search may change it."""

    group: Group
    steps: Sequence[int]  # in order, 0 among them
    start: int = 0  # the step that it has been given for fewer players, to which these add


@dataclass(frozen=True)
class Problem:
    """`settled` holds the overrides of the player counts that have been tuned already."""

    figures: Sequence[Figure]
    knobs: Sequence[Knob]
    settled: Mapping[int, tuple[str, ...]] = field(default_factory=dict)

    def size(self, edits: Edits) -> tuple[int, int]:
        """Return what the search minimises: first the number of values newly edited, then the sum of the steps."""
        return sum(not self.knobs[knob].start for knob, _ in edits), sum(abs(step) for _, step in edits)

    def steps(self, edits: Edits) -> dict[int, int]:
        """Return the whole step of each knob that is off its printed value."""
        steps = {index: knob.start for index, knob in enumerate(self.knobs) if knob.start}
        steps |= {index: self.knobs[index].start + step for index, step in edits}
        return dict(sorted(steps.items()))

    def changes(self, edits: Edits, players: int) -> tuple[str, ...]:
        """Return a candidate as overrides, for this many players."""
        steps = self.steps(edits).items()
        return tuple(f"{one.path}={one.at(players) + step}" for knob, step in steps for one in self.knobs[knob].group)

    def version(self, edits: Edits) -> Version:
        """Return a candidate as a version to play."""

        def overrides(cell: CellSpec) -> tuple[str, ...]:
            return self.settled[cell.players] if cell.players in self.settled else self.changes(edits, cell.players)

        return overrides

    def candidates(self, count: int) -> Iterator[Edits]:
        """Yield every candidate of this many edits."""
        options = [[(index, step) for step in knob.steps if step] for index, knob in enumerate(self.knobs)]
        for chosen in combinations(filter(None, options), count):
            yield from product(*chosen)


def edited(edits: Edits, knob: int, step: int) -> Edits:
    """Return a copy of a candidate with one knob at this step."""
    return tuple(sorted([edit for edit in edits if edit[0] != knob] + [(knob, step)] * bool(step)))


def undone(edits: Edits) -> list[Edits]:
    """Return the candidates that result from undoing one edit."""
    return [edits[:place] + edits[place + 1 :] for place in range(len(edits))]
