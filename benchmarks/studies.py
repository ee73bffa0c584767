"""The CPU time of the long studies with default options, beside that of another checkout, such as the last release.

python -m benchmarks.studies [COMMAND ...] [--against FOLDER] [--curse NAME] [-- OPTION ...]

Make the other checkout with `git worktree add FOLDER COMMIT`, and install any package that only it needs. Both sides
then play that checkout's built-in cards and curses, each with its own agents. They run at the same time, because the
speed of a shared machine can change by a third from one minute to the next.
Each command runs in a new process, after short ones that compile the engine and store the party's ways.
"""

import argparse
import json
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.measuring import ROOT, measured

# For each command: the table that has its leading figures, and the number of rows at its top that count as leading.
LEADING = {
    "explain": ("causes", 5),
    "report": ("cells", 16),
    "robust": ("conclusions", 6),
    "cards": ("cards", 8),
    "prices": ("cards", 8),
}
WARM_UPS = {
    "report": [
        ("--players", "1-4", "--mode", "normal,easy,prodigy,hardcore"),
        ("--agent", "novice,expert"),
    ],
    "robust": [("--mode", "normal,easy,prodigy,hardcore", "--agent", "novice,steady,expert")],
}


def with_content_of(other: Path, folder: Path) -> Path:
    """Copy this checkout's package into `folder` with the other checkout's cards and curses, and return the folder."""
    shutil.copytree(ROOT / "sim7c", folder / "sim7c")
    for pack in (other / "sim7c" / "data").glob("*/"):
        shutil.rmtree(copy := folder / "sim7c" / "data" / pack.name, ignore_errors=True)
        shutil.copytree(pack, copy)
    return folder


class Study(NamedTuple):
    """One command, as it is run in one checkout."""

    root: Path
    command: str
    curse: str
    options: list[str]

    def warm_up(self) -> None:
        """Compile the engine and its reader of event logs, and store the party's ways."""
        for cells in WARM_UPS.get(self.command, [()]):
            measured("run", self.curse, "--games", 1, *cells, root=self.root)
        measured("explain", self.curse, "--games", 1, root=self.root)

    def run(self) -> tuple[float, float]:
        """Run the command, and return its CPU seconds and the mean width of the intervals of its leading figures."""
        with tempfile.TemporaryDirectory() as scratch:
            page = ["--out", Path(scratch, "report.html")] if self.command == "report" else []
            run = measured(self.command, self.curse, "--json", *page, *self.options, root=self.root)
        if run.code:
            sys.exit(f"{self.command} failed in {self.root}:\n{run.err}")
        table, count = LEADING[self.command]
        rows = json.loads(run.out)[table][:count]
        return run.cpu_seconds, fmean(row["high"] - row["low"] for row in rows if row["high"] is not None)


def compared(own: Study, other: Study) -> str:
    """Run `other` once and `own` again and again until it is done, and say how they compare."""
    other.warm_up()
    with ThreadPoolExecutor(1) as background:
        others_run, runs = background.submit(other.run), [own.run()]
        while not others_run.done():
            runs.append(own.run())
    # The last run is left out if there are others, because part of it had the machine to itself.
    seconds, widths = zip(*(runs[:-1] or runs), strict=True)
    other_seconds, other_width = others_run.result()
    return (
        f"{fmean(seconds):.1f} CPU seconds (the mean of {len(seconds)}, from {min(seconds):.1f} to {max(seconds):.1f}) "
        f"against {other_seconds:.1f}: {other_seconds / fmean(seconds):.2f} times as fast, "
        f"with leading intervals {fmean(widths) / other_width:.2f} times as wide"
    )


def main() -> None:
    """Print each command's CPU time and the width of its leading intervals, or their ratios to the other side's."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commands", nargs="*", default=list(LEADING), help=f"any of {', '.join(LEADING)}")
    parser.add_argument("--against", type=Path, help="the other checkout")
    parser.add_argument("--curse", default="voracious-goddess")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments, options = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    with tempfile.TemporaryDirectory() as scratch:
        root = with_content_of(arguments.against, Path(scratch)) if arguments.against else ROOT
        for command in arguments.commands:
            own = Study(root, command, arguments.curse, options)
            own.warm_up()
            if arguments.against:
                print(f"{command}: {compared(own, own._replace(root=arguments.against))}", flush=True)
            else:
                seconds, width = own.run()
                print(f"{command}: {seconds:.1f} CPU seconds, with leading intervals {width:.3f} wide", flush=True)


if __name__ == "__main__":
    main()
