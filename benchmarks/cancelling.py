"""How long a call takes to return once its `cancel` event is set, at several moments of each study.

python -m benchmarks.cancelling
"""

import logging
import os
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import chdir, suppress
from functools import partial

import sim7c

CURSE = "voracious-goddess"
COSTS = "cards.*.actions.hunt.cost"
MOMENTS = (0.05, 0.3, 0.8, 1.5, 3.0)  # seconds after the call begins
CALLS: dict[str, Callable[..., object]] = {
    "run": partial(sim7c.run, CURSE, players="1-4", games=10**6, out="games.parquet"),
    "run, planner": partial(sim7c.run, CURSE, agent="planner", games=1000),
    "report": partial(sim7c.write_report, CURSE, games=200),
    "compare": partial(sim7c.compare, CURSE, change=f"{COSTS}+=1", games=10**6),
    "sweep": partial(sim7c.sweep, CURSE, vary=f"{COSTS}+=0..20"),
    "cards": partial(sim7c.cards, CURSE),
    "tune": partial(sim7c.tune, CURSE, vary=f"{COSTS}=1..3", target=0.5),
    "robust": partial(sim7c.robust, CURSE),
    "train": partial(sim7c.train, CURSE),
}


def delay(call: Callable[..., object], moment: float) -> float:
    cancel = threading.Event()
    threading.Timer(moment, cancel.set).start()
    began = time.perf_counter()
    with suppress(sim7c.Cancelled):
        call(cancel=cancel)
    return time.perf_counter() - began - moment


def main() -> None:
    logging.getLogger("sim7c").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["XDG_STATE_HOME"] = folder
        for name, call in CALLS.items():
            print(f"{name}: {max(delay(call, moment) for moment in MOMENTS):.2f} s at worst")


if __name__ == "__main__":
    main()
