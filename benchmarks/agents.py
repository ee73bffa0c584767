"""How well the agents play: the ladder, the expert's distance from the best play, and what looking ahead gains.

python -m benchmarks.agents [ladder] [best] [planner]
"""

import sys
from statistics import mean

import sim7c
from sim7c.content.readers.sources import shipped_curses
from tests.command import CASES
from tests.gambles import gamble

AGENTS = ["random", "novice", "steady", "expert", "first-time", "expert+first-time"]
GAMBLES = 20
PLANNED_GAMES = 200


def ladder() -> None:
    for curse in shipped_curses():
        summary = sim7c.run(curse, players="1,4", agent=AGENTS, games=10_000).summary
        for players, cells in summary.groupby("players"):
            rates = " | ".join(f"{100 * rate:.1f}" for rate in cells.win_rate)
            print(f"| `{curse}` | {players} | {rates} | stalled: {cells.stalled.tolist()}")


def best() -> None:
    scenarios = [sim7c.load(CASES / "gamble.toml"), *(gamble(seed).scenario for seed in range(GAMBLES))]
    optima = [sim7c.solve(scenario, games=0).optimum for scenario in scenarios]
    for agent in ("novice", "steady", "expert"):
        rates = [sim7c.run(scenario, agent=agent, games=100_000).summary.win_rate[0] for scenario in scenarios]
        first, *gaps = (100 * (optimum - rate) for optimum, rate in zip(optima, rates, strict=True))
        print(f"| `{agent}` | {first:.1f} | {mean(gaps):.1f} | {max(gaps):.1f} |")


def planner() -> None:
    """Solo. Games by `steady` show that the look-ahead finds mistakes where there are some."""
    for agent, curse in [*(("expert", curse) for curse in shipped_curses()), ("steady", "bloody-hunt")]:
        alone = sim7c.run(curse, agent=agent, games=20_000).summary.iloc[0]
        ahead = sim7c.run(curse, agent=agent, overrides=[f"agents.{agent}.rollouts=32"], games=PLANNED_GAMES)
        gain, low, high = 100 * (ahead.summary.iloc[0][["win_rate", "low", "high"]] - alone.win_rate)
        print(
            f"| `{curse}` | `{agent}` | {100 * alone.win_rate:.1f} | {gain:+.1f} | {low:+.1f} to {high:+.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ladder, best, planner)}
    for name in sys.argv[1:] or parts:
        parts[name]()
