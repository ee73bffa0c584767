"""A self-contained HTML page, built from headings, paragraphs, figures and tables. All text is escaped."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import jinja2
from matplotlib.figure import Figure

import sim7c
from sim7c.content.standins import StandIns
from sim7c.outputs import Target, write_text
from sim7c.report.style import rendered
from sim7c.runner.intervals import wilson
from sim7c.words import digits_for, percent, percent_range


@dataclass(frozen=True)
class Paragraph:
    """`tone` is "", "note" (small print) or "warning"."""

    kind: ClassVar[str] = "paragraph"
    text: str
    tone: str = ""


@dataclass(frozen=True)
class Points:
    """A list of findings, each a lead in bold and the rest."""

    kind: ClassVar[str] = "points"
    points: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Commands:
    """Commands to copy, each after what it shows."""

    kind: ClassVar[str] = "commands"
    commands: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Picture:
    """A figure, and what it shows for those who cannot see it."""

    source: str
    description: str
    inches: float

    @classmethod
    def of(cls, figure: Figure, description: str) -> "Picture":
        """As an image, so that nothing in the figure can reach the page."""
        data = base64.b64encode(rendered(figure, "svg")).decode()
        return cls(f"data:image/svg+xml;base64,{data}", description, figure.get_figwidth())


@dataclass(frozen=True)
class Gallery:
    """Pictures side by side where there is room, and one under another on a phone."""

    kind: ClassVar[str] = "gallery"
    pictures: Sequence[Picture]


@dataclass(frozen=True)
class Rate:
    """A table cell shaded by its rate, with its interval beneath."""

    rate: float
    text: str
    detail: str

    @classmethod
    def of(cls, hits: int, games: int) -> "Rate":
        """A share of games, with its 95% interval."""
        interval = wilson(hits, games)
        return cls(hits / games, percent(hits / games, digits_for(*interval)), percent_range(*interval))


@dataclass(frozen=True)
class Table:
    """The first `left` columns are words, and the rest figures."""

    kind: ClassVar[str] = "table"
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    left: int = 1


@dataclass(frozen=True)
class Columns:
    """Tables and galleries side by side where there is room."""

    kind: ClassVar[str] = "columns"
    blocks: Sequence[Table | Gallery]


@dataclass(frozen=True)
class Section:
    """A heading and what follows it. A folded one opens on a click."""

    kind: ClassVar[str] = "section"
    title: str
    blocks: "Sequence[Block]"
    folded: bool = False


Block = Paragraph | Points | Commands | Gallery | Table | Columns | Section


@dataclass(frozen=True, kw_only=True)
class Page:
    """What it rests on stands at the top of every page."""

    title: str
    subtitle: str
    invented: str = ""  # says so, if the map is
    stand_ins: StandIns
    sections: Sequence[Section]
    footer: Iterable[str] = field(default=())

    def html(self) -> str:
        """Return the page, which needs no other file and no script."""
        templates = jinja2.Environment(
            loader=jinja2.PackageLoader("sim7c.report"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.tests["rate"] = lambda cell: isinstance(cell, Rate)
        return templates.get_template("page.html").render(page=self, version=sim7c.__version__)

    def save(self, path: Target) -> Path:
        """Write the page atomically, and return where it went."""
        return write_text(path, self.html())
