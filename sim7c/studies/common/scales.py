"""The two scales on which a study can measure a variant: its win rate, and its margin.

A study calls the methods of `Scale`, and never asks which scale it has. The estimates that it gets carry their unit,
which decides how they are written and charted.

A variant is a version of the game with some edits. The margin is the strain (cards discarded by force for every 100
drawn) at which half of the games are won.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, ClassVar

from typing_extensions import override

from sim7c import limits
from sim7c.errors import InputError, unknown
from sim7c.report import CellRow, Columns, Finding, cards_text, estimate_columns, figure, unreported
from sim7c.runner import Budget, CellKey, Request, Runner, StoppingRule, Tally, Variant, progress_columns, until_precise
from sim7c.runner.margin_search import FIRST_GAMES, GROWTH, MarginSearch
from sim7c.stats import Z_95, Estimate, Margin, Unit, margin_difference, rate
from sim7c.words import percent

Pairs = Iterable[tuple[Variant, Variant]]
"""Variants, each with the baseline that it is compared with."""

# With at most the first number of comparisons, games are played in rounds that grow from the second number. With more,
# all games are played at once.
_FEW_PAIRS, _FIRST_ROUND = 16, 128
# The variance of a typical difference between two versions' results in one game, as a share of one result's variance.
_TYPICAL_VARIANCE = 0.8
# The games played for the ordinary win rate that is shown beside a margin, if the user gave only a precision.
_UNSTRAINED_GAMES = 2000
# The games at each handicap that usually locate the 50% win rate to within one card per 100 drawn.
_GAMES_FOR_ONE_POINT = 1500
# The search for a 50% win rate plays at most 30,000 / precision² games at each handicap, or 100,000 if that is more.
_CAP_AT_ONE_POINT, _LEAST_CAP = 30_000, 100_000
# A typical search for the handicap that gives a 50% win rate costs as much as this many ordinary runs.
_TYPICAL_STRAINS = 4


@dataclass(frozen=True, kw_only=True)
class WinRateRow(CellRow):
    """A variant's win rate, with the mean number of actions and of cards drawn in a game."""

    games: int
    wins: int
    stalled: int
    win_rate: Estimate = figure()
    mean_actions: float
    mean_cards: float

    @staticmethod
    def of(cell: CellKey, tally: Tally) -> "WinRateRow":
        """Return the row for one player count, mode and agent, given the counts of its games."""
        return WinRateRow(
            cell=cell,
            games=tally.games,
            wins=tally.wins,
            stalled=tally.stalled,
            win_rate=tally.win_rate,
            mean_actions=tally.total("actions") / tally.games,
            mean_cards=tally.total("cards") / tally.games,
        )

    @property
    def estimate(self) -> Estimate:
        """The row's main figure, which is the win rate."""
        return self.win_rate


@dataclass(frozen=True, kw_only=True)
class MarginRow(CellRow):
    """The margin of one version of the game, with how its games end at its own `strain`.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
    """

    margin: Estimate = figure(cards="cards")
    games: int  # the games played at each handicap (strain) that the search for the margin tried
    strain: int
    win_rate: Estimate
    other_losses: float  # the share of games lost to doom or elimination
    stalled_share: float
    # The cards that a winning party loses if one more card is discarded by force for every 100 drawn.
    cards_per_point: float = unreported()

    @property
    def estimate(self) -> Estimate:
        """The row's main figure, which is the margin: the handicap at which half of the games are won."""
        return self.margin


