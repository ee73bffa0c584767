"""The summary of a run: a row for each player count, mode and agent, and the tables that a terminal prints."""

from collections.abc import Sequence

from sim7c.report import Columns, TextTable, estimate_columns, spread
from sim7c.runner import LOST, OUTCOMES, CellResult
from sim7c.studies.common import WinRateRow
from sim7c.words import counted, percent


class SummaryRow(WinRateRow):
    """How the games ended for one curse, player count, mode and agent."""

    losses: int
    mean_revivals: float
    outcomes: dict[str, int] = spread()  # the number of games with each outcome other than a win
    traitor_games: int
    traitor_wins: int
    stand_in: bool
    content_hash: str


def summary_row(cell: CellResult) -> SummaryRow:
    """Return the summary row for one player count, mode and agent. `--json` lists these rows under `cells`."""
    tally = cell.tally
    return SummaryRow(
        **vars(WinRateRow.of(cell.key, tally)),
        losses=tally.total("games", LOST),
        mean_revivals=tally.mean("revivals"),
        outcomes=dict(zip(OUTCOMES[1:], tally.totals["games"][1:].tolist(), strict=True)),
        traitor_games=int(tally.histogram("traitor")[1:].sum()),
        traitor_wins=int(tally.histogram("traitor", LOST)[1:].sum()),
        stand_in=cell.stand_ins.used,
        content_hash=cell.content_hash,
    )


def summary_table(rows: Sequence[SummaryRow], title: str) -> TextTable:
    """Return the summary table for one curse and agent. Columns that would say nothing are left out."""
    has_traitors, same_games = any(row.traitor_games for row in rows), len({row.games for row in rows}) == 1
    columns: Columns[SummaryRow] = {
        "players": lambda row: row.cell.players,
        "mode": lambda row: row.cell.mode,
        "games": lambda row: f"{row.games:,}",
        **estimate_columns("loyal win" if has_traitors else "win rate", lambda row: row.win_rate),
        "traitor win": lambda row: percent(row.traitor_wins / row.games) if row.traitor_games else "",
        "stalled": lambda row: f"{row.stalled:,}",
        "actions": lambda row: f"{row.mean_actions:.1f}",
        "cards": lambda row: f"{row.mean_cards:.1f}",
        "revivals": lambda row: f"{row.mean_revivals:.2f}",
    }
    needed = {"games": not same_games, "traitor win": has_traitors, "revivals": any(row.mean_revivals for row in rows)}
    if same_games:
        title += f": {counted(rows[0].games, 'game')}{' a row' if len(rows) > 1 else ''}"
    return TextTable.of(rows, {name: columns[name] for name in columns if needed.get(name, True)}, title=title, left=2)
