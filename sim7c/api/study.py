"""What the balancing studies share: how they are played, and what their results can do."""

import gc
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim7c import notes
from sim7c.content.readers.position import PositionLike
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.content.standins import StandIns, stand_ins
from sim7c.content.writers.overlay import require_apart
from sim7c.errors import InputError
from sim7c.files import require_output
from sim7c.report.studies.telling import Row, Telling
from sim7c.report.words import counted
from sim7c.runner import cells
from sim7c.runner.cells import Choice
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.choices import checked_seed
from sim7c.runner.findings import log_findings
from sim7c.runner.pool import Pool
from sim7c.runner.progress import progress_bar
from sim7c.runner.trials import Trials

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Outputs = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None

ENDINGS = (".html", ".htm", ".csv", ".png", ".svg", ".pdf")
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@dataclass(frozen=True, kw_only=True)
class StudyResult:
    """The result of `compare`, `sweep`, `cards`, `tune`, `robust` or `train`."""

    seed: int
    games: int  # in all
    seconds: float
    precision: float | None
    precision_reached: bool
    rules_version: int
    stand_ins: StandIns = field(repr=False)
    _cells: Sequence[Choice] = field(repr=False)
    _rows: Mapping[str, list[Row]] = field(repr=False)
    _stalled: int = field(default=0, repr=False)  # games, over all trials

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Every table, by its key in `to_dict()`."""
        import pandas as pd

        return {name: pd.DataFrame(rows) for name, rows in self._rows.items()}

    @property
    def summary(self) -> "pd.DataFrame":
        """The main table."""
        return next(iter(self.tables.values()))

    @property
    def findings(self) -> list[str]:
        """What the games show, in plain words."""
        return [f"{lead} {rest}" for lead, rest in self._telling().findings]

    def plot(self) -> "Figure":
        """Its charts, in one figure."""
        from sim7c.report.figures import sheet
        from sim7c.report.studies.charts import panel

        telling = self._telling()
        return sheet([panel(chart) for chart in telling.charts], footnote=self.stand_ins.footnote)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return self._figures() | {"findings": self.findings}

    def _figures(self) -> dict[str, Any]:
        """All that the findings are told from."""
        titles = list(dict.fromkeys(cell.scenario.title for cell in self._cells))
        played = ("games", "seconds", "seed", "precision", "precision_reached", "rules_version")
        return {
            "title": titles[0] if len(titles) == 1 else f"{len(titles)} curses",
            **{name: [dict(row) for row in rows] for name, rows in self._rows.items()},
            **{name: getattr(self, name) for name in played},
            "stand_ins": self.stand_ins.to_dict(),
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page (.html), the main table (.csv) or the charts (.png, .svg, .pdf), by the name's ending."""
        (target,) = checked_outputs(path, self._cells)
        if target.suffix.lower() == ".csv":
            from sim7c.report.sheets import write_csv

            table = next((one for one in self.tables.values() if len(one)), self.summary)
            write_csv(table.assign(rests_on_stand_ins=self.stand_ins.used), target)
        elif target.suffix.lower() in (".html", ".htm"):
            self._save_page(target)
        else:
            from sim7c.report.style import save_figure

            save_figure(self.plot(), target)

    def _save_page(self, path: Path) -> None:
        from sim7c.report.page import Page
        from sim7c.report.studies.charts import sections

        telling, scenarios = self._telling(), {cell.scenario.digest: cell.scenario for cell in self._cells}
        hashes = "; ".join(f"{scenario.name} {digest}" for digest, scenario in scenarios.items())
        Page(
            title=telling.title,
            subtitle=f"{counted(self.games, 'game')}, played by scripted agents.",
            stand_ins=self.stand_ins,
            sections=sections(telling),
            footer=[f"Seed {self.seed}. Rules version {self.rules_version}. Content hash: {hashes}."],
        ).save(path)

    def _telling(self) -> Telling:
        raise NotImplementedError


def checked_outputs(out: Outputs, chosen: Sequence[Choice], *more_endings: str) -> list[Path]:
    """The files to write, refused now if any could not be written or is an input."""
    paths = [Path(one) for one in ([out] if isinstance(out, str | os.PathLike) else out or ())]
    for path in paths:
        for cell in chosen:
            require_apart(cell.scenario, path)
        require_output(path, *more_endings, *ENDINGS)
    return paths


class Sitting:
    """The games of one study."""

    def __init__(self, chosen: Sequence[Choice], trials: Trials) -> None:
        self.trials = trials
        self._chosen, self._start = chosen, time.perf_counter()

    def facts(self, precision: float | None, rows: Iterable[Row] = ()) -> dict[str, Any]:
        """The fields that every result has. The precision is judged on the intervals of these rows."""
        from sim7c.engine.games import RULES_VERSION

        widths = [(row["high"] - row["low"]) / 2 for row in rows if row["low"] is not None]
        return {
            "seed": self.trials.seed,
            "games": self.trials.played,
            "seconds": time.perf_counter() - self._start,
            "precision": precision,
            "precision_reached": precision is None or max(widths, default=0) <= precision,
            "rules_version": RULES_VERSION,
            "stand_ins": reduce(or_, (stand_ins(cell.scenario, [cell.mode]) for cell in self._chosen)),
            "_cells": self._chosen,
            "_stalled": self.trials.stalled,
        }


@contextmanager
def sitting(
    chosen: Sequence[Choice],
    *,
    seed: int,
    threads: int | None,
    progress: bool,
    cluster: str | None = None,
    checkpoint: Checkpoint | None = None,
) -> Iterator[Sitting]:
    """Threads or a cluster, the engine and a progress bar, ready for a study of these cells."""
    seed = checked_seed(seed)
    log_findings(choice.scenario for choice in chosen)
    with Pool(threads, cluster=cluster, checkpoint=checkpoint) as pool:
        cells.build(())  # loads the engine, and says so if it must be compiled
        with progress_bar(progress) as bar, _seldom_collecting():
            yield Sitting(chosen, Trials(pool, seed, bar))


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A variant is many small objects and few cycles. At its usual pace the collector is a third of building one."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], _OBJECTS_BETWEEN_COLLECTIONS))
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def save_all(result: StudyResult, outputs: Iterable[Path], checkpoint: Checkpoint) -> None:
    """Write a study's files, after which its checkpoint is of no more use."""
    with checkpoint.finishing():
        for path in outputs:
            result.save(path)


@notes.once()
def load_all(
    given: ScenarioLike | Sequence[ScenarioLike],
    *,
    curses: str | Sequence[str],
    overrides: Iterable[str],
    position: PositionLike | None = None,
) -> list[Scenario]:
    """Two files that play the same curse, such as a curse and an overlay on it, go by their files' names."""
    changes = texts(overrides)
    sources = [given] if isinstance(given, Scenario | str | os.PathLike) else given
    scenarios = [load(one, curses=curses, overrides=changes, position=position) for one in sources]
    names = [scenario.name for scenario in scenarios]
    apart = [one.known_as(one.provenance.label) if names.count(one.name) > 1 else one for one in scenarios]
    for index, scenario in enumerate(apart):
        if scenario.name in (earlier.name for earlier in apart[:index]):
            raise InputError(f"{scenario.provenance.label}: it is given twice")
    return apart


def texts(given: str | Iterable[str]) -> list[str]:
    """One text or several, as a list."""
    return [given] if isinstance(given, str) else list(given)
