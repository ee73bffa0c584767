"""Each question that a view asks, as one call of the API and as the command that gives the same result."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import sim7c
from sim7c.words import command_line, file_argument
from sim7c.workbench.curves import CellFigures, grid_figures
from sim7c.workbench.downloads import temporary_folder
from sim7c.workbench.jobs import Job, Task
from sim7c.workbench.state import Edits, Party, overrides_of
from sim7c.workbench.workspace import Opened

_FLAGS = {"overrides": "set", "reductions": "reduction", "tiers": "tier", "steps": "step", "used_on": "for"}
_MOST_GAMES_AT_A_STRAIN = 4000
_MOST_GAMES_FOR_CAUSES = 2000


def command_for(name: str, arguments: Iterable[object], options: Mapping[str, Any]) -> str:
    """Return the command line for a call of the API. Options that are empty are left out."""
    return command_line("sim7c", name, *map(file_argument, arguments), *_flags(options))


def _flags(options: Mapping[str, Any]) -> Iterator[object]:
    for name, given in options.items():
        flag = _FLAGS.get(name, name).replace("_", "-")
        for value in given if isinstance(given, list | tuple) else [given]:
            if isinstance(value, bool):
                yield f"--{flag}" if value else f"--no-{flag}"
            elif value not in (None, ""):
                yield from (f"--{flag}", value)


@dataclass(frozen=True)
class Questions:
    """The questions about one scenario, as one party plays it."""

    opened: Opened
    party: Party

    def basis(self, edits: Edits) -> Hashable:
        """Return a value that changes whenever the studied cell's games would."""
        return self.opened, tuple(self._options(edits).items())

    def cell(self, edits: Edits) -> Task:
        """Play the cell that is studied, for its curve, stages and map."""
        task = self._task("Win rate, survival and map", "run", self._options(edits))
        return replace(task, digest=CellFigures.of)

    def grid(self, edits: Edits) -> Task:
        """Play every player count and mode that is chosen."""
        return replace(self._task("Win-rate grid", "run", self._options(edits, **self._cells)), digest=grid_figures)

    def margin(self, edits: Edits) -> Task:
        """Find the margin."""
        return self._task("Margin", "margin", self._options(edits, precision=self._margin_precision))

    def causes(self, edits: Edits) -> Task:
        """Find why parties lose."""
        games = min(self.party.games, _MOST_GAMES_FOR_CAUSES)
        return self._task("Causes", "explain", self._options(edits, games=games))

    def difference(self, edits: Edits, baseline: Edits, title: str = "Difference in win rate") -> Task:
        """Compare the win rates of two versions, on the same games."""
        return self._task(title, "compare", self._options(()) | _sides(edits, baseline))

    def margin_difference(self, edits: Edits, baseline: Edits) -> Task:
        """Compare the margins of two versions."""
        options = self._options((), precision=self._margin_precision) | _sides(edits, baseline) | {"scale": "margin"}
        return self._task("Difference in margin", "compare", options)

    def check(self, edits: Edits) -> Task:
        """Look for faults without playing."""
        overrides = overrides_of(edits)
        command = command_for("check", [self.opened.source], {"overrides": overrides})

        def work(job: Job) -> sim7c.CheckResult:
            return sim7c.check(self.opened.scenario, overrides=overrides) if edits else self.opened.check

        return Task((self.opened, command), "Checks", work, command)

    def prices(self, edits: Edits, only: Iterable[str]) -> Task:
        """Price these cards, or all."""
        options = self._options(edits, games=min(self.party.games // 2, _MOST_GAMES_AT_A_STRAIN)) | {
            "only": tuple(only)
        }
        return replace(self._task("Price list", "prices", options), basis=self.basis(edits), digest=_with_tables)

    def tuning(self, edits: Edits, **aims: Any) -> Task:
        """Search for edits that meet goals. The job's `stop` ends the search early."""
        options = self._options(edits, games=None) | aims

        def work(job: Job) -> sim7c.TuneResult:
            return sim7c.tune(self.opened.scenario, **options, stop=job.stop, progress=job.report, cancel=job.cancel)

        return replace(self._task("Tuning", "tune", options), work=work, basis=self.basis(edits), digest=_with_tables)

    def replay(self, edits: Edits, game: int) -> Task:
        """Play one game again."""
        task = self._task(f"Game {game}", "replay", self._options(edits, games=None), game)
        return replace(task, digest=lambda result: result.steps)

    def report(self, edits: Edits) -> Task:
        """Write the HTML report on the grid's cells. The job's data is the page."""
        options = self._options(edits, **self._cells)

        def work(job: Job) -> bytes:
            with temporary_folder() as folder:
                out, scenario = Path(folder, "report.html"), self.opened.scenario
                sim7c.write_report(scenario, out=out, **options, progress=job.report, cancel=job.cancel)
                return out.read_bytes()

        return replace(self._task("Full report", "report", options), work=work, digest=lambda page: page)

    def games(self, edits: Edits, job: Job) -> Any:
        """Play the cell on the job's thread, and return a DataFrame with a row for each game."""
        with temporary_folder() as folder:
            out = Path(folder, "games.parquet")
            return sim7c.run(self.opened.scenario, out=out, **self._options(edits), cancel=job.cancel).games

    @property
    def _cells(self) -> dict[str, str]:
        return {"players": ",".join(map(str, self.party.counts)), "mode": ",".join(self.party.modes)}

    @property
    def _margin_precision(self) -> float:
        """A margin that is played to a precision reports estimates on the way. 2,000 games mean one point."""
        return round(math.sqrt(2000 / self.party.games), 1)

    def _options(self, edits: Edits, **own: Any) -> dict[str, Any]:
        party = self.party
        options = {"players": party.players, "mode": party.mode, "agent": party.agent, "games": party.games}
        options |= {"seed": party.seed, "overrides": overrides_of(edits), **own}
        return {name: value for name, value in options.items() if value is not None}

    def _task(self, title: str, name: str, options: dict[str, Any], *arguments: object) -> Task:
        scenario, command = self.opened.scenario, command_for(name, [self.opened.source, *arguments], options)

        def work(job: Job) -> Any:
            return getattr(sim7c, name)(scenario, *arguments, **options, progress=job.report, cancel=job.cancel)

        return Task((self.opened, title, command), title, work, command)


def _sides(edits: Edits, baseline: Edits) -> dict[str, Any]:
    return {"change": overrides_of(edits), "baseline": overrides_of(baseline)}


def _with_tables(result: sim7c.StudyResult) -> dict[str, Any]:
    return result.to_dict() | {"text_tables": result.text_tables}
