"""The document model: a result's findings, tables and charts as plain data.

Every result describes itself as one `Document`. `text.py` renders that for a terminal, and `page.py` as HTML.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from sim7c.content.standins import StandIns

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R = TypeVar("R")
Columns = Mapping[str, Callable[[R], object]]
"""The columns of a table: each heading, with the function that gives a row's entry under it."""


class Finding(NamedTuple):
    """One conclusion of a study, in plain words. An HTML page prints the `lead` in bold, followed by the `rest`."""

    lead: str
    rest: str = ""

    def __str__(self) -> str:
        return f"{self.lead} {self.rest}".strip()


@dataclass(frozen=True)
class Chart:
    """A chart, which is plotted only when a page or a figure needs it.

    Attributes:
        title: The heading, which also describes the chart to people who cannot see it.
        draw: Draws the chart on the axes that it is given.
        width: The width in inches. The default keeps the text readable on a phone.
        height: The height in inches.
        page_only: Whether the chart is too large to share a figure with others, as a map is.
    """

    title: str
    draw: Callable[["Axes"], None]
    width: float = 4.2
    height: float = 3.1
    page_only: bool = False


class ShadedRate(str):
    """The text of a table cell that shows a rate, such as a win rate.

    An HTML page colours the cell according to `rate`, and prints the confidence interval `interval` under the text.
    """

    rate: float
    interval: str


@dataclass(frozen=True)
class TextTable:
    """A table whose entries are formatted for people to read.

    Attributes:
        title: The heading. On a page, a table that has one is a section of its own.
        about: A sentence or two on how to read the table.
        columns: The heading of each column.
        rows: The entries of each row.
        left: This many of the first columns hold words, and are aligned left. The others hold figures.
        brief: If given, a terminal shows only this many of the first rows.
        charts: Charts of the table's figures, which a page shows above it.
    """

    title: str
    about: str
    columns: list[str]
    rows: list[list[str]]
    left: int = 1
    brief: int | None = None
    charts: Sequence[Chart] = ()

    @classmethod
    def of(
        cls,
        rows: Iterable[R],
        columns: Columns[R],
        *,
        title: str = "",
        about: str = "",
        left: int = 1,
        brief: int | None = None,
        charts: Sequence[Chart] = (),
    ) -> "TextTable":
        """Build a table of text from row objects. `columns` maps each heading to a function that gives a row's entry.

        The keyword arguments set the `TextTable` attributes of the same names.
        """
        entries = ([entry(row) for entry in columns.values()] for row in rows)
        texts = [[entry if isinstance(entry, str) else str(entry) for entry in row] for row in entries]
        return cls(title, about, list(columns), texts, left, brief, charts)


class Paragraph(NamedTuple):
    """A paragraph of a report. An HTML page uses small type if it is a `note`, and highlights it if a `warning`."""

    text: str
    tone: Literal["", "note", "warning"] = ""


class Verbatim(NamedTuple):
    """Text whose lines a terminal must not wrap, because they hold file names, commands or a transcript."""

    text: str


class ChanceGrid(NamedTuple):
    """A table of exact probabilities, which both a terminal and a page shade by their size.

    Attributes:
        about: A sentence on what the chances are.
        columns: The heading of each column, starting with the one above the rows' labels.
        chances: For each row's label, its chances from 0 to 1.
        risks: Further rows for the chances of something bad. They come last, and are shown in red.
    """

    about: str
    columns: Sequence[str]
    chances: Mapping[str, Sequence[float]]
    risks: Mapping[str, Sequence[float]]


class FindingList(NamedTuple):
    """A list of findings within a section."""

    findings: Sequence[Finding]


class CommandList(NamedTuple):
    """A list of shell commands that a report offers for copying. Each entry pairs a description with its command."""

    commands: Sequence[tuple[str, str]]


class Gallery(NamedTuple):
    """Charts that an HTML page shows side by side where there is room. Their titles appear only if `titled`."""

    charts: Sequence[Chart]
    titled: bool = True


class Section(NamedTuple):
    """A heading and what follows it. On a page, a `folded` section opens when its heading is clicked."""

    title: str
    blocks: "Sequence[Element]"
    folded: bool = False


Element = Paragraph | Verbatim | ChanceGrid | FindingList | CommandList | Gallery | TextTable | Section


@dataclass(frozen=True)
class Document:
    """Everything that a result tells its reader.

    Attributes:
        title: The page's heading.
        findings: The main conclusions. A page starts with them, and a terminal prints them after the blocks.
        blocks: The evidence: tables, charts and further text.
        stand_ins: The made-up cards and values that the simulation used in place of the real game's. Every output
            format mentions them.
        subtitle: A line under the page's heading.
        invented_map: A sentence for the top of the page, if the curse's map is invented.
        footer: Lines for the end of the page, such as the seed and the content's hash.
        closing: Lines for the end of the terminal's text, such as the number of games and the time taken.
    """

    title: str
    findings: Sequence[Finding]
    blocks: Sequence[Element]
    _: KW_ONLY
    stand_ins: StandIns | None = None
    subtitle: str = ""
    invented_map: str = ""
    footer: Sequence[str] = ()
    closing: Sequence[str] = ()

    @property
    def charts(self) -> list[Chart]:
        """Every chart, in the order of the page."""
        return [
            chart for block in walk(self.blocks) if isinstance(block, Gallery | TextTable) for chart in block.charts
        ]


def walk(blocks: Iterable[Element]) -> Iterator[Element]:
    """Yield the elements of a report (tables, paragraphs, sections) in reading order, including nested elements."""
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)
