"""The terminal table of a run, made from the data that `--json` prints."""

from collections.abc import Callable
from typing import Any

from sim7c.cli import output
from sim7c.words import counted, digits_for, percent, percent_range

Row = dict[str, Any]

_STALLS = {
    "stalled_chain": "in an endless chain of effects",
    "stalled_stuck": "with no action left",
    "stalled_cap": "at the cap on actions",
}


def show(run: dict[str, Any], *, json: bool, position: str | None = None) -> None:
    """Print the result, with notes on standard error about anything amiss."""
    cells = run["cells"]
    if json:
        output.print_json(run)
    else:
        tables: dict[str, list[Row]] = {}
        start = f" from {position}" if position else ""
        for cell in cells:
            tables.setdefault(f"{cell['curse']}{start}, played by {cell['agent']}", []).append(cell)
        for title, rows in tables.items():
            _print_cells(rows, title=title)
            output.say()
        if knowledge := run.get("knowledge", []):
            _print_knowledge(knowledge)
            output.say()
        for finding in filter(None, [run.get("invented"), *run.get("findings", [])]):
            output.say_wrapped(finding)
        if further := run.get("further_games"):
            output.say(f"These findings took {counted(further, 'game')} besides those of the tables.\n")
        games = counted(_games(cells, knowledge), "game")
        output.say(f"{games} in {run['seconds']:.2f} s, seed {run['seed']}. Actions and cards are means for a game.")
        output.say_wrapped(run["stand_ins"]["note"])
    if not run["precision_reached"]:
        output.note(f"note: the games ran out before every interval was within {run['precision']:g} either way")
    stalls = {cause: sum(cell[key] for cell in cells) for key, cause in _STALLS.items()}
    if any(stalls.values()):
        output.note_stalls(sum(stalls.values()), [cause for cause, games in stalls.items() if games])
    elif not any(cell["wins"] or cell["agent"] == "random" for cell in cells):
        output.note("note: no game was won; sim7c check tells whether one can be, and sim7c replay shows one")


def _games(cells: list[Row], knowledge: list[Row]) -> int:
    """Count the games played, including those of the veterans and first-timers that a report adds."""
    played = {(cell["curse"], cell["players"], cell["mode"], cell["agent"]): cell["games"] for cell in cells}
    for row in knowledge:
        for side, agent in (("veteran", row["agent"]), ("first_time", row["first_time_agent"])):
            played[row["curse"], row["players"], row["mode"], agent] = row[f"{side}_games"]
    return sum(played.values())


def _print_knowledge(rows: list[Row]) -> None:
    def rate(row: Row, side: str) -> str:
        return f"{percent(row[f'{side}_win_rate'])} ({percent_range(row[f'{side}_low'], row[f'{side}_high'])})"

    names = [name for name in ("curse", "agent") if len({row[name] for row in rows}) > 1] + ["players", "mode"]
    table = [[*(row[name] for name in names), rate(row, "veteran"), rate(row, "first_time")] for row in rows]
    output.print_table([*names, "veteran", "first-time"], table, title="Veterans and first-timers", left=len(names))


def _print_cells(cells: list[Row], *, title: str) -> None:
    betrayed = any(cell["traitor_games"] for cell in cells)
    columns: dict[str, Callable[[Row], object]] = {
        "players": lambda cell: cell["players"],
        "mode": lambda cell: cell["mode"],
        "games": lambda cell: f"{cell['games']:,}",
        "loyal win" if betrayed else "win rate": lambda cell: percent(
            cell["win_rate"], digits_for(cell["low"], cell["high"])
        ),
        "95% interval": lambda cell: percent_range(cell["low"], cell["high"]),
        "traitor win": lambda cell: percent(cell["traitor_wins"] / cell["games"]) if cell["traitor_games"] else "",
        "stalled": lambda cell: f"{cell['stalled']:,}",
        "actions": lambda cell: f"{cell['mean_actions']:.1f}",
        "cards": lambda cell: f"{cell['mean_cards']:.1f}",
        "revivals": lambda cell: f"{cell['mean_revivals']:.2f}",
    }
    if len({cell["games"] for cell in cells}) == 1:  # which lets the table fit 80 columns
        title += f": {counted(cells[0]['games'], 'game')}{' a row' * (len(cells) > 1)}"
        del columns["games"]
    if not betrayed:
        del columns["traitor win"]
    if not any(cell["mean_revivals"] for cell in cells):
        del columns["revivals"]
    output.print_table(
        list(columns), [[text(cell) for text in columns.values()] for cell in cells], title=title, left=2
    )