class Scale(ABC):
    """A way to measure versions of the game (variants): by win rate or by margin.

    It plays the variants, and then gives their values and their differences on the same games. The margin is the strain
    (cards discarded by force for every 100 drawn) at which half of the games are won.

    Attributes:
        name: The value of the option `scale`.
        noun: What is measured, for use in a sentence.
        points: The unit of a difference, for use in a sentence.
        about: What a reader must know to understand a table on this scale.
        columns: The table columns for what `row` returns.
        unmeasured: What stands in a row for a difference that was not played.
        runner: The runner that plays the games.
    """

    name: ClassVar[str]
    noun: ClassVar[str]
    points: ClassVar[str]
    about: ClassVar[str] = ""
    columns: ClassVar[Columns[Any]]
    unmeasured: ClassVar[Estimate]

    def __init__(self, runner: Runner) -> None:
        self.runner = runner

    @staticmethod
    @abstractmethod
    def budget(games: int | None, precision: float | None, *, default: int) -> Budget:
        """Check the user's `games` and `precision`, which is in the unit of this scale."""

    @staticmethod
    @abstractmethod
    def fixed_games(budget: Budget) -> int:
        """Return a fixed number of games that usually gives the precision that the budget asks for."""

    @classmethod
    def cost(cls, budget: Budget) -> int:
        """Return about how many games it takes to measure one variant."""
        return cls.fixed_games(budget)

    @abstractmethod
    def play(self, variants: Iterable[Variant], budget: Budget) -> None:
        """Play each variant until it has the budget's number of games, or its value has the budget's precision."""

    @abstractmethod
    def play_unstrained(self, variants: Iterable[Variant], budget: Budget) -> None:
        """Play the variants with no added handicap, so that their statistics describe ordinary games."""

    @abstractmethod
    def play_against(self, pairs: Pairs, budget: Budget) -> None:
        """Play each variant and its baseline for the budget's games, or until their difference is precise enough."""

    @abstractmethod
    def value(self, variant: Variant) -> Estimate:
        """Return the win rate or the margin of a variant that has been played."""

    @abstractmethod
    def difference(self, variant: Variant, baseline: Variant, z: float = Z_95) -> Estimate:
        """Return a variant's value minus its baseline's, with an interval of `z` standard errors on each side."""

    @abstractmethod
    def row(self, variant: Variant) -> WinRateRow | MarginRow:
        """Return the table row of a variant that `play` has played."""

    def decides_nothing(self, variant: Variant, baseline: Variant) -> bool:
        """Return whether a variant did exactly as well as its baseline, in games that would have shown a difference."""
        return self.difference(variant, baseline).value == 0

    def stopping_early(self, budget: Budget, baseline: Variant) -> Budget:
        """Return a budget that lets a comparison with `baseline` stop early if the edit does little.

        A variant stops once its interval is as narrow as that of a typical change after all of the budget's games.
        """
        return budget

    def play_side_by_side(self, variant: Variant, baseline: Variant, budget: Budget) -> None:
        """Play a variant and its baseline until their difference is measured, and also both with no added handicap."""
        self.play_against([(variant, baseline)], budget)

    @abstractmethod
    def paired_values(self, variant: Variant, baseline: Variant) -> list[Estimate]:
        """Return the values of a variant and its baseline, from only the games that their difference rests on."""

    def most_sensitive(self, variant: Variant) -> Variant:
        """Return a played variant at the handicap where it is measured.

        When measuring margins, that is the handicap that gives a 50% win rate, if there is one. Otherwise the variant
        is returned unchanged.
        """
        return variant

    @classmethod
    def hints(cls, win_rates: Iterable[float]) -> list[Finding]:
        """Return advice to measure margins instead, if any of these win rates is too extreme to show differences."""
        return []

    def _show(self, variant: Variant, name: str, estimate: Estimate) -> Estimate:
        """Put an estimate into the progress updates, and return it."""
        labels = variant.cell.key._asdict() | {"changes": variant.edits}
        self.runner.progress.show(variant, lambda: labels | progress_columns(name, estimate), leading=True)
        return estimate


