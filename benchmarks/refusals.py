"""The time and memory that it takes to refuse input past a limit, or input made to be slow. From the shell.

python -m benchmarks.refusals [WORD...]    (only the cases with such a word in their name)
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.measuring import measured
from tests.support.oversized import CASES


def command(name: str, folder: Path) -> list[object]:
    return CASES[name].command(folder)


def main(words: list[str]) -> None:
    print(f"{'':44}{'exit':>5}{'seconds':>9}{'CPU':>7}{'MB':>6}")
    for name, case in CASES.items():
        if not words or any(word in name for word in words):
            # The files are made in another process, since a command's peak memory starts at that of this one.
            with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as aside:
                cost = measured(*aside.submit(command, name, Path(folder)).result(), most_cpu_seconds=10)
            said = "" if case.message in cost.err else f"  unexpected: {cost.err[-200:]!r}"
            print(
                f"{name:44}{cost.code:5}{cost.seconds:9.2f}{cost.cpu_seconds:7.2f}{cost.megabytes:6.0f}{said}",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
