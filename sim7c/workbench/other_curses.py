"""The jobs that play curses which need not be open, for the Start and Compare views."""

import tomllib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import sim7c
from sim7c.workbench.access import ASSETS
from sim7c.workbench.jobs import Job, JobSpec
from sim7c.workbench.questions import CHOOSING_THE_WAY, command_for, margin_games, party_options
from sim7c.workbench.state import PartySettings


def _list_built_in(job: Job) -> dict[str, Any]:
    """Return the catalogue of the built-in curses, examples and modes, with the fewest players for each mode."""
    fewest = {name: mode.min_players for name, mode in sim7c.load("base").content.modes.items()}
    return sim7c.catalogue(topics="curses,modes").to_dict() | {"fewest_players": fewest}


BUILT_IN = JobSpec("built-in", "Reading the curses", _list_built_in, to_display=lambda lists: lists, preparing="")


@cache
def descriptions() -> dict[str, str]:
    """Return a short description of each built-in curse and example, under its ID."""
    return tomllib.loads((ASSETS / "descriptions.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class OtherCurse:
    """A curse that is loaded only when a job plays it."""

    source: str
    name: str
    load: Callable[[str], sim7c.Scenario]
    overrides: tuple[str, ...] = ()
    version: Hashable = None  # A value that changes whenever the curse's files may have changed.

    def win_rates(self, party: PartySettings, modes: Sequence[str]) -> JobSpec:
        """Return a job specification that plays the curse in each of these modes."""
        return self._spec("run", "win rates", party_options(party) | {"mode": ",".join(modes)})

    def margin(self, party: PartySettings, mode: str) -> JobSpec:
        """Return a job specification that finds how much more actions could cost before half of the games are lost."""
        return self._spec("margin", "margin", party_options(party) | {"mode": mode, "games": margin_games(party)})

    def _spec(self, call: str, title: str, options: dict[str, Any]) -> JobSpec:
        options["overrides"] = self.overrides
        command = command_for(call, [self.source], options)

        def work(job: Job) -> Any:
            return getattr(sim7c, call)(self.load(self.source), **options, progress=job.report, cancel=job.cancel)

        return JobSpec(
            (self.version, command),
            f"{self.name}: {title}",
            work,
            command,
            to_display=lambda result: {row["mode"]: row for row in result.to_dict()["cells"]},
            subject=f"{options['players']}p",
            preparing=CHOOSING_THE_WAY,
        )
