"""What a tuning may change, and what it aims at."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from numbers import Real
from typing import NamedTuple

from sim7c import limits
from sim7c.content.overrides import multiplies
from sim7c.content.ranges import Range, more_is_harder
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError, unknown
from sim7c.runner.specs import CellSpec

Edits = tuple[tuple[int, int], ...]
"""A candidate: each knob that it changes, by index and in order, with its new value."""
Aim = float | str | tuple[float, float]
Target = Aim | Sequence[str] | Mapping[int | str, Aim]

_NARROWEST = 0.001


class Knob(NamedTuple):
    """A value that may be changed. Leaving it as it is is always allowed."""

    path: str
    now: int
    values: tuple[int, ...]  # in order, `now` among them
    more_is_harder: bool

    def end(self, *, harder: bool) -> int:
        """Return the value that probably makes the game hardest, or easiest."""
        return self.values[-1 if harder == self.more_is_harder else 0]


class Band(NamedTuple):
    """The win rates that meet the target."""

    centre: float
    reach: float


@dataclass(frozen=True)
class Problem:
    """The cells to tune, the target band of each, and the knobs that they share."""

    cells: Sequence[CellSpec]
    bands: Sequence[Band]
    knobs: Sequence[Knob]

    def size(self, edits: Edits) -> tuple[int, int]:
        """Return what the search minimises: first the number of edits, then the sum of their steps."""
        return len(edits), sum(abs(value - self.knobs[knob].now) for knob, value in edits)

    def changes(self, edits: Edits) -> tuple[str, ...]:
        """Return a candidate's edits as overrides."""
        return tuple(f"{self.knobs[knob].path}={value}" for knob, value in edits)

    def edited(self, edits: Edits, values: Mapping[int, int]) -> Edits:
        """Return a copy of a candidate with some values set."""
        return tuple(sorted(edit for edit in {**dict(edits), **values}.items() if edit[1] != self.knobs[edit[0]].now))

    def undone(self, edits: Edits) -> list[Edits]:
        """Return the candidates that result from undoing one edit."""
        return [edits[:place] + edits[place + 1 :] for place in range(len(edits))]

    def candidates(self, count: int) -> Iterator[Edits]:
        """Yield every candidate of this many edits."""
        options = [[(i, value) for value in knob.values if value != knob.now] for i, knob in enumerate(self.knobs)]
        for chosen in combinations(options, count):
            yield from product(*chosen)


def knobs_of(scenario: Scenario, ranges: Sequence[Range]) -> list[Knob]:
    """Return the values that the ranges name. Where two name the same one, the later holds."""
    tree = scenario.content.model_dump()
    for one in ranges:
        if not one.relative and multiplies(tree, one.pattern):
            raise InputError(f"{one.text}: tune cannot multiply (write PATH=LO..HI or PATH+=LO..HI)")
    knobs = {
        path: Knob(path, now, tuple(sorted({now, *one.options(now)})), more_is_harder(tree, path))
        for one in ranges
        for path, now in scenario.amounts(one.pattern).items()
    }
    free = [knob for knob in knobs.values() if len(knob.values) > 1]
    if not free:
        raise InputError("vary: the range is empty but for the present value, so there is nothing to try")
    if len(free) > limits.VARIANTS:
        raise InputError(f"vary: {len(free):,} values to tune are more than the limit of {limits.VARIANTS:,}")
    return free


def bands_of(target: Target, tolerance: float, cells: Sequence[CellSpec]) -> list[Band]:
    """Each cell's band. A target is `0.6`, `60%` or `0.55..0.65`, for all cells or, as `easy=0.8`, for some."""
    if not (isinstance(tolerance, Real) and _NARROWEST <= tolerance <= 0.5):
        raise InputError(f"tolerance: must be from {_NARROWEST} to 0.5, not {tolerance} (0.02 is 2 points)")
    aims: dict[str, Band] = {}
    if isinstance(target, Mapping):
        aims = {str(where): _band(aim, tolerance) for where, aim in target.items()}
    elif isinstance(target, Sequence) and all(isinstance(text, str) for text in target):
        for text in [target] if isinstance(target, str) else target:
            where, _, aim = str(text).rpartition("=")
            if where.strip() in aims:
                raise InputError(f"target: {text}: those cells have a target already")
            aims[where.strip()] = _band(aim, tolerance)
    else:
        aims[""] = _band(target, tolerance)
    names = [(f"{cell.players}:{cell.mode}", cell.mode, str(cell.players), "") for cell in cells]
    known = dict.fromkeys(name for own in names for name in own)
    for where in aims:
        if where not in known:
            raise InputError(f"target: {unknown('mode or player count', where, filter(None, known))}")
    for own in names:
        if aims.keys().isdisjoint(own):
            raise InputError(f"target: none is given for {own[0]} (add one with no name, such as --target 0.6)")
    return [next(aims[name] for name in own if name in aims) for own in names]


def _band(aim: object, tolerance: float) -> Band:
    ends = re.split(r"\.\.|(?<=[0-9%]) *[-–]", aim) if isinstance(aim, str) else aim
    if isinstance(aim, str) and isinstance(ends, list) and aim.strip().endswith("%"):
        ends = [f"{end.strip().removesuffix('%')}%" for end in ends]
    rates = [_rate(end) for end in (ends if isinstance(ends, Sequence) else [ends])]
    if len(rates) == 1:
        return Band(rates[0], float(tolerance))
    if len(rates) != 2 or rates[1] - rates[0] < 2 * _NARROWEST:
        raise InputError(f"target: the band {aim} is empty or too narrow (write the lower end first: 0.55..0.65)")
    return Band(sum(rates) / 2, (rates[1] - rates[0]) / 2)


def _rate(given: object) -> float:
    text = str(given).strip()
    try:
        rate = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        rate = -1
    if not 0 <= rate <= 1:
        raise InputError(f'target: must be a rate from 0 to 1, not "{text[:40]}" (write 0.6, 60% or 0.55..0.65)')
    return rate
