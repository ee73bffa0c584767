"""The look of every figure, and saving one. Nothing here touches pyplot or a user's own settings."""

import io
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import PercentFormatter

from sim7c import cancellation
from sim7c.global_state import ignoring_warnings

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED, PINK, SKY, YELLOW = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#F0E442",
)
INK, GREY, PALE = "#22282e", "#66707a", "#e3e6e9"
COLORS = (BLUE, ORANGE, GREEN, RED, PINK, SKY, INK, YELLOW)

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
    "text.parse_math": False,  # a card may be named $x^$
    "text.usetex": False,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}
_drawing_lock = threading.RLock()


@contextmanager
def _styled() -> Iterator[None]:
    """Apply our settings within the block. They are global to matplotlib, so threads take turns."""
    with _drawing_lock, matplotlib.rc_context(_SETTINGS), ignoring_warnings("Glyph .* missing from"):
        cancellation.check()
        yield


class _StyledFigure(Figure):
    """Keeps the style when it is drawn later, since ticks are made only then, and shows itself in a notebook."""

    def draw(self, renderer: Any) -> None:
        with _styled():
            super().draw(renderer)

    def savefig(self, *args: Any, **options: Any) -> None:
        with _styled():
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        return rendered(self, "png")


@contextmanager
def new_figure(width: float = 7.0, height: float = 4.2, *, footnote: str = "") -> Iterator[Figure]:
    """A figure, in inches, to be filled inside the `with` block. The footnote is for what it rests on."""
    with _styled():
        figure = _StyledFigure(figsize=(width, height), layout="constrained")
        if footnote:
            # Wrapping reads $...$ as a formula whatever `parse_math` says. An escaped $ shows plainly only with it on.
            escaped = footnote.replace("$", r"\$")
            figure.supxlabel(escaped, x=0.01, ha="left", fontsize=7.5, color=GREY, wrap=True, parse_math=True)
        yield figure


def as_percent(axis: Axis) -> None:
    """Label an axis of fractions in percent."""
    axis.set_major_formatter(PercentFormatter(1))


def rendered(figure: Figure, kind: str) -> bytes:
    """Return the figure as a file of this kind. The same figure gives the same bytes."""
    buffer = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    figure.savefig(buffer, format=kind, metadata=undated.get(kind))
    if kind == "svg":  # a control code in a name would make it no XML
        return re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", "\ufffd".encode(), buffer.getvalue())
    return buffer.getvalue()
