"""`sim7c.Game`: playing one game a decision at a time, for policies that are written in Python."""

from collections.abc import Iterable, Sequence
from typing import Any

from sim7c import limits
from sim7c.content.loading import load
from sim7c.content.readers.position import PositionLike
from sim7c.content.scenario import ScenarioLike
from sim7c.content.standins import StandIns, stand_ins
from sim7c.content.writers.formats import toml_text
from sim7c.engine.descriptions import Choice, Describer
from sim7c.engine.games import Cell
from sim7c.engine.stepping import Stepper
from sim7c.engine.views import Observation, observe
from sim7c.errors import InputError
from sim7c.kernel.state import GameStep, Outcome
from sim7c.outputs import FilePath, Permission, claim, write_text
from sim7c.runner import CellSpec, Variant, arguments, grid
from sim7c.runner.base_variants import load_engine
from sim7c.runner.check_notes import log_findings
from sim7c.single_games.transcript import Transcript
from sim7c.words import counted

__all__ = ["Choice", "Game", "Observation"]


class Game:
    """One game in which the caller makes the decisions.

    Its random shuffles are the same as those of the game with the same number in `sim7c.run` with the same seed. Taking
    every `suggestion` gives exactly the game that the scripted agent plays in that run.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        players: The number of players. The default is 1, or the number in the `position`.
        mode: The mode, such as `easy+prodigy`. The default is normal, or the mode of the `position`.
        agent: The scripted agent that makes the suggestions.
        seed: The random seed.
        game: The game's number, counted from 0.
        position: A saved position to start from, as a file or a dictionary.
        overrides: Changes to make to the content first, each written as `PATH=VALUE`.
        curses: The IDs of the curses to play, instead of those that the file defines.

    Example:
        >>> game = sim7c.Game("first-island")
        >>> game.decision, game.actions
        ('action', 0)
        >>> game.apply(game.suggestion)
    """

    def __init__(
        self,
        scenario: ScenarioLike,
        *,
        players: int | str | None = None,
        mode: str | None = None,
        agent: str = "steady",
        seed: int = 0,
        game: int = 0,
        position: PositionLike | None = None,
        overrides: Iterable[str] = (),
        curses: str | Sequence[str] = (),
    ) -> None:
        loaded = load(scenario, curses=curses, overrides=overrides, position=position)
        cell, *others = grid([loaded], players=players, modes=mode, agents=agent)
        if others:
            raise InputError("a Game is one game: give one player count, one mode and one agent")
        self._inputs, self._seed = cell.scenario.inputs, arguments.checked_seed(seed)
        self._stepper = Stepper(ready_to_play(cell))
        self.reset(game)

    def reset(self, game: int = 0) -> None:
        """Start the game with this number from its beginning. This is much quicker than making a new `Game`."""
        self._stepper.begin(self._seed, arguments.whole_number("game", game, 0, limits.GAMES - 1))

    @property
    def over(self) -> bool:
        """True once the game is won, lost or stalled."""
        return not self._stepper.legal

    @property
    def outcome(self) -> str:
        """How the game ended, such as `won` or `lost_draw`. Until then it is `playing`."""
        return Outcome(self._stepper.game.outcome).name.lower()

    @property
    def decision(self) -> str:
        """The kind of decision that is due, such as `action`, `draw` or `keep`. After the game it is `over`."""
        return GameStep(self._stepper.game.step).name.lower()

    @property
    def actions(self) -> int:
        """How many actions have been begun."""
        return self._stepper.game.actions

    @property
    def observation(self) -> Observation:
        """What the player whose decision it is can see."""
        return observe(self._stepper.game, self._stepper.cell.built)

    @property
    def choices(self) -> list[Choice]:
        """Every legal choice for the current decision. The list is empty once the game is over."""
        return list(map(self._describer.choice, self._stepper.legal))

    @property
    def suggestion(self) -> Choice:
        """The choice that the scripted agent would make for the current decision."""
        self._require_playing()
        return self._describer.choice(self._stepper.suggestion)

    def apply(self, choice: Choice) -> None:
        """Take one of `choices`, and play on to the next decision. Any other value raises InputError."""
        self._require_playing()
        legal = isinstance(choice, Choice) and choice._code in self._stepper.legal
        if not legal or choice != self._describer.choice(choice._code):
            what = "is not legal now" if isinstance(choice, Choice) else "is no Choice"
            raise InputError(f'choice: "{choice!s:.100}" {what} (decide "{self.decision}" with one of .choices)')
        self._stepper.take(choice._code)

    @property
    def events(self) -> list[dict[str, Any]]:
        """The event log so far. Unlike `observation`, it reveals the secret Fate cards, which say who is a traitor."""
        return self._stepper.events()

    @property
    def transcript(self) -> str:
        """The game so far, in words."""
        return "\n".join([self.stand_ins.footnote, "", *Transcript(self.events).lines])

    @property
    def stand_ins(self) -> StandIns:
        """The invented content and assumed values that the game depends on."""
        return stand_ins(self._stepper.cell.scenario, [self._stepper.cell.mode])

    def position(self, out: FilePath | None = None, *, force: bool = False) -> dict[str, Any]:
        """Describe the current position, so that other games can start from it.

        Args:
            out: If given, the position is also written to this .toml file.
            force: Whether to replace an existing file that is not an unedited result of sim7c.

        Returns:
            The position as a dictionary, which any call accepts as its `position`.

        Raises:
            InputError: If an action is under way or the game is over.
        """
        self._require_playing()
        if self._stepper.game.step != GameStep.ACTION:
            raise InputError("position: a position lies between two actions, and one is under way")
        document = self._stepper.position()
        if out is not None:
            (target,) = claim([out], Permission.for_results(force), inputs=self._inputs, endings=[".toml"])
            write_text(target, toml_text(document, heading=f"A position, for --position.\n{self.stand_ins.footnote}"))
        return document

    def __repr__(self) -> str:
        state = self.outcome if self.over else f"deciding: {self.decision}"
        return f"<Game of {self._stepper.cell.scenario.name} after {counted(self.actions, 'action')}, {state}>"

    @property
    def _describer(self) -> Describer:
        return Describer(self._stepper.game, self._stepper.cell.names)

    def _require_playing(self) -> None:
        if self.over:
            raise InputError(f"the game is over ({self.outcome})")


def ready_to_play(cell: CellSpec) -> Cell:
    """Load the engine, and convert a cell (a curse at one player count, mode and agent) into the form that it plays.

    Any faults that `sim7c.check` finds in the scenario are logged first.
    """
    Variant(cell).unplanned()  # This refuses bad input before the engine is loaded, which may take a while.
    log_findings([cell.scenario])
    load_engine()
    return Variant(cell).built()
