"""How well the party's way is chosen and held, and what that costs. docs/agents.md has the method.

python -m benchmarks.ways [PART ...] [--curses NAME,...] [--agent AGENT] [--edits N] [--games N] [--terrains N]

The parts are `directions`, `modes`, `ladder`, `orders`, `margins`, `speed` and `size`; by default all run. A curse is a
shipped one, `hub`, `bell`, or the number of a generated one. Each part has its own default curses.
"""

import argparse
import math
import os
import random
import secrets
import sys
import tempfile
import time
from itertools import pairwise, permutations
from pathlib import Path
from statistics import median
from unittest.mock import patch

import sim7c
from benchmarks.measuring import measured
from sim7c.content.readers.sources import shipped_curses
from sim7c.content.scenario import Scenario
from sim7c.engine.games import Cell
from sim7c.runner import CellSpec, Variant
from sim7c.runner.base_variants import load_engine
from sim7c.runner.cache import forget_games
from sim7c.runner.way_choice import choice_for
from tests.support.command import CASES
from tests.support.curses import generated_curse
from tests.support.directions import at_break_even, directed_edits, wrong_by
from tests.support.playing import won_games

FILES = {"hub": CASES / "ways" / "hub.toml", "bell": CASES / "bell" / "bell.toml"}
GENERATED = ["100", "102", "104", "106"]  # maps with loops that had no part in any fitting
MODES = {"easy": 1, "prodigy": 1, "hardcore": -1}  # 1 if the mode must be easier than normal, and -1 if harder
LADDER = ["novice", "steady", "expert"]
SCREENING_GAMES, FINALISTS = 200, 3


def scenario_of(name: str) -> Scenario:
    """Return the curse that a name on the command line stands for."""
    return generated_curse(int(name)) if name.isdigit() else sim7c.load(FILES.get(name, name))


def win_rate(scenario: Scenario, options: argparse.Namespace, *edits: str) -> float:
    """Return the win rate of a `run`, which chooses its own way."""
    return float(sim7c.run(scenario, overrides=edits, agent=options.agent, games=options.games).summary["win_rate"][0])


def directions(options: argparse.Namespace) -> None:
    """Count the edits with a known direction that get the wrong sign at break-even, in `compare` and in two runs."""
    names, in_compare, in_runs = options.curses or [*shipped_curses(), "hub", *GENERATED], [], []
    for name in names:
        scenario = at_break_even(scenario_of(name), options.agent)
        edits = directed_edits(scenario_of(name), "steady", math.ceil(options.edits / len(names)))
        result = sim7c.compare(scenario, change=edits, each=True, agent=options.agent, games=options.games)
        before, rows = win_rate(scenario, options), result.to_dict()["differences"]
        for row in rows:
            edit = row["variant"]
            in_compare.append(100 * wrong_by(row, edits[edit]))
            in_runs.append(100 * edits[edit] * (before - win_rate(scenario, options, edit)))
            if in_compare[-1] > 3 or in_runs[-1] > 5:
                print(f"  {edit}: wrong by {in_compare[-1]:.1f} in compare, and by {in_runs[-1]:.1f} in two runs")
        print(f"{name}: {len(rows)} edits, of which {sum(row['replanned'] for row in rows)} change the way")
    print(
        f"Of {len(in_compare)} edits, compare gets {sum(points > 3 for points in in_compare)} wrong by more than 3 "
        f"points beyond its interval (the worst by {max(in_compare):.1f}). Two runs get "
        f"{sum(points > 5 for points in in_runs)} wrong by more than 5 points (the worst by {max(in_runs):.1f})."
    )


def modes(options: argparse.Namespace) -> None:
    """Print each mode's margin minus that of normal, and mark those with the wrong sign."""
    for name in options.curses or shipped_curses():
        result = sim7c.margin(
            scenario_of(name), players="1-4", mode=["normal", *MODES], agent=options.agent, games=options.games // 2
        )
        for players, margins in result.summary.pivot(index="players", columns="mode", values="margin").iterrows():
            gaps = {mode: margins[mode] - margins["normal"] for mode in MODES}
            texts = [f"{mode} {gap:+.1f}{'' if gap * MODES[mode] > 0 else ' WRONG'}" for mode, gap in gaps.items()]
            print(f"{name}, {players} playing: {', '.join(texts)}")


