"""Turns each question that a view can ask into a call of the sim7c API, and into the equivalent command line."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import sim7c
from sim7c.words import command_line, file_argument
from sim7c.workbench.curves import CellFigures, grid_figures
from sim7c.workbench.downloads import temporary_folder
from sim7c.workbench.jobs import Job, JobSpec
from sim7c.workbench.pricing import price_cards
from sim7c.workbench.state import DraftEdits, PartySettings, overrides_of
from sim7c.workbench.workspace import LoadedScenario

_FLAGS = {"overrides": "set", "reductions": "reduction", "tiers": "tier", "steps": "step", "used_on": "for"}
CHOOSING_THE_WAY = "finding the party's best way over the map"
_MAX_GAMES_FOR_PRICES = 4000
_GAMES_FOR_A_FIRST_CURVE, _SECONDS_TO_DRAW = 128, 0.08
# `explain` and the report try several handicap levels to find the one that gives a 50% win rate. At each level they
# play a quarter of the requested games, clamped to these limits.
_MIN_GAMES_FOR_MARGIN, _MAX_GAMES_FOR_MARGIN = 100, 2500


def command_for(name: str, arguments: Iterable[object], options: Mapping[str, Any]) -> str:
    """Return the sim7c command line that is equivalent to an API call. Options that are empty are left out."""
    return command_line("sim7c", name, *map(file_argument, arguments), *_flags(options))


def _flags(options: Mapping[str, Any]) -> Iterator[object]:
    for name, given in options.items():
        flag = _FLAGS.get(name, name).replace("_", "-")
        for value in given if isinstance(given, list | tuple) else [given]:
            if isinstance(value, bool):
                yield f"--{flag}" if value else f"--no-{flag}"
            elif value not in (None, ""):
                yield from (f"--{flag}", value)


def party_options(party: PartySettings) -> dict[str, Any]:
    """Return a party's settings as the options of an API call."""
    return {
        "players": party.players,
        "mode": party.mode,
        "agent": party.agent,
        "games": party.games,
        "seed": party.seed,
    }


