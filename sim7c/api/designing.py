"""`sim7c.new`, `sim7c.export` and `sim7c.schema`: files for a designer to work on."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim7c.api.results import Result, data_frame
from sim7c.content.language.json_schema import file_schema
from sim7c.content.language.schema import FORMAT
from sim7c.content.readers.sources import DATA
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.content.standins import StandIns, stand_ins
from sim7c.content.writers import exporting, formats
from sim7c.errors import InputError, unknown
from sim7c.files import printable, replacing, require_output, write_text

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
    """Write a small commented curse, named after the file, that runs as it is. `force` overwrites a file."""
    file = Path(path)
    if not file.suffix and not os.path.isdir(file):
        file = Path(f"{file}.toml")
    _require_free(file, force)
    require_output(file, ".toml")
    words = re.findall(r"[^\W_]+", file.stem[:60].lower()) or ["my", "curse"]
    text = (DATA / "new.toml").read_text(encoding="utf-8")
    name = f'"{"-".join(words)}"' if not "".join(words).isascii() else "-".join(words)
    text = text.replace("curses.my-curse", f"curses.{name}").replace("lift my-curse", f"lift {'-'.join(words)}")
    file = write_text(file, text.replace("My curse", " ".join(words).capitalize()))
    return Written((file,), stand_ins(load(file)))


def export(
    scenario: ScenarioLike,
    out: str | os.PathLike[str],
    *,
    sheets: str = "csv",
    overrides: Iterable[str] = (),
    curses: str | Sequence[str] = (),
    force: bool = False,
) -> Written:
    """Write a whole scenario into the folder `out`: cards and actions as `csv` or `xlsx`, and the rest as TOML.

    The files are read back, and none is written unless they give the same content and the same assumed values.
    """
    if sheets not in _SHEET_FILES:
        raise InputError(f"sheets: {unknown('format', sheets, _SHEET_FILES)}")
    loaded = load(scenario, curses=curses, overrides=overrides).starting_from(None)
    if Path(out).suffix.lower() in (".toml", ".csv", ".xlsx") or os.path.isfile(out):
        raise InputError(f"{out}: an export is several files, so name a folder (--sheets chooses csv or xlsx)")
    files = [Path(out, name) for name in (_MAIN_FILE, *_SHEET_FILES[sheets])]
    for file in files:
        _require_free(file, force)
    with ExitStack() as stack:
        try:
            draft = stack.enter_context(tempfile.TemporaryDirectory())
            _write(loaded, Path(draft), sheets)
        except OSError as error:
            raise InputError(f"{out}: cannot write it: its draft in the temporary folder: {error.strerror}") from None
        again = load(Path(draft, _MAIN_FILE))
        if again.digest != loaded.digest or set(again.assumptions) != set(loaded.assumptions):
            raise InputError(
                f"{loaded.provenance.label}: no file can take away a default, as one of these changes does"
            )
        for file in files:
            shutil.copyfile(Path(draft, file.name), stack.enter_context(replacing(file, may_rename=False)).scratch)
    return Written(tuple(files), stand_ins(loaded))


def schema() -> dict[str, Any]:
    """Return the JSON Schema of a scenario file."""
    return file_schema()


def _require_free(file: Path, force: bool) -> None:
    if os.path.isfile(file) and not force:
        raise InputError(f"{file}: it exists already (choose another name, or overwrite it with --force)")


def _write(scenario: Scenario, folder: Path, sheets: str) -> None:
    grids, document = exporting.parts(scenario)
    names = _SHEET_FILES[sheets]
    if sheets == "xlsx":
        formats.write_workbook(folder / names[0], grids)
    else:
        for name, grid in zip(names, grids.values(), strict=True):
            formats.write_csv(folder / name, grid)
    document = {key: value for key, value in document.items() if value != {}}
    heading = f"Cards and their actions are in {' and '.join(names)}.\n{stand_ins(scenario).footnote}"
    text = formats.toml_text({"format": FORMAT, "include": names, **document}, heading=heading, inline=["assumed"])
    write_text(folder / _MAIN_FILE, text)
