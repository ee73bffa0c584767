"""Which cells a call plays. A cell is one scenario at one player count, in one mode, with one agent."""

from collections.abc import Iterable
from functools import partial
from itertools import product
from typing import NamedTuple

from sim7c import cancellation, notes
from sim7c.content import setup
from sim7c.content.readers.agentfiles import with_agent_files
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.files import printable
from sim7c.runner import arguments


class CellKey(NamedTuple):
    """The curse, player count, mode and agent that some results are for. These are the first columns of every table."""

    curse: str
    players: int
    mode: str
    agent: str


class CellSpec(NamedTuple):
    """A scenario, a player count, a mode and an agent to play. The engine's `Cell` is built from these four values."""

    scenario: Scenario
    players: int
    mode: str
    agent: str

    @property
    def key(self) -> CellKey:
        """The curse, player count, mode and agent, as the names that identify this combination in results."""
        return CellKey(self.scenario.name, self.players, self.mode, printable(self.agent))


def grid(
    scenarios: Iterable[Scenario],
    *,
    players: arguments.PlayerCounts | None,
    modes: arguments.Names | None,
    agents: arguments.Names,
) -> list[CellSpec]:
    """Return every combination of scenario, player count, mode and agent. Raises InputError if one cannot be played.

    A player count that is too low for a mode is left out, as long as another count suits that mode. `players` and
    `modes` default to those of the scenario's saved position, or else to one player in normal mode.
    """
    agents = arguments.names("agent", agents)
    found = []
    for scenario in (with_agent_files(given, agents) for given in scenarios):
        content = scenario.content
        if not scenario.curses:
            raise InputError(
                f"{scenario.provenance.label}: there is no curse to play (add [curses.ID], or use --curse)"
            )
        for agent in agents:
            setup.combined_agent(content, agent)
        counts = _player_counts(scenario, players)
        named = arguments.names("mode", _default_mode(scenario) if modes is None else modes)
        combined = {mode.name: mode for mode in map(partial(setup.combined_mode, content), named)}
        for count, mode, agent in product(counts, combined.values(), agents):
            cancellation.check()
            if 1 <= count < mode.min_players <= max(counts):
                fewest = min(other for other in counts if other >= mode.min_players)
                notes.warn(f"{mode.name} needs more players, so its rows start at {fewest}")
            else:
                setup.deck_faces(content, count, mode, len(scenario.curses))
                found.append(CellSpec(scenario, count, mode.name, agent))
    return found


def _default_mode(scenario: Scenario) -> str:
    if not scenario.position or not scenario.position.mode:
        return "normal"
    try:
        return setup.combined_mode(scenario.content, scenario.position.mode).name
    except InputError as error:
        raise InputError(f"{scenario.provenance.position}: {error}") from None


def _player_counts(scenario: Scenario, players: arguments.PlayerCounts | None) -> list[int]:
    position = scenario.position
    seated = len(position.players) - position.joined(scenario.content) if position and position.players else None
    counts = arguments.player_counts((1 if seated is None else seated) if players is None else players)
    if seated is not None and counts != [seated]:
        raise InputError(f"{scenario.provenance.position}: it is a position for --players {seated}")
    return counts