def margin_games(party: PartySettings) -> int:
    """Return the games per level that `explain` plays when it searches for the handicap that gives a 50% win rate.

    With this number, `sim7c.margin` gives the same result as `explain` and the report.
    """
    return min(max(party.games // 4, _MIN_GAMES_FOR_MARGIN), _MAX_GAMES_FOR_MARGIN)


@dataclass(frozen=True)
class Questions:
    """Builds the job specifications for the questions that can be asked about one scenario and one party."""

    opened: LoadedScenario
    party: PartySettings

    def inputs(self, edits: DraftEdits) -> Hashable:
        """Return a value that changes whenever the scenario, the edits or the party's settings change."""
        return self.opened, tuple(self._options(edits).items())

    def cell(self, edits: DraftEdits) -> JobSpec:
        """Return a job specification that plays the selected player count and mode, for the charts and the map."""
        spec = self._spec("Win rate, survival and map", "run", self._options(edits))
        # Which way over the map the party chooses depends only on these inputs.
        content = self.opened, overrides_of(edits)
        return replace(spec, inputs=content, to_display=CellFigures.of, preparing=CHOOSING_THE_WAY)

    def cell_on_way_of(self, earlier: Job, edits: DraftEdits) -> JobSpec:
        """Return a job specification that plays the edited curse with the same goals and path as the job `earlier`."""
        options, run = self._options(edits), earlier.result

        def work(job: Job) -> sim7c.RunResult:
            return sim7c.run(self.opened.scenario, way_from=run, **options, progress=job.report, cancel=job.cancel)

        return JobSpec((self.inputs(edits), earlier.spec.key), "Provisional figures", work, to_display=CellFigures.of)

    def first_curve(self, earlier: Job, edits: DraftEdits) -> JobSpec:
        """Return a job specification that gives a rough survival curve for the edited curse as soon as possible.

        The job plays the first few games of `cell_on_way_of`. It then pauses briefly to hold back the rest of its
        queue, so that the browser has the processor to itself while drawing the curve.
        """
        options, run = self._options(edits, games=_GAMES_FOR_A_FIRST_CURVE), earlier.result

        def work(job: Job) -> CellFigures:
            played = sim7c.run(self.opened.scenario, way_from=run, **options, cancel=job.cancel)
            job.data = figures = CellFigures.without_tables(played)
            job.notify()
            job.cancel.wait(_SECONDS_TO_DRAW)
            return figures

        key = self.inputs(edits), earlier.spec.key, "first curve"
        return JobSpec(key, "First games", work, to_display=lambda figures: figures)

    def grid(self, edits: DraftEdits) -> JobSpec:
        """Return a job specification that plays every combination of the chosen player counts and modes."""
        return replace(self._spec("Win-rate grid", "run", self._options(edits, **self._cells)), to_display=grid_figures)

    def margin(self, edits: DraftEdits) -> JobSpec:
        """Return a job specification that finds how much more actions could cost before half of the games are lost.

        The job from `causes` reports the same margin, but takes longer.
        """
        return self._spec("Margin", "margin", self._options(edits, games=margin_games(self.party)))

    def costs(self, edits: DraftEdits) -> JobSpec:
        """Return a job specification that estimates how the win rate would change if each cost were 1 higher."""
        return self._spec("Estimated effects of costs", "costs", self._options(edits, games=None))

    def causes(self, edits: DraftEdits) -> JobSpec:
        """Return a job specification that finds why parties lose, and which ways over the map they can take."""
        return self._spec("Margin and causes", "explain", self._options(edits))

    def difference(self, edits: DraftEdits, baseline: DraftEdits, title: str = "Difference in win rate") -> JobSpec:
        """Return a job specification that compares the win rates of two sets of edits on the same games."""
        return self._spec(title, "compare", self._options(()) | _comparison_options(edits, baseline))

    def margin_difference(self, edits: DraftEdits, baseline: DraftEdits) -> JobSpec:
        """Return a job specification that compares the difficulty margins of two edited versions of the curse.

        The margin says how much more actions could cost before half of the games are lost.
        """
        options = (
            self._options((), precision=self._margin_precision)
            | _comparison_options(edits, baseline)
            | {"scale": "margin"}
        )
        return self._spec("Difference in margin", "compare", options)

    def prices(self, edits: DraftEdits, *, built_in: bool = False, pairs: bool = False) -> JobSpec:
        """Return a job specification that measures what the user's cards, or all cards, are worth, with `sim7c.prices`.

        If the user has kept the default number of games, the study chooses the number for each card, which is much
        quicker.
        """
        games = None if self.party.games == PartySettings().games else min(self.party.games // 2, _MAX_GAMES_FOR_PRICES)
        options = self._options(edits, games=games, built_in=built_in or None, pairs=pairs or None)
        others = {name: value for name, value in options.items() if name != "overrides"}

        def work(job: Job) -> sim7c.PricesResult:
            return price_cards(self.opened.scenario.changed(overrides_of(edits)), others, job)

        return replace(self._spec("Price list", "prices", options), work=work, inputs=self.inputs(edits))

    def tuning(self, edits: DraftEdits, **search_options: Any) -> JobSpec:
        """Return a job specification that searches for edits that meet the designer's goals.

        The keyword arguments are passed to `sim7c.tune`. Setting the job's `stop` event ends the search early.
        """
        options = self._options(edits, games=None) | search_options

        def work(job: Job) -> sim7c.TuneResult:
            return sim7c.tune(self.opened.scenario, **options, stop=job.stop, progress=job.report, cancel=job.cancel)

        return replace(self._spec("Tuning", "tune", options), work=work, inputs=self.inputs(edits))

    def replay(self, edits: DraftEdits, game: int) -> JobSpec:
        """Return a job specification that replays the game with this number, step by step."""
        spec = self._spec(f"Game {game}", "replay", self._options(edits, games=None), game)
        return replace(spec, to_display=lambda result: result.steps, preparing=CHOOSING_THE_WAY)

    def report(self, edits: DraftEdits) -> JobSpec:
        """Return a job specification that produces the full HTML report, as bytes.

        The report must explain the selected player count and mode in detail. A report does that for its first player
        count, so the selected count is put first. A report also prefers normal mode, so if another mode is selected,
        only that mode is included.
        """
        party = self.party
        counts = ",".join(map(str, dict.fromkeys([party.players, *party.counts])))
        modes = ",".join(party.modes) if party.mode == "normal" else party.mode
        options = self._options(edits, players=counts, mode=modes)

        def work(job: Job) -> bytes:
            with temporary_folder() as folder:
                out, scenario = Path(folder, "report.html"), self.opened.scenario
                sim7c.write_report(scenario, out=out, **options, progress=job.report, cancel=job.cancel)
                return out.read_bytes()

        return replace(self._spec("Full report", "report", options), work=work, to_display=lambda page: page)

    def games(self, edits: DraftEdits, job: Job) -> Any:
        """Play the selected player count and mode, and return a DataFrame with one row for each game."""
        with temporary_folder() as folder:
            out = Path(folder, "games.parquet")
            return sim7c.run(self.opened.scenario, out=out, **self._options(edits), cancel=job.cancel).games

    @property
    def _cells(self) -> dict[str, str]:
        return {"players": ",".join(map(str, self.party.counts)), "mode": ",".join(self.party.modes)}

    @property
    def _margin_precision(self) -> float:
        """The half-width, in percentage points, to request for the confidence interval of a change in difficulty.

        The change is one of margin: how much more actions could cost before half of the games are lost. The half-width
        is 1 if the user chose the default of 2,000 games, and smaller for more games. We pass a precision, and not a
        number of games, because only then are provisional estimates reported while the games are played.
        """
        return round(math.sqrt(2000 / self.party.games), 1)

    def _options(self, edits: DraftEdits, **extra: Any) -> dict[str, Any]:
        options = party_options(self.party) | {"overrides": overrides_of(edits), **extra}
        return {name: value for name, value in options.items() if value is not None}

    def _spec(self, title: str, name: str, options: dict[str, Any], *arguments: object) -> JobSpec:
        scenario, command = self.opened.scenario, command_for(name, [self.opened.source, *arguments], options)

        def work(job: Job) -> Any:
            return getattr(sim7c, name)(scenario, *arguments, **options, progress=job.report, cancel=job.cancel)

        return JobSpec((self.opened, title, command), title, work, command, subject=self._subject(options))

    def _subject(self, options: Mapping[str, Any]) -> str:
        """Return the curse, players and mode that a result is about, for the names of its downloads."""
        edited = "edited" if options.get("overrides") or options.get("change") else ""
        return f"{self.opened.scenario.title} {edited} {options['players']}p {options['mode']}"


def _comparison_options(edits: DraftEdits, baseline: DraftEdits) -> dict[str, Any]:
    return {"change": overrides_of(edits), "baseline": overrides_of(baseline)}
