"""Actions a second of this checkout, as a ratio to those of an earlier commit.

    python -m benchmarks.release [COMMIT]    (default: the first release)

Each side plays in a process of its own. They take short turns, so that a busy spell of the machine slows them alike.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import quantiles

FIRST_RELEASE = "39137aa"
ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 200
PLAYER = """
import sys, time
from sim7c import load
from sim7c.engine.games import Cell
cells = [Cell(load("voracious-goddess"), players, "normal", sys.argv[1]) for players in (1, 2, 3, 4)]
for seed in map(int, sys.stdin):
    began = time.process_time()
    actions = sum(int(cell.play(seed, 0, 100).rows["actions"].sum()) for cell in cells)
    print(actions / (time.process_time() - began), flush=True)
"""


def start(folder: Path, agent: str) -> subprocess.Popen[str]:
    command, settings = [sys.executable, "-c", PLAYER, agent], os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.Popen(command, cwd=folder, env=settings, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def rate(player: subprocess.Popen[str], seed: int) -> float:
    assert player.stdin
    assert player.stdout
    print(seed, file=player.stdin, flush=True)
    return float(player.stdout.readline())


def compare(earlier: Path, agent: str) -> None:
    with start(ROOT, agent) as ours, start(earlier, agent) as theirs:
        ratios = [rate(ours, seed) / rate(theirs, seed) for seed in range(1 + ROUNDS)][1:]
    low, middle, high = quantiles(ratios)
    print(f"{agent}: {middle:.3f} times as fast in the median round (quartiles {low:.3f} and {high:.3f})")


@contextmanager
def released(commit: str = FIRST_RELEASE) -> Iterator[Path]:
    """A temporary folder that holds the package as it was at that commit."""
    archive = subprocess.run(["git", "archive", commit, "sim7c"], cwd=ROOT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder)
        yield Path(folder)


def main(commit: str = FIRST_RELEASE) -> None:
    with released(commit) as folder:
        for agent in ("steady", "expert"):
            compare(folder, agent)


if __name__ == "__main__":
    main(*sys.argv[1:])