class WinRates(Scale):
    """Measures each version of the game by its win rate."""

    name, noun, points, unmeasured = "win-rate", "win rate", "percentage points", Estimate(Unit.RATE_DIFFERENCE)
    columns: ClassVar[Columns[WinRateRow]] = {
        **estimate_columns("win rate", lambda row: row.win_rate),
        "games": lambda row: f"{row.games:,}",
        "stalled": lambda row: f"{row.stalled:,}",
    }
    budget = staticmethod(Budget.of)

    @staticmethod
    @override
    def fixed_games(budget: Budget) -> int:
        return budget.most_games

    @override
    def play(self, variants: Iterable[Variant], budget: Budget) -> None:
        self.runner.play(variants, budget)

    @override
    def play_unstrained(self, variants: Iterable[Variant], budget: Budget) -> None:
        self.runner.play(variants, budget.next_total(0, 1))

    @override
    def play_against(self, pairs: Pairs, budget: Budget) -> None:
        def measure(variant: Variant, baseline: Variant) -> Estimate:
            return self._show(variant, "difference", self.difference(variant, baseline))

        pairs = list(pairs)
        first_round = _FIRST_ROUND if len(pairs) <= _FEW_PAIRS else budget.games
        rules = [until_precise(pair[::-1], budget, partial(measure, *pair), first_round=first_round) for pair in pairs]
        self.runner.follow(rules, all_at_once=budget.precision is None)

    @override
    def value(self, variant: Variant) -> Estimate:
        return self.runner.tally(variant).win_rate

    @override
    def difference(self, variant: Variant, baseline: Variant, z: float = Z_95) -> Estimate:
        return self.runner.difference(variant, baseline, z)

    @override
    def paired_values(self, variant: Variant, baseline: Variant) -> list[Estimate]:
        wins = [self.runner.tally(side).column() for side in (variant, baseline)]
        games = min(map(len, wins))
        return [rate(won[:games].sum(), games) for won in wins]

    @override
    def row(self, variant: Variant) -> WinRateRow:
        return WinRateRow.of(variant.cell.key, self.runner.tally(variant))

    @override
    def decides_nothing(self, variant: Variant, baseline: Variant) -> bool:
        difference = self.difference(variant, baseline)
        return difference.value == difference.variance == 0 and not is_extreme(self.value(baseline).value)

    @override
    def stopping_early(self, budget: Budget, baseline: Variant) -> Budget:
        rate = min(max(self.value(baseline).value, 0.01), 0.99)
        return Budget(budget.games, Z_95 * math.sqrt(_TYPICAL_VARIANCE * rate * (1 - rate) / budget.games))

    @classmethod
    @override
    def hints(cls, win_rates: Iterable[float]) -> list[Finding]:
        advice = "a win rate of {} hides most differences. --scale margin measures them at break-even."
        return [Finding("Try the margin:", advice.format(percent(won))) for won in win_rates if is_extreme(won)][:1]


