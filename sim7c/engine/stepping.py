"""Plays one game a decision at a time, with the same compiled loop that plays whole batches of games."""

from typing import Any

from sim7c.agents.alternatives import reconsider
from sim7c.engine.events import Narrator
from sim7c.engine.games import Cell
from sim7c.engine.positions import position_of
from sim7c.engine.workspaces import LogRequest
from sim7c.kernel.state import GameStep


class Stepper:
    """Plays one game a decision at a time.

    `legal` holds the packed choices for the current decision, and is empty once the game is over.
    """

    def __init__(self, cell: Cell) -> None:
        self.cell = cell
        self._workspace = cell.new_workspace()
        self.game, self._agent = self._workspace.records(cell.built.tables, cell.plan)
        self.game.control.held = True
        self.legal: list[int] = []
        self._log: list[list[int]] = []
        self._luck, self._taken = (0, 0), list[int]()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle or copy the game as its seed and choices, to be replayed, because its state holds raw pointers."""
        return _played, (self.cell, self._luck, self._taken)

    def begin(self, seed: int, number: int) -> None:
        """Start the game that a run with this `seed` would play as game `number`, and play to its first decision."""
        self._log, self._luck, self._taken = [], (seed, number), []
        self._play_on()

    @property
    def suggestion(self) -> int:
        """The packed choice that the agent would make at the current decision."""
        return self.game.control.choice

    def take(self, choice: int) -> None:
        """Take a legal choice, and play on to the next decision."""
        if choice != self.suggestion:
            reconsider(self.game, self._agent, 0)
        self.game.control.choice, self.game.control.answered = choice, True
        self._taken.append(choice)
        self._play_on()

    def events(self) -> list[dict[str, Any]]:
        """Return the game's events so far, as dictionaries with names in place of indices."""
        return Narrator(self.cell.built).events(self._log)

    def position(self) -> dict[str, Any]:
        """Return the game's state as the contents of a position file. The current decision must be an action choice."""
        return position_of(self.game, self.cell.built, self.cell.scenario, self.cell.mode)

    def _play_on(self) -> None:
        game, choices = self.game, self._agent.choices
        game.control.step = 0
        self._workspace.play(*self._luck, 1, added_strain=0, log=LogRequest(with_choices=True))
        self._log += self._workspace.logged()[1].tolist()
        game.step = game.control.step or GameStep.OVER
        self.legal = choices.entries[: choices.count] if game.control.step else []


def _played(cell: Cell, luck: tuple[int, int], choices: list[int]) -> Stepper:
    stepper = Stepper(cell)
    stepper.begin(*luck)
    for choice in choices:
        stepper.take(choice)
    return stepper
