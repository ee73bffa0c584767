"""Imports point one way, heavy libraries load only when needed, and the public names and limits are documented."""

import re
import shutil
import subprocess
import sys

import pytest

import sim7c
from sim7c import limits
from sim7c.cli.app import app
from tests.support.command import LEDGE, ROOT

LINT = "import sys; from importlinter.cli import lint_imports; sys.exit(lint_imports(no_cache=True))"
TABLES = {"pandas", "scipy", "pyarrow", "matplotlib", "jinja2"}


def python(code, *arguments, folder=ROOT):
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], cwd=folder, capture_output=True, text=True
    )


def test_imports_point_one_way():
    linted = python(LINT)
    assert linted.returncode == 0, linted.stdout


def test_the_contracts_catch_planted_imports(tmp_path):
    shutil.copytree(ROOT / "sim7c", tmp_path / "sim7c", ignore=shutil.ignore_patterns("__pycache__", "data"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "sim7c/kernel/planted.py").write_text("import sim7c.agents")
    (tmp_path / "sim7c/runner/planted.py").write_text("import numba")
    (tmp_path / "sim7c/runner/blocks.py").write_text("def circle():\n    import sim7c.runner.pool")
    (tmp_path / "sim7c/cli/planted.py").write_text("import sim7c.studies.run.call")
    assert "0 kept, 4 broken" in python(LINT, folder=tmp_path).stdout


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (["--help"], TABLES | {"numpy", "numba", "pydantic"}),
        (["check", LEDGE], TABLES | {"numba"}),
        (["run", LEDGE, "--games", 10], TABLES - {"scipy"} | {"scipy.stats"}),  # numba itself looks for scipy
    ],
)
def test_a_command_imports_only_what_it_needs(arguments, unneeded):
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from sim7c.cli import main; main()"
    finished = python(code, *arguments)
    assert finished.returncode == 0, finished.stderr
    assert unneeded.isdisjoint(finished.stdout.splitlines()[-1].split())


@pytest.mark.parametrize("name", sim7c.__all__)
def test_every_public_name_exists_and_is_documented(name):
    assert getattr(sim7c, name).__name__ == name
    assert re.search(rf"`(sim7c\.)?{name}\b", (ROOT / "docs/api.md").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [command.name for command in app.registered_commands])
def test_every_command_is_documented(name):
    assert re.search(rf"`(sim7c )?{name}\b", (ROOT / "docs/commands.md").read_text(encoding="utf-8"))


def test_the_documented_limits_are_the_real_ones():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    documented = {
        name: float(text.replace(",", "")) for text, name in re.findall(r"\| (-?[\d,.]+) \| `(\w+)` \|", page)
    }
    assert documented == {name: float(value) for name, value in vars(limits).items() if name.isupper()}
