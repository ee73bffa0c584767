"""Text and charts for an `explain` result. The report shows the same causes and stages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim7c.content.scenario import Scenario
from sim7c.report import Columns, geography
from sim7c.report.document import (
    Dot,
    Dots,
    Part,
    Row,
    StudyReport,
    TerrainMap,
    by_cell,
    cell_key,
    cell_name,
    gain_columns,
    points,
)
from sim7c.stats.intervals import wilson
from sim7c.studies.difficulty import margin_wording as margin
from sim7c.words import counted, joined, percent, shortened

Finding = tuple[str, str]

_BRIEF = 10
_ABOUT_CAUSES = (
    "The gain is the rise in the win rate, in percentage points, when the same games are played without the cause: an "
    "action then costs no card and needs no success, and an effect does no harm. Gains overlap, so they do not add up."
)
_ABOUT_STAGES = (
    "A party arrives at a goal when it first tries it. Deck and food are means on arrival, and spent is the cards "
    "drawn and discarded since the goal before. “Then won” is the share of those who arrive that go on to win. The "
    "last two columns are the shares of all games lost in the goal's own action, and later but before another goal."
)
_ABOUT_TERRAINS = "The shares of games in which someone stands on each terrain, and that are lost there."
_ABOUT_BRANCHES = (
    "A fork has several ways on, seen from the start. Taken is the share of all games that reach the first terrain of "
    "a branch, or pass the obstacle that it begins with."
)
_TERRAINS: Columns = {
    "terrain": lambda row: shortened(f"{row['site']} {row['name']}", 40),
    "visited": lambda row: percent(row["visited"]) if row["visited"] else "never",
    "lost there": lambda row: percent(row["lost"]) if row["visited"] else "",
}


def describe(result: Row, scenario: Scenario) -> StudyReport:
    """Return the report for the data of an `ExplainResult`."""
    tables = {name: by_cell(result[name]) for name in ("causes", "stages", "terrains", "branches")}
    findings, parts = [], []
    for cell in result["cells"]:
        causes, stages, terrains, branches = (table.get(cell_key(cell), []) for table in tables.values())
        name = cell_name(cell, result["cells"])
        suffix = f" ({name})" * bool(name)
        own = [("Difficulty:", margin.verdict(cell)), *about(cell, causes, stages), *_about_terrains(terrains)]
        findings += [(f"{lead[:-1]}{suffix}{lead[-1]}", rest) for lead, rest in own]
        made = (
            causes_part(causes),
            stages_part(cell, stages),
            terrains_part(terrains, scenario),
            branches_part(branches),
        )
        parts += [replace(part, title=part.title + suffix) for part in made if part.rows]
    return StudyReport(f"{result['title']}: why parties lose", findings, parts)


def about(cell: Row, causes: Sequence[Row], stages: Sequence[Row]) -> Iterator[Finding]:
    """Yield the findings on one cell's causes and stages."""
    if clear := [row for row in causes if row["low"] > 0]:
        top, others = clear[0], [f"{row['name']} ({points(row['gain'], 0)})" for row in clear[1:3]]
        where = f"At a strain of {top['strain']}, where it is about even, the" if _strained(cell, top) else "The"
        rise = f"from {percent(top['win_rate_with'], 0)} to {percent(top['win_rate_without'], 0)}"
        after = f" Next come{'s' * (len(others) == 1)} {joined(others)}." * bool(others)
        yield "The largest cause:", f"{_label(top)}. {where} win rate rises {rise} without it.{after}"
    elif cell["win_rate"] < 1:
        yield "No single cause:", "these games show no action or effect whose removal alone raises the win rate."
    if stages and (worst := max(_stretches(cell, stages), key=lambda one: one[0]))[0]:
        yield "The deadliest stage:", f"{percent(worst[0], 0)} of games are lost {worst[1]}."
    first = next((index for index, row in enumerate(stages) if row["arrived"]), 0)  # a position starts past some goals
    if unmet := [row["name"] for row in stages[first:] if not row["arrived"]]:
        yield "Goals that no party tries:", f"{joined(unmet[:_BRIEF])}."


