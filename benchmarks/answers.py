"""The time from calling `compare` to its first estimate, in a process that has played before.

python -m benchmarks.answers
"""

import os
import tempfile
import threading
import time
from contextlib import suppress
from statistics import median

import sim7c
from benchmarks.balancing import COSTS, costs_paid

CURSE = "bloody-hunt"


def first_estimate(curse: sim7c.Scenario, paths: list[str]) -> None:
    """Print how long `compare` takes on two threads to send its first estimate, when each of these costs is raised."""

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


def main() -> None:
    even = [f"rules.strain={round(sim7c.margin(CURSE, games=1000).summary['margin'][0])}"]
    curse = sim7c.load(CURSE, overrides=even)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = scratch  # The cancelled calls leave their checkpoints there.
        first_estimate(curse, costs_paid(curse)[:COSTS])


if __name__ == "__main__":
    main()
