"""Playing the winner of a search on games that had no part in choosing it."""

from collections.abc import Sequence
from typing import Any

from sim7c.runner import CellSpec
from sim7c.runner.trials import Trials
from sim7c.studies.tune.figures import Bench, Estimate, Figure, Row, Version

Change = dict[str, Any]
"""One edit: the new value of a path, or of each of some that are tied."""

_FIRST_LOOK, _GROWTH, _SURE = 512, 4, 2.5  # for an undone edit: its games, and the standard errors that rule it out
_SIDE_SHARE, _SIDE_LEAST = 4, 1000  # the unedited game gets this share of the games


def overrides_of(changes: Sequence[Change]) -> tuple[str, ...]:
    """Return the edits as overrides."""
    return tuple(f"{path}={value}" for change in changes for path, value in change.items())


def _version(changes: Sequence[Change]) -> Version:
    overrides = overrides_of(changes)
    return lambda cell: overrides


class Confirmation:
    """Fresh games for some edits. The winner's are plain games, so that `run` gives the same figures."""

    def __init__(self, figures: Sequence[Figure], trials: Trials, games: int) -> None:
        self._figures, self._games = figures, games
        self._plain, self._scored = Bench(trials, weighted=False), Bench(trials)

    def reached(self, changes: Sequence[Change]) -> bool:
        """Whether every figure lies within its band."""
        self._plain.play(self._figures, [_version(changes)], self._games)
        return self._meets(self._plain, changes)

    def trimmed(self, changes: list[Change]) -> list[Change]:
        """Return edits that meet the goals, less every one that can be undone without leaving them."""
        for place in range(len(changes)):
            rest = changes[:place] + changes[place + 1 :]
            if self._meets(self._without(rest, decide=True), rest):
                return self.trimmed(rest)
        return changes

    def goal_rows(self, changes: Sequence[Change]) -> list[Row]:
        """Return each figure, with its value before the edits."""
        before = self._unedited(changes)
        return [
            figure.row(figure.estimate(self._plain, _version(changes)))
            | dict(zip(("before", "before_low", "before_high"), figure.estimate(before, _version([])), strict=True))
            for figure in self._figures
        ]

    def cell_rows(self, cells: Sequence[CellSpec], changes: Sequence[Change], goals: Sequence[Row]) -> list[Row]:
        """Return each cell's win rate, beside its target and its rate without the edits."""
        rows, unedited = [], self._unedited(changes)
        for cell in cells:
            after, before = self._plain.trial(cell, overrides_of(changes)), unedited.trial(cell, ())
            self._plain.trials.play([one for one in (after, before) if not one.games], min(self._games, _SIDE_LEAST))
            own = [row for row in goals if all(row[name] == value for name, value in cell.key._asdict().items())]
            rates = [row for row in own if row["figure"] == Figure.name]
            rows.append(
                {
                    **after.summary(),
                    "target_low": max([0, *(row["target_low"] or 0 for row in rates)]),
                    "target_high": min([1, *(row["target_high"] for row in rates if row["target_high"] is not None)]),
                    "met": all(row["met"] for row in own),
                    "win_rate_before": before.rate,
                    "before_low": before.interval().low,
                    "before_high": before.interval().high,
                }
            )
        return rows

    def undone(self, changes: list[Change], place: int, *, decide: bool) -> Row:
        """Return the figure that is furthest out when one edit alone is undone, and the win rate of its cell."""
        rest = changes[:place] + changes[place + 1 :]
        bench = self._without(rest, decide=decide)
        figure, found = max(self._estimates(bench, rest), key=lambda pair: pair[0].band.miss(pair[1].value))
        trial = figure.own(bench, _version(rest))
        row = {"win_rate": trial.rate, **trial.interval()._asdict(), "met": self._meets(bench, rest)}
        return {f"undone_{name}": one for name, one in (row | {"figure": figure.name, "value": found.value}).items()}

    def _unedited(self, changes: Sequence[Change]) -> Bench:
        if not changes:
            return self._plain
        games = max(self._games // _SIDE_SHARE, min(self._games, _SIDE_LEAST))
        self._scored.play(self._figures, [_version([])], games)
        return self._scored

    def _without(self, rest: Sequence[Change], *, decide: bool) -> Bench:
        """Play the edits that are left, and return the bench that holds their games.

        With `decide` they play until they are surely out, or else as the winner does.
        """
        games = min(_FIRST_LOOK, self._games)
        while True:
            self._scored.play(self._figures, [_version(rest)], games)
            misses = [
                figure.band.miss_between(found)[0] for figure, found in self._estimates(self._scored, rest, _SURE)
            ]
            if not decide or max(misses) > 1:
                return self._scored
            if (games := games * _GROWTH) >= self._games:
                self.reached(rest)
                return self._plain

    def _estimates(self, bench: Bench, changes: Sequence[Change], z: float = 2) -> list[tuple[Figure, Estimate]]:
        return [(figure, figure.estimate(bench, _version(changes), z)) for figure in self._figures]

    def _meets(self, bench: Bench, changes: Sequence[Change]) -> bool:
        return all(figure.band.miss(found.value) <= 1 for figure, found in self._estimates(bench, changes))
