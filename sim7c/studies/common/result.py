"""The base class of the result of every study."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from typing_extensions import dataclass_transform

from sim7c.content.scenario import Scenario
from sim7c.content.standins import StandIns
from sim7c.report import Document, Result, Row, TextTable, data_frame, unreported
from sim7c.report.document import walk
from sim7c.report.geography import invented_map
from sim7c.report.results import ARCHIVE
from sim7c.words import counted

if TYPE_CHECKING:
    import pandas as pd


def table(**options: Any) -> Any:
    """Declare a field of a `StudyResult` that holds a list of rows. A table that is None is left out of the result."""
    return field(metadata={"table": True}, repr=False, **options)


@dataclass_transform(frozen_default=True, kw_only_default=True, eq_default=False)
@dataclass(frozen=True, kw_only=True, eq=False)
class StudyResult(Result):
    """The tables, findings and charts of a study.

    Every subclass is made a frozen dataclass. It declares its tables with `table()`, the main one first, and describes
    them in `_describe`. Each of its fields is also a key of `to_dict()`, unless it is declared with `unreported()`.

    Attributes:
        games: The number of games in all, over every version of the game that was played.
        seconds: The time that the games took.
        seed: The random seed.
        precision: The half-width that was asked of the intervals, if any.
        precision_reached: False if the games ran out before every interval was that narrow.
        rules_version: A number that rises whenever the same content and seed would give other games.
        stand_ins: The invented content and assumed values that the result rests on.
        stalled: The number of games that were neither won nor lost.
        scenarios: The scenarios that were played.
        files: The files that the option `out` wrote.
    """

    ENDINGS: ClassVar[tuple[str, ...]] = (*Result.ENDINGS, ARCHIVE)

    games: int
    seconds: float
    seed: int
    precision: float | None
    precision_reached: bool
    rules_version: int
    stand_ins: StandIns = field(repr=False)
    stalled: int = unreported()
    scenarios: Sequence[Scenario] = unreported()
    files: tuple[Path, ...] = unreported(default=())

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True, eq=False)(cls)

    @property
    def title(self) -> str:
        """The name of the curse that was played, or the number of curses."""
        titles = list(dict.fromkeys(scenario.title for scenario in self.scenarios))
        return titles[0] if len(titles) == 1 else f"{len(titles)} curses"

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Every table as a DataFrame, under its key in `to_dict()`."""
        rows = {column.name: getattr(self, column.name) for column in fields(self) if "table" in column.metadata}
        return {name: data_frame(rows[name]) for name in rows if rows[name] is not None}

    @property
    def summary(self) -> "pd.DataFrame":
        """The main table."""
        return next(iter(self.tables.values()))

    @property
    def findings(self) -> list[str]:
        """What the games show, in plain sentences."""
        return [str(finding) for finding in self._describe().findings]

    @property
    def text_tables(self) -> list[TextTable]:
        """The tables as the command prints them and the page shows them."""
        return [block for block in walk(self._describe().blocks) if isinstance(block, TextTable)]

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        data = {
            column.name: _as_json(getattr(self, column.name))
            for column in fields(self)
            if "unreported" not in column.metadata
            and not ("table" in column.metadata and getattr(self, column.name) is None)
        }
        return {"title": self.title, **data, "findings": self.findings}

    @abstractmethod
    def _describe(self) -> Document:
        """Return the study's own title, findings and tables. `_document` adds what every study says about its games."""

    def _document(self) -> Document:
        games, document = counted(self.games, "game"), self._describe()
        closing = [f"{games} in {self.seconds:.1f} s, seed {self.seed}.", *document.closing]
        return replace(document, stand_ins=self.stand_ins, closing=closing)

    def _page(self) -> Document:
        return self._with_provenance(self._document())

    def _with_provenance(self, document: Document) -> Document:
        """Return a page that also says how many games were played, on what content, and whether its map is invented."""
        return replace(
            document,
            subtitle=document.subtitle or f"{counted(self.games, 'game')}, played by scripted agents.",
            stand_ins=self.stand_ins,
            invented_map=invented_map(self.scenarios),
            footer=[provenance_line(self.scenarios, self.seed, self.rules_version)],
        )

    def _inputs(self) -> Iterable[Scenario]:
        return self.scenarios

    def _csv_tables(self) -> "Mapping[str, pd.DataFrame]":
        tables = {name: rows for name, rows in self.tables.items() if len(rows)} or self.tables
        return {name: rows.assign(rests_on_stand_ins=self.stand_ins.used) for name, rows in tables.items()}


def provenance_line(scenarios: Iterable[Scenario], seed: int, rules_version: int) -> str:
    """Return the line for the foot of a page that says what is needed to play the same games again."""
    hashes = "; ".join(dict.fromkeys(f"{scenario.name} {scenario.digest}" for scenario in scenarios))
    return f"Seed {seed}. Rules version {rules_version}. Content hash: {hashes}."


def _as_json(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_json(entry) for entry in value]
    return value.to_dict() if isinstance(value, Row | StandIns | Result) else value
