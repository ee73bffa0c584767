"""How well the agents play. docs/agents.md has the results; benchmarks/harm.py has the checks that options do no harm.

python -m benchmarks.agents [best] [routes] [ranks] [trained] [planner]
"""

import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

import sim7c
from sim7c.content.readers.sources import shipped_curses
from sim7c.runner import CellSpec, Variant
from tests.support.command import CASES
from tests.support.curses import generated_curse
from tests.support.gambles import gamble

GAMBLES = 20
HELD_OUT = range(100, 124)
BELL = CASES / "bell" / "bell.toml"


def _margin(scenario: Any, agent: str = "expert", games: int = 1000) -> float:
    return float(sim7c.margin(scenario, agent=agent, games=games).summary.margin[0])


def _on_its_way(curse: Any) -> sim7c.Scenario:
    """Return a curse whose route is the whole way that `steady` chooses, so that every agent takes that way."""
    scenario = sim7c.load(curse)
    way = Variant(CellSpec(scenario, 1, "normal", "steady")).played_way
    return scenario.changed([f"curses.{scenario.curses[0]}.route={way.entries}"])


def best() -> None:
    scenarios = [sim7c.load(CASES / "gamble.toml"), *(gamble(seed).scenario for seed in range(GAMBLES))]
    optima = [sim7c.solve(scenario, games=0).optimum for scenario in scenarios]
    for agent in ("novice", "steady", "expert"):
        rates = [sim7c.run(scenario, agent=agent, games=50_000).summary.win_rate[0] for scenario in scenarios]
        first, *gaps = (100 * (optimum - rate) for optimum, rate in zip(optima, rates, strict=True))
        print(f"| `{agent}` | {first:.1f} | {mean(gaps):.1f} | {max(gaps):.1f} |")


def routes() -> None:
    """The margin that `expert` loses when a generated curse gives no route."""
    losses = [_margin(generated_curse(one)) - _margin(generated_curse(one, route=False)) for one in HELD_OUT]
    print(
        f"mean {mean(losses):.1f}, from {min(losses):.1f} to {max(losses):.1f}; {sum(one > 4 for one in losses)} over 4"
    )


def ranks() -> None:
    """Kendall's tau between the worths that `steady` and `expert` give the common Skill cards, at break-even."""
    for curse in (BELL, "dark-chest"):
        cards = sim7c.load(curse).content.cards
        common = [name for name, card in cards.items() if card.kind == "skill" and not card.owner and not card.number]
        worths = []
        for agent in ("steady", "expert"):
            strain = f"rules.strain={round(_margin(curse, agent))}"
            base = sim7c.load(curse, overrides=[strain])
            blanks = (
                [f"cards.{name}.{one}" for one in ("effects=[]", "actions={}", "durability=0")] for name in common
            )
            rates = [sim7c.run(base, agent=agent, overrides=blank, games=2500).summary.win_rate[0] for blank in blanks]
            worths.append(rates)
        pairs = [(a - b) * (c - d) for a, c in zip(*worths, strict=True) for b, d in zip(*worths, strict=True)]
        tau = mean(1 if pair > 0 else -1 for pair in pairs if pair)
        print(f"{Path(curse).stem}: tau {tau:.2f} over {len(common)} cards", flush=True)


def trained() -> None:
    """The margin that `train` adds to `expert` on the same way."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trained.toml")
        curses = {"bell": BELL, "generated": generated_curse(HELD_OUT[0]), **{one: one for one in shipped_curses()}}
        for name, curse in zip(curses, map(_on_its_way, curses.values()), strict=True):
            sim7c.train(curse, agent="expert", generations=15, batch=300, games=100, out=path)
            print(f"{name}: {_margin(curse, str(path), 4000) - _margin(curse, games=4000):+.1f}", flush=True)


def planner() -> None:
    """What looking ahead adds to `expert` at its break-even, in points of win rate and about so many of margin."""
    for curse in map(_on_its_way, (BELL, *map(generated_curse, HELD_OUT[:4:2]))):
        strain = round(_margin(curse))
        at = {"overrides": [f"rules.strain={strain}"]}
        row = sim7c.compare(curse, agent="expert,planner", games=600, **at).summary.iloc[0]
        drop = -sim7c.compare(curse, agent="expert", change="rules.strain+=5", **at).summary.difference[0] / 5
        gain, low, high = 100 * row[["difference", "low", "high"]]
        print(f"| `{row.curse}` | {gain:+.0f} | {low:+.0f} to {high:+.0f} | {row.difference / drop:+.1f} |", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (best, routes, ranks, trained, planner)}
    for name in sys.argv[1:] or parts:
        parts[name]()
