"""A model of how each figure responds to the knobs: a Gaussian process, fitted to every candidate that was played.

Its prior comes from the unedited games: a step on an action that is taken often costs many cards. The games then
correct the common scale of that guess, each knob's own slope and bends, and what edits do only together. The model
chooses what to play next. Nothing is reported that was not played.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim7c.content.paths import dotted
from sim7c.studies.tune.figures import Band, Figure
from sim7c.studies.tune.knobs import Value
from sim7c.studies.tune.problem import Edits
from sim7c.studies.tune.race import FIRST_LOOK, Race

Floats = NDArray[np.float64]

# Sizes are on the scale of `Figure.linked`, which for a win rate is the log-odds.
_UNKNOWN_STEP, LEAST_STEP, _MOST_STEP, _OWN_STEP = 0.3, 0.003, 1.5, 0.8
_CARDS_A_STEP = {"need": 1.2, "failure": 0.3}  # for each time that the action is taken; otherwise 1
_COMMON, _SLOPE, _BEND = 0.5, 0.5, 0.15  # variances, as shares of the square of a guessed effect
_JOINT, _JOINT_RANGE = 0.25, 1.0  # the size of what edits do only together, and the distance over which it changes
_LEVEL, _JITTER = 9.0, 1e-5  # variances
_AMPLITUDES = (0.5, 1.0, 2.0, 4.0, 8.0)  # all of these variances are scaled by the one that fits the games best
_SHARED = 0.4  # the correlation of two candidates in one game
_ROOM = 0.3  # of a band's reach, which a candidate needs if its games are to show that it is inside
_MOST_LOOKS = 400  # the latest
_LOGISTIC = 1.702  # a logistic curve this steep is the normal distribution's, with heavier tails


def guessed_steps(race: Race) -> Floats:
    """Return, for each figure and knob, the guessed size of one step. It is negative if a step is a relief."""
    problem, bench = race.problem, race.bench
    taken: defaultdict[str, float] = defaultdict(float)  # in a game, each time with the effect of one card
    cells = {figure.cell.key: figure.cell for figure in problem.figures}.values()
    tallied = [bench.trial(cell, problem.version(())(cell), tallied=True) for cell in cells]
    bench.trials.play(tallied, FIRST_LOOK)
    for trial in tallied:
        a_card = (1 + trial.cards / trial.games) ** -0.5  # a longer game has more luck, so one card decides less
        for action, count in zip(bench.trials.cell(trial).names.actions, trial.tally["taken"], strict=True):
            taken[action.path] += a_card * count / trial.games / len(tallied)

    def size(value: Value, figure: Figure) -> float:
        sign = 1 if value.more_is_harder else -1
        if figure.focus and value.path.startswith(f"{figure.focus}."):
            return sign * _OWN_STEP
        depth = next((depth for depth in (3, 4) if dotted(value.keys[:depth]) in taken), 0)
        if not depth:
            return sign * _UNKNOWN_STEP
        guess = taken[dotted(value.keys[:depth])] * _CARDS_A_STEP.get(str(value.keys[depth]), 1)
        return sign * min(max(guess, LEAST_STEP), _MOST_STEP) / (4 if figure.focus else 1)

    return np.array(
        [[sum(size(one, figure) for one in knob.group) for knob in problem.knobs] for figure in problem.figures]
    )


class Response:
    """The model, over the knobs of a shortlist. `bands` are the figures' bands on its scale."""

    def __init__(self, race: Race, guesses: Floats, shortlist: Sequence[int]) -> None:
        self._figures, self._guesses = race.problem.figures, guesses[:, shortlist]
        self._column = {knob: column for column, knob in enumerate(shortlist)}
        looks = [look for look in race.looks if all(knob in self._column for knob, _ in look.edits)][-_MOST_LOOKS:]
        self._played = self._matrix([look.edits for look in looks])
        self.bands = [_linked_band(figure) for figure in self._figures]
        found, games = np.array([look.estimates for look in looks]), np.array([look.games for look in looks])
        same = (self._played[:, None] == self._played).all(axis=2)
        # Two looks share the games of the shorter one, and with them some of their luck.
        alike = np.sqrt(np.minimum.outer(games, games) / np.maximum.outer(games, games)) * np.where(same, 1, _SHARED)
        self._fits = []
        for index, (figure, shape) in enumerate(zip(self._figures, self._shapes(self._played), strict=True)):
            low, high = figure.linked(found[:, index, 1]), figure.linked(found[:, index, 2])
            saturated = figure.is_share & np.isin(found[:, index, 0], (0, 1))  # the truth may lie far beyond
            errors = (high - low) / 4 * (1 + saturated)
            noise = np.outer(errors, errors) * alike + np.diag(_JITTER + errors**2 / 50)
            values = (low + high) / 2 - self._trend(index, self._played)
            self._fits.append((values[0], *_best_fit(shape, noise, values - values[0])))

    def forecast(self, candidates: Sequence[Edits]) -> tuple[Floats, Floats]:
        """Return the means and the standard deviations, as [candidate, figure]."""
        steps, means, errors = self._matrix(candidates), [], []
        for index, shape in enumerate(self._shapes(steps)):
            level, amplitude, inverse, weights = self._fits[index]
            effects, shared = steps * self._guesses[index], _LEVEL + amplitude**2 * shape
            bends = np.abs(steps) @ self._guesses[index] ** 2
            own = _COMMON * effects.sum(axis=1) ** 2 + _SLOPE * (effects**2).sum(axis=1) + _BEND * bends + _JOINT**2
            means.append(level + self._trend(index, steps) + shared @ weights)
            errors.append(_LEVEL + amplitude**2 * own - ((shared @ inverse) * shared).sum(axis=1))
        return np.array(means).T.round(6), np.sqrt(np.maximum(np.array(errors).T, _JITTER)).round(6)

    def chances(self, means: Floats, errors: Floats) -> Floats:
        """Return the chance that each candidate can be shown to meet every goal."""
        low, high, reach = np.array(self.bands).T
        below = [
            np.tanh(_LOGISTIC / 2 * (end - means) / errors) / 2 for end in (low + _ROOM * reach, high - _ROOM * reach)
        ]
        return np.asarray((below[1] - below[0]).prod(axis=1))

    def distances(self, means: Floats) -> Floats:
        """Return the root of the sum of each candidate's squared misses."""
        return np.asarray(sum(band.miss(means[..., index]) ** 2 for index, band in enumerate(self.bands)) ** 0.5)

    def _matrix(self, candidates: Sequence[Edits]) -> Floats:
        steps = np.zeros((len(candidates), len(self._column)))
        for row, edits in enumerate(candidates):
            for knob, step in edits:
                steps[row, self._column[knob]] = step
        return steps

    def _trend(self, index: int, steps: Floats) -> Floats:
        return np.asarray(-(steps @ self._guesses[index]) * self._figures[index].falls_with_costs)

    def _shapes(self, steps: Floats) -> list[Floats]:
        """Return for each figure the prior covariance of these candidates with those played, at an amplitude of 1."""
        shapes: dict[str, Floats] = {}
        for figure, guesses in zip(self._figures, self._guesses, strict=True):
            if figure.focus in shapes:
                continue
            new, old, sizes = steps * guesses, self._played * guesses, np.abs(guesses)
            turned = self._played.any(axis=0)
            apart, bends = np.zeros((2, len(new), len(old)))
            apart += np.abs(new[:, ~turned]).sum(axis=1)[:, None]
            for column in np.flatnonzero(turned):
                gaps = np.abs(new[:, column, None] - old[:, column])
                apart += gaps
                bends += sizes[column] / 2 * (np.abs(new[:, column, None]) + np.abs(old[:, column]) - gaps)
            additive = _COMMON * np.outer(new.sum(axis=1), old.sum(axis=1)) + _SLOPE * new @ old.T + _BEND * bends
            shapes[figure.focus] = additive + _JOINT**2 * np.exp(-apart / _JOINT_RANGE)
        return [shapes[figure.focus] for figure in self._figures]


