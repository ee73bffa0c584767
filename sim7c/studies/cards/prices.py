"""The price list: what each card is worth in cards to spare, and the cost at which it would be fair.

A card's worth is measured in games where its cost is paid, so it is a net worth. A cost is *fair* if one copy of the
card is then worth as much as one copy of the typical card that has a cost. The typical worth is a trimmed mean over
a few *reference* cards, which are the same whichever cards are priced.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, median

from sim7c import limits
from sim7c.content.paths import dotted
from sim7c.content.places import source_of
from sim7c.report import CellRow, figure
from sim7c.runner import Budget, Variant
from sim7c.stats import Z_95, Estimate, Unit, bonferroni_z
from sim7c.studies.cards.fair_costs import fair_cost, worths_by_cost
from sim7c.studies.cards.rough_margins import RoughMargins
from sim7c.studies.cards.subjects import Subject
from sim7c.studies.cards.valuation import LEADERS, SELDOM, Trial, Usage, Valuation, largest_first
from sim7c.studies.common import Margins

# If fewer cards than this have a cost, there are too few to compare, and no price is judged.
_FEWEST_PEERS = 3
# Cards are priced against the typical worth of at most this many commonly used cards.
_REFERENCE_CARDS = 9
# By default, the games played for each card that defines the typical worth, and for each cost that is tried on a
# mispriced card.
_REFERENCE_GAMES, _COST_GAMES = 1200, 4000
# The most different costs that are played in the search for the fair cost of a card that seems mispriced. Any other
# card is played at no more than one other cost.
_MOST_TRIES = 4
_HIGHEST_COST = 9  # the highest cost that is tried, or 3 more than the card's own if that is higher
# A card is flagged as mispriced only if its worth differs from the typical card's by at least this factor, and by at
# least this number of cards.
_LEAST_RATIO, _LEAST_CARDS = 2.0, 0.5
# The labels for a card that is worth far more, or far less, than the typical one.
FLAGS = {1: "too cheap", -1: "too dear"}
_LEAST_COST = 2  # a mispriced card's cost differs from its fair cost by at least this much


class PriceRow(CellRow):
    """One card of the price list.

    Attributes:
        worth: The cards to spare that are lost when all of its copies lose their effect.
        each: The worth of one copy.
        path: The path of the card's cost in the content, if it has a cost.
        source: The file and the line at which the cost, or else the card, is defined.
        fair_cost: The cost at which one copy would be worth as much as the typical card, if there is such a cost.
        flag: One of `FLAGS` if the cost is far too low or too high, or else an empty text.
    """

    subject: Subject
    games: int
    worth: Estimate = figure()
    each: float | None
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


def price_list(
    valuation: Valuation, in_the_box: Sequence[Subject], scale: Margins
) -> tuple[list[PriceRow], float | None]:
    """Measure the worth and the fair cost of each card in `valuation`, and send the rows so far as progress updates.

    Args:
        valuation: The cards to price.
        in_the_box: All the cards and characters that can be valued, from which the reference cards are chosen.
        scale: The object with which `valuation` measures the cards to spare.

    Returns:
        A row for each card, starting with the most valuable copy; and the worth of one copy of the typical card, or
        None if too few cards have a cost. There are no rows if the unedited game's cards to spare cannot be measured.
    """
    if not scale.value(valuation.unchanged).known:
        return [], None
    rows, rounds, progress = dict[str, PriceRow](), valuation.rounds, scale.runner.progress

    def update(subjects: Iterable[Subject]) -> None:
        rows.update({subject.card: _row(valuation, scale, subject) for subject in subjects})
        progress.publish("cards", valuation.cell.key, lambda: _by_worth(rows.values()))

    def doubtful(is_in_doubt: Callable[[PriceRow], bool]) -> list[Trial]:
        update(row.subject for row in list(rows.values()) if valuation.worth(row.subject).games != row.games)
        ranked = _by_worth(rows.values())
        return [Trial.of_worth(row.subject) for row in (*ranked[:LEADERS], *filter(is_in_doubt, ranked))]

    valuation.play_worths(lambda batch: update(filter(valuation.on_price_list, batch)))
    reference = _reference(valuation, in_the_box)
    as_printed = [(subject, subject.base) for subject in reference]
    typical = _typical_worth(_careful_worths(valuation, scale, as_printed, _REFERENCE_GAMES))
    rounds.settle(partial(doubtful, lambda row: _is_atypical(row, typical)), 2)
    rounds.settle(partial(doubtful, lambda row: False))
    if typical is None:
        return _by_worth(rows.values()), None
    usual_slope = median(valuation.times_paid(subject) / subject.copies for subject in reference)
    z, judged = bonferroni_z(len(rows)), list[PriceRow]()
    judge = partial(_with_fair_cost, valuation, scale, typical, usual_slope, z)
    for row in map(judge, progress.each(list(rows.values()))):
        if row.flag:
            rounds.settle(partial(list, [Trial.of_worth(row.subject)]))
        judged.append(judge(_row(valuation, scale, row.subject)) if row.flag else row)
    return _by_worth(judged), typical


def per_copy(worth: Estimate, subject: Subject) -> Estimate:
    """Return the worth of all copies of a card, and its interval, divided by the number of copies."""
    copies = subject.copies
    return replace(worth, value=worth.value / copies, low=worth.low / copies, high=worth.high / copies)


def _reference(valuation: Valuation, in_the_box: Sequence[Subject]) -> list[Subject]:
    """Return the cards whose worths define the "typical card", with which all other cards are compared.

    They are the cards of the unedited game whose cost is paid most often. The common Skill cards come first, since
    every curse has them. A card that the party hardly ever pays for is left out if there are enough others.
    """
    peers = [
        subject
        for subject in in_the_box
        if subject.has_judged_cost and subject.base == valuation.unchanged and valuation.on_price_list(subject)
    ]
    peers.sort(key=lambda subject: (subject.kind != "skill" or bool(subject.owner), -valuation.times_paid(subject)))
    paid = [subject for subject in peers if valuation.times_paid(subject) >= SELDOM]
    return next((cards[:_REFERENCE_CARDS] for cards in (paid, peers) if len(cards) >= _FEWEST_PEERS), [])


def _careful_worths(
    valuation: Valuation, scale: Margins, cards: Sequence[tuple[Subject, Variant]], games: int
) -> list[Estimate]:
    """Measure the worth of one copy of some cards, each in a given version of the game, which may change its cost.

    These worths decide the fair costs. Unless the user gave a budget, each card therefore plays `games` new games. No
    two cards share those games, so that their sampling errors tend to cancel in a mean.
    """
    pairs = [
        (valuation.held(variant, subject.base), valuation.held(subject.blank, subject.base))
        for subject, variant in cards
    ]
    measuring, budget = scale, valuation.rounds.budgets[-1]
    if isinstance(scale, RoughMargins):
        measuring, budget = scale.on_fresh_games, Budget(games)
        pairs = [
            (replace(variant, first_game=place * games), replace(blank, first_game=place * games))
            for place, (variant, blank) in enumerate(pairs)
        ]
    measuring.play_against([(blank, variant) for variant, blank in pairs], budget)
    return [
        per_copy(-cards_gained(measuring, blank, variant), subject)
        for (subject, _), (variant, blank) in zip(cards, pairs, strict=True)
    ]


def _worth(valuation: Valuation, scale: Margins, subject: Subject, z: float = Z_95) -> Estimate:
    """Return how many fewer cards the party has to spare without a card's effect, from games already played."""
    return -cards_gained(scale, *valuation.as_played(subject.blank, subject.base), z)


