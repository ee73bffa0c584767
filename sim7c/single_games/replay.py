"""`sim7c.replay`: one game of a run, played again with its events logged."""

import os
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from sim7c import limits
from sim7c.cancellation import cancellable
from sim7c.content.readers.position import PositionLike
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.content.standins import StandIns, stand_ins
from sim7c.errors import InputError
from sim7c.outputs import Target, write_text
from sim7c.report.results import (
    PAGES,
    PARQUET,
    PlottedResult,
)
from sim7c.runner import OUTCOMES, CellResult, CellSpec, arguments, cells, grid
from sim7c.runner.options import ProgressOption
from sim7c.runner.session import monitored
from sim7c.runner.tally import outcome_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True)
class ReplayResult(PlottedResult):
    """One game. Printing it gives the transcript, which `save` also writes (.txt, or as a page .html)."""

    ENDINGS: ClassVar[tuple[str, ...]] = (".txt", *PlottedResult.ENDINGS, *PAGES)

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
        from sim7c.single_games.transcript import Transcript
        from sim7c.words import counted

        party = f"{counted(self.players, 'player')}, {self.mode}, played by {self.agent}"
        start = " from a position" if self._spec.scenario.position else ""
        heading = f"Game {self.game} of {self.curse}{start}: {party}, seed {self.seed}"
        return "\n".join([heading, self.stand_ins.footnote, "", *Transcript(self.events).lines])

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each action: who took it, what was drawn, how it went, and the deck and pile after it."""
        import pandas as pd

        from sim7c.single_games.transcript import Transcript, Turn

        return pd.DataFrame(map(vars, Transcript(self.events).turns), columns=[one.name for one in fields(Turn)])

    @property
    def steps(self) -> list[dict[str, Any]]:
        """The set-up and then each action, with its lines of the transcript and where the cards are after it."""
        from sim7c.single_games.steps import steps_of

        return steps_of(self.events)

    def plot(self) -> "Figure":
        """Return a figure of the size of the Action Deck over the game."""
        from sim7c.studies.run import charts as figures

        panel = figures.game_panel(self.summary, title=f"Game {self.game}: {self.outcome.replace('_', ', ')}")
        return figures.sheet([panel], footnote=self.stand_ins.footnote)

    def position(self, after: int, out: str | os.PathLike[str] | None = None, *, force: bool = False) -> dict[str, Any]:
        """Return the position after this many actions, as `position=` takes it. With `out`, also write it."""
        from sim7c.single_games.game import Game

        after = arguments.whole_number("after", after, 0, max(0, self.actions - 1))
        game = Game(
            self._spec.scenario,
            players=self.players,
            mode=self.mode,
            agent=self._spec.agent,
            seed=self.seed,
            game=self.game,
        )
        while not game.over and (game.decision != "action" or game.actions < after):
            game.apply(game.suggestion)
        return game.position(out, force=force)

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

    def _write(self, path: Target, ending: str) -> Path:
        if ending not in PAGES:
            return write_text(path, f"{self.transcript}\n") if ending == ".txt" else super()._write(path, ending)
        from sim7c.report.page import Gallery, Page, Picture, Points, Section

        actions = [(lines[0], "; ".join(lines[1:])) for lines in (step["lines"] for step in self.steps)]
        chart = Gallery([Picture.of(self.plot(), "The size of the Action Deck over the game.")])
        return Page(
            title=f"{self._spec.scenario.title}: game {self.game}",
            subtitle=self.transcript.partition("\n")[0],
            stand_ins=self.stand_ins,
            sections=[Section("The deck", [chart]), Section("Action by action", [Points(actions)])],
        ).save(path)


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
    """Play again the game of this number, counted from 0.

    `source` is a scenario, with the options that the run had; or a run's Parquet file, which holds its scenario and
    seed, and needs `players`, `mode` and `agent` only to pick one of several cells.
    """
    game = arguments.whole_number("game", game, 0, limits.GAMES - 1)
    with monitored(progress, cancel) as tracker:
        if not isinstance(source, Scenario) and Path(source).suffix.lower() in PARQUET:
            if seed is not None or list(overrides) or curses or position is not None:
                raise InputError(
                    f"{source}: a saved run has its own seed, curses and content; they cannot be given again"
                )
            wanted = {"players": players, "mode": mode, "agent": agent}
            spec, seed, rests_on = cancellable(partial(_saved_cell, source, game, wanted))
        else:
            loaded = cancellable(partial(load, source, curses=curses, overrides=overrides, position=position))
            spec, *others = grid([loaded], players=players, modes=mode or None, agents=agent or "steady")
            if others:
                raise InputError("a replay is of one game: give one player count, one mode and one agent")
            seed, rests_on = arguments.checked_seed(seed or 0), stand_ins(loaded, [spec.mode])
        cell = cells.build(spec)
        rows = cancellable(partial(cell.play, seed, game, 1)).rows
        events = cancellable(partial(cell.events, seed, game))
        tracker.advance(1, remaining=0)
    return ReplayResult(
        curse=spec.scenario.name,
        players=spec.players,
        mode=spec.mode,
        agent=spec.key.agent,
        seed=seed,
        game=game,
        outcome=OUTCOMES[outcome_of(rows)[0]],
        actions=int(rows["actions"][0]),
        stand_ins=rests_on,
        events=events,
        _spec=spec,
    )


def _saved_cell(path: str | os.PathLike[str], game: int, wanted: dict[str, Any]) -> tuple[CellSpec, int, StandIns]:
    """Return the cell of a saved run that `wanted` picks, with the run's seed and the cell's stand-ins."""
    from sim7c.engine.games import RULES_VERSION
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
    if game >= cell.counts.games:
        raise InputError(f"{path}: game: its games are numbered 0 to {cell.counts.games - 1}, so there is no {game}")
    scenario = Scenario.from_dict(run["scenario"], str(path))
    return CellSpec(scenario, cell.key.players, cell.key.mode, cell.key.agent), run["seed"], cell.stand_ins
