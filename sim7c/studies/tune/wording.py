"""Text and charts for a `tune` result."""

from collections.abc import Iterator

from sim7c.report.document import Part, Row, StudyReport, cell_name
from sim7c.studies.tune.goals_wording import figure_text, goals_part, listed, name_of
from sim7c.words import counted, joined, percent, value_text


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `TuneResult`."""
    edits, about = result["edits"], "None of these games was used in the search. The charts shade the targets."
    changes = Part(
        title="Edits",
        about="The last column is the figure that is furthest from its goal when that one edit is undone.",
        columns={
            "path": lambda edit: edit["path"],
            "where": lambda edit: edit["source"],
            "from": lambda edit: value_text(edit["before"]),
            "to": lambda edit: value_text(edit["after"]),
            "undone": lambda edit: figure_text(edit["undone_figure"], edit["undone_value"]),
        },
        rows=edits,
        left=2,
    )
    goals = goals_part("Goals, on fresh seeds", about, result["goals"], edited=bool(edits))
    return StudyReport(f"{result['title']}: a tuning", list(_findings(result)), [changes] * bool(edits) + [goals])


def _findings(result: Row) -> Iterator[tuple[str, str]]:
    cells, edits = result["cells"], counted(len(result["edits"]), "edit")
    rates = joined(
        [percent(cell["win_rate"]) + f" ({name})" * bool(name) for cell in cells for name in [cell_name(cell, cells)]]
    )
    tried = counted(result["candidates"], "candidate")
    if result["reached"] and not result["edits"]:
        yield "No edit is needed.", f"The game is won {rates} of the time, which meets the target."
    elif result["reached"]:
        yield f"The target is met with {edits}.", f"On fresh seeds the win rate is {rates}."
        if result["exhaustive"]:
            yield "Nothing smaller will do.", "Every set of fewer or smaller edits was played, and none clearly met it."
        elif not result["stopped"]:
            yield (
                "It is the smallest found.",
                f"There were too many sets of edits to try them all; {tried} were played.",
            )
    else:
        yield from _shortfall(result, f"The closest, with {edits}, wins {rates}.", tried)
    if result["stopped"]:
        yield "The search was stopped early.", f"This is the best of {tried}, on fewer games. --resume goes on."


def _shortfall(result: Row, closest: str, tried: str) -> Iterator[tuple[str, str]]:
    goals = result["goals"]
    unmet = [row for row in goals if not row["met"]]
    if result["stopped"]:
        yield "The target is not met yet.", closest
    elif result["narrowly_missed"]:
        yield (
            "The target was narrowly missed.",
            f"{closest} Its interval reaches the target, so more --games or a wider --tolerance may settle it.",
        )
    elif len(goals) > 1 and all(row["met_alone"] for row in unmet):
        names = joined([name_of(row, goals) for row in unmet[:4]])
        together = "no choice of the values allowed meets" if result["exhaustive"] else f"none of the {tried} meets"
        yield "The goals conflict.", f"{names} can be met alone, but {together} them all."
        yield "The nearest compromise", f"has the least miss on its worst goal. {closest}"
    elif result["exhaustive"]:
        yield "The target is out of reach.", f"No choice of the values allowed meets it. {closest}"
    else:
        yield "The target seems out of reach.", f"None of the {tried} played meets it. {closest}"
    if len(goals) > 1 or goals[0]["figure"] != "win rate":
        yield "Not met:", f"{listed(unmet, goals)}."
    if not result["stopped"]:
        by_count = len({row["players"] for row in goals}) > 1 and not any(
            isinstance(edit["after"], list) for edit in result["edits"]
        )
        more = " --per-player lets a cost differ by player count." * by_count
        yield "To come closer,", f"widen the ranges, or vary more values.{more}"
