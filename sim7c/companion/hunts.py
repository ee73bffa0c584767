"""`sim7c.hunt_odds` and `sim7c.craft_odds`: whether a hunt or an item gains more cards than it costs."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Unpack

from sim7c import limits
from sim7c.companion import charts, wording
from sim7c.companion.table import ExactAnswer, TableOptions, checked_confidence, checked_effects, given_table
from sim7c.odds import crafts, hunts
from sim7c.odds.advice import Cost, DrawOption, parse_cost
from sim7c.odds.chances import Chances
from sim7c.report import Document, TextTable, data_frame
from sim7c.runner import whole_number
from sim7c.words import percent

if TYPE_CHECKING:
    import pandas as pd

_DRAWS_PAST_THE_BEST = 2


@dataclass(frozen=True, eq=False, repr=False)
class HuntOdds(ExactAnswer):
    """The cards that a hunt gains on average, for each number of cards drawn.

    Attributes:
        best: The draw that gains the most cards on average.
    """

    best: hunts.HuntDraw
    _cost: Cost
    _tiers: tuple[hunts.Tier, ...]
    _draws: tuple[hunts.HuntDraw, ...]

    @property
    def worth_it(self) -> bool:
        """Whether the best draw gains cards on average."""
        return round(self.best.net, 9) > 0

    @property
    def verdict(self) -> str:
        """The answer in words."""
        return wording.hunt_verdict(self._cost, self.best, worth_it=self.worth_it)

    @property
    def notes(self) -> list[str]:
        """Sentences on what the figures assume."""
        notes = [*super().notes, "Food counts in full, since it can be kept until the pile has cards to recover."]
        if penalty := self._positions[0].mode.recovery_penalty:
            notes.append(f"The food is taken as one recovery, which in this mode returns {penalty} fewer.")
        if self._risks_death():
            notes.append("In the net cards a death counts only as a hunt without food, so weigh its risk yourself.")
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
            "draws": [asdict(draw) for draw in self._draws],
            "tiers": [tier._asdict() for tier in self._tiers],
            "verdict": self.verdict,
            "notes": self.notes,
        }

    def _risks_death(self) -> bool:
        return any(draw.death for draw in self._draws)

    def _document(self) -> Document:
        columns = ["draw", "net cards", *(f"{tier.successes}+ successes" for tier in self._tiers), "net loss", "death"]
        rows = [
            [str(draw.draw), f"{draw.net:+.2f}", *map(percent, (*draw.tiers, draw.net_loss, draw.death))]
            for draw in self._draws
        ]
        chart = charts.gains_chart(
            self.title, "Cards drawn", {draw.draw: draw.net for draw in self._draws}, self.best.draw
        )
        return self._answer("Is the hunt worth it?", TextTable(self.title, "", columns, rows, charts=[chart]))


def hunt_odds(
    action: str,
    *,
    tiers: hunts.Tiers,
    sevens: int = 0,
    bonus: int = 0,
    reductions: int | Iterable[int] = (),
    **table: Unpack[TableOptions],
) -> HuntOdds:
    """Work out whether a hunt recovers more cards than it takes, and how many cards to draw for it.

    Args:
        action: The hunt's action, such as `"2+/2"` or `"locked 2/2"`.
        tiers: The cards that the food recovers in all, for each least number of successes, such as `{2: 6, 4: 9}`.
        sevens: The number of successes that each seven is worth.
        bonus: The successes that items and skills add.
        reductions: For each item or skill that lets the party draw fewer cards, how many fewer.
        **table: The options that say where the cards are, as for `draw_odds`: `table`, `players`, `mode`,
            `curse_count`, `deck`, `pile`, `held`, `extra`, `scenario` and `overrides`.

    Returns:
        The expected gain of each draw, and the best of them.

    Example:
        >>> hunt = sim7c.hunt_odds("1+/1", tiers={1: 3}, deck="4x*")
        >>> hunt.worth_it, hunt.best.draw, hunt.best.net
        (True, 1, 2.0)
    """
    cost, effects = parse_cost(action), checked_effects(sevens, bonus, reductions)
    rewards, (start, sources) = hunts.parse_tiers(tiers, cost), given_table(**table)
    chances = Chances.of(start, max_draw=max(cost.draw, start.cards), sevens=effects.sevens, bonus=effects.bonus)
    draws = hunts.hunt_draws(chances, cost, rewards, effects.reductions)
    best = hunts.best_of(draws)
    shown = tuple(draw for draw in draws if cost.locked or draw.draw <= best.draw + _DRAWS_PAST_THE_BEST)
    return HuntOdds([start], sources, effects, best, cost, tuple(rewards), shown)


@dataclass(frozen=True, eq=False, repr=False)
class CraftOdds(ExactAnswer):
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
        """The cards saved minus those that the craft takes. It is None if one of the actions cannot succeed."""
        return self._craft.net

    @property
    def verdict(self) -> str:
        """The answer in words."""
        return wording.craft_verdict(self._craft, self._used_on)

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
        return data_frame(self.to_dict()["draws"])

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        figures = {name: getattr(self._craft, name) for name in ("pays", "net", "cost", "saving", "uses", "break_even")}
        draws = [
            {"way": way, "action": str(cost), "draw": advised.draw, "success": advised.success, "death": advised.death}
            for way, cost, advised in self._ways
        ]
        return {**figures, "draws": draws, "verdict": self.verdict, "notes": self.notes}

    @property
    def _ways(self) -> list[tuple[str, Cost, DrawOption]]:
        """The three actions that are compared, each as its label, its cost and the draw that is advised for it."""
        return [
            ("crafting", self._crafting, self._craft.crafting),
            ("without the item", self._used_on, self._craft.without_item),
            ("with the item", self._used_on, self._craft.with_item),
        ]

    def _risks_death(self) -> bool:
        return self._craft.crafting.death > 0

    def _document(self) -> Document:
        craft, bars = self._craft, []
        if craft.cost is not None and craft.saving is not None:
            gains = {uses: uses * craft.saving - craft.cost for uses in range(craft.uses + 1)}
            bars = [charts.gains_chart(self.title, "Uses", gains, craft.uses)]
        rows = [
            [way, str(cost), str(advised.draw), percent(advised.success), percent(advised.death)]
            for way, cost, advised in self._ways
        ]
        table = TextTable(self.title, "", ["way", "action", "draw", "success", "death"], rows, charts=bars)
        return self._answer("Does the item pay?", table)


def craft_odds(
    action: str,
    *,
    used_on: str,
    uses: int,
    sevens: int = 0,
    bonus: int = 0,
    reductions: int | Iterable[int] = (),
    confidence: float = 0.9,
    **table: Unpack[TableOptions],
) -> CraftOdds:
    """Work out whether an item saves more cards than it takes to craft. Each draw is the one that `draw_odds` advises.

    Args:
        action: The action that crafts the item, after any discounts, such as `"3+/0"`.
        used_on: The action that the item helps with, such as `"1+/2"`.
        uses: How many times the item will be used.
        sevens: The number of successes that each seven is worth with the item.
        bonus: The successes that the item adds.
        reductions: For each effect of the item that lets the party draw fewer cards, how many fewer.
        confidence: The chance of success that each draw aims for.
        **table: The options that say where the cards are, as for `draw_odds`: `table`, `players`, `mode`,
            `curse_count`, `deck`, `pile`, `held`, `extra`, `scenario` and `overrides`.

    Returns:
        The cards that the item costs and saves, and whether it pays.

    Example:
        >>> craft = sim7c.craft_odds("1+/0", used_on="3+/0", uses=2, reductions=2, deck="9x*")
        >>> craft.pays, craft.net
        (True, 3.0)
    """
    costs, item = (parse_cost(action), parse_cost(used_on, "for")), checked_effects(sevens, bonus, reductions)
    uses, confidence = whole_number("uses", uses, 1, limits.USES), checked_confidence(confidence)
    start, sources = given_table(**table)
    return CraftOdds(
        [start], sources, item, crafts.weigh(start, *costs, item, uses=uses, confidence=confidence), *costs
    )
