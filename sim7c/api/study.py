"""The result that every study builds on: `compare`, `margin`, `tune` and the like."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from sim7c.analysis.geography import invented_map
from sim7c.api.results import ARCHIVE, PAGES, PlottedResult, SavedResult, data_frame
from sim7c.content.scenario import Scenario
from sim7c.content.standins import StandIns
from sim7c.outputs import Target
from sim7c.report.sheets import write_archive
from sim7c.report.studies.model import Row, StudyReport, TerrainMap
from sim7c.runner.specs import CellSpec
from sim7c.words import counted

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class TextTable(NamedTuple):
    """One table of a study, formatted for people to read."""

    title: str
    about: str  # how to read it
    columns: list[str]
    rows: list[list[str]]
    left: int  # this many of the first columns hold words, and the rest figures
    brief: int | None  # a short view shows this many of the first rows; None is all


@dataclass(frozen=True, kw_only=True)
class StudyResult(SavedResult):
    """A study's tables, findings and charts. `save` also writes them all as one page (.html)."""

    ENDINGS: ClassVar[tuple[str, ...]] = (*PAGES, *PlottedResult.ENDINGS, ARCHIVE)

    seed: int
    games: int  # over all variants
    stalled: int = field(default=0, repr=False)  # games that were neither won nor lost
    seconds: float
    precision: float | None
    precision_reached: bool
    rules_version: int
    stand_ins: StandIns = field(repr=False)
    _specs: Sequence[CellSpec] = field(repr=False)
    _rows: Mapping[str, list[Row]] = field(repr=False)

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Every table, by its key in `to_dict()`."""
        return {name: data_frame(rows) for name, rows in self._rows.items()}

    @property
    def summary(self) -> "pd.DataFrame":
        """The main table."""
        return next(iter(self.tables.values()))

    @property
    def findings(self) -> list[str]:
        """What the games show, in plain sentences."""
        return [f"{lead} {rest}" for lead, rest in self._report().findings]

    @property
    def text_tables(self) -> list[TextTable]:
        """The tables as the command prints them and the page shows them."""
        return [
            TextTable(part.title, part.about, list(part.columns), part.cells(), part.left, part.brief)
            for part in self._report().parts
        ]

    def plot(self) -> "Figure":
        """Return all the study's charts in one figure, but for a map, which needs the room of the page."""
        from sim7c.report.figures import sheet
        from sim7c.report.studies.charts import panel, words

        report = self._report()
        panels = [panel(chart) for chart in report.charts if not isinstance(chart, TerrainMap)]
        return sheet(panels or [words(report)], footnote=self.stand_ins.footnote)

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return self._data() | {"findings": self.findings}

    def _data(self) -> dict[str, Any]:
        """Return `to_dict()` without the findings, which are written from it."""
        titles = list(dict.fromkeys(spec.scenario.title for spec in self._specs))
        played = ("games", "seconds", "seed", "precision", "precision_reached", "rules_version")
        return {
            "title": titles[0] if len(titles) == 1 else f"{len(titles)} curses",
            **{name: [dict(row) for row in rows] for name, rows in self._rows.items()},
            **{name: getattr(self, name) for name in played},
            "stand_ins": self.stand_ins.to_dict(),
        }

    @abstractmethod
    def _describe(self, result: Row) -> StudyReport:
        """Return the findings, tables and charts for what `_data()` returned."""

    def _report(self) -> StudyReport:
        return self._describe(self._data())

    def _inputs(self) -> Iterable[Scenario]:
        return [spec.scenario for spec in self._specs]

    def _csv_table(self) -> "pd.DataFrame":
        table = next((one for one in self.tables.values() if len(one)), self.summary)
        return table.assign(rests_on_stand_ins=self.stand_ins.used)

    def _write(self, path: Target, ending: str) -> Path:
        if ending == ARCHIVE:
            return write_archive(self.tables, path, stand_ins=self.stand_ins.used)
        if ending not in PAGES:
            return super()._write(path, ending)
        from sim7c.report.page import Page
        from sim7c.report.studies.charts import sections

        report, scenarios = self._report(), {spec.scenario.digest: spec.scenario for spec in self._specs}
        hashes = "; ".join(f"{scenario.name} {digest}" for digest, scenario in scenarios.items())
        return Page(
            title=report.title,
            subtitle=f"{counted(self.games, 'game')}, played by scripted agents.",
            invented=invented_map(scenarios.values()),
            stand_ins=self.stand_ins,
            sections=sections(report),
            footer=[f"Seed {self.seed}. Rules version {self.rules_version}. Content hash: {hashes}."],
        ).save(path)


@dataclass(frozen=True, kw_only=True)
class ScaledResult(StudyResult):
    """The result of a study that takes `scale`."""

    scale: str = "win-rate"  # or "margin"

    def _data(self) -> dict[str, Any]:
        return {"scale": self.scale, **super()._data()}
