"""Compiled code is kept on disk, never outlives its sources, and does without a cache that it cannot use."""

import os
import shutil
import subprocess
import sys

import pytest

from sim7c.compiler.cache import source_hash
from tests.command import ROOT

CALLEE = "from sim7c.compiler.jit import kernel\n\n@kernel\ndef step(number):\n    return number + {}\n"
CALLER = """
from sim7c.compiler.jit import Entry
from sim7c.tiny_callee import step

def tiny(number):
    return step(number)

ENTRY = Entry(tiny, "int64(int64)")
"""
RUN = "from sim7c.tiny import ENTRY; print(ENTRY.load(lambda: print('compiling'))(1))"


@pytest.fixture
def package(tmp_path):
    """A copy of the package, with a tiny entry point whose callee is in another file."""
    copy = shutil.copytree(ROOT / "sim7c", tmp_path / "sim7c", ignore=shutil.ignore_patterns("data", "__pycache__"))
    (copy / "tiny.py").write_text(CALLER)
    (copy / "tiny_callee.py").write_text(CALLEE.format(1))
    return copy


def run(package, **variables):
    settings = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    settings |= {"NUMBA_CACHE_DIR": str(package.parent / "cache"), "PYTHONPATH": str(package.parent), **variables}
    done = subprocess.run([sys.executable, "-c", RUN], cwd=package.parent, env=settings, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def builds(package):
    return {path: path.stat().st_mtime_ns for path in (package.parent / "cache").rglob("*.nbc")}


def test_a_build_is_reused_until_a_callee_or_a_flag_changes(package):
    assert run(package) == ["compiling", "2"]
    first = builds(package)
    assert run(package) == ["2"]
    assert builds(package) == first != {}
    (package / "tiny_callee.py").write_text(CALLEE.format(41))
    assert run(package) == ["compiling", "42"]
    assert run(package, NUMBA_BOUNDSCHECK="1") == ["compiling", "42"]


@pytest.mark.parametrize("suffix", ["nbc", "nbi"])
def test_a_damaged_build_is_made_again(package, suffix):
    run(package)
    [path] = (package.parent / "cache").rglob(f"*.{suffix}")
    whole = path.stat().st_size
    path.write_bytes(path.read_bytes()[: whole // 2])
    assert run(package)[-1] == "2"
    assert path.stat().st_size > whole // 2


def test_it_runs_with_nowhere_to_write(package):
    (package.parent / "cache").write_text("a file, where the folder should be")
    assert run(package) == ["compiling", "2"]


def test_the_games_hash_covers_every_compiled_source_and_no_report(package):
    def after_editing(name):
        with (package / name).open("a", encoding="utf-8") as source:
            source.write("\n")
        return source_hash("sim7c.engine.loop", package)

    probe = "import sys, sim7c.engine.loop; print(*(name for name in sys.modules if name.startswith('sim7c.')))"
    imported = subprocess.run(
        [sys.executable, "-c", probe], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout
    files = [f"{name.removeprefix('sim7c.').replace('.', '/')}.py" for name in imported.split()]
    files = [name for name in [*files, "compiler/lowering.py"] if (package / name).is_file()]
    hashes = [source_hash("sim7c.engine.loop", package), *map(after_editing, files)]
    assert len(set(hashes)) == len(hashes) > 20
    assert after_editing("report/page.py") == hashes[-1]
