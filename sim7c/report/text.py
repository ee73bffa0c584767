"""Rendering a document as text for a terminal. Charts are left out, and users' text is never read as markup."""

import io
import textwrap
from collections.abc import Iterator
from typing import Literal

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sim7c.report.document import CommandList, Document, FindingList, Paragraph, Section, TextTable, Verbatim, walk
from sim7c.words import counted, without_control_codes

_WIDEST_PARAGRAPH = 110


def as_text(document: Document, width: int | None = None) -> str:
    """Return the document's text.

    Args:
        document: What to render.
        width: The terminal's width. Paragraphs are wrapped to it, and so are tables that hold only words. A table
            with figures is never wrapped or cut short.
    """

    def wrapped(text: object) -> str:
        columns = min(width or _WIDEST_PARAGRAPH, _WIDEST_PARAGRAPH)
        return textwrap.fill(without_control_codes(text), columns, break_on_hyphens=False)

    def groups() -> Iterator[list[str]]:
        """Yield the groups of lines that a blank line separates."""
        for block in walk(document.blocks):
            match block:
                case TextTable(rows=rows, brief=brief):
                    hidden = len(rows) - len(rows[:brief])
                    more = f" --json and the page have {counted(hidden, 'more row')}." if hidden else ""
                    yield [without_control_codes(block.title), _table(block, width), wrapped(block.about + more)]
                case Paragraph(text) | Section(text):
                    yield [wrapped(text)]
                case Verbatim(text):
                    yield [without_control_codes(text)]
                case FindingList(findings):
                    yield [wrapped(finding) for finding in findings]
                case CommandList(commands):
                    yield [without_control_codes(f"{what}:\n    {command}") for what, command in commands]
        yield [wrapped(finding) for finding in document.findings]
        yield [*map(wrapped, document.closing), wrapped(document.stand_ins.caveat if document.stand_ins else "")]

    return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in groups())))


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