def causes_part(rows: Sequence[Row]) -> Part:
    """Return the table and chart of one cell's causes."""
    strain = f" They are measured at a strain of {rows[0]['strain']}." if rows and rows[0]["strain"] else ""
    dots = [
        Dot(
            row["name"] if row["kind"] == "action" else _label(row),
            row["gain"],
            row["low"],
            row["high"],
            faint=row["low"] <= 0,
        )
        for row in rows
    ]
    return Part(
        title="Why parties lose",
        about=_ABOUT_CAUSES + strain,
        columns={
            "cause": lambda row: shortened(row["name"], 50),
            "what is removed": lambda row: shortened(row["text"], 40),
            **gain_columns("gain"),
            "a game": lambda row: f"{row['times']:.2f}×",
        },
        rows=rows,
        left=2,
        charts=[Dots("What its removal would gain", "points of win rate", dots)],
    )


def stages_part(cell: Row, rows: Sequence[Row]) -> Part:
    """Return the table of one cell's stages, and a chart of survival by stage."""
    dots = [Dot(f"{row['stage']}. {row['name']}", row["arrived"], row["low"], row["high"]) for row in rows[:40]]
    dots.append(Dot("won", cell["win_rate"], *wilson(cell["wins"], cell["games"])))
    return Part(
        title="Stages",
        about=_ABOUT_STAGES,
        columns={
            "goal": lambda row: shortened(row["name"], 40),
            "arrive": lambda row: percent(row["arrived"], 0),
            "deck": lambda row: _mean(row["deck"]),
            "food": lambda row: _mean(row["food"]),
            "spent": lambda row: _mean(row["cards_spent"]),
            "then won": lambda row: "" if row["win_chance"] is None else percent(row["win_chance"], 0),
            "lost in it": lambda row: percent(row["lost_there"], 0),
            "after it": lambda row: percent(row["lost_after"], 0),
        },
        rows=rows,
        charts=[Dots("Survival by stage", "share of games that get there", dots, "percent")],
    )


def branches_part(rows: Sequence[Row]) -> Part:
    """Return the table of one cell's branches."""
    return Part(
        title="Branches",
        about=_ABOUT_BRANCHES,
        columns={
            "fork": lambda row: shortened(f"{row['fork']} {row['fork_name']}", 32),
            "branch": lambda row: shortened(f"{row['direction']}: {row['site']} {row['name']}", 40),
            "at the fork": lambda row: percent(row["fork_visited"], 0),
            "taken": lambda row: percent(row["visited"], 0) if row["visited"] else "never",
        },
        rows=rows,
        left=2,
        brief=_BRIEF,
    )


def terrains_part(rows: Sequence[Row], scenario: Scenario) -> Part:
    """Return the table of one cell's terrains, and their map if there are several."""
    visited, lost = {row["site"] for row in rows if row["visited"]}, sum(row["lost"] for row in rows) or 1
    chart = TerrainMap("Where games are lost", scenario, {row["site"]: row["lost"] / lost for row in rows}, visited)
    charts = [chart] * (len(geography.in_play(scenario, visited)) > 1)
    return Part(title="Terrains", about=_ABOUT_TERRAINS, columns=_TERRAINS, rows=rows, brief=_BRIEF, charts=charts)


def _about_terrains(rows: Sequence[Row]) -> Iterator[Finding]:
    if unvisited := sum(not row["visited"] for row in rows):
        yield "Never visited:", f"{unvisited:,} of {counted(len(rows), 'terrain')}, of which these games say nothing."


def _stretches(cell: Row, stages: Sequence[Row]) -> Iterator[tuple[float, str]]:
    """Yield each part of the journey, with the share of games that are lost in it."""
    yield cell["lost_before_any_goal"], "before the first goal"
    for row in stages:
        if row["arrived"]:
            arrival = f"parties arrive there with {row['deck']:.0f} cards in the deck, on average"
            yield row["lost_there"], f"at {row['name']}; {arrival}"
            yield row["lost_after"], f"after {row['name']}, before another goal; {arrival}"


def _strained(cell: Row, cause: Row) -> bool:
    return bool(cause["strain"] != cell["strain"])


def _label(row: Row) -> str:
    return f"{shortened(row['name'], 60)} ({shortened(row['text'], 60)})"


def _mean(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"
