"""Comparing veterans, who know the map, with first-timers, who play with the same skill but do not know it."""

from collections.abc import Sequence

from sim7c.content.setup import agent_parts, combined_agent
from sim7c.errors import InputError
from sim7c.report import CellRow, figure
from sim7c.runner import CellResult, CellSpec, Keep, Variant
from sim7c.stats import Estimate
from sim7c.studies.common import StudySession, WinRateRow

VETERAN, FIRST_TIME = KNOWLEDGE = ("veteran", "first-time")
LADDER = ("novice", "steady", "expert")  # the built-in agents that stand for three levels of skill


class KnowledgeRow(CellRow):
    """The win rates of veterans and of first-timers in one curse, player count and mode. `agent` is the veteran."""

    first_time_agent: str
    veteran_games: int
    veteran_stalled: int
    veteran_win_rate: Estimate = figure("veteran_")
    first_time_games: int
    first_time_stalled: int
    first_time_win_rate: Estimate = figure("first_time_")
    stand_in: bool


class LadderRow(WinRateRow):
    """The win rate at one level of skill, which `agent` names, as a veteran or as a first-timer."""

    knowledge: str


def knowledge_pair(cell: CellSpec, agents: Sequence[str] = ()) -> list[CellSpec]:
    """Return two copies of a cell: one whose agent knows the map (a veteran), and one whose agent does not.

    A cell is a curse at one player count, in one mode and with one agent. The list is empty if the agent plays at
    random, or cannot be played both with and without knowing the map.

    Args:
        cell: The cell, whose agent may be a veteran or a first-timer.
        agents: Names to prefer. If one of these agents has the same weights as the agent of a copy, the copy uses that
            name.
    """
    content = cell.scenario.content
    parts = agent_parts(content, cell.agent)
    skill = "+".join(part for part in parts if part != FIRST_TIME) or VETERAN
    names = (skill, cell.agent) if FIRST_TIME in parts else (cell.agent, f"{cell.agent}+{FIRST_TIME}")
    try:
        sides = [combined_agent(content, name) for name in names]
    except InputError:
        return []
    if tuple(side.knowledge for side in sides) != KNOWLEDGE or sides[0].policy == "random":
        return []
    preferred = {combined_agent(content, name): name for name in reversed([*agents, *names])}
    return [cell._replace(agent=preferred[side]) for side in sides]


def knowledge_row(veteran: CellResult, first_time: CellResult) -> KnowledgeRow:
    """Return the row that sets the games of first-timers beside those of veterans."""
    return KnowledgeRow(
        cell=veteran.key,
        first_time_agent=first_time.key.agent,
        veteran_games=veteran.tally.games,
        veteran_stalled=veteran.tally.stalled,
        veteran_win_rate=veteran.tally.win_rate,
        first_time_games=first_time.tally.games,
        first_time_stalled=first_time.tally.stalled,
        first_time_win_rate=first_time.tally.win_rate,
        stand_in=veteran.stand_ins.used,
    )


def ladder_rows(cell: CellSpec, session: StudySession, keep: Keep) -> list[LadderRow]:
    """Return the win rates at each level of skill, both for veterans, who know the map, and for first-timers.

    `keep` says which statistics to record. It should be the same as for the call's other games, so that games which
    were already played are reused.
    """
    variants = {
        (agent, knowledge): Variant(side, keep=keep)
        for agent in LADDER
        if agent in cell.scenario.content.agents
        for knowledge, side in zip(KNOWLEDGE, knowledge_pair(cell._replace(agent=agent)), strict=False)
    }
    tallies = session.runner.play(variants.values(), session.budget)
    return [
        LadderRow(**vars(WinRateRow.of(cell.key._replace(agent=agent), tally)), knowledge=knowledge)
        for (agent, knowledge), tally in zip(variants, tallies, strict=True)
    ]
