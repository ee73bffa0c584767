"""The time from starting Python to each study's first figures in a progress update, with a warm cache.

python -m benchmarks.first_figures [STUDY ...]
"""

import multiprocessing
import os
import sys
import tempfile
import threading
import time
from contextlib import suppress
from typing import Any

import sim7c

CURSE, COST = "voracious-goddess", "areas.*.explore.cost"
# For each study: its arguments, and the table whose first rows are awaited, if it shows tables as they settle.
STUDIES: dict[str, tuple[dict[str, Any], str | None]] = {
    "run": ({}, None),
    "margin": ({}, None),
    "ways": ({}, None),
    "compare": ({"change": f"{COST}+=1"}, None),
    "sweep": ({"vary": f"{COST}=1..3"}, None),
    "tune": ({"target": "0.5..0.6"}, None),
    "explain": ({}, "costs"),
    "write_report": ({}, "costs"),
    "cards": ({}, "cards"),
    "prices": ({}, "cards"),
    "robust": ({}, "conclusions"),
}


def first_figures(study: str, started: float) -> str:
    """Run a study until it has shown its first figures, and say when they came. `started` is the time of day before."""
    (arguments, table), cancel, seen = STUDIES[study], threading.Event(), dict[str, str]()

    def watch(update: sim7c.Progress) -> None:
        moment = f"{time.time() - started:.1f} s ({time.process_time():.1f} s of CPU)"
        if any(row["low"] is not None for row in update.estimates):
            seen.setdefault("an estimate", moment)
        if table and update.tables.get(table):
            seen.setdefault(f"rows of {table}", moment)
        if len(seen) == (2 if table else 1):
            cancel.set()

    with tempfile.TemporaryDirectory() as scratch, suppress(sim7c.Cancelled):
        os.environ["XDG_STATE_HOME"] = scratch  # A cancelled call leaves its checkpoint there.
        page = {"out": f"{scratch}/report.html"} if study == "write_report" else {}
        getattr(sim7c, study)(CURSE, **arguments, **page, progress=watch, cancel=cancel)
    return ", ".join(f"{what} after {moment}" for what, moment in seen.items())


def main() -> None:
    """Print when each study shows its first figures, in a process of its own."""
    sim7c.run(CURSE, mode="normal,easy,prodigy,hardcore", agent="novice,steady,expert", games=1)
    sim7c.sweep(CURSE, **STUDIES["sweep"][0], games=1)  # a sweep may search for a way on edited content too
    for study in sys.argv[1:] or STUDIES:
        with multiprocessing.get_context("spawn").Pool(1) as process:
            print(f"{study}: {process.apply(first_figures, (study, time.time()))}", flush=True)


if __name__ == "__main__":
    main()
