"""The price list: what each card is worth in cards to spare, and the cost at which it would be fair.

A card's worth is measured in games where its cost is paid, so it is a net worth. A cost is *fair* if one copy of the
card is then worth as much as one copy of the typical card that has a cost.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from sim7c import limits
from sim7c.content.paths import dotted
from sim7c.content.places import source_of
from sim7c.report import CellRow, figure, unreported
from sim7c.runner import Budget, Variant
from sim7c.stats import Z_95, Estimate, Unit, bonferroni_z
from sim7c.studies.cards.subjects import Subject
from sim7c.studies.cards.valuation import Usage, Valuation, largest_first
from sim7c.studies.common import Margins

_FEWEST_PEERS = 3  # with fewer cards that have a cost, no card counts as typical
_HIGHEST_COST = 9  # the highest cost that is tried, or 3 more than the card's own if that is higher
# A card is flagged as mispriced only if its worth differs from the median card's by at least this factor, and by at
# least this number of cards.
_LEAST_RATIO, _LEAST_CARDS = 2.0, 0.5
_LEAST_COST = 2  # a mispriced card's cost differs from its fair cost by at least this much


@dataclass(frozen=True, kw_only=True)
class PriceRow(CellRow):
    """One card of the price list.

    Attributes:
        worth: The cards to spare that are lost when all of its copies lose their effect.
        each: The worth of one copy.
        joint: The worth with a Bonferroni interval, so that the intervals of all the cards hold simultaneously.
        path: The path of the card's cost in the content, if it has a cost.
        source: The file and the line at which the cost, or else the card, is defined.
        fair_cost: The cost at which one copy would be worth as much as the typical card, if there is such a cost.
        flag: "too cheap", "too dear", or an empty text.
    """

    subject: Subject
    games: int
    worth: Estimate = figure()
    each: float | None
    joint: Estimate = unreported()
    path: str | None
    source: str
    usage: Usage
    fair_cost: int | None = None
    flag: str = ""


def cards_gained(scale: Margins, variant: Variant, baseline: Variant, z: float = Z_95) -> Estimate:
    """Return how many more cards the party has to spare in an edited game (`variant`) than in its baseline.

    Cards to spare are the margin converted into cards. The margin is the strain (cards discarded by force for every 100
    drawn) at which half of the games are won. Differences in cards can be added up, unlike those in margin.

    The interval is that of the difference in margin, multiplied by the larger of the two games' conversion factors.
    """
    points = scale.difference(variant, baseline, z)
    if points.cards is None:
        return replace(points, unit=Unit.COUNT)
    cards_per_point = max(margin.cards_per_point for margin in scale.margins(variant, baseline))
    low, high = (points.cards + cards_per_point * (end - points.value) for end in (points.low, points.high))
    return Estimate(Unit.COUNT, points.cards, low, high, points.games, cards_per_point**2 * points.variance)


def price_list(valuation: Valuation, scale: Margins, budget: Budget) -> tuple[list[PriceRow], float | None]:
    """Measure the worth and the fair cost of each card. `scale` must be the scale of the valuation.

    Returns:
        A row for each card, starting with the most valuable copy; and the worth of one copy of the typical card, or
        None if too few cards have a cost. There are no rows if the unchanged cell has no margin.
    """
    listed = filter(valuation.on_price_list, valuation.subjects) if scale.value(valuation.unchanged).known else ()
    valuation.play_worths(subjects := list(listed), budget)
    pairs = [valuation.as_played(subject.blank, subject.base) for subject in subjects]
    rows = [
        PriceRow(
            cell=valuation.cell.key,
            subject=subject,
            worth=(worth := -cards_gained(scale, *pair)),
            games=worth.games,
            each=worth.value / subject.copies if worth.known else None,
            joint=-cards_gained(scale, *pair, bonferroni_z(len(subjects))),
            path=dotted(subject.cost_keys) or None,
            source=source_of(valuation.cell.scenario.provenance, subject.cost_keys or ("cards", subject.card)),
            usage=valuation.usage(subject),
        )
        for subject, pair in zip(subjects, pairs, strict=True)
    ]
    if (typical := _typical_worth(rows)) is not None:
        rows = [
            _with_fair_cost(row, typical, scale, budget) if _is_peer(row) else row
            for row in scale.runner.progress.each(rows)
        ]
    return sorted(rows, key=lambda row: largest_first(per_copy(row.worth, row.subject))), typical


def per_copy(worth: Estimate, subject: Subject) -> Estimate:
    """Return the worth of all copies of a card, and its interval, divided by the number of copies."""
    copies = subject.copies
    return replace(worth, value=worth.value / copies, low=worth.low / copies, high=worth.high / copies)


def _is_peer(row: PriceRow) -> bool:
    """Return whether a card's cost is compared with those of other cards to find a fair cost.

    That is so for a measured card that has a cost, unless it is food or an Advanced Skill.
    """
    subject, actions = row.subject, row.subject.printed.actions
    is_food = subject.kind == "item" and any((action.type or name) == "eat" for name, action in actions.items())
    return subject.cost is not None and subject.kind != "advanced" and not is_food and row.worth.known


def _typical_worth(rows: Sequence[PriceRow]) -> float | None:
    """Return the median worth of one copy among the cards that have a cost, or None if there are too few.

    Food and Advanced Skills are left out. If enough cards have a worth significantly above zero, only they count.
    """
    peers = [per_copy(row.worth, row.subject) for row in rows if _is_peer(row)]
    useful = [worth for worth in peers if worth.low > 0]
    worths = [worth.value for worth in (useful if len(useful) >= _FEWEST_PEERS else peers)]
    return max(median(worths), 0.0) if len(worths) >= _FEWEST_PEERS else None


def _with_fair_cost(row: PriceRow, typical: float, scale: Margins, budget: Budget) -> PriceRow:
    """Return a card's row with its fair cost filled in, and with a flag if its real cost is far from that.

    The fair cost is the one at which a copy is worth `typical`, the median worth of a card. The row is returned
    unchanged if the card is worth less than half of that at every cost tried.
    """
    worths, own = _worths_by_cost(row, typical, scale, budget), row.subject.cost or 0
    if max(worths.values()) < typical / _LEAST_RATIO:
        return row
    fair = min(worths, key=lambda cost: (round(abs(worths[cost] - typical), 1), abs(cost - own)))
    joint = per_copy(row.joint, row.subject)
    too_cheap = fair >= own + _LEAST_COST and joint.low > max(typical * _LEAST_RATIO, typical + _LEAST_CARDS)
    too_dear = fair <= own - _LEAST_COST and joint.high < min(typical / _LEAST_RATIO, typical - _LEAST_CARDS)
    return replace(row, fair_cost=fair, flag="too cheap" if too_cheap else "too dear" if too_dear else "")


def _worths_by_cost(row: PriceRow, typical: float, scale: Margins, budget: Budget) -> dict[int, float]:
    """Search by bisection for the cost that gives the `typical` worth. Returns one copy's worth at each cost tried."""
    subject, own, worth = row.subject, row.subject.cost or 0, per_copy(row.worth, row.subject)
    worths = {own: worth.value}
    # Set the exclusive bounds of the costs to search. If the confidence interval of the card's worth includes the
    # typical worth, both bounds are the card's own cost, so nothing is tried.
    low = -1 if worth.high < typical else own
    high = min(max(_HIGHEST_COST, own + 3), limits.COST) + 1 if worth.low > typical else own
    while high - low > 1:
        cost = (low + high) // 2
        scale.play_against([(variant := subject.base.edited(f"{row.path}={cost}"), subject.base)], budget)
        change = per_copy(cards_gained(scale, variant, subject.base), subject)
        worths[cost] = worth.value + (change.value if change.known else 0.0)
        low, high = (cost, high) if worths[cost] > typical + _LEAST_CARDS / 10 else (low, cost)
    return worths
