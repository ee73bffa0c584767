"""Text and charts for a `tune` result."""

from collections.abc import Iterator

from sim7c.report.studies.model import RATE_COLUMNS, Dot, Dots, Part, Row, StudyReport, cell_columns, cell_name
from sim7c.words import counted, joined, percent

_NAMED = 3


def describe(result: Row) -> StudyReport:
    """Return the report for the data of a `TuneResult`."""
    cells, edits = result["cells"], result["edits"]
    dots = []
    for cell in cells:
        name, band = cell_name(cell, cells), (cell["target_low"], cell["target_high"])
        before = (cell["win_rate_before"], cell["before_low"], cell["before_high"])
        dots += [Dot(f"{name} before".strip(), *before, faint=True, band=band)]
        dots += [Dot(f"{name} after".strip(), cell["win_rate"], cell["low"], cell["high"], band=band)] * bool(edits)
    heads = cell_columns(cells)
    rates = Part(
        title="Win rates on fresh seeds",
        about="None of these games was used in the search. The chart shades the target.",
        columns={
            **heads,
            "target": _target,
            "met": lambda cell: "yes" if cell["met"] else "no",
            "before": lambda cell: percent(cell["win_rate_before"]),
            **RATE_COLUMNS,
        },
        rows=cells,
        left=len(heads) + 2,
        charts=[Dots("Before and after", "win rate", dots, "percent")],
    )
    changes = Part(
        title="Edits",
        about="The last column is the win rate with that one edit undone, in the cell that is then furthest out.",
        columns={
            "path": lambda edit: edit["path"],
            "from": lambda edit: edit["before"],
            "to": lambda edit: edit["after"],
            "undone": lambda edit: percent(edit["undone_win_rate"]),
        },
        rows=edits,
    )
    return StudyReport(f"{result['title']}: a tuning", list(_findings(result)), [changes] * bool(edits) + [rates])


def _target(cell: Row) -> str:
    return f"{round(100 * cell['target_low'], 2):g}–{round(100 * cell['target_high'], 2):g}%"


def _findings(result: Row) -> Iterator[tuple[str, str]]:
    cells, edits = result["cells"], result["edits"]
    rates = joined(
        [percent(cell["win_rate"]) + f" ({name})" * bool(name) for cell in cells for name in [cell_name(cell, cells)]]
    )
    tried = counted(result["candidates"], "candidate")
    if result["reached"] and not edits:
        yield "No edit is needed.", f"The game is won {rates} of the time, which meets the target."
    elif result["reached"]:
        yield f"The target is met with {counted(len(edits), 'edit')}.", f"On fresh seeds the win rate is {rates}."
        if result["exhaustive"]:
            yield "Nothing smaller will do.", "Every set of fewer or smaller edits was raced, and none clearly met it."
        else:
            yield "It is the smallest found.", f"There were too many sets of edits to try them all; {tried} were raced."
    else:
        closest = f"The closest, with {counted(len(edits), 'edit')}, wins {rates}."
        if result["narrowly_missed"]:
            yield (
                "The target was narrowly missed.",
                f"{closest} Its interval reaches the target, so more --games or a wider --tolerance may settle it.",
            )
        elif result["exhaustive"]:
            yield "The target is out of reach.", f"No choice of the values allowed meets it. {closest}"
        else:
            yield "The target seems out of reach.", f"None of the {tried} raced meets it. {closest}"
        yield (
            "To come closer,",
            "widen the ranges, or vary more values"
            + (
                ", such as one that differs by cell: rules.skill_hand.2 or modes.easy.revivals."
                if len(cells) > 1
                else "."
            ),
        )
    spare = [edit["path"] for edit in edits if result["reached"] and edit["undone_met"]]
    if len(spare) > _NAMED:
        yield f"{len(spare)} of the edits are too slight to judge one by one.", "Some of them may not be needed."
    elif spare:
        yield "A close call:", f"without the edit to {' or to '.join(spare)}, the rate lies at the edge of the target."
