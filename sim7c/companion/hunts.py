"""`sim7c.hunt_odds` and `sim7c.craft_odds`: whether a hunt or an item gains more cards than it costs."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Unpack

from sim7c import limits
from sim7c.companion import charts, wording
from sim7c.companion.table import OddsAnswer, OddsOptions, checked_confidence, given_question, with_table_options
from sim7c.errors import InputError
from sim7c.odds import crafts, hunts
from sim7c.odds.advice import Cost, Preferences, parse_cost
from sim7c.report import Document, TextTable, data_frame
from sim7c.runner import whole_number
from sim7c.words import percent

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class HuntOdds(OddsAnswer):
    """The cards that a hunt gains on average, for each number of cards drawn.

    Attributes:
        best: The draw that gains the most cards on average, counting the risk of death.
        safest: The best of the draws that have the lowest risk of death.
        journey: The chances of arriving, of winning food and of dying, over the walk and the hunt together. It is None
            if no walk was given.
    """

    best: hunts.HuntDraw
    safest: hunts.HuntDraw
    journey: hunts.WalkAndHunt | None
    _cost: Cost
    _tiers: list[hunts.Tier]
    _draws: list[hunts.HuntDraw]

    @property
    def worth_it(self) -> bool:
        """Whether the best draw gains cards on average, counting the risk of death."""
        return round(self.best.value, 9) > 0

    @property
    def verdict(self) -> str:
        """The answer in words."""
        hunt = wording.hunt_verdict(self._cost, self.best, self.safest, self._danger, worth_it=self.worth_it)
        return (
            f"{wording.journey_verdict(self.journey, self.best, self._danger)} There, {hunt}" if self.journey else hunt
        )

    @property
    def notes(self) -> list[str]:
        """Sentences on what the figures assume."""
        notes = [*super().notes, "Food counts in full, since it can be kept until the pile has cards to recover."]
        if penalty := self._positions[0].mode.recovery_penalty:
            notes.append(f"The food is taken as one recovery, which in this mode returns {penalty} fewer.")
        return notes

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each draw, up to two past the best. `tier_N` is the chance of N successes or more."""
        names = [f"tier_{tier.successes}" for tier in self._tiers]
        rows = [asdict(draw) | dict(zip(names, draw.tiers, strict=True)) for draw in self._draws]
        return data_frame(rows).drop(columns="tiers")

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return {
            "action": str(self._cost),
            "worth_it": self.worth_it,
            "best": asdict(self.best),
            "safest": asdict(self.safest),
            "journey": self.journey and asdict(self.journey) | {"answer": wording.journey_answer(self.journey)},
            "draws": [asdict(draw) for draw in self._draws],
            "tiers": [tier._asdict() for tier in self._tiers],
            **self._shared_keys(),
        }

    def _document(self) -> Document:
        columns = ["draw", "net cards", *(f"{tier.successes}+ successes" for tier in self._tiers), "net loss", "death"]
        rows = [
            [str(draw.draw), f"{draw.net:+.2f}", *map(percent, (*draw.tiers, draw.net_loss, draw.death))]
            for draw in self._draws
        ]
        if self._risks_death:
            columns.append("counting death")
            rows = [[*row, f"{draw.value:+.2f}"] for row, draw in zip(rows, self._draws, strict=True)]
        chart = charts.gains_chart(
            self.title, "Cards drawn", {draw.draw: draw.value for draw in self._draws}, self.best.draw
        )
        return self._answer("Is the hunt worth it?", TextTable(self.title, "", columns, rows, charts=[chart]))


@with_table_options
def hunt_odds(
    action: str, *, tiers: hunts.Tiers, walk: int | Iterable[int] | None = None, **options: Unpack[OddsOptions]
) -> HuntOdds:
    """Work out whether a hunt recovers more cards than it takes, and how many cards to draw for it.

    Args:
        action: The hunt's action, such as `"2+/2"` or `"locked 2/2"`.
        tiers: The total number of cards that the food recovers at each level of success. `{2: 6, 4: 9}` means 6 cards
            for at least 2 successes, and 9 cards for at least 4.
        walk: The number of cards that each action on the way to the hunting ground draws, such as `[2, 2, 3]`.
        **options: Where the cards are, what items and skills give, and the cost of death, as for `draw_odds`.

    Returns:
        The expected gain of each draw, and the best of them.

    Example:
        >>> hunt = sim7c.hunt_odds("1+/1", tiers={1: 3}, deck="4x*")
        >>> hunt.worth_it, hunt.best.draw, hunt.best.net
        (True, 1, 2.0)
    """
    cost, (start, sources, effects, death_cost) = parse_cost(action), given_question(options)
    rewards = hunts.parse_tiers(tiers, cost)
    there, arrive = hunts.after_walk(start, _checked_walk(walk))
    draws = hunts.hunt_draws(there, cost, rewards, effects, death_cost)
    best, safest, is_risky = hunts.best_of(draws), hunts.safest_of(draws), arrive < 1 or draws[-1].death > 0
    journey = None if walk is None else hunts.WalkAndHunt.of(there, arrive, best)
    return HuntOdds([start, there], sources, effects, death_cost, is_risky, best, safest, journey, cost, rewards, draws)


