"""The colours and axis formats of every chart. Importing this module does not import matplotlib, which is slow."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axis import Axis

# Okabe and Ito's colours, which people with the common kinds of colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PINK, SKY, YELLOW = "#CC79A7", "#56B4E9", "#F0E442"
INK, GREY, PALE = "#22282e", "#66707a", "#e3e6e9"
COLORS = (BLUE, ORANGE, GREEN, RED, PINK, SKY, INK, YELLOW)


def as_percent(axis: "Axis") -> None:
    """Label an axis in percent, so that the value 0.5 reads 50%."""
    axis.set_major_formatter(lambda value, _: f"{round(100 * value, 6):g}%")
