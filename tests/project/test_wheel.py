"""The wheel holds every file of the package. installs.py, which takes minutes, also installs and uses it."""

import shutil
import subprocess
import sys
import zipfile

from tests.support.command import ROOT


def test_the_wheel_holds_the_whole_package_and_nothing_else(tmp_path):
    package = shutil.copytree(ROOT / "sim7c", tmp_path / "sim7c", ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("dist/*.whl")
    names = set(zipfile.ZipFile(wheel).namelist())
    wanted = {path.relative_to(tmp_path).as_posix() for path in package.rglob("*") if path.is_file()}
    assert {name for name in names if ".dist-info/" not in name} == wanted
    assert any(name.endswith("/LICENSE") for name in names)
