"""A whole tuning: one search, or one for each player count, and further ones for the cards that break a goal.

Where values may differ by player count, the counts are tuned from the fewest up. Each starts from the values of the
one before, and a value that has begun to rise or fall with the count keeps that direction, as on a printed card.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sim7c.runner import CellKey
from sim7c.runner.trials import Trials
from sim7c.studies.tune.confirmation import Change, overrides_of
from sim7c.studies.tune.figures import Bench, Figure
from sim7c.studies.tune.flags import flagged
from sim7c.studies.tune.knobs import Group, Value, by_player_count, steps_of
from sim7c.studies.tune.problem import Edits, Knob, Problem
from sim7c.studies.tune.race import Race, Stopped
from sim7c.studies.tune.search import Found, search
from sim7c.studies.tune.targets import Aims
from sim7c.words import counted

Steps = dict[int, dict[int, int]]
"""For each player count that was tuned, the step of each group that is edited. One for all counts stands under 1."""

_CARD_ROUNDS = 3
_TYPICAL_SEARCH = 4  # times the most games of one candidate; used only to estimate progress


class Tuned(NamedTuple):
    """The outcome of the searches."""

    changes: list[Change]
    safest: list[Change]  # a second choice, in case fresh games do not confirm the first
    exhaustive: bool


class Tuner:
    """`figures` grows by those of the cards that break a goal. `must_stop` is asked before any games."""

    def __init__(
        self, aims: Aims, groups: Sequence[Group], trials: Trials, *, per_player: bool, must_stop: Callable[[], bool]
    ) -> None:
        self.figures, self._card_goals, self._groups = list(aims.figures), aims.card_goals, groups
        self._bench, self._per_player, self._must_stop = Bench(trials), per_player, must_stop
        self._races: list[Race] = []
        self._steps: Steps = {}
        self.stopped = False
        self.out_of_reach: set[tuple[str, CellKey]] = set()  # the goals that no edits meet, even alone

    @property
    def candidates(self) -> int:
        """How many sets of edits were played."""
        return sum(len(race.games) for race in self._races)

    def run(self) -> Tuned:
        """Search until the goals are met, seem out of reach, or the tuning is stopped."""
        tuned = self._searched() if self.figures else Tuned([], [], False)
        for _ in range(_CARD_ROUNDS):
            known, overrides = {(one.goal, one.cell.key) for one in self.figures}, overrides_of(tuned.changes)
            surveys = [] if self.stopped else self._card_goals
            found = [
                one for goal, cell in surveys for one in flagged(goal, cell, overrides, self._bench.trials).figures
            ]
            if not (more := [one for one in found if (one.goal, one.cell.key) not in known]):
                break
            self.figures += more
            tuned = self._searched()
        return tuned

    def _searched(self) -> Tuned:
        self.out_of_reach.clear()
        counts = sorted({one.cell.players for one in self.figures}) if self._per_player else [1]
        first = min(cell.players for cell in Aims(self.figures, []).cells)
        self._steps = {first: {}} if self._per_player and first < counts[0] else {}
        settled, safest, exhaustive = dict.fromkeys(self._steps, tuple[str, ...]()), Steps(), False
        for players in counts:
            figures = [one for one in self.figures if one.cell.players == players or not self._per_player]
            problem = Problem(figures, self._knobs(players, list(self._steps.values())), dict(settled))
            race = Race(problem, self._bench, self._watch)
            trials, later = self._bench.trials, sum(count >= players for count in counts)
            trials.expected = trials.played + (1 + _TYPICAL_SEARCH * later) * race.ceiling * len(figures)
            found = self._first_that_meets(self._attempts(race))
            if not found.met and (possible := self._possible_alone(race)) and len(possible) < len(figures):
                found = self._first_that_meets([Race(replace(problem, figures=possible), self._bench, self._watch)])
            safest = self._steps | {players: problem.steps(found.safest)}
            self._steps[players], settled[players] = problem.steps(found.edits), problem.changes(found.edits, players)
            exhaustive = found.exhaustive and len(self._steps) == 1
        return Tuned(self._changes(self._steps), self._changes(safest), exhaustive)

    def _first_that_meets(self, races: Iterable[Race]) -> Found:
        for race in races:
            self._races.append(race)
            if (found := search(race)).met or self.stopped:
                break
        return found

    def _possible_alone(self, race: Race) -> list[Figure]:
        """Return the figures that can be met, whatever becomes of the others. The rest join `out_of_reach`."""
        figures, possible = race.problem.figures, []
        for index, figure in enumerate(figures):
            shown = any(figure.band.miss_between(look.estimates[index])[1] <= 1 for look in race.looks)
            alone = Race(replace(race.problem, figures=[figure]), self._bench, self._stop_if_asked)
            if shown or (len(figures) > 1 and search(alone, smallest=False).met):
                possible.append(figure)
            elif not self.stopped:
                self.out_of_reach.add((figure.goal, figure.cell.key))
        return [] if self.stopped else possible

    def _attempts(self, race: Race) -> Iterator[Race]:
        """For a later player count, first try the steps that make plain cards: small ones, the way that it needs."""
        found = zip(race.problem.figures, race.estimates(()), strict=True)
        ways = {(one.value > figure.band.high) - (one.value < figure.band.low) for figure, one in found} - {0}
        for small in (True, False) if self._steps and len(ways) == 1 else ():
            knobs = []
            for knob in race.problem.knobs:
                way = min(ways) * (1 if knob.group[0].more_is_harder else -1)
                usual = steps_of(
                    tuple(one._replace(growth=0) for one in knob.group), race.problem.figures[0].cell.players
                )
                steps = [step for step in knob.steps if step * way >= 0]
                knobs.append(
                    knob._replace(steps=[one for one in steps if not (small and one) or knob.start + one in usual])
                )
            yield Race(replace(race.problem, knobs=knobs), self._bench, self._watch)
        yield race

    def _knobs(self, players: int, earlier: list[dict[int, int]]) -> list[Knob]:
        knobs = []
        for index, group in enumerate(self._groups):
            history = [steps.get(index, 0) for steps in earlier] or [0]
            steps = {0} | {step - history[-1] for step in steps_of(group, players)}
            if earlier and not all(by_player_count(value.keys) for value in group):
                steps = {0}
            way = history[-1] - history[0]
            knobs.append(Knob(group, sorted(step for step in steps if step * way >= 0), history[-1]))
        return knobs

    def _changes(self, steps: Steps) -> list[Change]:
        """A count that was not tuned takes the step of the next lower one that was."""
        rows = [steps[max((one for one in steps if one <= players), default=min(steps))] for players in range(1, 5)]

        def numbers(value: Value, index: int) -> int | list[int]:
            each = [max(value.at(players) + row.get(index, 0), 0) for players, row in enumerate(rows, 1)]
            return each[0] if len(set(each)) == 1 else each

        turned = sorted({index for row in rows for index, step in row.items() if step})
        return [{value.path: numbers(value, index) for value in self._groups[index]} for index in turned]

    def _stop_if_asked(self, race: Race) -> None:
        self.stopped = self.stopped or self._must_stop()
        if self.stopped:
            raise Stopped

    def _watch(self, race: Race) -> None:
        """Put the best candidate so far into the progress updates."""
        edits: Edits = race.nearest()
        players = race.problem.figures[0].cell.players if self._per_player else 1
        changes = self._changes(self._steps | {players: race.problem.steps(edits)})
        found = zip(race.problem.figures, race.estimates(edits), strict=True)
        figure, worst = max(found, key=lambda pair: pair[0].band.miss(pair[1].value))
        value = f"{worst.value:.1%}" if figure.is_share else f"{worst.value:.1f}"
        where = f" for {counted(figure.cell.players, 'player')}" * self._per_player
        self._bench.trials.progress.best = {
            "changes": {path: new for change in changes for path, new in change.items()},
            "met": race.meets(edits),
            "summary": f"{counted(len(changes), 'edit')}, {figure.name} {value}{where}",
        }
        trials = self._bench.trials
        trials.expected = max(trials.expected, trials.played + race.ceiling * len(race.problem.figures))
        self._stop_if_asked(race)
