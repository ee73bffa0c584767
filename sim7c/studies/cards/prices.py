"""The price list: what each card is worth in cards, beside its cost, and the cost at which it would be fair.

A card's net worth is the cards to spare that are lost without its effect, so what is paid for it is taken off. A
cost is fair if one copy is then worth as much as one of the typical card that has a cost.
"""

from collections.abc import Iterator
from statistics import median
from typing import Any

from sim7c.content.language.schema import Card
from sim7c.content.places import source_of
from sim7c.runner import Budget, CellSpec
from sim7c.runner.pairs import joint_z
from sim7c.runner.trials import Trial, Trials
from sim7c.stats.intervals import Z
from sim7c.studies.cards.subjects import DEALT, Subject, Subjects
from sim7c.studies.cards.worth import usage_of
from sim7c.studies.common import Margins
from sim7c.studies.common.scales import Measure

Row = dict[str, Any]

FEWEST_PEERS = 3  # priced cards, below which none is typical
_HIGHEST = 9  # cost that is tried, unless the card's own is within 3 of it
_TIMES, _LEAST_GAP, _LEAST_STEPS = 2.0, 0.5, 2  # a mispriced card is this far from typical: in ratio, cards and cost


class PriceList:
    """The cards of one cell that can be dealt, bought or found as items."""

    def __init__(self, spec: CellSpec, only: set[str] | None) -> None:
        subjects = Subjects(spec)
        self.base, self.scale, self._spec = subjects.base, Margins(), spec
        self.subjects = [one for one in subjects.named(only) if one.kind in DEALT]
        self._at_cost: dict[tuple[str, int], Trial] = {}

    def play(self, trials: Trials, budget: Budget) -> None:
        """Value every card, and search for the fair costs. Nothing is valued if the game has no margin."""
        scale = self.scale
        scale.play(trials, [self.base], budget)
        if not scale.value(self.base).known:
            self.subjects = []
        scale.play_as_they_are(trials, [one.base for one in self.subjects], budget)
        self.subjects = [one for one in self.subjects if one.kind != "item" or usage_of(one, trials)["kept"]]
        scale.play_against(trials, {one.blank: one.base for one in self.subjects}, budget)
        searches = {one.id: (one, self._fair_search(one)) for one in self._priced} if self.typical is not None else {}
        while wanted := [(one, cost) for one, search in searches.values() if (cost := next(search, None)) is not None]:
            for one, cost in wanted:
                self._at_cost[one.id, cost] = Trial(self._spec, (*one.base.changes, f"{one.cost_path}={cost}"))
            scale.play_against(trials, {self._at_cost[one.id, cost]: one.base for one, cost in wanted}, budget)

    @property
    def typical(self) -> float | None:
        """The median net worth of one copy of a priced card that is of use here; None if they are too few."""
        useful = [one for one in self._priced if self.worth(one).low > 0]
        worths = [self._each(one, one.cost) for one in (useful if len(useful) >= FEWEST_PEERS else self._priced)]
        return max(median(worths), 0.0) if len(worths) >= FEWEST_PEERS else None

    def worth(self, subject: Subject, z: float = Z) -> Measure:
        """Return the net worth of all copies, in cards."""
        return cards_gained(self.scale, subject.blank, subject.base, z).negated()

    def rows(self, trials: Trials) -> list[Row]:
        """Return a row for each card, the most valuable copy first."""
        rows, typical, z = [], self.typical, joint_z(len(self.subjects))
        for one in self.subjects:
            worth, copies = self.worth(one), _copies(one)
            fair = self._fair_cost(one) if typical is not None and one in self._priced else None
            keys = one.cost_keys or ("cards", one.id)
            row = {"card": one.id, "name": one.printed.name or one.id, "kind": one.kind, "copies": copies}
            row |= {"stand_in": one.printed.stand_in, "games": worth.games, **worth.columns("worth")}
            row |= {"each": worth.value / copies if worth.known else None, "cost": one.cost, "fair_cost": fair}
            row |= {"path": one.cost_path or None, "source": source_of(self._spec.scenario.provenance, keys)}
            rows.append(row | usage_of(one, trials) | {"flag": self._flag(one, fair, z) if fair is not None else ""})
        return sorted(rows, key=lambda row: -(row["each"] if row["each"] is not None else float("inf")))

    @property
    def _priced(self) -> list[Subject]:
        """An Advanced Skill is valued as if it were learned, so its price has no part in its worth. Food has none."""
        return [
            one
            for one in self.subjects
            if one.cost is not None and one.kind != "advanced" and not _is_food(one) and self.worth(one).known
        ]

    def _each(self, subject: Subject, cost: int | None) -> float:
        """Return the net worth of one copy at its own cost, or at another that was played."""
        worth = self.worth(subject).value
        if cost is not None and cost != subject.cost:
            change = cards_gained(self.scale, self._at_cost[subject.id, cost], subject.base)
            worth += change.value if change.known else 0.0
        return worth / _copies(subject)

    def _fair_search(self, subject: Subject) -> Iterator[int]:
        """Yield the costs to play, by bisection. A card whose worth may be the typical one is fair as it is."""
        typical, worth, cost = self.typical or 0.0, self.worth(subject), subject.cost or 0
        if worth.low <= typical * _copies(subject) <= worth.high:
            return
        low, high = (cost, max(_HIGHEST, cost + 3) + 1) if self._each(subject, cost) > typical else (-1, cost)
        while high - low > 1:
            middle = (low + high) // 2
            yield middle
            low, high = (middle, high) if self._each(subject, middle) > typical + _LEAST_GAP / 10 else (low, middle)

    def _fair_cost(self, subject: Subject) -> int | None:
        """None if no cost makes it worth half of the typical card."""
        typical, own = self.typical or 0.0, subject.cost or 0
        costs = [own, *(cost for name, cost in self._at_cost if name == subject.id)]
        fair = min(costs, key=lambda cost: (round(abs(self._each(subject, cost) - typical), 1), abs(cost - own)))
        return fair if max(self._each(subject, cost) for cost in costs) >= typical / _TIMES else None

    def _flag(self, subject: Subject, fair: int, z: float) -> str:
        typical, worth, steps = self.typical or 0.0, self.worth(subject, z), fair - (subject.cost or 0)
        low, high = worth.low / _copies(subject), worth.high / _copies(subject)
        if steps >= _LEAST_STEPS and low > max(_TIMES * typical, typical + _LEAST_GAP):
            return "too cheap"
        return "too dear" if steps <= -_LEAST_STEPS and high < min(typical / _TIMES, typical - _LEAST_GAP) else ""


def cards_gained(scale: Margins, variant: Trial, base: Trial, z: float = Z) -> Measure:
    """Return how many more cards a variant has to spare than its base. Unlike margins, these add up."""
    found = scale.difference(variant, base, z)
    if not found.known:
        return found
    before, after = scale.sides(variant, base)
    gain, factor = (
        (after.cards or 0.0) - (before.cards or 0.0),
        max(one.cards_per_point or 0.0 for one in (before, after)),
    )
    low, high = (gain + factor * (end - found.value) for end in (found.low, found.high))
    return Measure(found.games, gain, low, high, factor**2 * found.variance)


def _is_food(subject: Subject) -> bool:
    return subject.kind == "item" and any((one.type or name) == "eat" for name, one in subject.printed.actions.items())


def _copies(subject: Subject) -> int:
    return subject.printed.copies if isinstance(subject.printed, Card) else 1
