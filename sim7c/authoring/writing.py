"""`sim7c.new`, `sim7c.export`, `sim7c.apply` and `sim7c.schema`: files for a designer to work on."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim7c import notes
from sim7c.content.language.json_schema import file_schema
from sim7c.content.language.schema import FORMAT
from sim7c.content.readers.sources import DATA
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.content.standins import StandIns, stand_ins
from sim7c.content.writers import applying, exporting, formats
from sim7c.content.writers.overlay import write_overlay
from sim7c.errors import InputError, unknown
from sim7c.files import printable
from sim7c.outputs import Permission, claim, drafting, require_folder, write_text, write_together
from sim7c.report import Result
from sim7c.report.results import data_frame

if TYPE_CHECKING:
    import pandas as pd

_SHEET_FILES = {"csv": ["cards.csv", "actions.csv"], "xlsx": ["cards.xlsx"]}
_MAIN_FILE = "scenario.toml"


@dataclass(frozen=True)
class Written(Result):
    """The files of a scenario that were written."""

    files: tuple[Path, ...]
    stand_ins: StandIns

    @property
    def path(self) -> Path:
        """The file to play."""
        return self.files[0]

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each file."""
        return data_frame([{"file": printable(str(file))} for file in self.files])

    def _inputs(self) -> Iterable[Path]:
        return self.files

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return {"path": str(self.path), "files": list(map(str, self.files)), "stand_ins": self.stand_ins.to_dict()}


def new(path: str | os.PathLike[str] = "my-curse.toml", *, force: bool = False) -> Written:
    """Write a small curse, named after the file, that runs as it is: commented TOML, or a workbook (.xlsx) with notes.

    `force` overwrites a file.
    """
    file = Path(path)
    if not file.suffix and not os.path.isdir(file):
        file = Path(f"{file}.toml")
    (target,) = claim([file], Permission(force), endings=[".toml", ".xlsx"])
    words = re.findall(r"[^\W_]+", file.stem[:60].lower()) or ["my", "curse"]
    text = (DATA / "new.toml").read_text(encoding="utf-8")
    name = f'"{"-".join(words)}"' if not "".join(words).isascii() else "-".join(words)
    text = text.replace("curses.my-curse", f"curses.{name}").replace("lift my-curse", f"lift {'-'.join(words)}")
    text = text.replace("My curse", " ".join(words).capitalize())
    if file.suffix.lower() == ".toml":
        file = write_text(target, text)
        return Written((file,), stand_ins(load(file)))
    with drafting(file) as draft:
        (draft / _MAIN_FILE).write_bytes(text.encode())
        template = load(draft / _MAIN_FILE)
    return export(template, file, own=True, force=force)


def export(
    scenario: ScenarioLike,
    out: str | os.PathLike[str],
    *,
    sheets: str = "csv",
    own: bool = False,
    overrides: Iterable[str] = (),
    curses: str | Sequence[str] = (),
    force: bool = False,
) -> Written:
    """Write a scenario into the folder `out`: cards and actions as `csv` or `xlsx`, and the rest as TOML.

    If `out` ends in .xlsx, all of it goes into that one workbook. With `own`, shipped content is included by its name
    and not copied. The files are read back, and none is written unless they give the same content and assumed values.
    """
    if sheets not in _SHEET_FILES:
        raise InputError(f"sheets: {unknown('format', sheets, _SHEET_FILES)}")
    loaded, whole = (
        load(scenario, curses=curses, overrides=overrides).starting_from(None),
        Path(out).suffix.lower() == ".xlsx",
    )
    if not whole and (Path(out).suffix.lower() in (".toml", ".csv") or os.path.isfile(out)):
        raise InputError(f"{out}: an export is several files, so name a folder; or name one workbook, FILE.xlsx")
    if whole and not loaded.content.curses:
        raise InputError(f"{out}: one workbook needs a curse, and the scenario has none (name a folder)")
    files = [Path(out)] if whole else [Path(out, name) for name in (_MAIN_FILE, *_SHEET_FILES[sheets])]
    if not whole:
        require_folder(out)
    targets = claim(files, Permission(force), inputs=loaded.inputs)
    with drafting(out) as draft:
        _write(loaded, draft / files[0].name, "whole" if whole else sheets, own=own)
        with notes.silenced():
            again = load(draft / files[0].name)
        same = (
            (again.curses, again.content) == (loaded.curses, loaded.content)
            if own or whole
            else again.digest == loaded.digest
        )
        if not same or set(again.assumptions) != set(loaded.assumptions):
            raise InputError(
                f"{loaded.provenance.label}: no file can take away a default, as one of these changes does"
            )
        write_together({target: (draft / target.path.name).read_bytes() for target in targets})
    return Written(tuple(files), stand_ins(loaded))


def apply(
    scenario: ScenarioLike,
    out: str | os.PathLike[str],
    *,
    overrides: Iterable[str] = (),
    curses: str | Sequence[str] = (),
    force: bool = False,
) -> Written:
    """Write a copy of the user's own files into the folder `out`, with the overrides made in their cells and lines.

    All else in the files stays. An edit to a cell that holds a formula is refused. The originals are never altered.
    If `out` ends in .toml, it is written as an overlay instead: one file that includes the scenario and edits it.
    """
    loaded = load(scenario, curses=curses, overrides=overrides).starting_from(None)
    if not loaded.provenance.changes:
        raise InputError("apply: there is no edit to make (give --set PATH=VALUE)")
    if Path(out).suffix.lower() == ".toml":
        (target,) = claim([out], Permission(force), inputs=loaded.inputs)
        return Written((write_overlay(loaded, target, ["Written by sim7c apply."]),), stand_ins(loaded))
    applying.require_possible(loaded, ())
    targets = applying.claim_copy(loaded, Path(out), Permission(force))
    return Written(applying.write_copy(loaded, Path(out), targets), stand_ins(loaded))


def schema() -> dict[str, Any]:
    """Return the JSON Schema of a scenario file."""
    return file_schema()


def _write(scenario: Scenario, main: Path, sheets: str, *, own: bool) -> None:
    grids, document = exporting.parts(scenario, own=own, whole=sheets == "whole")
    document = {key: value for key, value in document.items() if value != {}}
    if sheets == "whole":
        from sim7c.content.writers.workbook_help import LISTS, add_help

        if list(scenario.curses) == [row[0] for row in grids["Curse"][1:]]:
            del document["play"]
        grids["Rules"] = exporting.settings_grid({"own_sheets": [LISTS]} | document)
        formats.write_workbook(main, grids, partial(add_help, action_types=scenario.content.action_types))
        return
    names = _SHEET_FILES[sheets]
    if sheets == "xlsx":
        formats.write_workbook(main.with_name(names[0]), grids)
    else:
        for name, grid in zip(names, grids.values(), strict=True):
            formats.write_csv(main.with_name(name), grid)
    heading = f"Cards and their actions are in {' and '.join(names)}.\n{stand_ins(scenario).footnote}"
    document = {"format": FORMAT, **document, "include": document["include"] + names}
    main.write_bytes(printable(formats.toml_text(document, heading=heading, inline=["assumed"])).encode())