class Margins(Scale):
    """Measures each version of the game by its margin.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won. An
    edited game is first played at its baseline's margin, and at other strains only if need be.
    """

    name, noun, points, unmeasured = "margin", "margin", "points", Estimate(Unit.MARGIN)
    about = (
        "The margin is the strain at which half of the games are won: the cards that could be discarded, for every 100 "
        "drawn, before half of the parties die. If it is negative, that many would have to be given back. It sees only "
        "the deck, so the win rate and the other losses (to doom or by elimination) stand beside it."
    )
    columns: ClassVar[Columns[MarginRow]] = {
        **estimate_columns("margin", lambda row: row.margin),
        "in cards": lambda row: cards_text(row.margin.cards),
        "win rate": lambda row: percent(row.win_rate.value),
        "other losses": lambda row: percent(row.other_losses),
    }

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._searches: dict[Variant, MarginSearch] = {}
        self._pairs: dict[tuple[Variant, Variant], tuple[Margin, Margin]] = {}

    @staticmethod
    @override
    def budget(games: int | None, precision: float | None, *, default: int) -> Budget:
        if precision is None:
            return Budget.of(games, None, default=default)
        if not (isinstance(precision, Real) and limits.MARGIN_PRECISION <= precision <= limits.STRAIN):
            raise InputError(
                f"precision: must be from {limits.MARGIN_PRECISION} to {limits.STRAIN:,}, not {precision} "
                "(for a margin it is in points of strain, so 1 is 1 point)"
            )
        # Without a cap, a search would never end where the win rate stays near 50% over many strains.
        cap = max(_LEAST_CAP, math.ceil(_CAP_AT_ONE_POINT / precision**2))
        return Budget(Budget.of(games, None, default=cap).games, float(precision))

    @staticmethod
    @override
    def fixed_games(budget: Budget) -> int:
        if budget.precision is None:
            return budget.games
        return min(budget.games, max(math.ceil(_GAMES_FOR_ONE_POINT / budget.precision**2), FIRST_GAMES))

    @classmethod
    @override
    def cost(cls, budget: Budget) -> int:
        return _TYPICAL_STRAINS * cls.fixed_games(budget)

    @override
    def play(self, variants: Iterable[Variant], budget: Budget) -> None:
        self.runner.follow(self._find(variant, None, budget) for variant in variants)

    @override
    def play_unstrained(self, variants: Iterable[Variant], budget: Budget) -> None:
        self.runner.play(variants, _unstrained_games(budget))

    @override
    def play_against(self, pairs: Pairs, budget: Budget) -> None:
        self.runner.follow(self._find(variant, baseline, budget) for variant, baseline in pairs)

    @override
    def value(self, variant: Variant) -> Estimate:
        return self._searches[variant].margin.estimate

    @override
    def difference(self, variant: Variant, baseline: Variant, z: float = Z_95) -> Estimate:
        return margin_difference(*self.margins(variant, baseline), z)

    @override
    def play_side_by_side(self, variant: Variant, baseline: Variant, budget: Budget) -> None:
        self.play_unstrained([baseline, variant], budget)
        self.play_against([(variant, baseline)], budget)

    @override
    def paired_values(self, variant: Variant, baseline: Variant) -> list[Estimate]:
        return [margin.estimate for margin in self.margins(variant, baseline)]

    def margins(self, variant: Variant, baseline: Variant) -> tuple[Margin, Margin]:
        """Return the margins of a variant and its baseline, from the same games that their difference was measured on.

        The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
        """
        return self._pairs.get((variant, baseline)) or (self._searches[variant].margin, self._searches[baseline].margin)

    @override
    def row(self, variant: Variant) -> MarginRow:
        tally, margin = self.runner.tally(variant), self.value(variant)
        return MarginRow(
            cell=variant.cell.key,
            margin=margin,
            games=margin.games,
            strain=self._searches[variant].own_strain,
            win_rate=tally.win_rate,
            other_losses=tally.other_losses,
            stalled_share=tally.stalled / tally.games,
            cards_per_point=self._searches[variant].margin.cards_per_point,
        )

    @override
    def most_sensitive(self, variant: Variant) -> Variant:
        margin = self.value(variant)
        return self._searches[variant].at(round(margin.value)) if margin.known else variant

    def _search(self, variant: Variant) -> MarginSearch:
        return self._searches.setdefault(variant, MarginSearch(variant, self.runner))

    def _find(self, variant: Variant, baseline: Variant | None, budget: Budget) -> StoppingRule[None]:
        """Repeat the search for a variant's margin with ever more games, until the budget's games or precision is met.

        With a `baseline`, the precision applies to the difference between their margins.
        """
        if baseline is None:
            yield Request([variant], _unstrained_games(budget))
        games = budget.games if budget.precision is None else min(budget.games, GROWTH * FIRST_GAMES)
        while games:
            if baseline is None:
                margins: Sequence[Margin] = [
                    (yield from self._search(variant).find(games, (), self.fixed_games(budget)))
                ]
                estimate = self._show(variant, "margin", margins[0].estimate)
            else:
                before = yield from self._search(baseline).find(games, (), self.fixed_games(budget))
                after = yield from self._search(variant).find(games, before.strains, self.fixed_games(budget))
                margins = self._pairs[variant, baseline] = after, before
                estimate = self._show(variant, "difference", margin_difference(after, before))
            games = 0 if any(margin.reason and margin.final for margin in margins) else _next_games(budget, estimate)


def is_extreme(win_rate: float) -> bool:
    """Return whether a win rate is so near 0% or 100% that a change to the game hardly shows in it."""
    return not 0.05 <= win_rate <= 0.95


def scale_named(name: str) -> type[Scale]:
    """Return the scale that the option `scale` names. Raises InputError if there is none."""
    scales: dict[str, type[Scale]] = {WinRates.name: WinRates, Margins.name: Margins}
    key = str(name).strip().lower().replace("_", "-").replace(" ", "-")
    if key not in scales:
        raise InputError(f"scale: {unknown('scale', str(name), scales)}")
    return scales[key]


def _unstrained_games(budget: Budget) -> int:
    return budget.games if budget.precision is None else min(budget.games, _UNSTRAINED_GAMES)


def _next_games(budget: Budget, estimate: Estimate) -> int:
    """Return the games to play at each handicap in the next, more precise search for a margin, or 0 to stop."""
    if budget.precision is None or estimate.games >= budget.games or estimate.half_width <= budget.precision:
        return 0
    growth = min(max(1.1 * (estimate.half_width / budget.precision) ** 2, 1.25), GROWTH) if estimate.known else GROWTH
    return min(math.ceil(estimate.games * growth), budget.games)
