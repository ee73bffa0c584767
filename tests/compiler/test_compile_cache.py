"""Compiled code is kept on disk, never outlives its sources, and does without a cache that it cannot use."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.command import ROOT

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


def run(package, script=RUN, *, notes=False, **variables):
    settings = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    settings |= {"NUMBA_CACHE_DIR": str(package.parent / "cache"), "PYTHONPATH": str(package.parent), **variables}
    command = [sys.executable, "-B", "-c", script]
    done = subprocess.run(command, cwd=package.parent, env=settings, capture_output=True, text=True)
    assert (done.returncode, bool(done.stderr)) == (0, notes), done.stderr
    return (done.stdout + done.stderr).split()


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


@pytest.mark.skipif(os.name != "posix", reason="elsewhere numba loads every build")
def test_a_saved_build_runs_without_numba(package):
    run(package)
    assert run(package, f"{RUN}; import sys; print('numba' in sys.modules)") == ["2", "False"]


def test_a_saved_build_takes_arrays_and_floats(package):
    source = """
from sim7c.compiler.jit import Entry

def scaled_sums(sums, table, wanted, factor):
    for row in range(len(table)):
        for column in range(len(wanted)):
            sums[row] += table[row, column] * wanted[column] * factor

ENTRY = Entry(scaled_sums, "void(float64[::1], int64[:, ::1], boolean[::1], float64)")
"""
    (package / "tiny.py").write_text(source)
    script = (
        "import numpy as np; from sim7c.tiny import ENTRY; sums = np.zeros(2); "
        "ENTRY.load()(sums, np.array([[1, 2, 4], [8, 16, 32]]), np.array([True, False, True]), 0.5); print(*sums)"
    )
    assert run(package, script) == run(package, script) == ["2.5", "20.0"]


def test_another_processor_is_announced_as_a_compile(package):
    run(package)
    assert run(package, NUMBA_CPU_NAME="generic") == ["compiling", "2"]


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: data[:900] + b"?" + data[901:]])
def test_a_damaged_build_is_made_again(package, damage):
    run(package)
    [path] = builds(package)
    path.write_bytes(damage(path.read_bytes()))
    assert run(package) == ["compiling", "2"]
    assert run(package) == ["2"]


@pytest.mark.parametrize(("imported", "result"), [("sim7c.tiny_callee", "2"), ("sim7c", "42")])
def test_an_edit_while_a_process_runs_leaves_no_stale_build(package, imported, result):
    edit = f"import {imported}; open('sim7c/tiny_callee.py', 'w').write({CALLEE.format(41)!r})\n"
    assert run(package, edit + RUN) == ["compiling", result]
    assert run(package) == ["compiling", "42"]
    (package / "tiny_callee.py").write_text(CALLEE.format(1))
    assert run(package) == ["compiling", "2"]


def test_functions_of_one_name_keep_their_own_marks(package):
    (package / "tiny_callee.py").write_text(CALLEE.format(1).replace("kernel", "rare"))
    (package / "tiny_other.py").write_text(CALLEE.format(10).replace("kernel", "inlined").replace("step", "tiny"))
    (package / "tiny_third.py").write_text(CALLEE.format(100).replace("kernel", "inlined"))
    imports = "from sim7c.tiny_other import tiny as other\nfrom sim7c.tiny_third import step as third\n"
    (package / "tiny.py").write_text(CALLER.replace("step(number)", "third(other(step(number)))") + imports)
    calls = "; ir = ENTRY.load().inspect_llvm().popitem()[1]"
    calls += "; print([f'@_ZN5sim7c{n}4step' in ir for n in ('11tiny_callee', '10tiny_third')])"
    assert run(package, RUN + calls, NUMBA_BOUNDSCHECK="1") == ["compiling", "112", "[True,", "False]"]


@pytest.mark.parametrize(
    "removal",
    [
        "del numba.core.untyped_passes.LiteralUnroll",
        "del numba.core.compiler.DefaultPassBuilder.define_nopython_pipeline; numba.core.compiler.Compiler"
        ".define_pipelines = lambda self, build=BUILD: [build(self.state)]",
    ],
)
def test_the_stock_pipeline_takes_over_when_a_private_part_of_numba_is_missing(package, removal):
    before = "import numba.core.compiler; BUILD = numba.core.compiler.DefaultPassBuilder.define_nopython_pipeline; "
    said = run(package, f"{before}{removal}\n{RUN}", notes=True)
    assert said[:2] == ["compiling", "2"]
    assert "stock pipeline" in " ".join(said)
    assert run(package) == ["2"]


def test_it_runs_without_the_means_to_keep_a_build(package):
    script = f"import numba.core.compiler as one; del one.CompileResult._reduce\n{RUN}"
    said = run(package, script, notes=True, NUMBA_BOUNDSCHECK="1")
    assert said[:2] == ["compiling", "2"]
    assert "every run compiles" in " ".join(said)


def test_it_runs_with_nowhere_to_write(package):
    (package.parent / "cache").write_text("a file, where the folder should be")
    assert run(package) == ["compiling", "2"]


def test_the_games_hash_covers_every_compiled_source_and_no_report(package):
    def after_editing(name):
        with (package / name).open("a", encoding="utf-8") as source:
            source.write("\n")
        return loop_hash()

    def loop_hash():
        return run(package, "from sim7c.sources import module_hash; print(module_hash('sim7c.engine.loop'))")[0]

    probe = "import sys, sim7c.engine.loop; print(*(name for name in sys.modules if name.startswith('sim7c.')))"
    imported = subprocess.run(
        [sys.executable, "-c", probe], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout
    files = [f"{name.removeprefix('sim7c.').replace('.', '/')}.py" for name in imported.split()]
    files = [name for name in [*files, "compiler/lowering.py"] if (package / name).is_file()]
    hashes = [loop_hash(), *map(after_editing, files)]
    assert len(set(hashes)) == len(hashes) > 20
    assert after_editing("report/page.py") == hashes[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no flock.")
def test_a_build_is_kept_on_a_file_system_without_flock(package):
    without_flock = """
import errno, fcntl
def flock(*arguments):
    raise OSError(errno.ENOSYS, "Function not implemented")
fcntl.flock = flock
"""
    assert run(package, without_flock + RUN, PYTHONWARNINGS="ignore:flock") == ["compiling", "2"]
    assert run(package, without_flock + RUN, PYTHONWARNINGS="ignore:flock") == ["2"]