def _row(valuation: Valuation, scale: Margins, subject: Subject) -> PriceRow:
    """Return the price list's row for a card whose worth has been measured. Its fair cost is filled in later."""
    worth = _worth(valuation, scale, subject)
    return PriceRow(
        cell=valuation.cell.key,
        subject=subject,
        worth=worth,
        games=worth.games,
        each=worth.value / subject.copies if worth.known else None,
        path=dotted(subject.cost_keys) or None,
        source=source_of(valuation.cell.scenario.provenance, subject.cost_keys or ("cards", subject.card)),
        usage=valuation.usage(subject),
    )


def _by_worth(rows: Iterable[PriceRow]) -> list[PriceRow]:
    return sorted(rows, key=lambda row: largest_first(per_copy(row.worth, row.subject)))


def _typical_worth(reference: Sequence[Estimate]) -> float | None:
    """Return the mean worth of one copy of the reference cards, or None if too few of them have a known worth.

    The highest and the lowest quarter are left out, so that a mispriced card hardly moves the result.
    """
    worths = sorted(worth.value for worth in reference if worth.known)
    trimmed = (len(worths) + 1) // 4
    return max(fmean(worths[trimmed:-trimmed]), 0.0) if len(worths) >= _FEWEST_PEERS else None


def _side(worth: Estimate, typical: float) -> int:
    """Return 1 if the interval of one copy's worth lies far above the typical worth, -1 if far below, or else 0."""
    above = worth.low > max(typical * _LEAST_RATIO, typical + _LEAST_CARDS)
    return int(above) - int(worth.high < min(typical / _LEAST_RATIO, typical - _LEAST_CARDS))


