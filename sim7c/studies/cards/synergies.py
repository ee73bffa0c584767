"""Pairs of cards that are worth more, or less, together than apart.

A pair's interaction is what the one is worth while the other has its effect, less what it is worth while the other has
none. Likely pairs are screened on few games. The strongest then play fresh ones, so that the luck which chose them is
not in their figures.
"""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from sim7c.content.language.modifiers import parse_modifier
from sim7c.runner import Budget
from sim7c.runner.pairs import joint_z
from sim7c.runner.trials import Trial, Trials
from sim7c.stats.intervals import Z
from sim7c.studies.cards.prices import PriceList, cards_gained
from sim7c.studies.cards.subjects import Subject
from sim7c.studies.cards.worth import usage_of
from sim7c.studies.common import Margins
from sim7c.studies.common.scales import Measure

Row = dict[str, Any]
Pair = tuple[Subject, Subject]

_STRONGEST, _BUSIEST = 7, 3  # cards of which every two are paired
_MOST_PAIRS, FINALISTS = 60, 8
# An interaction that matters: in cards, and as a share of the most that the lesser card is worth. Any two cards compete
# a little, since only one is kept from each draw.
_LEAST_CARDS, _LEAST_SHARE = 0.5, 0.5


def rows(prices: PriceList, trials: Trials, budget: Budget) -> list[Row]:
    """Return a row for each of the strongest pairs, from the greatest synergy to the greatest redundancy."""
    pairs, games = _likely_pairs(prices, trials), prices.scale.games(budget)
    trials.expected = trials.played + prices.scale.cost(Budget(games)) * (len(pairs) // 2 + 4 * FINALISTS)
    if len(pairs) > FINALISTS:
        rough = _interactions(pairs, trials, Budget(max(games // 3, 1)), first=0)
        order = sorted(
            rough, key=lambda place: -abs(rough[place][0].value) / math.sqrt(rough[place][0].variance + 0.01)
        )
        pairs = [pairs[place] for place in order[:FINALISTS]]
    found, z, table = _interactions(pairs, trials, Budget(games), first=games), joint_z(len(pairs)), []
    for place, (gap, together, apart) in found.items():
        one, other = pairs[place]
        others = prices.worth(other).value
        lesser = min(max(abs(together), abs(apart)), max(abs(others), abs(others - gap.value)))
        matters = abs(gap.value) > max(z * math.sqrt(gap.variance), _LEAST_CARDS, _LEAST_SHARE * lesser)
        table.append(
            {
                "card": one.id,
                "other": other.id,
                "name": f"{one.printed.name or one.id} + {other.printed.name or other.id}",
                "games": gap.games,
                **gap.columns("interaction"),
                "with_other": together,
                "without_other": apart,
                "flag": "" if not matters else "synergy" if gap.value > 0 else "redundancy",
            }
        )
    return sorted(table, key=lambda row: -row["interaction"])


def _likely_pairs(prices: PriceList, trials: Trials) -> list[Pair]:
    """Pair the cards that are worth most or used most, and then those in use that help the same type of action.

    Each card of a synergy is worth much, as it takes the other's worth with it. Each of a redundant pair is used.
    """
    cards = [one for one in prices.subjects if prices.worth(one).known]
    usage = {one.id: usage_of(one, trials) for one in cards}
    strongest = sorted(cards, key=lambda one: -prices.worth(one).value)
    busiest = sorted(cards, key=lambda one: -usage[one.id]["used"])
    leading = {one.id for one in strongest[:_STRONGEST] + busiest[:_BUSIEST]}
    types = {one.id: {kind for text in one.printed.effects for kind in parse_modifier(text).types} for one in cards}
    pairs = [pair for pair in combinations(strongest, 2) if _can_meet(*pair)]
    first = [pair for pair in pairs if all(one.id in leading for one in pair)]
    alike = [(a, b) for a, b in pairs if types[a.id] & types[b.id] and not {a.id, b.id} <= leading]
    alike.sort(key=lambda pair: -min(usage[one.id]["used"] for one in pair))
    return (first + [pair for pair in alike if all(usage[one.id]["used"] for one in pair)])[:_MOST_PAIRS]


def _can_meet(one: Subject, other: Subject) -> bool:
    """Whether both can be valued in one game: not if each needs another character in the last seat."""
    seatings = {
        change for card in (one, other) for change in card.base.changes if change.startswith("rules.characters")
    }
    return len(seatings) < 2


def _interactions(
    pairs: Sequence[Pair], trials: Trials, budget: Budget, *, first: int
) -> dict[int, tuple[Measure, float, float]]:
    """Return, by each pair's place, its interaction and the first card's worth with and without the other, in cards."""
    scale, versions = Margins(), dict[frozenset[str], Trial]()

    def version(*parts: Trial) -> Trial:
        changes = tuple(dict.fromkeys(change for part in parts for change in part.changes))
        return versions.setdefault(frozenset(changes), Trial(parts[0].spec, changes, first))

    corners = [
        [version(a, b) for b in (other.base, other.blank) for a in (one.base, one.blank)] for one, other in pairs
    ]
    for side in (0, 2):
        for batch in _with_distinct_variants([(own[side + 1], own[side]) for own in corners]):
            scale.play_against(trials, batch, budget)
    found = {}
    for place, (both, without_one, without_other, neither) in enumerate(corners):
        together = cards_gained(scale, without_one, both).negated()
        apart = cards_gained(scale, neither, without_other).negated()
        if together.known and apart.known:  # the games of the two are correlated, so the sum errs on the wide side
            gap, variance = together.value - apart.value, together.variance + apart.variance
            reach = Z * math.sqrt(variance)
            found[place] = Measure(together.games, gap, gap - reach, gap + reach, variance), together.value, apart.value
    return found


def _with_distinct_variants(pairs: Sequence[tuple[Trial, Trial]]) -> list[dict[Trial, Trial]]:
    """Split pairs of a variant and its base into batches in which no variant has two bases."""
    batches: list[dict[Trial, Trial]] = []
    for variant, base in pairs:
        batch = next((one for one in batches if one.get(variant, base) is base), None)
        if batch is None:
            batches.append(batch := {})
        batch[variant] = base
    return batches
