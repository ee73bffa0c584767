"""`sim7c.new`, `sim7c.export`, `sim7c.apply` and `sim7c.schema`: writing files for a designer to work on."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim7c import notes, report
from sim7c.content.language.json_schema import file_schema
from sim7c.content.loading import load
from sim7c.content.readers.sources import DATA
from sim7c.content.scenario import ScenarioLike
from sim7c.content.standins import StandIns, stand_ins
from sim7c.content.writers import applying, exporting
from sim7c.content.writers.overlay import write_overlay
from sim7c.errors import InputError, unknown
from sim7c.files import printable
from sim7c.outputs import FilePath, Permission, claim, drafting, require_folder, write_text, write_together
from sim7c.words import command_line, file_argument, joined

if TYPE_CHECKING:
    import pandas as pd

_SHEET_FILES = {"csv": ["cards.csv", "actions.csv"], "xlsx": ["cards.xlsx"]}
_MAIN_FILE = "scenario.toml"


@dataclass(frozen=True)
class Written(report.Result):
    """The scenario files that `new`, `export` or `apply` wrote.

    Attributes:
        files: Every file that was written, starting with the main one.
        stand_ins: The invented content and assumed values in the scenario.
    """

    ENDINGS = report.DATA

    files: tuple[Path, ...]
    stand_ins: StandIns

    @property
    def path(self) -> Path:
        """The main file, which is the one to pass to `run` and the other calls."""
        return self.files[0]

    @property
    def summary(self) -> "pd.DataFrame":
        """A table with one row for each file."""
        return report.data_frame([{"file": printable(str(file))} for file in self.files])

    def _document(self) -> report.Document:
        command = command_line("sim7c", "run", file_argument(self.path))
        text = f"Wrote {joined([str(file) for file in self.files])}.\nPlay it with: {command}"
        return report.Document(str(self.path), [], [report.Verbatim(text)], stand_ins=self.stand_ins)

    def _inputs(self) -> Iterable[Path]:
        return self.files

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return {"path": str(self.path), "files": list(map(str, self.files)), "stand_ins": self.stand_ins.to_dict()}


def new(path: FilePath = "my-curse.toml", *, force: bool = False) -> Written:
    """Write a small, playable curse for a designer to start from.

    Args:
        path: A .toml file, which gets comments, or an .xlsx workbook, which gets notes and drop-down lists. The curse
            is named after the file. A name without an ending gets .toml.
        force: Whether to replace an existing file.

    Returns:
        The file that was written.

    Example:
        >>> sim7c.load(sim7c.new("sunken-bell.toml").path).name
        'sunken-bell'
    """
    file = Path(path) if Path(path).suffix or os.path.isdir(path) else Path(f"{Path(path)}.toml")
    (target,) = claim([file], Permission(force), endings=[".toml", ".xlsx"])
    words = re.findall(r"[^\W_]+", file.stem[:60].lower()) or ["my", "curse"]
    curse_id, text = "-".join(words), (DATA / "new.toml").read_text(encoding="utf-8")
    text = text.replace("curses.my-curse", f"curses.{curse_id}" if curse_id.isascii() else f'curses."{curse_id}"')
    text = text.replace("lift my-curse", f"lift {curse_id}").replace("My curse", " ".join(words).capitalize())
    if file.suffix.lower() == ".toml":
        file = write_text(target, text)
        return Written((file,), stand_ins(load(file)))
    with drafting(file) as draft:
        (draft / _MAIN_FILE).write_bytes(text.encode())
        template = load(draft / _MAIN_FILE)
    return export(template, file, own=True, force=force)


def export(
    scenario: ScenarioLike,
    out: FilePath,
    *,
    sheets: str = "csv",
    own: bool = False,
    overrides: Iterable[str] = (),
    curses: str | Sequence[str] = (),
    force: bool = False,
) -> Written:
    """Write a scenario with its cards and actions in spreadsheets.

    The files are first written as drafts and read back. They are kept only if they give the same content and the same
    assumed values.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        out: A folder, which gets the sheets and a TOML file for everything else. If the name ends in .xlsx, the whole
            scenario goes into that one workbook instead.
        sheets: The format of the sheets in a folder: `csv` or `xlsx`.
        own: Whether to write only the scenario's own content, and refer to built-in content by name.
        overrides: Changes to make to the content first, each written as `PATH=VALUE`.
        curses: The IDs of the curses to play, instead of those that the file defines.
        force: Whether to replace existing files.

    Returns:
        The files that were written.

    Example:
        >>> [file.name for file in sim7c.export("first-island", "island", own=True).files]
        ['scenario.toml', 'cards.csv', 'actions.csv']
    """
    if sheets not in _SHEET_FILES:
        raise InputError(f"sheets: {unknown('format', sheets, _SHEET_FILES)}")
    loaded = load(scenario, curses=curses, overrides=overrides).starting_from(None)
    one_workbook = Path(out).suffix.lower() == ".xlsx"
    if not one_workbook:
        if Path(out).suffix.lower() in (".toml", ".csv") or os.path.isfile(out):
            raise InputError(f"{out}: an export is several files, so name a folder; or name one workbook, FILE.xlsx")
        require_folder(out)
    elif not loaded.content.curses:
        raise InputError(f"{out}: one workbook needs a curse, and the scenario has none (name a folder)")
    files = [Path(out)] if one_workbook else [Path(out, name) for name in (_MAIN_FILE, *_SHEET_FILES[sheets])]
    targets = claim(files, Permission(force), inputs=loaded.inputs)
    with drafting(out) as draft:
        exporting.write_files(loaded, [draft / file.name for file in files], own=own)
        with notes.silenced():
            read_back = load(draft / files[0].name)
        same_content = (
            (read_back.curses, read_back.content) == (loaded.curses, loaded.content)
            if own or one_workbook
            else read_back.digest == loaded.digest
        )
        if not same_content or set(read_back.assumptions) != set(loaded.assumptions):
            raise InputError(
                f"{loaded.provenance.label}: no file can take away a default, as one of these changes does"
            )
        write_together({target: (draft / target.path.name).read_bytes() for target in targets})
    return Written(tuple(files), stand_ins(loaded))


def apply(
    scenario: ScenarioLike,
    out: FilePath,
    *,
    overrides: Iterable[str] = (),
    curses: str | Sequence[str] = (),
    force: bool = False,
) -> Written:
    """Write a copy of a scenario's own files, with some changes made in the cells and lines that hold those values.

    Everything else in the files is kept, and the originals are never altered. A change to a cell that holds a formula
    is refused.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        out: The folder for the copy. If the name ends in .toml, an overlay is written instead: one file that includes
            the scenario and holds only the changes. If the scenario is one workbook, a name with the same ending gives
            one edited workbook, in which new cards and actions get new rows.
        overrides: The changes, each written as `PATH=VALUE`.
        curses: The IDs of the curses to play, instead of those that the file defines.
        force: Whether to replace existing files.

    Returns:
        The files that were written.

    Example:
        >>> written = sim7c.apply("first-island", "harder.toml", overrides=["rules.strain=5"])
        >>> sim7c.load(written.path).amounts("rules.strain")
        {'rules.strain': 5}
    """
    loaded = load(scenario, curses=curses, overrides=overrides).starting_from(None)
    if not loaded.provenance.changes:
        raise InputError("apply: there is no edit to make (give --set PATH=VALUE)")
    if Path(out).suffix.lower() == ".toml":
        (target,) = claim([out], Permission(force), inputs=loaded.inputs)
        return Written((write_overlay(loaded, target, ["Written by sim7c apply."]),), stand_ins(loaded))
    if applying.is_one_workbook(loaded, Path(out).suffix):
        (target,) = claim([out], Permission(force), inputs=loaded.inputs)
        return Written((applying.write_workbook(loaded, target),), stand_ins(loaded))
    applying.require_possible(loaded, ())
    targets = applying.claim_copy(loaded, Path(out), Permission(force))
    return Written(applying.write_copy(loaded, Path(out), targets), stand_ins(loaded))


def schema() -> dict[str, Any]:
    """Describe the format of a scenario file, so that an editor can check and complete it.

    Returns:
        The JSON Schema, as a dictionary.

    Example:
        >>> "cards" in sim7c.schema()["properties"]
        True
    """
    return file_schema()
