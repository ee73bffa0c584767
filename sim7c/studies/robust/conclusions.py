"""Which comparisons come out the same way in every plausible game."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import fmean, median, multimode
from typing import Any

import numpy as np

from sim7c import limits
from sim7c.analysis.margins import ALWAYS_WON
from sim7c.runner import CellSpec
from sim7c.runner.trials import Trial
from sim7c.stats.intervals import wilson
from sim7c.studies.common import Scale
from sim7c.studies.common.scales import MARGIN, Measure

HOLDS, MOSTLY = 0.95, 0.8
_ASPECTS = ("change", "mode", "players", "curse")
_BEYOND = (limits.LEAST_STRAIN - 1, limits.STRAIN + 1)


@dataclass(frozen=True)
class Option:
    """A cell, changed or not, and its trial in each world."""

    cell: CellSpec
    changed: bool
    trials: Sequence[Trial]
    scale: Scale

    @property
    def key(self) -> dict[str, Any]:
        """The values that distinguish this option from the others."""
        return {"change": self.changed, **{name: self.cell.key._asdict()[name] for name in _ASPECTS[1:]}}

    @cached_property
    def measures(self) -> list[Measure]:
        """Its win rate or margin in each world."""
        return [self.scale.value(trial) for trial in self.trials]

    @cached_property
    def levels(self) -> list[float]:
        """A figure for each world that orders options from hard to easy. A missing margin lies beyond all others."""
        return [one.value if one.known else _BEYOND[one.reason == ALWAYS_WON] for one in self.measures]


def rate_rows(options: Sequence[Option]) -> list[dict[str, Any]]:
    """Return each option's range: nine plausible games in ten lie from `low` to `high`.

    Margins are those of the worlds that have one, and stand beside the median win rate and other losses.
    """
    table = []
    for option in options:
        row = {name: option.key[name] for name in reversed(_ASPECTS)}
        if option.scale.name == MARGIN:
            row |= _spread(option.measures, "margin") | {
                "cards": _median_cards(option.measures),
                "without_margin": fmean(not one.known for one in option.measures),
                "reason": next(iter(multimode(one.reason for one in option.measures if one.reason)), None),
                "win_rate": median(trial.rate for trial in option.trials),
                "other_losses": median(trial.other_losses for trial in option.trials),
            }
        else:
            row |= _spread(option.measures, "win_rate")
        table.append(row)
    return table


def rows(options: Sequence[Option]) -> list[dict[str, Any]]:
    """Return a conclusion for each two options that differ in one respect, the firmest first."""
    return sorted(_conclusions(options), key=lambda row: (_ASPECTS.index(row["about"]), -row["share"]))


def _conclusions(options: Sequence[Option]) -> Iterator[dict[str, Any]]:
    varied = [name for name in _ASPECTS if len({option.key[name] for option in options}) > 1]
    for pair in combinations(options, 2):
        differing = [name for name in _ASPECTS if pair[0].key[name] != pair[1].key[name]]
        if len(differing) != 1 or (differing != ["change"] and pair[0].changed):
            continue
        about = differing[0]
        harder, easier = sorted(pair, key=lambda option: sum(option.levels))
        gaps = [_gap(easier, harder, world) for world in range(len(easier.trials))]
        held, worlds = sum(gap.value > 0 for gap in gaps), len(gaps)
        overturned = sum(gap.high < 0 for gap in gaps) / worlds
        finite = [gap for gap in gaps if math.isfinite(gap.value)]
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
            "too_close": sum(not (gap.low > 0 or gap.high < 0) for gap in gaps) / worlds,
            **_spread(finite, "gap", prefix="gap_"),
            **({"gap_cards": _median_cards(finite)} if easier.scale.name == MARGIN else {}),
            "verdict": _verdict(held / worlds, overturned),
        }


def _verdict(share: float, overturned: float) -> str:
    if share >= MOSTLY:
        return "holds" if share >= HOLDS else "mostly holds"
    return "depends" if overturned > 1 - HOLDS else "too close to call"


def _gap(easier: Option, harder: Option, world: int) -> Measure:
    """Return the difference in one world. It is infinite if only one of the two lies beyond the scale of margins."""
    gap = easier.scale.difference(easier.trials[world], harder.trials[world])
    apart = easier.levels[world] - harder.levels[world]
    infinite = math.copysign(math.inf, apart)
    return gap if gap.known or not apart else Measure(gap.games, infinite, infinite, infinite)


def _median_cards(measures: Sequence[Measure]) -> float | None:
    cards = [one.cards for one in measures if one.cards is not None]
    return median(cards) if cards else None


def _spread(measures: Sequence[Measure], name: str, prefix: str = "") -> dict[str, float | None]:
    """Return the median and the 5th and 95th percentiles, drawn towards the mean by as much as luck has spread them."""
    known = [one for one in measures if one.known]
    if len(known) < 2:
        return dict.fromkeys((name, f"{prefix}low", f"{prefix}high"))
    values, luck = [one.value for one in known], fmean(one.variance for one in known)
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
    if about == "mode" and normal and normal is not harder and sum(normal.levels) < sum(harder.levels):
        return f"{down} helps less than {up}"
    return f"{down} is harder than {up}"
