"""Running the `sim7c` command from a test."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from sim7c.cli import main

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
LEDGE = CASES / "ledge.toml"
IN_A_PROCESS = [sys.executable, "-m", "sim7c"]


class Finished(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The message, after making sure that the command refused its input and printed no result."""
        assert (self.code, self.out) == (2, ""), self
        return self.err


def sim7c(*arguments):
    """Run the command in this process. Any exception that would be a traceback fails the test."""
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["sim7c", *map(str, arguments)]),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as leaving,
    ):
        main()
    return Finished(leaving.value.code or 0, out.getvalue(), err.getvalue())


def ledge_with(folder, more="", *, name="island.toml"):
    """A file that builds on the ledge case."""
    path = folder / name
    path.write_text(f"format = 1\ninclude = [{json.dumps(str(LEDGE))}]\n{more}", encoding="utf-8")
    return path


def timeless(printed):
    """What `--json` printed, less the one figure that differs from run to run."""
    if isinstance(printed, dict):
        return {key: timeless(value) for key, value in printed.items() if key != "seconds"}
    return [timeless(one) for one in printed] if isinstance(printed, list) else printed
