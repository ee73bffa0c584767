"""How far a result ranges over the sampled worlds, and which comparisons come out the same way in all of them.

A world is one plausible version of the game, with a sampled value for everything that had to be guessed.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations
from operator import ne
from statistics import fmean, median, multimode
from typing import Any, ClassVar, NamedTuple

import numpy as np

from sim7c import limits
from sim7c.report import Columns, Row, figure
from sim7c.runner import Variant
from sim7c.runner.margin_search import ALWAYS_WON
from sim7c.stats import Estimate, rate
from sim7c.studies.common import MarginRow, Margins, Scale
from sim7c.words import counted

# A conclusion "holds" or "mostly holds" if it is true in these shares of the sampled plausible versions of the game.
_HOLDS, _MOSTLY_HOLDS = 0.95, 0.8


class Setting(NamedTuple):
    """One setup to compare: a curse at one player count and in one mode, with the user's edits if `change` is true."""

    change: bool
    mode: str
    players: int
    curse: str

    def label(self, field: str) -> str:
        """Return the value of `change`, `mode`, `players` or `curse` in words, such as `2 players` or `unchanged`."""
        words = {"change": "changed" if self.change else "unchanged", "players": counted(self.players, "player")}
        return words.get(field) or str(getattr(self, field))


Played = dict[Setting, list[Variant]]
"""For each curse, player count and mode that is compared, one variant for each sampled version of the game."""


class PlausibleRateRow(Row):
    """One setup's median win rate over sampled plausible versions of the game, with the range of the middle 90%."""

    curse: str
    players: int
    mode: str
    change: bool
    win_rate: Estimate = figure()
    further_columns: ClassVar[Columns[Any]] = {}  # the table columns that follow the median and the range

    @property
    def estimate(self) -> Estimate:
        """The median win rate over the sampled versions of the game, with its range."""
        return self.win_rate


class PlausibleMarginRow(PlausibleRateRow):
    """One setup's median margin and its range, over the sampled versions of the game (worlds) that have a margin.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.

    `without_margin` is the share of worlds that have none, and the margin's `reason` is the commonest reason for that.
    """

    win_rate: Estimate
    margin: Estimate = figure(cards="cards")
    without_margin: float
    other_losses: float  # the median share of games that are lost to a fatal effect or to elimination
    further_columns: ClassVar[Columns[Any]] = {
        heading: Margins.columns[heading] for heading in ("in cards", "win rate", "other losses")
    }

    @property
    def estimate(self) -> Estimate:
        """The median margin over the sampled versions of the game, with its range."""
        return self.margin


class ConclusionRow(Row):
    """A conclusion such as "easy mode is easier than normal", with how often it holds when the guessed values vary.

    It compares two settings that differ only in the respect that `about` names. A setting is a curse at one player
    count and in one mode, with or without the user's changes. A world is one plausible version of the game, with a
    sampled value for everything that had to be guessed.

    Attributes:
        curse: The curse of both settings, or None if they differ in it. The same goes for `players` and `mode`.
        share: The share of worlds in which the setting called `easier` was the easier one.
        overturned: The share of worlds in which it was significantly harder.
        too_close: The share of worlds in which the difference was not significant.
        gap: The median difference between the two, with the range that holds nine worlds in ten.
    """

    about: str
    conclusion: str
    easier: str
    harder: str
    curse: str | None
    players: int | None
    mode: str | None
    share: Estimate = figure()
    overturned: float
    too_close: float
    gap: Estimate
    verdict: str


def range_row(setting: Setting, variants: Sequence[Variant], scale: Scale) -> PlausibleRateRow:
    """Return the median and range of one setup's win rate or margin over the sampled plausible versions of the game.

    `variants` holds the setup as it was played in each version.
    """
    rows = [scale.row(variant) for variant in variants]
    win_rate = _plausible_range([row.win_rate for row in rows])
    if margins := [row for row in rows if isinstance(row, MarginRow)]:
        reasons = multimode(row.margin.reason for row in margins if row.margin.reason)
        return PlausibleMarginRow(
            **setting._asdict(),
            win_rate=win_rate,
            margin=replace(_plausible_range([row.margin for row in margins]), reason=next(iter(reasons), None)),
            without_margin=fmean(not row.margin.known for row in margins),
            other_losses=median(row.other_losses for row in margins),
        )
    return PlausibleRateRow(**setting._asdict(), win_rate=win_rate)


def compared_settings(settings: Collection[Setting]) -> list[tuple[Setting, Setting]]:
    """Return the pairs of setups that differ in exactly one respect, except pairs where both have the user's edits."""
    return [
        (first, second)
        for first, second in combinations(settings, 2)
        if sum(map(ne, first, second)) == 1 and not (first.change and second.change)
    ]