def ladder(options: argparse.Namespace) -> None:
    """Print the margin at each level of skill, and mark those that are not above the level below."""
    for name in options.curses or shipped_curses():
        result = sim7c.margin(scenario_of(name), players="1-4", agent=LADDER, games=options.games // 2)
        for players, margins in result.summary.pivot(index="players", columns="agent", values="margin").iterrows():
            wrong = [higher for lower, higher in pairwise(LADDER) if not margins[higher] > margins[lower]]
            texts = [f"{agent} {margins[agent]:+.1f}{' WRONG' if agent in wrong else ''}" for agent in LADDER]
            print(f"{name}, {players} playing: {', '.join(texts)}")


def orders(options: argparse.Namespace) -> None:
    """Compare the chosen way of a curse without a route with the best of all orders of its goals, at break-even.

    Every order is screened on its shortest path. The best few are then run, with their paths chosen by play.
    """
    for name in options.curses or ["hub", *GENERATED]:
        routed = sim7c.load(CASES / "ways" / "hub-order.toml") if name == "hub" else scenario_of(name)
        (curse,) = routed.curses
        *goals, ending = routed.content.curses[curse].goals
        size = 2 if name == "hub" else 1  # each of the hub's tongues is fetched and then hung
        trips = [goals[start : start + size] for start in range(0, len(goals), size)]
        free = at_break_even(routed.changed([f"curses.{curse}.route=[]"]), options.agent)
        routes = [[*(goal for trip in order for goal in trip), ending] for order in permutations(trips)]
        wins = {}
        for edit in (f"curses.{curse}.route={route}" for route in routes):
            cell = Cell(free.changed([edit]), 1, "normal", options.agent)
            wins[edit] = won_games(cell.play(1, 0, SCREENING_GAMES).rows).sum()
        best = max(win_rate(free, options, edit) for edit in sorted(wins, key=wins.__getitem__)[-FINALISTS:])
        print(f"{name}: the chosen way wins {win_rate(free, options):.1%}, the best of {len(routes)} orders {best:.1%}")


def margins(options: argparse.Namespace) -> None:
    """Print the solo margin of each shipped curse."""
    for name in options.curses or shipped_curses():
        margin = sim7c.margin(scenario_of(name), agent=options.agent, games=options.games).summary["margin"][0]
        print(f"{name}: a margin of {margin:.1f}")


def speed(options: argparse.Namespace) -> None:
    """Time the first choice of a way, and the building of a variant with one cost changed."""
    load_engine()
    for name in options.curses or shipped_curses():
        baseline = Variant(CellSpec(scenario_of(name), 1, "normal", options.agent))
        choice_for.cache_clear()
        forget_games()
        with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
            start = time.perf_counter()
            choice_for(baseline.cell)
            choosing = time.perf_counter() - start
        building = []
        for edit in directed_edits(baseline.scenario, options.agent, 15):
            start = time.perf_counter()
            baseline.edited(edit).built()
            building.append(1000 * (time.perf_counter() - start))
        print(f"{name}: {choosing:.1f} s to choose the way, and a median of {median(building):.0f} ms for a variant")


def size(options: argparse.Namespace) -> None:
    """Measure a first `run` of one game, from the shell, on square maps that double in size."""
    with tempfile.TemporaryDirectory() as folder:
        for terrains in (options.terrains // 8, options.terrains // 4, options.terrains // 2, options.terrains):
            path = Path(folder, f"square-{terrains}.toml")
            path.write_text(square_map(terrains), encoding="utf-8")
            cost = measured("run", path, "--games", 1, "--agent", options.agent)
            if cost.code:
                sys.exit(cost.err)
            print(
                f"{terrains:,} terrains: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU, {cost.megabytes:.0f} MB"
            )


def square_map(terrains: int) -> str:
    """Return a curse with four goals in any order, on a grid with places to rest. No way is stored for its new name."""
    chance, width = random.Random(0), math.isqrt(terrains)
    ending, *seals = chance.sample(range(terrains), 5)
    lines = [
        'format = 1\ninclude = []\ndeck.common = { "*" = 60 }\nareas.land.explore.cost = 1',
        f'curses.square = {{ start = "1000", name = "{secrets.token_hex(8)}" }}',
    ]
    for index in range(terrains):
        beside = {"north": index + width, "south": index - width}
        beside |= {"east": index + 1} if (index + 1) % width else {}
        beside |= {"west": index - 1} if index % width else {}
        arrows = ", ".join(f"{side} = {1000 + other}" for side, other in beside.items() if 0 <= other < terrains)
        actions = [f"move = {{ cost = {chance.randint(1, 3)} }}"]
        if chance.random() < 0.2:
            actions.append('rest = { once = true, success = ["recover 12"] }')
        if index in seals:
            actions.append('search = { cost = 2, need = 1, once = true, success = ["count seals"] }')
        if index == ending:
            actions.append('open = { requires = ["seals >= 4"], success = ["lift square"] }')
        keys = f'kind = "terrain", number = {1000 + index}, area = "land", arrows = {{ {arrows} }}'
        lines.append(f"cards.land{index} = {{ {keys}, actions = {{ {', '.join(actions)} }} }}")
    return "\n".join(lines)


if __name__ == "__main__":
    # `size` runs first, because a child process counts its parent's memory toward its own peak.
    parts = {part.__name__: part for part in (size, directions, modes, ladder, orders, margins, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--curses", type=lambda text: text.split(","))
    parser.add_argument("--agent", default="steady")
    parser.add_argument("--edits", type=int, default=220, help="the edits with a known direction, over all curses")
    parser.add_argument("--games", type=int, default=3000, help="the games for each win rate")
    parser.add_argument("--terrains", type=int, default=1800, help="the size of the largest map")
    arguments = parser.parse_args()
    for part in sorted(arguments.parts or parts, key=list(parts).index):
        parts[part](arguments)
