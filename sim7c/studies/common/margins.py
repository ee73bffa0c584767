"""Measuring a version of the game by the handicap at which half of its games are won.

For the *margin*, that handicap is a strain: cards discarded by force for every 100 drawn. For the *slack*, it is a head
start on a clock, which is a counter with a deadline.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Real
from typing import ClassVar

from typing_extensions import override

from sim7c import limits
from sim7c.errors import InputError, unknown
from sim7c.report import Columns, cards_text, estimate_columns
from sim7c.runner import (
    Budget,
    CellSpec,
    Request,
    Runner,
    StoppingRule,
    Variant,
)
from sim7c.runner.margin_search import FIRST_GAMES, GROWTH, MarginSearch
from sim7c.runner.way_choice import limiting_counter
from sim7c.stats import Z_95, Estimate, Margin, Unit, margin_difference
from sim7c.studies.common.rows import MarginRow
from sim7c.studies.common.scales import Pairs, Scale, WinRates
from sim7c.words import percent

# The number of games played without a handicap, to show an ordinary win rate too, if the user gave only a precision.
_UNSTRAINED_GAMES = 2000
# The games at each handicap that usually locate the 50% win rate to within one card per 100 drawn.
_GAMES_FOR_ONE_POINT = 1500
# The search for the handicap that gives a 50% win rate plays at most 30,000 / precision² games at each handicap, or
# 100,000 if that is more. The precision is the half-width that the user asked of that handicap's interval.
_CAP_AT_ONE_POINT, _LEAST_CAP = 30_000, 100_000
# A typical search for the handicap that gives a 50% win rate costs as much as this many ordinary runs.
_TYPICAL_STRAINS = 4


class Margins(Scale):
    """Measures each version of the game by its margin, which says how much harder the game could be.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won. The
    search for an edited game's margin starts from that of the game it is compared with.
    """

    name, noun, points, unmeasured = "margin", "margin", "points", Estimate(Unit.MARGIN)
    about = (
        "The margin is how many cards could be discarded, for every 100 drawn, before half of the parties die. If "
        "it is negative, that many would have to be given back. It sees only the deck, so the win rate stands beside "
        "it, with the other losses: games that a card's effect ends, or in which every character is eliminated."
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
        # Without a cap, a search would never end where the win rate stays near 50% over many levels of handicap.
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
        after, before = self.margins(variant, baseline)
        difference = margin_difference(after, before, z)
        if difference.cards is None or variant.played_way.routes == baseline.played_way.routes:
            return difference
        # A shorter way can bear more strain and yet have fewer cards to spare, so subtracting those would mislead.
        return replace(difference, cards=difference.value * (after.cards_per_point + before.cards_per_point) / 2)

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

    @override
    def on_the_limit(self, cells: Sequence[CellSpec]) -> "Margins":
        counter = limiting_counter(cells[0])
        if counter and all(counter in Variant(cell).unplanned().clocks for cell in cells):
            return Slacks(self.runner, counter)
        return self

    def _search(self, variant: Variant) -> MarginSearch:
        handicapped = replace(variant, strained_counter=self.counter) if self.counter else variant
        return self._searches.setdefault(variant, MarginSearch(handicapped, self.runner))

    def _find(self, variant: Variant, baseline: Variant | None, budget: Budget) -> StoppingRule[None]:
        """Search for the handicap that gives a 50% win rate, with ever more games, until the budget is met.

        With a `baseline`, the precision applies to the difference between that handicap and the baseline's.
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


class Slacks(Margins):
    """Measures each version of the game by the time that it has to spare, where a deadline limits the party.

    This *slack* is how many steps (ticks) of the counter named `counter` the deadline could come sooner before half of
    the games are lost. It takes the place of the margin in every row and estimate.
    """

    noun, points = "slack", "ticks"
    about = (
        "A clock limits the party more than the deck does, so its slack stands in for the margin. That is how many "
        "ticks sooner its deadline could come before half of the games are lost."
    )
    columns: ClassVar[Columns[MarginRow]] = {
        **estimate_columns("slack", lambda row: row.margin),
        **{heading: Margins.columns[heading] for heading in ("win rate", "other losses")},
    }

    def __init__(self, runner: Runner, counter: str) -> None:
        super().__init__(runner)
        self.counter = counter


def scale_named(name: str, counter: str | None = None) -> type[Scale]:
    """Return the class that measures what the option `scale` names: `win-rate` or `margin`.

    If the name of a deadline's `counter` is given, margins are in steps of that counter, and not in cards.
    An unknown name raises InputError.
    """
    scales: dict[str, type[Scale]] = {WinRates.name: WinRates, Margins.name: Slacks if counter else Margins}
    key = str(name).strip().lower().replace("_", "-").replace(" ", "-")
    if key not in scales:
        raise InputError(f"scale: {unknown('scale', str(name), scales)}")
    return scales[key]


def _unstrained_games(budget: Budget) -> int:
    return budget.games if budget.precision is None else min(budget.games, _UNSTRAINED_GAMES)


def _next_games(budget: Budget, estimate: Estimate) -> int:
    """Return the games per handicap for the next, more precise search for a 50% win rate, or 0 to stop."""
    if budget.precision is None or estimate.games >= budget.games or estimate.half_width <= budget.precision:
        return 0
    growth = min(max(1.1 * (estimate.half_width / budget.precision) ** 2, 1.25), GROWTH) if estimate.known else GROWTH
    return min(math.ceil(estimate.games * growth), budget.games)
