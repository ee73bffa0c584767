"""Veterans beside first-timers: the same skill, with and without knowing the map."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sim7c.content import setup
from sim7c.errors import InputError
from sim7c.runner import CellResult, CellSpec
from sim7c.runner.trials import Trial, Trials

FIRST_TIME = "first-time"
SIDES = ("veteran", FIRST_TIME)
LADDER = ("novice", "steady", "expert")


class Attempts(NamedTuple):
    """One curse, player count and mode, played with each knowledge."""

    veteran: CellResult
    first_time: CellResult

    def row(self) -> dict[str, Any]:
        """Return a row of the table `knowledge`. Its `agent` is the veteran."""
        row: dict[str, Any] = self.veteran.key._asdict() | {"first_time_agent": self.first_time.key.agent}
        for side, cell in self._asdict().items():
            summary = cell.summary()
            row |= {f"{side}_{name}": summary[name] for name in ("games", "stalled", "win_rate", "low", "high")}
        return row | {"stand_in": self.veteran.stand_ins.used}


def with_both(chosen: Sequence[CellSpec]) -> tuple[list[CellSpec], list[tuple[int, int]]]:
    """Return the cells plus their twins with the other knowledge, and the indices of each pair.

    An agent has no pair if it ignores what it knows, cannot be a first-timer, or is one by its own weights.
    """
    everything, pairs = list(chosen), []
    places = {_key(cell): place for place, cell in reversed(list(enumerate(chosen)))}
    for cell in chosen:
        if agents := _agents(cell):
            sides = [cell._replace(agent=agent) for agent in agents]
            for side in sides:
                if places.setdefault(_key(side), len(everything)) == len(everything):
                    everything.append(side)
            pairs.append((places[_key(sides[0])], places[_key(sides[1])]))
    return everything, list(dict.fromkeys(pairs))


def ladder_rows(spec: CellSpec, trials: Trials, games: int) -> list[dict[str, Any]]:
    """Play a cell with each agent of the ladder, as a veteran and as a first-timer, and return their win rates."""
    played = {
        (agent, side): Trial(spec._replace(agent=name), weighted=False)
        for agent in LADDER
        if agent in spec.scenario.content.agents
        for side, name in zip(SIDES, _agents(spec._replace(agent=agent)) or (), strict=False)
    }
    trials.play(played.values(), games)
    return [trial.summary() | {"agent": agent, "knowledge": side} for (agent, side), trial in played.items()]


def _key(cell: CellSpec) -> tuple[object, ...]:
    return cell.scenario.name, cell.players, cell.mode, setup.combined_agent(cell.scenario.content, cell.agent)


def _agents(cell: CellSpec) -> tuple[str, str] | None:
    content = cell.scenario.content
    parts = setup.agent_parts(content, cell.agent)
    if FIRST_TIME in parts:
        names = "+".join(part for part in parts if part != FIRST_TIME) or "veteran", cell.agent
    else:
        names = cell.agent, f"{cell.agent}+{FIRST_TIME}"
    try:
        veteran, first_time = (setup.combined_agent(content, name) for name in names)
    except InputError:
        return None
    apart = (veteran.knowledge, first_time.knowledge) == SIDES
    return names if apart and veteran.policy != "random" else None
