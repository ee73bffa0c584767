"""How far parties get: arrivals at each goal, and visits to each terrain and branch. All come from a cell's counts."""

from typing import Any

from sim7c.content.scenario import Scenario
from sim7c.report import geography
from sim7c.runner import LOST, CellResult
from sim7c.stats.intervals import wilson

Row = dict[str, Any]

_MEANS = {"deck": "deck", "food": "food", "cards_spent": "spent", "actions": "actions"}  # column = the engine's sum


def stage_rows(cell: CellResult) -> list[Row]:
    """Return a row for each goal, in the order of the routes. To arrive at a goal is to try its action."""
    counts, labels, games = cell.counts, cell.labels, cell.counts.games
    rows = []
    for stage, action in enumerate(labels.goals, 1):
        names = ("arrived", "won", "lost_there", "lost_after", *_MEANS.values())
        sums = {name: int(counts.summed(f"stages.{name}", stage + 1)[stage]) for name in names}
        arrived = sums["arrived"]
        rows.append(
            {
                "stage": stage,
                "path": labels.actions[action],
                "name": labels.action_names[action],
                "arrived": arrived / games,
                **wilson(arrived, games)._asdict(),
                **{column: sums[name] / arrived if arrived else None for column, name in _MEANS.items()},
                "win_chance": sums["won"] / arrived if arrived else None,
                "lost_there": sums["lost_there"] / games,
                "lost_after": sums["lost_after"] / games,
            }
        )
    return rows


def lost_before_any_goal(cell: CellResult) -> float:
    """Return the share of games that are lost before the party arrives at any goal."""
    return int(cell.counts.summed("stages.lost_after", 1)[0]) / cell.counts.games


def visit_rows(cell: CellResult) -> list[Row]:
    """Return a row for each terrain and obstacle: the shares of games that visit it, and that are lost there."""
    counts, labels = cell.counts, cell.labels
    if "visits" not in counts.tally:  # the first release did not save them
        return []
    visits, losses = counts.summed("visits", len(labels.sites)), dict(enumerate(counts.spread("site", LOST).tolist()))
    return [
        {
            "site": labels.sites[site],
            "name": labels.site_names[site],
            "visited": int(visits[site]) / counts.games,
            "lost": losses.get(site, 0) / counts.games,
        }
        for site in range(1, len(labels.sites))
    ]


def terrain_rows(cell: CellResult, scenario: Scenario) -> list[Row]:
    """Return the `visit_rows` of the terrains in the parts of the map that are in play, the deadliest first."""
    rows, sites = visit_rows(cell), geography.sites_of(scenario)
    in_play = geography.in_play(scenario, [row["site"] for row in rows if row["visited"]])
    terrains = [row for row in rows if row["site"] in in_play and not sites[row["site"]].obstacle]
    return sorted(terrains, key=lambda row: (-row["lost"], -row["visited"]))


def branch_rows(cell: CellResult, scenario: Scenario) -> list[Row]:
    """Return a row for each way out of each fork that is visited, with the share of games that visit its first card."""
    rows = {row["site"]: row for row in visit_rows(cell)}
    visited = {site for site, row in rows.items() if row["visited"]}
    return [
        {
            "fork": fork,
            "fork_name": rows[fork]["name"],
            "fork_visited": rows[fork]["visited"],
            "direction": direction,
            **{name: rows[site][name] for name in ("site", "name", "visited")},
        }
        for fork, ways in geography.forks(scenario, visited).items()
        if fork in visited
        for direction, site in ways
        if site in rows
    ]
