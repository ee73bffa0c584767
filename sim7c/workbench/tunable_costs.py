"""Lists the action costs that the automatic balancer (`sim7c.tune`) may change, and prepares its result for display."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import sim7c
from sim7c.words import counted, joined, percent
from sim7c.workbench.curves import Row
from sim7c.workbench.wording import Verdict


class TunableCost(NamedTuple):
    """The cost of one action: one number, or one for each player count."""

    label: str
    cards: int | list[int]
    is_own: bool  # Whether it belongs to one of the user's cards, or to the area of such a card.
    is_goal: bool

    def path_for(self, path: str, players: int | None) -> str:
        """Extend this cost's dotted path to select its value for one player count.

        The path is returned unchanged if `players` is None, or if the cost has a single value for all counts.
        """
        return f"{path}.{players}" if players and isinstance(self.cards, list) and len(self.cards) > 1 else path


def costs_of(
    scenario: sim7c.Scenario, lists: Mapping[str, list[Row]], own_cards: Collection[str]
) -> dict[str, TunableCost]:
    """Return the cost of each action of a card or an area, under its dotted path. `lists` is a catalogue's rows."""
    cards, goals = {row["id"]: row for row in lists["cards"]}, {row["goal"] for row in lists["goals"]}
    own_areas = {row["area"] for row in lists["cards"] if row["id"] in own_cards and row["kind"] == "terrain"}
    costs = {}
    for row in lists["actions"]:
        section, name, *_, action = row["path"].replace('"', "").split(".")
        if section == "areas" and name in scenario.content.areas:
            owner, is_own = scenario.content.areas[name].name or name, name in own_areas
        elif section == "cards" and name in cards:
            owner, number, is_own = cards[name]["name"], cards[name]["number"], name in own_cards
            owner += f" ({number})" if number and number not in owner else ""
        else:
            continue
        label = f"{owner}: {action.replace('-', ' ')}"
        costs[f"{row['path']}.cost"] = TunableCost(label, row["cost"], is_own, f"{name}.{action}" in goals)
    return costs


def whole_cost(path: str) -> str:
    """Return the path of a cost, given that path or the path of its number for one player count."""
    return re.sub(r"(?<=\.cost)\.\d+$", "", path)


@dataclass(frozen=True)
class TuningOutcome:
    """What the page shows after the automatic balancer (`sim7c.tune`) has finished."""

    verdict: Verdict
    reached: bool
    changes: dict[str, tuple[TunableCost, int | list[int]]]  # For each path, the cost as it was, and its new value.
    goals: list[Row]
    findings: list[str]

    @classmethod
    def of(cls, before: Mapping[str, TunableCost], result: sim7c.TuneResult) -> "TuningOutcome":
        """Summarize a result of `sim7c.tune` for the page. `before` holds the actions' costs before it changed them."""
        actions = sim7c.catalogue(result.scenario, topics="actions").rows["actions"]
        after, data = {f"{row['path']}.cost": row["cost"] for row in actions}, result.to_dict()
        changes = {path: (before[path], after[path]) for path in map(whole_cost, result.changes)}
        return cls(_verdict(data, len(changes)), result.reached, changes, data["goals"], data["findings"])


def _verdict(result: Row, changes: int) -> Verdict:
    cells, made = result["cells"], counted(changes, "change")
    several = len({cell["players"] for cell in cells}) > 1
    rates = joined(
        [
            percent(cell["win_rate"], 0) + (f" for {counted(cell['players'], 'player')}" if several else "")
            for cell in cells
        ]
    )
    earlier = f", where it was {percent(cells[0]['win_rate_before'], 0)}" if len(cells) == 1 else ""
    outcome = f"With {made}, the win rate is {rates}{earlier}." if changes else f"As it is, the win rate is {rates}."
    if result["reached"]:
        return Verdict("That can be done." if changes else "No change is needed.", outcome)
    if result["stopped"]:
        return Verdict("The search stopped before it met your target.", f"{outcome} More time may help.")
    lead = "Your target was narrowly missed." if result["narrowly_missed"] else "Your target was not met."
    return Verdict(lead, f"{outcome} To come closer, let more costs change, or ask for less.")
