"""`sim7c.replay`: playing one game of a run again, to see what happened in it."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim7c import limits
from sim7c.cancellation import cancellable
from sim7c.content.loading import load
from sim7c.content.readers.position import PositionLike
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.content.standins import StandIns, stand_ins
from sim7c.engine.games import RULES_VERSION
from sim7c.errors import InputError
from sim7c.outputs import FilePath, Target, write_text
from sim7c.report import Document, Finding, FindingList, Gallery, Result, Section, Tick, curve_chart, data_frame
from sim7c.report.results import PARQUET
from sim7c.runner import OUTCOMES, CellResult, CellSpec, arguments, grid
from sim7c.runner.options import ProgressOption
from sim7c.runner.session import monitored
from sim7c.runner.tally import outcome_index
from sim7c.single_games.game import Game, ready_to_play
from sim7c.single_games.steps import steps_of
from sim7c.single_games.transcript import Transcript, Turn
from sim7c.stats import Estimate, Unit
from sim7c.words import counted, without_control_codes

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class ReplayResult(Result):
    """One replayed game. Printing it gives the transcript, which `save` writes to a .txt file.

    Attributes:
        curse: The name of the scenario.
        players: The number of players.
        mode: The mode.
        agent: The scripted agent that made the decisions.
        seed: The random seed of the run.
        game: The game's number within the run, counted from 0.
        outcome: How the game ended, such as `won` or `lost_draw`.
        actions: The number of actions that were begun.
        stand_ins: The invented content and assumed values that the game rests on.
        events: The game's event log, which docs/results.md describes.
    """

    ENDINGS = (".txt", *Result.ENDINGS)

    curse: str
    players: int
    mode: str
    agent: str
    seed: int
    game: int
    outcome: str
    actions: int
    stand_ins: StandIns
    events: list[dict[str, Any]] = field(repr=False)
    _spec: CellSpec = field(repr=False)

    @property
    def transcript(self) -> str:
        """The game, action by action, in words."""
        return "\n".join([self._heading, self.stand_ins.footnote, "", *Transcript(self.events).lines])

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each action: who took it, what was drawn, how it went, and the deck and pile after it."""
        return data_frame(map(vars, Transcript(self.events).turns), [column.name for column in fields(Turn)])

    @property
    def steps(self) -> list[dict[str, Any]]:
        """An entry for the set-up and for each action, with its transcript lines and where the cards then are."""
        return steps_of(self.events)

    def position(self, after: int, out: FilePath | None = None, *, force: bool = False) -> dict[str, Any]:
        """Describe the position after some of the game's actions, so that other games can start from it.

        Args:
            after: The number of actions that have been taken.
            out: If given, the position is also written to this .toml file.
            force: Whether to replace an existing file that is not an unedited result of sim7c.

        Returns:
            The position as a dictionary, which any call accepts as its `position`.
        """
        after = arguments.whole_number("after", after, 0, max(0, self.actions - 1))
        scenario, players, mode, agent = self._spec
        game = Game(scenario, players=players, mode=mode, agent=agent, seed=self.seed, game=self.game)
        while not game.over and (game.decision != "action" or game.actions < after):
            game.apply(game.suggestion)
        return game.position(out, force=force)

    def to_text(self, width: int | None = None, *, color: bool = False) -> str:
        """Return the transcript as the command prints it. It is never wrapped or coloured, whatever is asked."""
        return without_control_codes(self.transcript)

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return {
            **{name: value for name, value in vars(self).items() if name != "_spec"},
            "stand_ins": self.stand_ins.to_dict(),
        }

    def __str__(self) -> str:
        return self.transcript

    def _inputs(self) -> Iterable[Scenario]:
        return [self._spec.scenario]

    @property
    def _heading(self) -> str:
        party = f"{counted(self.players, 'player')}, {self.mode}, played by {self.agent}"
        start = " from a position" if self._spec.scenario.position else ""
        return f"Game {self.game} of {self.curse}{start}: {party}, seed {self.seed}"

    def _document(self) -> Document:
        turns = Transcript(self.events).turns
        sizes: dict[str, dict[Tick, Estimate]] = {
            "Action Deck": {turn.number: Estimate(Unit.COUNT, turn.deck) for turn in turns},
            "discard pile": {turn.number: Estimate(Unit.COUNT, turn.pile) for turn in turns},
        }
        heading = f"Game {self.game}: {self.outcome.replace('_', ', ')}"
        chart = curve_chart(heading, ("actions taken", "cards"), sizes if turns else {})
        actions = [Finding(step["lines"][0], "; ".join(step["lines"][1:])) for step in self.steps]
        sections = [Section("The deck", [Gallery([chart])]), Section("Action by action", [FindingList(actions)])]
        title = f"{self._spec.scenario.title}: game {self.game}"
        return Document(title, [], sections, subtitle=self._heading, stand_ins=self.stand_ins)

    def _write(self, target: Target) -> Path:
        is_text = target.path.suffix.lower() == ".txt"
        return write_text(target, f"{self.transcript}\n") if is_text else super()._write(target)