def _linked_band(figure: Figure) -> Band:
    low, high, reach = figure.band
    is_open = low <= (0 if figure.is_share else -np.inf), high >= (1 if figure.is_share else np.inf)
    ends = [
        side * np.inf if free else float(figure.linked(end))
        for side, free, end in zip((-1, 1), is_open, (low, high), strict=True)
    ]
    edge = high if is_open[0] else low
    inward = float(abs(figure.linked(edge + (-reach if is_open[0] else reach)) - figure.linked(edge)))
    return Band(ends[0], ends[1], max(inward if any(is_open) else (ends[1] - ends[0]) / 2, 1e-3))


def _best_fit(shape: Floats, noise: Floats, values: Floats) -> tuple[float, Floats, Floats]:
    """Return the likeliest amplitude, the inverse of the covariance under it, and the weights of the observations."""
    fits: list[Any] = []
    for amplitude in _AMPLITUDES:
        covariance = _LEVEL + amplitude**2 * shape + noise
        inverse = np.linalg.inv(covariance)
        surprise = values @ inverse @ values + np.linalg.slogdet(covariance)[1] + 2 * np.log(amplitude) ** 2
        fits.append((round(surprise, 6), amplitude, inverse, inverse @ values))
    _, amplitude, inverse, weights = min(fits, key=lambda fit: fit[:2])
    return amplitude, inverse, weights
