"""Measuring how much difficulty each action of a curse adds.

An action's difficulty is the gain in win rate, or in margin, when the action is edited to cost no cards, need no
successes and do no harm. The margin is the strain (cards discarded by force for every 100 drawn) at which half of the
games are won.
"""

from dataclasses import replace

from sim7c.content import survey
from sim7c.content.paths import dotted
from sim7c.report import CellRow, figure
from sim7c.runner import LOST, Labels, Variant
from sim7c.stats import Estimate
from sim7c.studies.cards.valuation import LEADERS, Trial, Valuation, largest_first
from sim7c.studies.common import Harms
from sim7c.studies.common.held_ways import lies_on_the_map
from sim7c.studies.difficulty.costs import RANKING_GAMES, estimate_costs


class DifficultyRow(CellRow):
    """How much difficulty one action adds.

    Attributes:
        action: The action's path in the content.
        taken: The number of times that it is taken in an average game.
        failed: The share of those times that it fails, or None if it was never taken.
        cards: The cards that are drawn for it, or discarded by its effects, in an average game.
        difficulty: The win rate or margin that is gained when the action costs no cards, needs no successes and does no
            harm. It is unknown if the action is never taken, or was skipped because other actions matter more.
    """

    action: str
    name: str
    type: str
    cost: int
    need: int
    taken: float
    failed: float | None
    cards: float
    games: int
    difficulty: Estimate = figure()


def measure_actions(valuation: Valuation, only: set[str] | None) -> list[DifficultyRow]:
    """Measure each action that the party takes, and return a row for every action, starting with the hardest.

    If `only` is given, just the actions of the cards and characters with those IDs are included. If the games are
    played in several rounds, only the actions that are likely to add most difficulty are measured.
    """
    cell, unchanged, harms = valuation.cell, valuation.unchanged, Harms(Variant(valuation.cell))
    labels, tally = Labels.of(unchanged.unplanned()), valuation.scale.runner.tally(unchanged)
    in_content = {
        dotted(placed.keys): placed
        for placed in survey.actions(cell.scenario.content)
        if only is None or (placed.keys[0] in ("cards", "characters") and placed.keys[1] in only)
    }
    actions = {index: in_content[path] for index, path in enumerate(labels.actions) if path in in_content}
    freed = {index: _freed(unchanged, placed, harms) for index, placed in actions.items()}
    taken = tally.statistic("actions.taken", len(labels.actions))
    trials = {
        index: Trial(variant, unchanged, _is_on_the_map(actions[index]))
        for index, variant in freed.items()
        if taken[index] and variant
    }
    is_screened = len(valuation.rounds.budgets) > 1 and len(trials) > 2 * LEADERS
    played = _likely_hardest(valuation, {index: actions[index] for index in trials}, harms) if is_screened else trials
    valuation.screen([trials[index] for index in sorted(played)], float)
    taken, failed, drawn, discarded = (
        tally.statistic(f"actions.{name}", len(labels.actions)).tolist()
        for name in ("taken", "failed", "drawn", "discarded")
    )
    zero = replace(valuation.scale.unmeasured, value=0.0, cards=0.0).exact()
    rows = [
        DifficultyRow(
            cell=cell.key,
            action=labels.actions[index],
            name=labels.action_names[index],
            type=labels.action_types[index],
            cost=placed.action.cost_for(cell.players),
            need=placed.action.need_for(cell.players),
            taken=taken[index] / tally.games,
            failed=failed[index] / taken[index] if taken[index] else None,
            cards=(drawn[index] + discarded[index]) / tally.games,
            difficulty=(difficulty := valuation.difference(freed[index], unchanged) if freed[index] else zero),
            games=difficulty.games,
        )
        for index, placed in actions.items()
    ]
    rows.sort(key=lambda row: largest_first(row.difficulty))
    valuation.scale.runner.progress.publish("actions", cell.key, lambda: rows)
    return rows


def _likely_hardest(valuation: Valuation, actions: dict[int, survey.PlacedAction], harms: Harms) -> set[int]:
    """Return the actions that probably add the most difficulty, as indices, so that only those need be played.

    An action is chosen if making it free has a large estimated gain, if its effects do much harm, or if many games are
    lost during it.
    """
    scale, unchanged = valuation.scale, valuation.unchanged
    paths, tally = Labels.of(unchanged.unplanned()).actions, scale.runner.tally(unchanged)
    costs = estimate_costs(scale.runner, scale.most_sensitive(unchanged), RANKING_GAMES)
    gains, taken = {row.action: row.free_estimate for row in costs}, tally.statistic("actions.taken", len(paths))
    lost = dict(enumerate(tally.histogram("action", LOST).tolist()))

    def harm(index: int) -> float:
        placed = actions[index]
        removals = harms.removals((*placed.keys, "success"), placed.action.success)
        return int(taken[index]) * sum(cards for _, _, cards in removals)

    by_gain = sorted(actions, key=lambda index: (-gains.get(paths[index], 0), -taken[index]))
    by_harm = sorted(filter(harm, actions), key=harm, reverse=True)
    by_losses = sorted(filter(lost.get, actions), key=lost.__getitem__, reverse=True)
    return {*by_gain[: 2 * LEADERS], *by_harm[: LEADERS // 2], *by_losses[: LEADERS // 2]}


def _is_on_the_map(placed: survey.PlacedAction) -> bool:
    """Return whether an action explores an area, or is printed on a card of the map or on one that is found there."""
    return lies_on_the_map(placed.card) if placed.card else placed.keys[0] == "areas"


def _freed(unchanged: Variant, placed: survey.PlacedAction, harms: Harms) -> Variant | None:
    """Return the `unchanged` game edited so that an action costs no cards, needs no successes and does no harm.

    Returns None if the action is like that already.
    """
    path, action = dotted(placed.keys), placed.action
    edits = [f"{path}.cost=0", f"{path}.need=0"] if action.cost or action.need else []
    edits += [edit for _, edit, _ in harms.removals((*placed.keys, "success"), action.success)]
    return unchanged.edited(*edits) if edits else None
