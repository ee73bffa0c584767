"""`sim7c solve`."""

from typing import Annotated, Any

from typer import Option

import sim7c
from sim7c.cli import options, output
from sim7c.words import counted, percent, percent_range


@options.with_play_options(without=["force"])
def command(
    scenario: options.ScenarioName,
    agent: Annotated[str | None, Option("--agent", metavar="AGENTS", help="Who to measure.  [default: all]")] = None,
    games: Annotated[
        int | None, Option("--games", metavar="N", help="Games for each agent; 0 only solves.  [default: 10,000]")
    ] = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Find the exact best win rate of a small scenario, and each agent's distance from it.

    The scenario must be on one terrain, with a small deck and no cards kept, so that its decisions are which action to
    take and how many cards to draw.
    """
    result = sim7c.solve(scenario, agent=agent, games=games, **play).to_dict()
    if not result["precision_reached"]:
        output.note(f"note: the games ran out before every interval was within {result['precision']:g} either way")
    output.note_stalls(sum(cell["stalled"] for cell in result["cells"]))
    if json:
        output.print_json(result)
        return
    for best in result["optima"]:
        cells = [cell for cell in result["cells"] if (cell["players"], cell["mode"]) == (best["players"], best["mode"])]
        _print(best, sorted(cells, key=lambda cell: cell["gap"]))
    output.say_wrapped(result["stand_ins"]["note"])


def _print(best: dict[str, Any], cells: list[dict[str, Any]]) -> None:
    party = f"{counted(best['players'], 'player')}, {best['mode']}"
    output.say(f"{best['curse']}, {party}: the best possible play wins {best['optimum']:.6f}.")
    if best["openings"] and best["optimum"]:
        first = max(best["openings"], key=lambda opening: round(opening["win_rate"], 12))
        involved = f", with {first['involved']} involved" * (best["players"] > 1)
        output.say(f"It opens with {first['action']}, drawing {counted(first['draw'], 'card')}{involved}.")
    if cells:
        rows = [
            [
                cell["agent"],
                f"{cell['games']:,}",
                percent(cell["win_rate"]),
                percent_range(cell["low"], cell["high"]),
                f"{cell['gap'] * 100:z.1f}",
            ]
            for cell in cells
        ]
        output.print_table(["agent", "games", "win rate", "95% interval", "points below the best"], rows)
    output.say()
