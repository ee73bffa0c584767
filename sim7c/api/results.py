"""What all results have in common: `to_dict()`, `summary` and `save(path)`."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from sim7c.content.scenario import Scenario
from sim7c.content.writers.overlay import require_apart
from sim7c.errors import InputError
from sim7c.files import require_output, write_text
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

    def save(self, path: FilePath) -> Path:
        """Write the main table (.csv), `to_dict()` (.json) or another of `ENDINGS`, as the name's ending says.

        Returns where the file went, which is beside `path` if another program holds that open.
        """
        (target,) = checked_outputs(path, self._inputs(), self.ENDINGS)
        return self._write(target, target.suffix.lower())

    def _inputs(self) -> Iterable[Scenario | Path]:
        """Return what the result was made from, which `save` must never overwrite."""
        return ()

    def _write(self, path: Path, ending: str) -> Path:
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

    def _write(self, path: Path, ending: str) -> Path:
        if ending not in FIGURES:
            return super()._write(path, ending)
        from sim7c.report.style import save_figure

        return save_figure(self.plot(), path)


@dataclass(frozen=True, kw_only=True, eq=False)
class SavedResult(PlottedResult):
    """The result of a call that takes `out`. Its `files` are where those outputs went."""

    files: tuple[Path, ...] = field(default=(), repr=False)


def checked_outputs(out: Outputs, inputs: Iterable[Scenario | Path], endings: Sequence[str]) -> list[Path]:
    """Return the files to write. Raises InputError for one that is an input, has another ending or is not writable."""
    paths = [Path(one) for one in ([out] if isinstance(out, str | os.PathLike) else out or ())]
    for source in {id(one): one for one in inputs}.values():
        for path in paths:
            if isinstance(source, Scenario):
                require_apart(source, path)
            elif os.path.exists(path) and os.path.exists(source) and os.path.samefile(path, source):
                raise InputError(f"{path}: cannot write it: it is being read, and the input is never altered")
    for path in paths:
        require_output(path, *endings)
    return paths


def data_frame(rows: Iterable[dict[str, Any]], columns: list[str] | None = None) -> "pd.DataFrame":
    """Return the rows as a DataFrame. pandas is slow to import, so that waits until a table is asked for."""
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)