def conclusion_rows(played: Played, scale: Scale) -> list[ConclusionRow]:
    """Return a row for each pair of setups that differ in just one of mode, player count, curse and the user's edits.

    The row says which setup is easier, and in what share of the sampled versions of the game. Among the rows about the
    same kind of difference, the one that holds most often comes first.
    """
    ease = {setting: sum(_ease(scale.value(variant)) for variant in played[setting]) for setting in played}
    varied = [field for field in Setting._fields if len({setting.label(field) for setting in played}) > 1]
    rows = []
    for first, second in compared_settings(played):
        (about,) = (field for field in varied if first.label(field) != second.label(field))
        harder, easier = sorted((first, second), key=ease.__getitem__)
        gaps = [_gap(*variants, scale) for variants in zip(played[easier], played[harder], strict=True)]
        share, overturned = rate(sum(gap.value > 0 for gap in gaps), len(gaps)), fmean(gap.high < 0 for gap in gaps)
        where = ", ".join(easier.label(field) for field in varied if field not in (about, "change"))
        rows.append(
            ConclusionRow(
                about=about,
                conclusion=_statement(about, easier, harder, ease) + (f" ({where})" if where else ""),
                easier=easier.label(about),
                harder=harder.label(about),
                curse=None if about == "curse" else easier.curse,
                players=None if about == "players" else easier.players,
                mode=None if about == "mode" else easier.mode,
                share=share,
                overturned=overturned,
                too_close=fmean(not gap.significant_sign for gap in gaps),
                gap=_plausible_range(gaps),
                verdict=_verdict(share.value, overturned),
            )
        )
    return sorted(rows, key=lambda row: (Setting._fields.index(row.about), -row.share.value))


def _ease(estimate: Estimate) -> float:
    """Return a win rate or margin as a number that is higher for an easier game.

    A margin too high or too low to be measured counts as just beyond the measurable range.
    """
    beyond_the_scale = limits.STRAIN + 1 if estimate.reason == ALWAYS_WON else limits.LEAST_STRAIN - 1
    return estimate.value if estimate.known else beyond_the_scale


def _gap(easier: Variant, harder: Variant, scale: Scale) -> Estimate:
    """Return the win rate or margin of the game `easier` minus that of the game `harder`.

    The result is infinite if the two differ and one margin is too extreme to measure.
    """
    gap, apart = scale.difference(easier, harder), _ease(scale.value(easier)) - _ease(scale.value(harder))
    return gap if gap.known or not apart else Estimate(gap.unit, math.copysign(math.inf, apart)).exact()


def _plausible_range(estimates: Sequence[Estimate]) -> Estimate:
    """Return the median of the finite estimates, with their 5th and 95th percentiles as its interval.

    Sampling error spreads the estimates further than their true values, so they are first shrunk towards their mean.
    """
    finite = [estimate for estimate in estimates if math.isfinite(estimate.value)]
    if len(finite) < 2:
        return Estimate(estimates[0].unit)
    values, sampling_variance = np.array([entry.value for entry in finite]), fmean(entry.variance for entry in finite)
    mean, variance = values.mean(), values.var(ddof=1)
    shrinkage = math.sqrt(1 - sampling_variance / variance) if variance > sampling_variance else 0
    middle, low, high = (mean + shrinkage * (np.quantile(values, [0.5, 0.05, 0.95]) - mean)).tolist()
    cards = [estimate.cards for estimate in finite if estimate.cards is not None]
    return Estimate(finite[0].unit, middle, low, high, cards=median(cards) if cards else None)


def _verdict(share: float, overturned: float) -> str:
    if share >= _MOSTLY_HOLDS:
        return "holds" if share >= _HOLDS else "mostly holds"
    return "depends" if overturned > 1 - _HOLDS else "too close to call"


def _statement(about: str, easier: Setting, harder: Setting, ease: dict[Setting, float]) -> str:
    """Return a sentence saying that one setup is easier than another. `about` names the respect in which they differ.

    `ease` has the sum of each setup's win rates or margins over the sampled versions of the game.
    """
    easy, hard = easier.label(about), harder.label(about)
    both_help = ease.get(easier._replace(mode="normal"), math.inf) < ease[harder]
    return {
        "change": f"the change makes the game {'easier' if easier.change else 'harder'}",
        "mode": f"{hard} helps less than {easy}" if both_help else f"{hard} is harder than {easy}",
        "players": f"the game is harder with {hard} than with {easy}",
        "curse": f"{hard} is harder than {easy}",
    }[about]
