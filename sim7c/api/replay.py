"""`sim7c.replay`: one game of a run, played again with its events logged."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim7c import limits
from sim7c.content.readers.position import PositionLike
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.content.standins import StandIns, stand_ins
from sim7c.errors import InputError
from sim7c.runner import cells, choices
from sim7c.runner.cells import Choice
from sim7c.runner.counts import OUTCOMES, outcome_of
from sim7c.runner.results import CellResult

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True)
class ReplayResult:
    """One game. Printing it gives the transcript."""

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
    _choice: Choice = field(repr=False)

    @property
    def transcript(self) -> str:
        """The game, action by action, in words."""
        from sim7c.report.transcript import Transcript
        from sim7c.report.words import counted

        party = f"{counted(self.players, 'player')}, {self.mode}, played by {self.agent}"
        start = " from a position" if self._choice.scenario.position else ""
        heading = f"Game {self.game} of {self.curse}{start}: {party}, seed {self.seed}"
        return "\n".join([heading, self.stand_ins.footnote, "", *Transcript(self.events).lines])

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each action: who took it, what was drawn, how it went, and the deck and pile after it."""
        import pandas as pd

        from sim7c.report.transcript import Transcript, Turn

        return pd.DataFrame(map(vars, Transcript(self.events).turns), columns=[one.name for one in fields(Turn)])

    def plot(self) -> "Figure":
        """The size of the Action Deck over the game."""
        from sim7c.report import figures

        panel = figures.game_panel(self.summary, title=f"Game {self.game}: {self.outcome.replace('_', ', ')}")
        return figures.sheet([panel], footnote=self.stand_ins.footnote)

    def position(self, after: int, out: str | os.PathLike[str] | None = None) -> dict[str, Any]:
        """The position after this many actions, as `position=` takes it; with `out`, also as a file."""
        from sim7c.api.game import Game

        after = choices.whole_number("after", after, 0, max(0, self.actions - 1))
        game = Game(
            self._choice.scenario,
            players=self.players,
            mode=self.mode,
            agent=self.agent,
            seed=self.seed,
            game=self.game,
        )
        while not game.over and (game.decision != "action" or game.actions < after):
            game.apply(game.suggestion)
        return game.position(out)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            **{name: value for name, value in vars(self).items() if name != "_choice"},
            "stand_ins": self.stand_ins.to_dict(),
        }

    def __str__(self) -> str:
        return self.transcript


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
) -> ReplayResult:
    """Play again the game of this number, counted from 0.

    `source` is a scenario, with the options that the run had; or a run's Parquet file, which holds its scenario and
    seed, and needs `players`, `mode` and `agent` only to pick one of several cells.
    """
    game = choices.whole_number("game", game, 0, limits.GAMES - 1)
    if not isinstance(source, Scenario) and Path(source).suffix.lower() in (".parquet", ".pq"):
        if seed is not None or list(overrides) or curses or position is not None:
            raise InputError(f"{source}: a saved run has its own seed, curses and content; they cannot be given again")
        choice, seed, rests_on = _saved_cell(source, game, {"players": players, "mode": mode, "agent": agent})
    else:
        loaded = load(source, curses=curses, overrides=overrides, position=position)
        choice, *others = cells.grid([loaded], players=players, modes=mode or None, agents=agent or "steady")
        if others:
            raise InputError("a replay is of one game: give one player count, one mode and one agent")
        seed, rests_on = choices.checked_seed(seed or 0), stand_ins(loaded, [choice.mode])
    (cell,) = cells.build([choice])
    rows = cell.play(seed, game, 1).rows
    return ReplayResult(
        curse=choice.scenario.name,
        players=choice.players,
        mode=choice.mode,
        agent=choice.agent,
        seed=seed,
        game=game,
        outcome=OUTCOMES[outcome_of(rows)[0]],
        actions=int(rows["actions"][0]),
        stand_ins=rests_on,
        events=cell.events(seed, game),
        _choice=choice,
    )


def _saved_cell(path: str | os.PathLike[str], game: int, wanted: dict[str, Any]) -> tuple[Choice, int, StandIns]:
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
    return Choice(scenario, cell.key.players, cell.key.mode, cell.key.agent), run["seed"], cell.stand_ins
