"""What all results have in common: `to_dict()`, `summary` and `save(path)`."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from sim7c.content.scenario import Scenario
from sim7c.outputs import Permission, Target, claim, write_bytes, write_text
from sim7c.report.sheets import write_csv

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

FilePath = str | os.PathLike[str]
Outputs = FilePath | Iterable[FilePath] | None

PAGES, FIGURES, PARQUET = (".html", ".htm"), (".png", ".svg", ".pdf"), (".parquet", ".pq")
ARCHIVE = ".zip"  # of every table, as CSV


class Result(ABC):
    """The base class of every result."""

    ENDINGS: ClassVar[tuple[str, ...]] = (".csv", ".json")  # of the files that `save` can write

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""

    @property
    @abstractmethod
    def summary(self) -> "pd.DataFrame":
        """The main table."""

    def save(self, path: FilePath, *, force: bool = False) -> Path:
        """Write the main table (.csv), `to_dict()` (.json) or another of `ENDINGS`, as the name's ending says.

        Returns where the file went, which is beside `path` if another program holds that open. An existing file is
        replaced only if it is an unedited result of sim7c, or with `force`.
        """
        (target,) = checked_outputs(path, self._inputs(), self.ENDINGS, force=force)
        return self._save_to(target)

    def _save_to(self, target: Target) -> Path:
        """Write a file that has been claimed already, and return where it went."""
        return self._write(target, target.path.suffix.lower())

    def _inputs(self) -> Iterable[Scenario | Path]:
        """Return what the result was made from, which `save` must never overwrite."""
        return ()

    def _write(self, path: Target, ending: str) -> Path:
        """Write one kind of file. A subclass handles the endings that it adds."""
        if ending == ".json":
            return write_text(path, json.dumps(self.to_dict(), indent=2, allow_nan=False) + "\n")
        return write_csv(self._csv_table(), path)

    def _csv_table(self) -> "pd.DataFrame":
        return self.summary


class PlottedResult(Result):
    """A result that also has a figure, which `save` writes as .png, .svg or .pdf."""

    ENDINGS: ClassVar[tuple[str, ...]] = (*Result.ENDINGS, *FIGURES)

    @abstractmethod
    def plot(self) -> "Figure":
        """Return the result's figure."""

    def _write(self, path: Target, ending: str) -> Path:
        if ending not in FIGURES:
            return super()._write(path, ending)
        from sim7c.report.style import rendered

        return write_bytes(path, rendered(self.plot(), ending.lstrip(".")))


@dataclass(frozen=True, kw_only=True, eq=False)
class SavedResult(PlottedResult):
    """The result of a call that takes `out`. Its `files` are where those outputs went."""

    files: tuple[Path, ...] = field(default=(), repr=False)


def checked_outputs(
    out: Outputs, inputs: Iterable[Scenario | Path], endings: Sequence[str], *, force: bool
) -> list[Target]:
    """Claim the files that results will be written to. Raises InputError for one that `sim7c.outputs` refuses."""
    paths = [out] if isinstance(out, str | os.PathLike) else list(out or ())
    sources = {id(source): source for source in inputs}.values() if paths else ()
    files = [file for source in sources for file in (source.inputs if isinstance(source, Scenario) else [source])]
    return claim(paths, Permission.for_results(force), inputs=files, endings=endings)


def data_frame(rows: Iterable[dict[str, Any]], columns: list[str] | None = None) -> "pd.DataFrame":
    """Return the rows as a DataFrame. pandas is slow to import, so that waits until a table is asked for."""
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)
