"""Finding the cards whose real values are most worth typing in, because their guessed values move the result most.

A card's *swing* is the win rate or margin with its assumed values at their easiest, minus that at their hardest.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c.cancellation import cancellable
from sim7c.content import paths
from sim7c.content.assumptions import Assumption
from sim7c.content.ranges import more_is_harder
from sim7c.content.standins import assumptions_in_play
from sim7c.report import Row, figure, unreported
from sim7c.runner import Budget, CellSpec, Keep, Variant
from sim7c.stats import Estimate
from sim7c.studies.common import Scale
from sim7c.studies.robust.worlds import edit

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

# The most cards whose guessed values are tested in the rough first round, and the most that are then measured in full.
_SCREENED, _FINALISTS = 48, 12
_LOGGED_GAMES = 200  # the games whose event logs are read to see which cards the party meets
# The cards whose guessed values matter most are measured again. Each is played at its easiest and at its hardest
# values, both with about this many times as many games as in the first, rough round.
_FINAL_EFFORT = 4


class AssumptionGroup(Row):
    """The guessed values of one card, character, mode or rule, which an owner of the game would look up together.

    Attributes:
        number: The number that is printed on the card, if any.
        values: The number of assumed values.
        hardest: The overrides that set every value to the hard end of its plausible range.
        easiest: The overrides that set every value to the easy end.
    """

    path: str
    name: str
    kind: str
    number: str
    values: int
    assumptions: Sequence[Assumption] = unreported()
    hardest: tuple[str, ...] = unreported()
    easiest: tuple[str, ...] = unreported()


class SwingRow(Row):
    """How far the guessed values of one card or rule can move the result.

    `met` is False if the party never meets it.
    """

    group: AssumptionGroup
    met: bool
    swing: Estimate = figure()


def swing_rows(cell: CellSpec, scale: Scale, games: int) -> list[SwingRow]:
    """Return how far the guessed values of each card or rule can move the result, starting with the largest effect.

    Each is played with its values at their easiest and at their hardest. If there are many, a rough round of `games`
    games chooses the finalists. The finalists are then measured on new games, to avoid selection bias.
    """
    groups = cancellable(_assumption_groups, cell)
    (logged,) = scale.runner.play([Variant(cell, log_reader=_cards_met)], _LOGGED_GAMES)
    met_cards = {paths.dotted(("cards", name)) for name in logged.observed}
    met = {group.path: group for group in groups if group.path in met_cards or not group.path.startswith("cards.")}
    candidates = list(met.values() if len(groups) > _FINALISTS else groups)
    effects = _rough_effects(cell, candidates, scale, games) if len(candidates) > _FINALISTS else {}
    extremes = {
        group.path: [Variant(cell, edits, first_game=games) for edits in (group.hardest, group.easiest)]
        for group in sorted(candidates, key=lambda group: -effects.get(group.path, -1))[:_FINALISTS]
    }
    strains_played = scale.cost(Budget(games)) // games
    scale.play(
        [variant for pair in extremes.values() for variant in pair], Budget(_FINAL_EFFORT * games // strains_played)
    )
    swings = {path: scale.difference(easiest, hardest) for path, (hardest, easiest) in extremes.items()}
    # Make the effect of each card's guessed values positive. Which extreme is the harder one is only inferred from the
    # values' names, so it can come out negative.
    swings = {path: -swing if swing.value < 0 else swing for path, swing in swings.items()}
    rows = [
        SwingRow(group=group, met=group.path in met, swing=swings.get(group.path, scale.unmeasured)) for group in groups
    ]
    effects |= {path: swing.value for path, swing in swings.items() if swing.known}
    return sorted(rows, key=lambda row: (not row.swing.known, -effects.get(row.group.path, 0), not row.met))


def _assumption_groups(cell: CellSpec) -> list[AssumptionGroup]:
    """Return the guessed values that affect these games, grouped by their card, character, mode or rule."""
    tree, groups = cell.scenario.content.model_dump(), dict[paths.Keys, list[Assumption]]()
    for assumption in assumptions_in_play(cell.scenario, [cell.mode]):
        groups.setdefault(paths.find(tree, assumption.path)[0][:2], []).append(assumption)
    return [_group(tree, keys, assumptions) for keys, assumptions in groups.items()]


def _group(tree: dict[str, Any], keys: paths.Keys, assumptions: Sequence[Assumption]) -> AssumptionGroup:
    """Return the guessed values of one card, character, mode or rule as a group.

    The card or other entry lies at `keys` in the content `tree`.
    """
    table = {} if keys[0] in ("rules", "deck") else paths.value_at(tree, keys)
    hardest, easiest = (
        tuple(filter(None, (edit(entry, ends[more_is_harder(tree, entry.path)]) for entry in assumptions)))
        for ends in ((0, -1), (-1, 0))
    )
    return AssumptionGroup(
        path=paths.dotted(keys),
        name=table.get("name") or (str(keys[1]) if table else paths.dotted(keys)),
        kind=table.get("kind", str(keys[0])),
        number=table.get("number") or "",
        values=len(assumptions),
        assumptions=assumptions,
        hardest=hardest,
        easiest=easiest,
    )


def _rough_effects(cell: CellSpec, groups: Sequence[AssumptionGroup], scale: Scale, games: int) -> dict[str, float]:
    """Estimate how far the win rate moves when each card's or rule's guessed values are set to one extreme.

    The result is keyed by the path of the card or rule.

    Only some of them are played: the rules, and the cards that move the most Action cards or are used most often.
    """
    scale.play([unchanged := Variant(cell, keep=Keep.WINS | Keep.DETAILS)], Budget(games))
    tally, names, baseline = scale.runner.tally(unchanged), unchanged.unplanned().names, scale.most_sensitive(unchanged)
    moved = sum(tally.statistic(f"actions.{name}", len(names.actions)) for name in ("drawn", "discarded", "recovered"))
    counts = np.bincount([action.design for action in names.actions], moved, len(names.designs))
    counts += tally.statistic("designs.used", len(names.designs))
    activity = {paths.dotted(("cards", design.id)): count for design, count in zip(names.designs, counts, strict=True)}
    busiest = sorted(groups, key=lambda group: -activity.get(group.path, math.inf))[:_SCREENED]
    variants = {group.path: baseline.edited(*max(group.hardest, group.easiest, key=len)) for group in busiest}
    scale.runner.play([baseline, *variants.values()], games)
    return {path: abs(scale.runner.difference(variant, baseline).value) for path, variant in variants.items()}


def _cards_met(cell: "Cell", log: NDArray[Any]) -> set[str]:
    """Return the ID of every card that moves in one game's event log."""
    from sim7c.kernel.log import LogEvent

    return {cell.names.designs[cell.names.cards[card]].id for card in np.unique(log[log[:, 0] == LogEvent.CARD, 1])}
