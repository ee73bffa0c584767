"""The CPU time of the long studies with default options, beside that of another checkout, such as the last release.

python -m benchmarks.studies [COMMAND ...] [--against FOLDER] [--curse NAME] [--keep FOLDER] [-- OPTION ...]

Make the other checkout with `git worktree add FOLDER COMMIT`, and install any package that only it needs. Both sides
then play that checkout's built-in cards and curses, each with its own agents.
Each command runs in a new process, after a short one that compiles the engine and stores the party's ways.
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import fmean
from typing import Any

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


def study(root: Path, command: str, curse: str, options: list[str]) -> dict[str, Any]:
    """Run one command in a checkout with a warm cache, and return its CPU seconds and its JSON."""
    for cells in WARM_UPS.get(command, [()]):
        measured("run", curse, "--games", 1, *cells, root=root)
    with tempfile.TemporaryDirectory() as scratch:
        page = ["--out", Path(scratch, "report.html")] if command == "report" else []
        run = measured(command, curse, "--json", *page, *options, root=root)
    if run.code:
        sys.exit(f"{command} failed in {root}:\n{run.err}")
    return {"cpu_seconds": run.cpu_seconds, "result": json.loads(run.out)}


def leading_width(command: str, result: dict[str, Any]) -> float:
    """Return the mean width of the intervals of a result's leading figures."""
    table, count = LEADING[command]
    return fmean(row["high"] - row["low"] for row in result[table][:count] if row["high"] is not None)


def main() -> None:
    """Print each command's CPU time and the width of its leading intervals, and their ratios to the other side's."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commands", nargs="*", default=list(LEADING), help=f"any of {', '.join(LEADING)}")
    parser.add_argument("--against", type=Path, help="the other checkout")
    parser.add_argument("--curse", default="voracious-goddess")
    parser.add_argument("--keep", type=Path, help="a folder for the results; the other side's are reused from it")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments, options = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]

    def side(name: str, root: Path, command: str) -> tuple[float, float]:
        kept = arguments.keep and arguments.keep / "_".join([name, command, arguments.curse, *options, ".json"])
        is_known = kept and name == "other" and kept.exists()
        found = json.loads(kept.read_text()) if is_known else study(root, command, arguments.curse, options)
        if kept:
            kept.write_text(json.dumps(found))
        return found["cpu_seconds"], leading_width(command, found["result"])

    with tempfile.TemporaryDirectory() as scratch:
        own = with_content_of(arguments.against, Path(scratch)) if arguments.against else ROOT
        for command in arguments.commands:
            seconds, width = side("own", own, command)
            line = f"{command}: {seconds:.1f} CPU seconds, with leading intervals {width:.3f} wide"
            if arguments.against:
                other_seconds, other_width = side("other", arguments.against, command)
                line += f"; {other_seconds / seconds:.2f} times as fast, and {width / other_width:.2f} times as wide"
            print(line, flush=True)


if __name__ == "__main__":
    main()
