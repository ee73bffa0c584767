"""How far parties get: their arrivals at each goal, and their visits to each terrain and branch of the map."""

from dataclasses import replace

from sim7c.content.scenario import Scenario
from sim7c.report import CellRow, figure, geography
from sim7c.runner import LOST, CellResult
from sim7c.stats import Estimate, rate


class StageRow(CellRow):
    """Statistics of the parties that reach one goal (an action needed to lift the curse) and try it.

    The means are None if no party does.
    """

    stage: int
    path: str
    name: str
    arrived: Estimate = figure()
    deck: float | None  # the mean number of cards in the Action Deck on arrival
    food: float | None
    cards_spent: float | None  # the mean number of cards drawn and discarded since the previous goal
    actions: float | None
    win_chance: float | None  # the share of the arriving parties that go on to win
    lost_there: float  # the share of all games that are lost in the goal's own action
    lost_after: float  # the share of all games that are lost after this goal and before the next


class VisitRow(CellRow):
    """The shares of all games that visit one terrain or obstacle, and that are lost there."""

    site: str
    name: str
    visited: float
    lost: float


class BranchRow(CellRow):
    """One branch from a fork in the map, with the shares of all games that visit the fork and the branch."""

    fork: str
    fork_name: str
    fork_visited: float
    direction: str
    site: str
    name: str
    visited: float


def stage_rows(cell: CellResult) -> list[StageRow]:
    """Return a row of statistics for each action needed to lift the curses, in the order in which they are played.

    That is the order of the party's way, except where the games show another, as when the goals of two curses
    alternate.
    """
    rows: list[StageRow] = []
    for row in (_stage_row(cell, stage, action) for stage, action in enumerate(cell.labels.goals, 1)):
        later = (place for place, other in enumerate(rows) if _comes_before(row, other))
        rows.insert(next(later, len(rows)), row)
    return [replace(row, stage=stage) for stage, row in enumerate(rows, 1)]


def _comes_before(row: StageRow, other: StageRow) -> bool:
    """Return whether the goal of `row` is reached sooner than the goal of `other`, and by at least as many parties."""
    if row.actions is None or other.actions is None:
        return False
    return row.arrived.value >= other.arrived.value and row.actions < other.actions


def _stage_row(cell: CellResult, stage: int, action: int) -> StageRow:
    def total(name: str) -> int:
        return int(cell.tally.statistic(f"stages.{name}", stage + 1)[stage])

    def mean_on_arrival(name: str) -> float | None:
        return total(name) / total("arrived") if total("arrived") else None

    return StageRow(
        cell=cell.key,
        stage=stage,
        path=cell.labels.actions[action],
        name=cell.labels.action_names[action],
        arrived=rate(total("arrived"), cell.tally.games),
        deck=mean_on_arrival("deck"),
        food=mean_on_arrival("food"),
        cards_spent=mean_on_arrival("spent"),
        actions=mean_on_arrival("actions"),
        win_chance=mean_on_arrival("won"),
        lost_there=total("lost_there") / cell.tally.games,
        lost_after=total("lost_after") / cell.tally.games,
    )


def lost_before_any_goal(cell: CellResult) -> float:
    """Return the share of games that are lost before the party arrives at any goal."""
    return int(cell.tally.statistic("stages.lost_after", 1)[0]) / cell.tally.games


def visit_rows(cell: CellResult) -> list[VisitRow]:
    """Return a row for each terrain and obstacle. A saved run that holds no counts of visits gets no row."""
    tally, labels = cell.tally, cell.labels
    if "visits" not in tally.statistics:
        return []
    visits, losses = tally.statistic("visits", len(labels.sites)), dict(enumerate(tally.histogram("site", LOST)))
    return [
        VisitRow(
            cell=cell.key,
            site=labels.sites[site],
            name=labels.site_names[site],
            visited=int(visits[site]) / tally.games,
            lost=int(losses.get(site, 0)) / tally.games,
        )
        for site in range(1, len(labels.sites))
    ]


def terrain_rows(cell: CellResult, scenario: Scenario) -> list[VisitRow]:
    """Return a row for each terrain that is connected to the start, a goal or a visited card, most losses first."""
    rows, sites = visit_rows(cell), geography.sites_of(scenario)
    in_play = geography.in_play(scenario, [row.site for row in rows if row.visited])
    terrains = [row for row in rows if row.site in in_play and not sites[row.site].obstacle]
    return sorted(terrains, key=lambda row: (-row.lost, -row.visited))


def branch_rows(cell: CellResult, scenario: Scenario) -> list[BranchRow]:
    """Return a row for each branch of each visited fork in the map. A branch counts as visited if its first card is."""
    rows = {row.site: row for row in visit_rows(cell)}
    visited = {site for site, row in rows.items() if row.visited}
    return [
        BranchRow(
            cell=cell.key,
            fork=fork,
            fork_name=rows[fork].name,
            fork_visited=rows[fork].visited,
            direction=direction,
            site=site,
            name=rows[site].name,
            visited=rows[site].visited,
        )
        for fork, branches in geography.forks(scenario, visited).items()
        if fork in visited
        for direction, site in branches
        if site in rows
    ]
