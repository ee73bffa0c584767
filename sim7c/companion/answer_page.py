"""The page for one answer about a real game: its words, its figure and its table."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from sim7c.content.standins import StandIns
from sim7c.odds.position import DeckState
from sim7c.report.page import Gallery, Page, Paragraph, Picture, Section, Table


def answer_page(
    subtitle: str,
    answers: Sequence[str],
    figure: Figure,
    table: pd.DataFrame,
    notes: Sequence[str],
    positions: Sequence[DeckState],
) -> Page:
    """Return the page. It rests on no stand-in, unless a position's mode is one."""
    invented = tuple(dict.fromkeys(here.mode.name for here in positions if here.mode.stand_in))
    words = [Paragraph(answer) for answer in answers if answer]
    rows = [[_cell(value) for value in row] for row in table.itertuples(index=False)]
    columns = [str(name).replace("_", " ") for name in table.columns]
    return Page(
        title="Odds at the table",
        subtitle=subtitle,
        stand_ins=StandIns(modes=invented, assumed_values=max(len(here.assumed) for here in positions)),
        sections=[
            Section("The answer", [*words, Gallery([Picture.of(figure, "A chart of the table below.")])]),
            Section("The figures", [Paragraph("Chances are fractions of 1.", "note"), Table(columns, rows)]),
        ],
        footer=notes,
    )


def _cell(value: object) -> object:
    return "" if value is None or value != value else f"{value:.3f}" if isinstance(value, float) else value
