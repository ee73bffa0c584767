"""The goals that no card be dead or dominant. They are judged as `cards --scale margin` judges."""

import math
from typing import NamedTuple

from sim7c.content.language.goals import Goal
from sim7c.content.places import own_cards
from sim7c.runner import Budget, CellSpec
from sim7c.runner.trials import Trials
from sim7c.studies.cards.worth import SELDOM, Budgets, Valuation, dominant_worth
from sim7c.studies.common import Margins
from sim7c.studies.common.scales import MARGIN
from sim7c.studies.tune.figures import Band, CardUse, CardWorth, Figure, Row

GAMES = 600  # at each strain
_IN_USE = 3 * SELDOM  # what a dead card is tuned to, so that it is not dead again on other games


class Flagged(NamedTuple):
    """A goal's row, and for each card that breaks it, a figure to tune."""

    row: Row
    figures: list[Figure]


def flagged(goal: Goal, cell: CellSpec, changes: tuple[str, ...], trials: Trials, games: int = GAMES) -> Flagged:
    """Value the user's own cards, or all if there are none, in the cell with these changes."""
    scenario = cell.scenario.changed(changes)
    valuation = Valuation(cell._replace(scenario=scenario), own_cards(scenario) or None, Margins())
    trials.expected += valuation.variants()[0] * Margins().cost(Budget(games))
    valuation.play(trials, Budgets(Budget(games)))
    rows, subjects = valuation.card_rows(trials), {one.id: one for one in valuation.subjects if one.kind != "character"}
    found = [row for row in rows if row["flag"] in goal.flags]
    figures: list[Figure] = []
    for row in found:
        text = f"{row['name']} is not {row['flag']}"
        if row["flag"] == "dead":
            figures.append(CardUse(text, cell, Band(_IN_USE, math.inf, SELDOM), subjects[row["card"]]))
        else:
            most = dominant_worth(row, rows, MARGIN) * row["copies"]
            figures.append(CardWorth(text, cell, Band(-math.inf, most, max(most / 2, 2)), subjects[row["card"]]))
    counts = dict.fromkeys(("value", "low", "high"), len(found))
    row = {"goal": goal.text, **cell.key._asdict(), "figure": "cards", "target_low": None, "target_high": 0, **counts}
    return Flagged(row | {"met": not found, "close": False, "cards": [one["card"] for one in found]}, figures)
