"""Cells with some values changed, built only where they are played: on a worker, and not at all if a study resumes."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sim7c.content.scenario import Scenario

if TYPE_CHECKING:
    from sim7c.engine.games import Cell


@dataclass(eq=False)
class Edited:
    """A scenario and overrides, which the cells of several player counts or modes may share."""

    base: Scenario
    changes: tuple[str, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return Edited, (self.base, self.changes)

    @cached_property
    def scenario(self) -> Scenario:
        """With the changes made."""
        return self.base.changed(self.changes)


@dataclass(eq=False)
class Variant:
    """How to make one cell."""

    edited: Edited
    players: int
    mode: str
    agent: str

    def __reduce__(self) -> tuple[Any, ...]:
        return Variant, (self.edited, self.players, self.mode, self.agent)

    @property
    def fingerprint(self) -> str:
        """All that decides its games."""
        return repr((self.edited.base.digest, self.edited.changes, self.players, self.mode, self.agent))

    def built(self) -> "Cell":
        """The cell, ready to play."""
        return self._cell

    @cached_property
    def _cell(self) -> "Cell":
        from sim7c.engine.games import Cell

        cell = Cell(self.edited.scenario, self.players, self.mode, self.agent)
        _ = cell.plan  # made once here, and not by each thread that is given a block
        return cell
