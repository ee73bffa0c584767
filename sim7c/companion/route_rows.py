"""What a route's tallies say: survival, and how the party stands after each step."""

from collections.abc import Sequence
from typing import Any

from sim7c.companion.route_games import RouteCounts
from sim7c.content.readers.routes import COLUMNS, RouteStep
from sim7c.stats.intervals import wilson

Record = dict[str, Any]


def summary(played: RouteCounts) -> Record:
    """Return the share of games not lost, with its interval."""
    alive = int(played.alive[-1])
    low, high = wilson(alive, played.games)
    return {
        "survival": alive / played.games,
        "low": low,
        "high": high,
        "games": played.games,
        "stalled": int(played.tally("stalled").sum()),
        "revivals": int(played.tally("revivals").sum()) / played.games,
    }


def by_step(played: RouteCounts, steps: Sequence[RouteStep]) -> list[Record]:
    """Return a record for each row of the route, over all its repeats."""
    counts, records, first = _Counts(played), [], 1
    for number, step in enumerate(steps, 1):
        columns = {column: getattr(step, column) for column in COLUMNS}
        records.append({"step": number, **columns, **counts.over(first, first + step.repeat)})
        first += step.repeat
    return records


def by_action(played: RouteCounts, steps: Sequence[RouteStep]) -> list[Record]:
    """Return a record for the start, numbered 0, and for each repeat of each step."""
    counts = _Counts(played)
    start = {"number": 0, "step": 0, "action": "Start", **counts.after(0), "success": None, "tries": None}
    taken = [(number, step.action) for number, step in enumerate(steps, 1) for _ in range(step.repeat)]
    return [start] + [
        {"number": number, "step": step, "action": action, **counts.over(number, number + 1)}
        for number, (step, action) in enumerate(taken, 1)
    ]


class _Counts:
    def __init__(self, played: RouteCounts) -> None:
        self._played, self._alive = played, played.alive

    def after(self, action: int) -> Record:
        playing, cards = (int(self._played.tally(name)[action]) for name in ("playing", "cards_left"))
        return {"alive": int(self._alive[action]) / self._played.games, "cards_left": _share(cards, playing)}

    def over(self, first: int, end: int) -> Record:
        """Return the figures of some steps. Successes and tries are per action begun, by the parties that get there."""
        begun = int(self._played.tally("playing")[first - 1 : end - 1].sum())
        succeeded, tries = (int(self._played.tally(name)[first:end].sum()) for name in ("succeeded", "tries"))
        return {**self.after(end - 1), "success": _share(succeeded, begun), "tries": _share(tries, begun)}


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
