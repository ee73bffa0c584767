"""`sim7c.Game`: one game, a decision at a time, for policies written in Python."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from sim7c import limits
from sim7c.content.readers.position import PositionLike
from sim7c.content.scenario import ScenarioLike, load
from sim7c.content.standins import StandIns, stand_ins
from sim7c.content.writers.formats import toml_text
from sim7c.engine.descriptions import Choice, Describer
from sim7c.engine.stepping import Stepper
from sim7c.engine.views import Observation, observe
from sim7c.errors import InputError
from sim7c.kernel.state import GameStep, Outcome
from sim7c.outputs import Permission, claim, write_text
from sim7c.runner import arguments, cells, grid
from sim7c.words import counted

__all__ = ["Choice", "Game", "Observation"]

_HEADING = "A position, for --position."


class Game:
    """The game that a run with this `seed` plays under the number `game`, with the decisions left to the caller.

    `agent` makes the suggestions. Taking every one of them gives exactly that agent's game in the run.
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
        spec, *others = grid([loaded], players=players, modes=mode, agents=agent)
        if others:
            raise InputError("a Game is one game: give one player count, one mode and one agent")
        self._inputs = spec.scenario.inputs
        self._seed = arguments.checked_seed(seed)
        self._stepper = Stepper(cells.build(spec))
        self.reset(game)

    def reset(self, game: int = 0) -> None:
        """Start again, with the luck of this game number. It is much quicker than making a new `Game`."""
        self._stepper.begin(self._seed, arguments.whole_number("game", game, 0, limits.GAMES - 1))

    @property
    def over(self) -> bool:
        """True once the game is won, lost or stalled."""
        return not self._stepper.legal

    @property
    def outcome(self) -> str:
        """`playing`, or how the game ended."""
        return Outcome(self._stepper.game.outcome).name.lower()

    @property
    def decision(self) -> str:
        """What is to be decided: `action`, `draw`, `keep` and so on; or `over`."""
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
        """Every legal choice; none once the game is over."""
        return list(map(self._describer.choice, self._stepper.legal))

    @property
    def suggestion(self) -> Choice:
        """The choice of the built-in agent."""
        self._require_playing()
        return self._describer.choice(self._stepper.suggestion)

    def apply(self, choice: Choice) -> None:
        """Take one of `choices`, and play on to the next decision."""
        self._require_playing()
        legal = isinstance(choice, Choice) and choice._code in self._stepper.legal
        if not legal or choice != self._describer.choice(choice._code):
            what = "is not legal now" if isinstance(choice, Choice) else "is no Choice"
            raise InputError(f'choice: "{choice!s:.100}" {what} (decide "{self.decision}" with one of .choices)')
        self._stepper.take(choice._code)

    @property
    def events(self) -> list[dict[str, Any]]:
        """The event log so far. Unlike `observation`, it gives away the Fate cards."""
        return self._stepper.events()

    @property
    def transcript(self) -> str:
        """The game so far, in words."""
        from sim7c.single_games.transcript import Transcript

        return "\n".join([self.stand_ins.footnote, "", *Transcript(self.events).lines])

    @property
    def stand_ins(self) -> StandIns:
        """The invented content and assumed values that the game depends on."""
        return stand_ins(self._stepper.cell.scenario, [self._stepper.cell.mode])

    def position(self, out: str | os.PathLike[str] | None = None, *, force: bool = False) -> dict[str, Any]:
        """Return the position, as `position=` takes it. With `out`, also write it. It exists only between actions."""
        self._require_playing()
        if self._stepper.game.step != GameStep.ACTION:
            raise InputError("position: a position lies between two actions, and one is under way")
        document = self._stepper.position()
        if out is not None:
            (target,) = claim([out], Permission.for_results(force), inputs=self._inputs, endings=[".toml"])
            heading = f"{_HEADING}\n{self.stand_ins.footnote}"
            write_text(target, toml_text(document, heading=heading))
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
