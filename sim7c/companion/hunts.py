"""`hunt_odds` and `craft_odds`: whether a hunt is worth it, and whether a craft pays."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Unpack

from sim7c import limits
from sim7c.companion import wording as odds_words
from sim7c.companion.table import TableAnswer, TableOptions, checked_confidence, checked_effects, given_table
from sim7c.odds import crafts, hunts
from sim7c.odds.advice import Cost, parse_cost
from sim7c.odds.chances import Chances
from sim7c.report.results import data_frame
from sim7c.runner import whole_number

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_DRAWS_PAST_THE_BEST = 2


@dataclass(frozen=True, eq=False, repr=False)
class HuntOdds(TableAnswer):
    """What each draw of a hunt is worth."""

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
        return odds_words.hunt_verdict(self._cost, self.best, worth_it=self.worth_it)

    @property
    def notes(self) -> list[str]:
        """Sentences on what the figures assume."""
        notes = [*super().notes, "Food counts in full, since it can be kept until the pile has cards to recover."]
        if penalty := self._table.position.mode.recovery_penalty:
            notes.append(f"The food is taken as one recovery, which in this mode returns {penalty} fewer.")
        if self._risks_death():
            notes.append("In the net cards a death counts only as a hunt without food, so weigh its risk yourself.")
        return notes

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each draw, up to two past the best. `tier_N` is the chance of N successes or more."""
        names = [f"tier_{tier.successes}" for tier in self._tiers]
        rows = [asdict(one) for one in self._draws]
        return data_frame([row | dict(zip(names, tiers, strict=True)) for row in rows for tiers in [row.pop("tiers")]])

    def plot(self) -> "Figure":
        """Return a bar for each draw's expected gain."""
        from sim7c.companion.charts import gains

        nets = {one.draw: one.net for one in self._draws}
        return gains(nets, self.best.draw, axis="Cards drawn", title=self.title, footnote=" ".join(self.notes))

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return {
            "action": str(self._cost),
            "worth_it": self.worth_it,
            "best": asdict(self.best),
            "draws": [asdict(one) for one in self._draws],
            "tiers": [tier._asdict() for tier in self._tiers],
            "verdict": self.verdict,
            "notes": self.notes,
        }

    def _risks_death(self) -> bool:
        return any(one.death for one in self._draws)

    def __repr__(self) -> str:
        return f"{self.title}\n{self.verdict}"


def hunt_odds(
    action: str,
    *,
    tiers: hunts.Tiers,
    sevens: int = 0,
    bonus: int = 0,
    reductions: int | Iterable[int] = (),
    **table: Unpack[TableOptions],
) -> HuntOdds:
    """Find the draw that gains most cards, for an action such as `"2+/2"` and tiers such as `{2: 6, 4: 9}`.

    A tier gives the cards that the food recovers in all, with at least so many successes.
    """
    cost, effects = parse_cost(action), checked_effects(sevens, bonus, reductions)
    levels, given = hunts.parse_tiers(tiers, cost), given_table(**table)
    most = max(cost.draw, given.position.cards)
    chances = Chances.of(given.position, max_draw=most, sevens=effects.sevens, bonus=effects.bonus)
    draws = hunts.hunt_draws(chances, cost, levels, effects.reductions)
    best = hunts.best_of(draws)
    shown = tuple(one for one in draws if cost.locked or one.draw <= best.draw + _DRAWS_PAST_THE_BEST)
    return HuntOdds(given, effects, best, cost, tuple(levels), shown)


@dataclass(frozen=True, eq=False, repr=False)
class CraftOdds(TableAnswer):
    """What an item saves, against what it costs."""

    _craft: crafts.Craft
    _actions: tuple[Cost, Cost]  # the craft, and the action that the item is for

    @property
    def pays(self) -> bool:
        """Whether its uses save more cards than the craft takes."""
        return self._craft.pays

    @property
    def net(self) -> float | None:
        """The cards saved, less those that the craft takes; None if one of the actions cannot succeed."""
        return self._craft.net

    @property
    def verdict(self) -> str:
        """The answer in words."""
        return odds_words.craft_verdict(self._craft, self._actions[1])

    @property
    def notes(self) -> list[str]:
        """Sentences on what the figures assume."""
        return [
            *super().notes,
            "The uses are drawn from the deck and the pile together. A failure costs only the cards of another try.",
        ]

    @property
    def summary(self) -> "pd.DataFrame":
        """A row each for crafting, and for the action without and with the item."""
        return data_frame(self._rows())

    def plot(self) -> "Figure":
        """Return a bar for the gain after each number of uses; or the verdict, where an action cannot succeed."""
        from sim7c.companion.charts import gains, no_gains

        craft = self._craft
        if craft.cost is None or craft.saving is None:
            return no_gains(self.verdict, title=self.title, footnote=" ".join(self.notes))
        nets = {used: used * craft.saving - craft.cost for used in range(craft.uses + 1)}
        return gains(nets, craft.uses, axis="Uses", title=self.title, footnote=" ".join(self.notes))

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        figures = {name: getattr(self._craft, name) for name in ("pays", "net", "cost", "saving", "uses", "break_even")}
        return {**figures, "draws": self._rows(), "verdict": self.verdict, "notes": self.notes}

    def _rows(self) -> list[dict[str, Any]]:
        craft, (making, used_on) = self._craft, self._actions
        ways = [
            ("crafting", making, craft.crafting),
            ("without the item", used_on, craft.without_item),
            ("with the item", used_on, craft.with_item),
        ]
        return [
            {"way": way, "action": str(cost), "draw": one.draw, "success": one.success, "death": one.death}
            for way, cost, one in ways
        ]

    def _risks_death(self) -> bool:
        return self._craft.crafting.death > 0

    def __repr__(self) -> str:
        return f"{self.title}\n{self.verdict}"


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
    """Say whether it pays to craft, by an action such as `"3+/0"`, an item that will be used `uses` times on another.

    `sevens`, `bonus` and `reductions` are what the item gives. Every draw is the one that `draw_odds` advises.
    """
    costs, item = (parse_cost(action), parse_cost(used_on, "for")), checked_effects(sevens, bonus, reductions)
    uses, confidence = whole_number("uses", uses, 1, limits.USES), checked_confidence(confidence)
    given = given_table(**table)
    return CraftOdds(given, item, crafts.weigh(given.position, *costs, item, uses=uses, confidence=confidence), costs)
