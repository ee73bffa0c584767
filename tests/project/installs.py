"""Install the last commit as a stranger would, and use it outside the checkout. `make installs` runs this."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.workbench.browser.serving import Served, Tab, launch

ROOT = Path(__file__).resolve().parents[2]


def call(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def start(venv, folder, *arguments):
    """With no way to the checkout, a cache of its own, and for root no right to ignore permissions."""
    settings = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "NUMBA_"))}
    settings |= {"NUMBA_CACHE_DIR": str(folder / "cache"), "XDG_STATE_HOME": str(folder / "state")}
    plain = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 and shutil.which("setpriv") else []
    command = [*plain, venv / "bin" / "sim7c", *arguments]
    return subprocess.Popen(
        command, cwd=folder, env=settings, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def reports(venv, folder, *pages):
    """All at once. Returns the tables of win rates."""
    processes = [start(venv, folder, "report", "--out", page) for page in pages]
    tables = []
    for page, process in zip(pages, processes, strict=True):
        out, err = process.communicate()
        assert process.returncode == 0, err
        assert "<img" in (folder / page).read_text(encoding="utf-8")
        tables.append(out.partition("\n\n")[0])
    return tables


def workbench_works(venv, folder):
    """In a browser: it opens a curse, plays an edit, and answers at the table."""
    program, settings = [venv / "bin" / "sim7c"], {"NUMBA_CACHE_DIR": str(folder / "cache"), "PYTHONPATH": ""}
    with (
        Served(folder, folder / "state", "first-island", program=program, **settings) as server,
        sync_playwright() as playwright,
    ):
        tab = Tab(launch(playwright).new_context(), server.address)
        expect(tab.figure("win rate")).to_contain_text("%")
        tab.go("Edit")
        tab.edit(tab.page.locator("[row-id]").first.get_attribute("row-id"), "cost", 9)
        expect(tab.part("difference")).to_contain_text("points of win rate")
        tab.go("Table")
        expect(tab.figure("draw")).to_have_text("Draw 4")
        assert tab.faults == []


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def uv_tool_works(uv, scratch):
    """The README's line installs a clone, and the command runs once that clone is gone."""
    source, home, folder = scratch / "clone", scratch / "uv", scratch / "beside"
    folder.mkdir()
    call("git", "clone", "--quiet", ROOT, source)
    (line,) = re.findall(r"^    uv (tool install .*)", (source / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    folders = {"UV_TOOL_DIR": "tools", "UV_TOOL_BIN_DIR": "bin", "UV_PYTHON_INSTALL_DIR": "python"}
    call(uv, *line.split(), cwd=source, env=os.environ | {name: str(home / part) for name, part in folders.items()})
    shutil.rmtree(source)
    workbench_works(home, folder)
    print("The README's line for uv installs a workbench that works.")


def main(scratch):
    source, venv, folder = scratch / "source", scratch / "venv", scratch / "elsewhere"
    pip = [venv / "bin" / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    folder.mkdir()
    call("git", "clone", "--quiet", ROOT, source)
    call(sys.executable, "-m", "venv", venv)
    call(*pip, "wheel", "--no-deps", "--wheel-dir", scratch, source)
    shutil.rmtree(source)
    call(*pip, "install", "--constraint", ROOT / "constraints.txt", *scratch.glob("*.whl"))

    (package,) = venv.glob("lib/*/site-packages/sim7c")
    installed = files_in(package)
    call("chmod", "-R", "a-w", venv)
    try:
        first, second = reports(venv, folder, "first.html", "second.html")
        workbench_works(venv, folder)
    finally:
        call("chmod", "-R", "u+w", venv)
    assert first == second
    assert files_in(package) == installed
    print("The wheel runs read-only, in two processes that start with nothing compiled. So does its workbench.")

    _, refusal = start(venv, folder, "run", "voracious-goddess", "--cluster", "local").communicate()
    assert "sim7c[cluster]" in refusal, refusal
    print("Without Dask, --cluster names the extra.")

    call(*pip, "uninstall", "--yes", "sim7c")
    call(*pip, "install", "--no-deps", f"git+{ROOT.as_uri()}")
    assert reports(venv, folder, "third.html") == [first]
    print("An install from a git URL gives the same report.")

    call(*pip, "install", "uv")
    uv_tool_works(venv / "bin" / "uv", scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
