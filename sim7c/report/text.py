"""Rendering a document as text for a terminal. Charts are left out, and users' text is never read as markup."""

import io
import textwrap
from collections.abc import Iterator, Sequence
from typing import Literal

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sim7c.report.document import (
    ChanceGrid,
    CommandList,
    Document,
    FindingList,
    Paragraph,
    Section,
    TextTable,
    Verbatim,
    walk,
)
from sim7c.words import counted, percent, without_control_codes

_WIDEST_PARAGRAPH = 110
_LABEL_WIDTH, _CHANCE_WIDTH = 7, 8
# The terminal colours for probabilities, each listed under the lowest probability that gets it. Blue and yellow stay
# distinct under common kinds of colour blindness.
_SHADES = {
    0.9: "bright_white on blue",
    0.75: "black on cyan",
    0.5: "black on bright_cyan",
    0.25: "black on bright_yellow",
    0.0: "black on yellow",
}
_RISK_SHADES = {0.0: "bold bright_white on red"}


def as_text(document: Document, width: int | None = None, *, color: bool = False) -> str:
    """Return the document's text.

    Args:
        document: What to render.
        width: The terminal's width. Paragraphs are wrapped to it, and so are tables that hold only words. A table
            with figures is never wrapped or cut short.
        color: Whether to shade grids of chances with a terminal's colour codes.
    """

    def wrapped(text: object) -> str:
        columns = min(width or _WIDEST_PARAGRAPH, _WIDEST_PARAGRAPH)
        return textwrap.fill(without_control_codes(text), columns, break_on_hyphens=False)

    def groups() -> Iterator[list[str]]:
        """Yield the report's text as groups of lines. The groups are printed with a blank line between them."""
        for block in walk(document.blocks):
            match block:
                case TextTable(rows=rows, brief=brief):
                    hidden = len(rows) - len(rows[:brief])
                    more = f" --json and the HTML page have {counted(hidden, 'more row')}." if hidden else ""
                    yield [without_control_codes(block.title), _table(block, width), wrapped(block.about + more)]
                case Paragraph(text) | Section(text):
                    yield [wrapped(text)]
                case Verbatim(text):
                    yield [without_control_codes(text)]
                case ChanceGrid(about):
                    yield [wrapped(about), _chance_grid(block, width, color)]
                case FindingList(findings):
                    yield [wrapped(finding) for finding in findings]
                case CommandList(commands):
                    yield [without_control_codes(f"{what}:\n    {command}") for what, command in commands]
        yield [wrapped(finding) for finding in document.findings]
        yield [*map(wrapped, document.closing), wrapped(document.stand_ins.caveat if document.stand_ins else "")]

    return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in groups())))


def _chance_grid(grid: ChanceGrid, width: int | None, color: bool) -> str:
    """Return a table of probabilities as text. One that is wider than the terminal is split into several tables."""

    def line(label: str, chances: Sequence[float], shades: dict[float, str]) -> Text:
        entries = (
            (f"{percent(chance)} ", shades[max(least for least in shades if least <= chance)])
            if chance > 0
            else ("- ", "dim")
            for chance in chances
        )
        padded = ((entry.rjust(_CHANCE_WIDTH), shade) for entry, shade in entries)
        return Text.assemble((label.ljust(_LABEL_WIDTH), "bold"), *padded)

    (corner, *headings), bands = grid.columns, []
    per_band = max((width - _LABEL_WIDTH) // _CHANCE_WIDTH, 1) if width else len(headings)
    for band in (slice(first, first + per_band) for first in range(0, len(headings), per_band)):
        heading = corner.ljust(_LABEL_WIDTH) + "".join(f"{name} ".rjust(_CHANCE_WIDTH) for name in headings[band])
        chances = [line(label, row[band], _SHADES) for label, row in grid.chances.items() if any(row[band])]
        risks = [line(label, row[band], _RISK_SHADES) for label, row in grid.risks.items()]
        bands.append(Text("\n").join([Text(heading, "bold"), *chances, *risks]))
    colors: Literal["standard"] | None = "standard" if color else None
    console = Console(file=(text := io.StringIO()), color_system=colors, force_jupyter=False, legacy_windows=False)
    console.print(Text("\n\n").join(bands), soft_wrap=True, end="")
    return text.getvalue()


def _table(table: TextTable, width: int | None) -> str:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(table.columns):
        justify: Literal["left", "right"] = "left" if index < table.left else "right"
        drawn.add_column(Text(without_control_codes(heading)), justify=justify, overflow="fold")
    for row in table.rows[: table.brief]:
        drawn.add_row(*(Text(without_control_codes(entry)) for entry in row))
    fitted = width if width and table.left == len(table.columns) else 10_000
    Console(file=(text := io.StringIO()), width=fitted, color_system=None, force_jupyter=False).print(drawn)
    return text.getvalue().rstrip("\n")
