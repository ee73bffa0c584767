"""What all results have in common: their data, their text, their figure, and saving them."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from sim7c.content.scenario import Scenario
from sim7c.outputs import FilePath, Outputs, Permission, Target, claim, write_bytes, write_text
from sim7c.report.charts import text_chart
from sim7c.report.document import Document
from sim7c.report.sheets import archive_bytes, csv_bytes

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

DATA, PAGES, FIGURES, PARQUET = (".csv", ".json"), (".html", ".htm"), (".png", ".svg", ".pdf"), (".parquet", ".pq")
ARCHIVE = ".zip"  # the extension for saving a result as a zip archive, with one CSV file for each table


class Result(ABC):
    """The base class of every result. A subclass gives its data, its main table and its `Document`."""

    ENDINGS: ClassVar[tuple[str, ...]] = (*PAGES, *DATA, *FIGURES)  # the file extensions that `save` can write

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""

    @property
    @abstractmethod
    def summary(self) -> "pd.DataFrame":
        """The result's main table, as a pandas DataFrame."""

    @abstractmethod
    def _document(self) -> Document:
        """Return the findings, tables and charts from which the text, the page and the figure are made."""

    def to_text(self, width: int | None = None, *, color: bool = False) -> str:
        """Return the text that the command prints.

        Args:
            width: The number of columns to wrap paragraphs to. Tables of figures are never wrapped.
            color: Whether to shade the grid of a draw's odds with a terminal's colour codes.
        """
        from sim7c.report.text import as_text

        return as_text(self._document(), width, color=color)

    def plot(self) -> "Figure":
        """Return the result's charts as one matplotlib figure. The game's map is too large, and is left out."""
        from sim7c.report.figures import figure_of

        document = self._document()
        charts = [chart for chart in document.charts if not chart.page_only]
        charts = charts or [text_chart(document.title, "".join(map(str, document.findings[:1])))]
        return figure_of(
            charts, footnote=document.stand_ins.footnote if document.stand_ins else " ".join(document.footer)
        )

    def save(self, path: FilePath, *, force: bool = False) -> Path:
        """Write the result to a file.

        Args:
            path: The file. Its ending chooses what is written, such as the main table (.csv), `to_dict()` (.json),
                the page (.html) or the figure (.png, .svg or .pdf).
            force: Whether to replace an existing file that is not an unedited result of sim7c.

        Returns:
            Where the file went. That is beside `path` if another program holds `path` open.

        Raises:
            InputError: If the ending is not one that this result can write, or the file must not be replaced.
        """
        return self._write(*claim_outputs(path, self._inputs(), self.ENDINGS, force=force))

    def _inputs(self) -> Iterable[Scenario | Path]:
        """Return the scenarios and files that the result was computed from, so that `save` never overwrites them."""
        return ()

    def _page(self) -> Document:
        """Return the content of the HTML report. A subclass overrides this to show more there than in the terminal."""
        return self._document()

    def _csv_tables(self) -> "Mapping[str, pd.DataFrame]":
        """Return the result's tables by name. A .zip file gets all of them, and a .csv file gets the first."""
        return {"summary": self.summary}

    def _write(self, target: Target) -> Path:
        """Write the result to a file that has passed the overwrite checks, in the format that its extension names.

        A subclass that supports another file extension overrides this method.
        """
        ending = target.path.suffix.lower()
        if ending in PAGES:
            from sim7c.report.page import as_html

            return write_text(target, as_html(self._page()))
        if ending in FIGURES:
            from sim7c.report.figures import rendered

            return write_bytes(target, rendered(self.plot(), ending.lstrip(".")))
        if ending == ".json":
            return write_text(target, json.dumps(self.to_dict(), indent=2, allow_nan=False) + "\n")
        tables = self._csv_tables()
        return write_bytes(
            target, archive_bytes(tables) if ending == ARCHIVE else csv_bytes(next(iter(tables.values())))
        )


def claim_outputs(
    out: Outputs, inputs: Iterable[Scenario | Path], endings: Sequence[str], *, force: bool
) -> list[Target]:
    """Check that results may be written to the paths in `out`, and return those files as targets for writing.

    Raises InputError if a path has none of the allowed `endings`, is one of the `inputs`, or is an existing file that
    must not be replaced. `force` allows replacing a file that is not an unedited result of sim7c.
    """
    paths = [out] if isinstance(out, str | os.PathLike) else list(out or ())
    sources = {id(source): source for source in inputs}.values() if paths else ()
    files = [file for source in sources for file in (source.inputs if isinstance(source, Scenario) else [source])]
    return claim(paths, Permission.for_results(force), inputs=files, endings=endings)
