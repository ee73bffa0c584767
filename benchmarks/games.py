"""Whole games on one core, in actions a second, beside two baselines and the time that the shell waits.

    python -m benchmarks.games [speed] [start] [compile]    (needs the extra `bench`)

OpenSpiel's hearts is another game, played at random, and so only a yardstick. The contenders take turns, so that a
busy spell of the machine slows them alike, and each ratio is the median over the rounds.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import pyspiel

from benchmarks.measuring import measured
from sim7c import load
from sim7c.engine.games import Cell
from sim7c.runner import CellSpec, Variant

CURSE = "voracious-goddess"
PLAYERS = (1, 2, 3, 4)
ROUNDS = 15
SHELL_ROUNDS = 5


def our_actions(cells: list[Cell], games: int, seed: int) -> int:
    return sum(int(cell.play(seed, 0, games).rows["actions"].sum()) for cell in cells)


def hearts_steps(games: int, seed: int) -> int:
    """Every card dealt, passed or played is a step."""
    game = pyspiel.load_game("hearts")
    bots = [pyspiel.make_uniform_random_bot(player, seed + player) for player in range(game.num_players())]
    steps = 0
    for number in range(games):
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed * games + number)
        steps += state.move_number()
    return steps


def rate(play: Callable[[int], int], seed: int) -> float:
    began = time.perf_counter()
    return play(seed) / (time.perf_counter() - began)


def speed() -> None:
    scenario = load(CURSE)

    def cells(agent: str, *, interpreted: bool = False) -> list[Cell]:
        specs = [CellSpec(scenario, players, "normal", agent) for players in PLAYERS]
        return [Cell(*spec, Variant(spec).played_way, interpreted=interpreted) for spec in specs]

    steady = cells("steady")
    contenders = {
        "steady": partial(our_actions, steady, 1000),
        "expert": partial(our_actions, cells("expert"), 500),
        "steady, interpreted": partial(our_actions, cells("steady", interpreted=True), 1),
        "hearts": partial(hearts_steps, 10_000),
    }
    rounds = [{name: rate(play, seed) for name, play in contenders.items()} for seed in range(1 + ROUNDS)][1:]
    for name in contenders:
        ratio = median(one["steady"] / one[name] for one in rounds)
        print(f"{name:20} {median(one[name] for one in rounds):>12,.0f} a second; steady is {ratio:,.2f} times that")
    for cell in steady:
        rows = cell.play(0, 0, 1000).rows
        actions, cards = rows["actions"].mean(), rows["cards"].mean()
        print(f"{cell.players} players: {actions:.0f} actions a game, {cards / actions:.2f} cards drawn for each")


def start() -> None:
    for arguments in (("--help",), ("odds", "3+/2"), ("run", CURSE, "--games", 1000)):
        seconds = median([measured(*arguments).seconds for _ in range(1 + SHELL_ROUNDS)][1:])
        print(f"sim7c {' '.join(map(str, arguments))}: {seconds:.2f} s")


def first_compile() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = folder
        print(f"The first run, with its compile: {measured('run', CURSE, '--games', 1).seconds:.0f} s")


if __name__ == "__main__":
    parts = {"speed": speed, "start": start, "compile": first_compile}
    for name in sys.argv[1:] or parts:
        parts[name]()
