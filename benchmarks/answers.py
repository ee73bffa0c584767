"""The processor time from a question to its answer, as a ratio to that of the first release. Needs a Unix.

python -m benchmarks.answers [compare] [cards] [tune] [robust] [report] [shell] [compile] [first]

The two sides run at the same time, on one thread each. Each plays its own bloody-hunt near even odds,
this checkout at break-even strain. Where the answers have intervals, the times are scaled to equal width.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median

import sim7c
from benchmarks.balancing import COSTS, MOVE, costs_paid
from benchmarks.release import ROOT, released

CURSE = "bloody-hunt"  # the one that the first release wins about half of the time
QUESTIONS = {
    "compare": """
for path in paths[::4]:
    with suppress(ImportError):
        from sim7c.runner.variants import forget_baselines
        forget_baselines()
    rows += sim7c.compare(curse, change=f"{path}+=1", games=5000, threads=1).to_dict()["differences"]
""",
    "cards": """
cards = curse.content.cards
only = [name for name in sorted(cards) if cards[name].kind in ("skill", "item", "advanced") or cards[name].actions]
rows += [row for row in sim7c.cards(curse, only=only[::4], threads=1).to_dict()["cards"] if row["kind"] in KINDS]
""",
    "tune": """
start, vary = sim7c.run(curse, games=3000, threads=1).summary["win_rate"][0], [f"{one}+=-2..2" for one in paths]
for target in (start - MOVE, start + MOVE):
    result = sim7c.tune(curse, vary=vary, target=round(target, 2), games=10_000, threads=1)
    notes.append(f"{len(result.changes)} edits" + ", not reached" * (not result.reached))
""",
    "robust": "sim7c.robust(curse, worlds=32, threads=1)",
    "report": """
began = time.thread_time()
sim7c.write_report(curse, out=os.path.join(scratch, "report.html"), threads=1)
notes.append(f"{time.thread_time() - began:.1f} s outside play")
""",
}
ASKING = """
import json, os, sys, tempfile, time
from contextlib import suppress
import sim7c
overrides, paths, MOVE, KINDS = *json.loads(sys.argv[1]), ("skill", "item", "advanced")
curse, rows, notes = sim7c.load("bloody-hunt", overrides=overrides), [], []
sim7c.run(curse, games=10).summary
with tempfile.TemporaryDirectory() as scratch:
    first = time.process_time()
    exec(sys.argv[2])
widths = [(row["high"] - row["low"]) ** 2 for row in rows if row["low"] is not None]
print(json.dumps([time.process_time() - first, sum(widths) / len(widths) if widths else 1, notes]))
"""
SHELL_ROUNDS = 21


def settings(folder: Path, **more: str) -> dict[str, str]:
    usual = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return usual | {"PYTHONPATH": str(folder), "OPENBLAS_NUM_THREADS": "1"} | more


def ask(name: str, sides: dict[Path, list[str]], paths: list[str]) -> None:
    def answer(folder: Path) -> list:
        command = [sys.executable, "-c", ASKING, json.dumps([sides[folder], paths, MOVE]), QUESTIONS[name]]
        done = subprocess.run(command, cwd=folder, env=settings(folder), stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout)

    with ThreadPoolExecutor() as pool:
        (old, old_width, old_notes), (new, new_width, new_notes) = pool.map(answer, sides)
    widths = f", intervals {(new_width / old_width) ** 0.5:.2f} times as wide" * (old_width != 1)
    print(
        f"{name}: {old * old_width / new / new_width:.2f} times as fast ({old:.0f} s and {new:.0f} s{widths})", end=""
    )
    print(f"; {old_notes} and {new_notes}" * bool(old_notes), flush=True)


def from_the_shell(name: str, sides: dict[Path, list[str]]) -> None:
    def seconds(folder: Path) -> float:
        changes = [f"--set={change}" for change in sides[folder]]
        with tempfile.TemporaryDirectory() as empty:
            cache, games = ({"NUMBA_CACHE_DIR": empty}, 1) if name == "compile" else ({}, 1000)
            command = [sys.executable, "-m", "sim7c", "run", CURSE, f"--games={games}", *changes]
            env = settings(folder, **cache)
            process = subprocess.Popen(
                command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
        assert not process.returncode
        return usage.ru_utime + usage.ru_stime

    with ThreadPoolExecutor() as pool:
        rounds = [list(pool.map(seconds, sides)) for _ in range(1 if name == "compile" else SHELL_ROUNDS)]
    old, new = map(median, zip(*rounds, strict=True))
    print(f"{name}: {median(one / other for one, other in rounds):.2f} times as fast ({old:.2f} s and {new:.2f} s)")


def first_estimate(curse: sim7c.Scenario, paths: list[str]) -> None:
    """In a warm process with two threads: the wall time from the call to the first update with a paired estimate."""

    def seconds(path: str) -> float:
        cancel, began, seen = threading.Event(), time.perf_counter(), []

        def watch(update: sim7c.Progress) -> None:
            if any("difference" in row for row in update.estimates):
                seen.append(time.perf_counter() - began)
                cancel.set()

        with suppress(sim7c.Cancelled):
            sim7c.compare(curse, change=f"{path}+=1", threads=2, progress=watch, cancel=cancel)
        time.sleep(0.2)
        return seen[0]

    sim7c.compare(curse, change=f"{paths[0]}+=2", games=2000)
    times = sorted(map(seconds, paths))
    print(
        f"first estimate: {median(times):.3f} s in the median of {len(times)} costs ({times[0]:.3f} to {times[-1]:.3f})"
    )


def main(*names: str) -> None:
    even = [f"rules.strain={round(sim7c.margin(CURSE, games=1000).summary['margin'][0])}"]
    curse = sim7c.load(CURSE, overrides=even)
    paths = costs_paid(curse)[:COSTS]
    with released() as earlier, tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"], sides = scratch, {earlier: [], ROOT: even}
        for name in names or (*QUESTIONS, "shell", "compile", "first"):
            if name in QUESTIONS:
                ask(name, sides, paths)
            elif name == "first":
                first_estimate(curse, paths)
            else:
                from_the_shell(name, sides)


if __name__ == "__main__":
    main(*sys.argv[1:])
