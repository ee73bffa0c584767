"""trek.csv on one core: the SIMD lanes against scalar C (route.c) and NumPy (route_numpy.py).

    python -m benchmarks.route    (needs a C compiler, named by CC or `cc`)

The three take turns, so that a busy spell of the machine slows them alike, and each one's best round counts. On x86
the lanes are then compiled for AVX2 alone and timed again, against the same native C.
"""

import ctypes
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import route_numpy
from sim7c.companion.route_games import plan
from sim7c.content.loading import load
from sim7c.content.readers.routes import read_route
from sim7c.lanes.routes import TALLIES, Lanes, Trip
from sim7c.odds.position import position
from sim7c.stats import rate

HERE = Path(__file__).resolve().parent
TREK = HERE.parent / "tests" / "cases" / "trek.csv"
ROUNDS = 25
AVX2_ONLY = {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "+avx2"}


def in_c(trip: Trip, folder: str) -> Callable[[int], int]:
    """Build route.c. The result takes a number of games and gives the survivors."""
    built = str(Path(folder) / "route.so")
    flags = ["-O3", "-march=native", "-shared", "-fPIC"]
    subprocess.run([os.environ.get("CC", "cc"), *flags, str(HERE / "route.c"), "-o", built], check=True)
    play = ctypes.CDLL(built).play
    array = np.ctypeslib.ndpointer(flags="C")
    play.argtypes = [array, ctypes.c_int, array, ctypes.c_int, ctypes.c_int64, array]
    signs = [
        (face.stars, face.left > face.right, face.right > face.left, face.left and face.right, face.sevens, face.curse)
        for face, copies in trip.deck.items()
        for _ in range(copies)
    ]
    deck = np.array([int.from_bytes(bytes(card), "little") for card in signs], np.uint64)
    actions = np.array(trip.actions, np.int64)

    def survivors(games: int) -> int:
        tallies = np.zeros((len(actions), 3), np.int64)
        play(deck, len(deck), actions, len(actions), games, tallies)
        return int(tallies[-1, 1])

    return survivors


def race(title: str) -> None:
    """Print each version's speed, after making sure that they agree."""
    trip = plan(read_route(TREK).steps, position(load("base"), {}, players=1, mode="normal"), left=None)
    lanes = Lanes(trip, seed=0)
    with tempfile.TemporaryDirectory() as folder:
        versions = {
            "scalar C": (in_c(trip, folder), 1 << 17),
            "NumPy": (partial(route_numpy.survivors, trip), 1 << 16),
            "lanes": (lambda games: int(lanes.play(0, games)[-1, TALLIES.index("playing")]), 1 << 19),
        }
        speeds, survived = dict.fromkeys(versions, 0.0), {}
        for _ in range(ROUNDS):
            for name, (play, games) in versions.items():
                start = time.perf_counter()
                survived[name] = play(games), games
                speeds[name] = max(speeds[name], games / (time.perf_counter() - start))
    rates = [rate(*counts, z=3) for counts in survived.values()]
    if max(survival.low for survival in rates) > min(survival.high for survival in rates):
        sys.exit(f"The versions disagree: {survived}")
    print(f"{title}\n  version   million games/s  times C  survival")
    for name, (alive, games) in survived.items():
        print(f"  {name:10}{speeds[name] / 1e6:15.2f}{speeds[name] / speeds['scalar C']:9.2f}{alive / games:10.4f}")
    sys.stdout.flush()


def main() -> None:
    """Race for this processor, and for AVX2 alone if it has that."""
    from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

    if target := os.environ.get("NUMBA_CPU_NAME"):
        race(f"Lanes built for {target}" + " (AVX2 only)" * (target == AVX2_ONLY["NUMBA_CPU_NAME"]))
        return
    features = get_host_cpu_features()
    widest = next((name for name in ("avx512bw", "avx2", "sse2", "neon") if features.get(name)), platform.machine())
    race(f"Lanes built for this processor ({get_host_cpu_name()}, {widest})")
    if features.get("avx2"):
        subprocess.run([sys.executable, "-m", "benchmarks.route"], env=os.environ | AVX2_ONLY, check=True)


if __name__ == "__main__":
    main()
