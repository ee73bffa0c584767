"""The names and limits of uploads, and the files that the workbench offers and writes."""

import re
from functools import partial
from pathlib import Path

import pytest

from sim7c import InputError, limits
from sim7c.workbench.folders import Folders, overwrite


@pytest.fixture
def folders(tmp_path, monkeypatch):
    (tmp_path / "given").mkdir()
    monkeypatch.chdir(tmp_path / "given")
    return Folders(tmp_path / "given", tmp_path / "uploads")


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_upload_replaces_its_namesake_in_its_own_tab_only(folders, tmp_path):
    for tab, data in [("one", b"old"), ("two", b"other"), ("one", b"new")]:
        path = folders.keep_upload(tab, " Île 2.XLSX ", data)
    assert files_in(tmp_path) == {"uploads/one/Île 2.XLSX": b"new", "uploads/two/Île 2.XLSX": b"other"}
    assert folders.is_upload(str(path)) and not folders.is_upload("Île 2.XLSX")


@pytest.mark.parametrize(
    "name",
    [
        *("", "..", "../a.toml", "..\\a.toml", "in/a.toml", "c:a.toml", ".a.toml", "a\0.toml", "a\n.toml", "a.toml."),
        *("<b>.toml", "a" * 116 + ".toml", "NUL.toml", "com1.a.csv"),
    ],
)
def test_a_name_must_be_plain_on_every_system(folders, tmp_path, name):
    with pytest.raises(InputError, match="cannot be a file's name"):
        folders.keep_upload("tab", name, b"")
    with pytest.raises(InputError, match="cannot be a file's name"):
        folders.new_path(name)
    assert files_in(tmp_path) == {}


@pytest.mark.parametrize("name", ["a.py", "a.toml.html", "toml"])
def test_an_upload_must_be_of_a_kind_that_is_read(folders, name):
    with pytest.raises(InputError, match=rf"{name}: its name must end in \.toml or "):
        folders.keep_upload("tab", name, b"")


def test_an_upload_past_the_limit_leaves_the_earlier_one(folders):
    path = folders.keep_upload("tab", "a.csv", bytes(limits.FILE_BYTES))
    with pytest.raises(InputError, match=r"a\.csv: larger than the limit"):
        folders.keep_upload("tab", "a.csv", bytes(limits.FILE_BYTES + 1))
    assert path.stat().st_size == limits.FILE_BYTES
    assert folders.keep_upload("tab", "pictures.xlsx", bytes(limits.FILE_BYTES + 1)).exists()


def test_a_tab_with_its_fill_of_files_may_only_replace_them(folders, monkeypatch):
    monkeypatch.setattr(limits, "INCLUDED_FILES", 2)
    for name in ("a.csv", "console.csv"):
        folders.keep_upload("tab", name, b"")
    with pytest.raises(InputError, match=r"c\.csv: a tab may upload at most 2 files"):
        folders.keep_upload("tab", "c.csv", b"")
    assert folders.keep_upload("tab", "a.csv", b"new").read_bytes() == b"new"


def test_a_disk_that_refuses_an_upload_is_reported(folders):
    folders.all_uploads.touch()
    with pytest.raises(InputError, match=r"a\.csv: cannot keep it: "):
        folders.keep_upload("tab", "a.csv", b"")


def test_the_list_has_the_tabs_uploads_and_then_the_scenarios_near_the_top(folders):
    shown = ["a.toml", "b.ODS", "in/c.xlsx", "in/in/d.toml"]
    for name in [*shown, "in/in/in/e.toml", ".f.toml", ".git/g.toml", "~$b.xlsx", "cards.csv"]:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    own = folders.keep_upload("one", "z.toml", b"")
    folders.keep_upload("two", "y.toml", b"")
    assert list(map(Path, folders.scenario_files("one"))) == [own, *map(Path, shown)]


def test_a_new_file_takes_a_free_name_beside_its_source(folders):
    upload = folders.keep_upload("tab", "a.toml", b"")
    assert folders.new_path("b.TOML", ".toml", beside="in/a.toml") == Path("b.TOML")
    assert folders.new_path("b", ".toml", beside=str(upload)) == upload.with_name("b.toml")
    with pytest.raises(InputError, match=r"a\.toml: it exists already"):
        folders.new_path("a", ".toml", beside=str(upload))


def test_overwriting_keeps_each_earlier_version_and_a_failure_changes_nothing(tmp_path):
    def fail(path):
        path.write_text("half")
        raise InputError(f"{path}: no good")

    (file := tmp_path / "bell.xlsx").write_text("first")
    kept = [overwrite(str(file), partial(Path.write_text, data=text)) for text in ("second", "third")]
    with pytest.raises(InputError, match=f"^{re.escape(str(file))}: no good"):
        overwrite(str(file), fail)
    assert [path.read_text() for path in (*kept, file)] == ["first", "second", "third"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == [
        "bell-1.xlsx",
        "bell-2.xlsx",
        "bell.xlsx",
        "earlier-saves",
    ]
