"""Which comparisons come out the same way in every plausible game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from sim7c.runner.intervals import wilson
from sim7c.runner.specs import CellSpec
from sim7c.runner.trials import Trial

HOLDS, MOSTLY = 0.95, 0.8
_ASPECTS = ("change", "mode", "players", "curse")


@dataclass(frozen=True)
class Option:
    """A cell, changed or not, and its trial in each world."""

    cell: CellSpec
    changed: bool
    trials: Sequence[Trial]

    @property
    def key(self) -> dict[str, Any]:
        """The values that distinguish this option from the others."""
        return {"change": self.changed, **{name: self.cell.key._asdict()[name] for name in _ASPECTS[1:]}}

    @property
    def rates(self) -> list[float]:
        """Its win rate in each world."""
        return [trial.rate for trial in self.trials]

    @property
    def luck(self) -> float:
        """The sampling variance of one of those rates."""
        return fmean(trial.rate * (1 - trial.rate) / max(trial.games - 1, 1) for trial in self.trials)


def rate_rows(options: Sequence[Option]) -> list[dict[str, Any]]:
    """How widely each option's win rate ranges: nine plausible games in ten lie from `low` to `high`."""
    return [
        {**{name: option.key[name] for name in reversed(_ASPECTS)}, **_spread(option.rates, option.luck, "win_rate")}
        for option in options
    ]


def rows(options: Sequence[Option]) -> list[dict[str, Any]]:
    """A conclusion for each two options that differ in one respect, the firmest first."""
    return sorted(_conclusions(options), key=lambda row: (_ASPECTS.index(row["about"]), -row["share"]))


def _conclusions(options: Sequence[Option]) -> Iterator[dict[str, Any]]:
    varied = [name for name in _ASPECTS if len({option.key[name] for option in options}) > 1]
    for pair in combinations(options, 2):
        differing = [name for name in _ASPECTS if pair[0].key[name] != pair[1].key[name]]
        if len(differing) != 1 or (differing != ["change"] and pair[0].changed):
            continue
        about = differing[0]
        harder, easier = sorted(pair, key=lambda option: sum(option.rates))
        gaps = [up.against(down) for up, down in zip(easier.trials, harder.trials, strict=True)]
        intervals = [gap.rate_interval() for gap in gaps]
        held, worlds = sum(gap.difference > 0 for gap in gaps), len(gaps)
        overturned = sum(interval.high < 0 for interval in intervals) / worlds
        where = ", ".join(_said(name, easier) for name in varied if name not in (about, "change"))
        yield {
            "about": about,
            "conclusion": _statement(about, easier, harder, options) + (f" ({where})" if where else ""),
            "easier": _said(about, easier),
            "harder": _said(about, harder),
            **{name: None if name == about else easier.key[name] for name in reversed(_ASPECTS[1:])},
            "share": held / worlds,
            **wilson(held, worlds)._asdict(),
            "overturned": overturned,
            "too_close": sum(low <= 0 <= high for low, high in intervals) / worlds,
            **_spread(
                [gap.difference for gap in gaps], fmean(gap.variance / gap.games for gap in gaps), "gap", prefix="gap_"
            ),
            "verdict": _verdict(held / worlds, overturned),
        }


def _verdict(share: float, overturned: float) -> str:
    if share >= MOSTLY:
        return "holds" if share >= HOLDS else "mostly holds"
    return "depends" if overturned > 1 - HOLDS else "too close to call"


def _spread(values: Sequence[float], luck: float, name: str, prefix: str = "") -> dict[str, float]:
    """The median and the 5th and 95th percentiles, drawn towards the mean by as much as luck has spread them."""
    mean, variance = fmean(values), float(np.var(values, ddof=1))
    real = (1 - luck / variance) ** 0.5 if variance > luck else 0
    middle, low, high = (mean + real * (np.quantile(values, [0.5, 0.05, 0.95]) - mean)).tolist()
    return {name: middle, f"{prefix}low": low, f"{prefix}high": high}


def _said(aspect: str, option: Option) -> str:
    value = option.key[aspect]
    if aspect == "change":
        return "changed" if value else "unchanged"
    return f"{value} player{'s' * (value > 1)}" if aspect == "players" else str(value)


def _statement(about: str, easier: Option, harder: Option, options: Sequence[Option]) -> str:
    up, down = _said(about, easier), _said(about, harder)
    if about == "change":
        return f"the change makes the game {'easier' if easier.changed else 'harder'}"
    if about == "players":
        return f"the game is harder with {down} than with {up}"
    normal = next((one for one in options if one.key == easier.key | {"mode": "normal"}), None)
    if about == "mode" and normal and normal is not harder and sum(normal.rates) < sum(harder.rates):
        return f"{down} helps less than {up}"
    return f"{down} is harder than {up}"
