"""Install the lowest version of each dependency that pyproject.toml allows, and run the main commands with them.

`make lowest` runs this. It needs the oldest Python that sim7c supports, for which those versions have wheels.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CASES = (ROOT / "tests" / "cases").as_posix()
COST = "cards.shore.actions.climb.cost"
COMMANDS = f"""
--help
run --help
odds 3+/2
route "{CASES}/trek.csv" --games 1000
new curse.toml
export curse.toml exported --sheets xlsx
check "{CASES}/files/strict.xlsx"
run voracious-goddess --games 200 --out games.parquet
replay games.parquet 0
report first-island --games 100 --players 1-2 --export figures
compare "{CASES}/ledge.toml" --change {COST}=2 --games 200 --out compare.html
sweep "{CASES}/ledge.toml" --vary {COST}=1..3 --games 200 --out sweep.png
cards curse.toml --games 20 --out cards.html
tune "{CASES}/ledge.toml" --vary {COST}=1..4 --target 0.4 --tolerance 0.1
robust curse.toml --worlds 16 --games 20 --mode normal --out robust.html
train curse.toml --generations 1 --batch 50 --games 50
solve "{CASES}/gamble.toml" --games 100
"""


def main(scratch):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lowest = [requirement.replace(">=", "==") for requirement in project["dependencies"]]
    python = scratch / "venv" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *lowest], check=True)
    settings = os.environ | {"PYTHONPATH": str(ROOT), "XDG_STATE_HOME": str(scratch)}
    failed = 0
    for line in COMMANDS.strip().splitlines():
        command = [python, "-m", "sim7c", *shlex.split(line)]
        done = subprocess.run(command, cwd=scratch, env=settings, capture_output=True, text=True)
        print("FAILED" if done.returncode else "ok", line, done.stderr[-2000:] if done.returncode else "")
        failed += done.returncode != 0
    return failed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(main(Path(name)))