def _is_atypical(row: PriceRow, typical: float | None) -> bool:
    """Return whether one copy of a card is worth significantly more or less than `typical`, the typical card's worth.

    The result is False for a card whose cost is not judged, such as food or an Advanced Skill.
    """
    worth = per_copy(row.worth, row.subject)
    return typical is not None and row.subject.has_judged_cost and (worth.low > typical or worth.high < typical)


def _with_fair_cost(
    valuation: Valuation, scale: Margins, typical: float, usual_slope: float, joint_z: float, row: PriceRow
) -> PriceRow:
    """Return a card's row with its fair cost and its flag filled in.

    The row is unchanged if the card's cost is not judged. It is also unchanged if other costs were tried and the card
    is worth less than half of `typical` at all of them.

    Args:
        valuation: The valuation that has played the card's worth.
        scale: The object with which `valuation` measures the cards to spare.
        typical: The worth of one copy of the typical card.
        usual_slope: How often the cost of one copy of a reference card is paid in a game.
        joint_z: The half-width, in standard errors, of intervals that hold for all the cards simultaneously.
        row: The card's row.
    """
    subject, own, worth = row.subject, row.subject.cost or 0, per_copy(row.worth, row.subject)
    if not subject.has_judged_cost or not worth.known:
        return row
    side = _side(per_copy(_worth(valuation, scale, subject, joint_z), subject), typical)

    def play(cost: int) -> float:
        variant = subject.repriced(cost - own)
        assert variant
        if side:
            (at_cost,) = _careful_worths(valuation, scale, [(subject, variant)], _COST_GAMES)
            return at_cost.value if at_cost.known else worth.value
        valuation.rounds.reach([Trial(variant, subject.base)], 2)
        change = per_copy(cards_gained(scale, *valuation.as_played(variant, subject.base)), subject)
        return worth.value + (change.value if change.known else 0.0)

    # Estimate what one card less of cost gains. A weak card is seldom played now, but would be played more often if it
    # were cheaper, so assume that it gains at least as much as a usual card.
    slope = max(valuation.times_paid(subject) / subject.copies, usual_slope if worth.value < typical else 0)
    tries = _MOST_TRIES if side else int(_is_atypical(row, typical))
    highest = min(max(_HIGHEST_COST, own + 3), limits.COST)
    worths = worths_by_cost(own, worth.value, typical, slope, highest=highest, tries=tries, play=play)
    if tries and max(worths.values()) < typical / _LEAST_RATIO:
        return row
    fair = fair_cost(worths, own, typical, interpolate=not side)
    return replace(row, fair_cost=fair, flag=FLAGS[side] if side * (fair - own) >= _LEAST_COST else "")
