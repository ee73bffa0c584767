"""One `sim7c` command in a process of its own, with what it cost. Needs a Unix."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Measured(NamedTuple):
    code: int
    out: str
    err: str
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak resident size


def measured(*arguments: object, most_cpu_seconds: int = 3600, root: Path = ROOT) -> Measured:
    """Run a command with the package that lies in `root`. It is killed if it takes more than `most_cpu_seconds`."""
    launch = (
        f"import resource; resource.setrlimit(resource.RLIMIT_CPU, ({most_cpu_seconds},) * 2)\n"
        "from sim7c.cli import main; main()"
    )
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-c", launch, *map(str, arguments)], cwd=root, stdout=out, stderr=err
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        out.seek(0), err.seek(0)
        megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        return Measured(process.returncode, out.read(), err.read(), seconds, usage.ru_utime + usage.ru_stime, megabytes)