def replay(
    source: ScenarioLike,
    game: int = 0,
    *,
    players: int | str | None = None,
    mode: str | None = None,
    agent: str | None = None,
    seed: int | None = None,
    overrides: Iterable[str] = (),
    curses: str | Sequence[str] = (),
    position: PositionLike | None = None,
    progress: ProgressOption = False,
    cancel: threading.Event | None = None,
) -> ReplayResult:
    """Play one game of a run again, with all of its events logged.

    Args:
        source: The scenario of the run, or the Parquet file that the run was saved to. A Parquet file holds its own
            scenario and seed, and needs `players`, `mode` and `agent` only if the run had several of them.
        game: The game's number, counted from 0.
        players: The number of players. The default is 1, or the number in the `position`.
        mode: The mode. The default is normal, or the mode of the `position`.
        agent: The scripted agent that made the decisions. The default is `steady`.
        seed: The random seed of the run. The default is 0.
        overrides: The run's changes to the content, each written as `PATH=VALUE`.
        curses: The IDs of the curses that the run played, if they are not those that the file defines.
        position: The saved position that the run started from, if any.
        progress: True shows a progress bar, and a function is called with each `Progress`.
        cancel: Once this event is set, the call raises `Cancelled`.

    Returns:
        The game, with its transcript and its events.

    Example:
        >>> sim7c.replay("first-island", 3).transcript.splitlines()[0]
        'Game 3 of first-island: 1 player, normal, played by steady, seed 0'
    """
    game = arguments.whole_number("game", game, 0, limits.GAMES - 1)
    with monitored(progress, cancel) as tracker:
        if not isinstance(source, Scenario) and Path(source).suffix.lower() in PARQUET:
            if seed is not None or list(overrides) or curses or position is not None:
                raise InputError(
                    f"{source}: a saved run has its own seed, curses and content; they cannot be given again"
                )
            wanted = {"players": players, "mode": mode, "agent": agent}
            spec, seed, rests_on = cancellable(_saved_cell, source, game, wanted)
        else:
            loaded = cancellable(load, source, curses=curses, overrides=overrides, position=position)
            spec, *others = grid([loaded], players=players, modes=mode or None, agents=agent or "steady")
            if others:
                raise InputError("a replay is of one game: give one player count, one mode and one agent")
            seed, rests_on = arguments.checked_seed(seed or 0), stand_ins(loaded, [spec.mode])
        cell = ready_to_play(spec)
        events = cancellable(cell.events, seed, game)
        rows = cancellable(cell.play, seed, game, 1).rows
        tracker.advance(1, remaining=0)
    return ReplayResult(
        curse=spec.scenario.name,
        players=spec.players,
        mode=spec.mode,
        agent=spec.key.agent,
        seed=seed,
        game=game,
        outcome=OUTCOMES[outcome_index(rows)[0]],
        actions=int(rows["actions"][0]),
        stand_ins=rests_on,
        events=events,
        _spec=spec,
    )


def _saved_cell(path: FilePath, game: int, wanted: dict[str, Any]) -> tuple[CellSpec, int, StandIns]:
    """Find the settings with which a game of a saved run was played.

    A run has one cell for each combination of player count, mode and agent. `wanted` gives the values of those three
    that select the cell, and `game` must be the number of a game that the cell played.

    Returns:
        The cell, the run's seed, and the invented content that the cell rests on.
    """
    from sim7c.runner import saved

    run = saved.read_run(path)
    if run["rules_version"] != RULES_VERSION:
        raise InputError(
            f"{path}: it was played by rules version {run['rules_version']}, and this sim7c plays {RULES_VERSION}; "
            f"replay it with sim7c {run['version']}"
        )
    found: Sequence[CellResult] = run["cells"]
    for option, value in wanted.items():
        played = list(dict.fromkeys(str(getattr(cell.key, option)) for cell in found))
        if value is None and len(played) > 1:
            raise InputError(f"{path}: it has several cells; give --{option} (one of {', '.join(played)})")
        if value is not None and str(value) not in played:
            raise InputError(f"{path}: {option}: it has {', '.join(played)}, and not {value}")
        found = [cell for cell in found if value is None or str(getattr(cell.key, option)) == str(value)]
    cell = found[0]
    if game >= cell.tally.games:
        raise InputError(f"{path}: game: its games are numbered 0 to {cell.tally.games - 1}, so there is no {game}")
    scenario = Scenario.from_dict(run["scenario"], str(path))
    return CellSpec(scenario, cell.key.players, cell.key.mode, cell.key.agent), run["seed"], cell.stand_ins