def _checked_walk(walk: int | Iterable[int] | None) -> list[int]:
    """Return the option `walk` as a list of draws. Raises InputError if it is out of range."""
    draws = list(walk) if isinstance(walk, Iterable) else [walk or 0]
    if len(draws) > limits.ROUTE_ACTIONS:
        raise InputError(f"walk: {len(draws):,} actions are more than the limit of {limits.ROUTE_ACTIONS:,}")
    return [whole_number("walk", draw, 0, limits.COST) for draw in draws]


@dataclass(frozen=True, eq=False, repr=False)
class CraftOdds(OddsAnswer):
    """The cards that an item saves over its uses, compared with the cards that it takes to craft."""

    _craft: crafts.Craft
    _crafting: Cost
    _used_on: Cost

    @property
    def pays(self) -> bool:
        """Whether the item's uses save more cards than the craft takes."""
        return self._craft.pays

    @property
    def net(self) -> float | None:
        """The cards saved minus the craft's cards and its risk of death. It is None if an action cannot succeed."""
        return self._craft.net

    @property
    def verdict(self) -> str:
        """The answer in words."""
        return wording.craft_verdict(self._craft, self._used_on, self._danger)

    @property
    def notes(self) -> list[str]:
        """Sentences on what the figures assume."""
        return [
            *super().notes,
            "The uses are drawn from the deck and the pile together. A failure costs only the cards of another try.",
        ]

    @property
    def summary(self) -> "pd.DataFrame":
        """A table of the advised draws for the craft, and for the other action without and with the item."""
        return data_frame(self._draws)

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        names = "pays", "net", "cost", "risk", "saving", "uses", "break_even"
        figures = {name: getattr(self._craft, name) for name in names}
        return {**figures, "draws": self._draws, **self._shared_keys()}

    @property
    def _draws(self) -> list[dict[str, Any]]:
        """A row for each of the three actions that are compared, with the draw that is advised for it."""
        return [
            {"way": way, "action": str(cost), "draw": advised.draw, "success": advised.success, "death": advised.death}
            for way, cost, advised in (
                ("crafting", self._crafting, self._craft.crafting),
                ("without the item", self._used_on, self._craft.without_item),
                ("with the item", self._used_on, self._craft.with_item),
            )
        ]

    def _document(self) -> Document:
        craft, bars = self._craft, []
        if craft.cost is not None and craft.saving is not None:
            gains = {uses: uses * craft.saving - craft.cost - (craft.risk or 0) for uses in range(craft.uses + 1)}
            bars = [charts.gains_chart(self.title, "Uses", gains, craft.uses)]
        rows = [
            [percent(cell) if isinstance(cell, float) else str(cell) for cell in row.values()] for row in self._draws
        ]
        table = TextTable(self.title, "", list(self._draws[0]), rows, charts=bars)
        return self._answer("Does the item pay?", table)


@with_table_options
def craft_odds(
    action: str, *, used_on: str, uses: int, confidence: float = 0.9, **options: Unpack[OddsOptions]
) -> CraftOdds:
    """Work out whether an item saves more cards than it takes to craft. Each draw is the one that `draw_odds` advises.

    Args:
        action: The action that crafts the item, after any discounts, such as `"3+/0"`.
        used_on: The action that the item helps with, such as `"1+/2"`.
        uses: How many times the item will be used.
        confidence: The chance of success that each draw aims for.
        **options: As for `draw_odds`, except that `sevens`, `bonus` and `reductions` are what the new item gives.

    Returns:
        The cards that the item costs and saves, and whether it pays.

    Example:
        >>> craft = sim7c.craft_odds("1+/0", used_on="3+/0", uses=2, reductions=2, deck="9x*")
        >>> craft.pays, craft.net
        (True, 3.0)
    """
    costs, uses = (parse_cost(action), parse_cost(used_on, "for")), whole_number("uses", uses, 1, limits.USES)
    start, sources, item, death_cost = given_question(options)
    craft = crafts.weigh(start, *costs, item, uses=uses, wanted=Preferences(checked_confidence(confidence), death_cost))
    return CraftOdds([start], sources, item, death_cost, craft.crafting.death > 0, craft, *costs)
