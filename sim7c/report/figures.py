"""Drawing a document's charts as matplotlib figures. Nothing here touches pyplot or the user's own settings."""

import io
import math
import re
import textwrap
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from sim7c import cancellation
from sim7c.global_state import ignoring_warnings
from sim7c.report.document import Chart
from sim7c.report.style import COLORS, GREY, INK, PALE
from sim7c.words import shortened

_SETTINGS: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=COLORS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "font.size": 10,
    "grid.color": PALE,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "savefig.dpi": 160,
    "svg.fonttype": "none",
    "svg.hashsalt": "sim7c",
    "text.color": INK,
    # Turn off formulas in labels, so that a card name with dollar signs is shown as it is written.
    "text.parse_math": False,
    "text.usetex": False,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}
_drawing_lock = threading.RLock()


@contextmanager
def _styled() -> Iterator[None]:
    """Apply sim7c's matplotlib style during a `with` block. The style is global, so a lock makes threads take turns."""
    with _drawing_lock, matplotlib.rc_context(_SETTINGS), ignoring_warnings("Glyph .* missing from"):
        cancellation.check()
        yield


class _StyledFigure(Figure):
    """A matplotlib figure that applies sim7c's style whenever it is drawn or saved, and that notebooks can display.

    Styling it only at creation would not be enough, because matplotlib creates the axis ticks while drawing.
    """

    def draw(self, renderer: Any) -> None:
        with _styled():
            super().draw(renderer)

    def savefig(self, *args: Any, **options: Any) -> None:
        with _styled():
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        return rendered(self, "png")


def figure_of(charts: Sequence[Chart], *, footnote: str = "", title: str = "", columns: int = 0) -> Figure:
    """Draw charts side by side in one matplotlib figure.

    `footnote` is printed under them in small type. It usually says which of the simulated cards were made up. By
    default there are two `columns` of charts, or four if there are more than four charts.
    """
    columns = min(len(charts), columns or (2 if len(charts) <= 4 else 4))
    rows = math.ceil(len(charts) / columns)
    width, height = max(chart.width for chart in charts), max(chart.height for chart in charts)
    with _styled():
        figure = _StyledFigure(figsize=(width * columns, height * rows + (0.3 if title else 0)), layout="constrained")
        for place, chart in enumerate(charts, 1):
            chart.draw(axes := figure.add_subplot(rows, columns, place))
            axes.set_title(textwrap.fill(chart.title, int(width * 8), max_lines=3))
        if title:
            figure.suptitle(shortened(title, int(width * columns * 9)), x=0.01, ha="left")
        if footnote:
            # Escape the dollar signs, because matplotlib reads `$...$` as a formula when it wraps text, even with
            # `parse_math` off. The footnote is then drawn with `parse_math` on, which turns each escape back into a
            # plain dollar sign.
            escaped = footnote.replace("$", r"\$")
            figure.supxlabel(escaped, x=0.01, ha="left", fontsize=7.5, color=GREY, wrap=True, parse_math=True)
    return figure


def rendered(figure: Figure, kind: str) -> bytes:
    """Return the figure as the content of a `png`, `svg` or `pdf` file. The same figure gives the same bytes."""
    buffer = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    figure.savefig(buffer, format=kind, metadata=undated.get(kind))
    if kind == "svg":  # XML does not allow control characters, which a card's name may contain
        return re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", "\ufffd".encode(), buffer.getvalue())
    return buffer.getvalue()
