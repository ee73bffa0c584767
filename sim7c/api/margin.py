"""`sim7c.margin`: the strain at which half of the games are won."""

from dataclasses import dataclass
from typing import Unpack

from sim7c import limits
from sim7c.analysis.margins import StrainCurve
from sim7c.analysis.scales import Margins
from sim7c.api.options import PlayOptions, with_play_options
from sim7c.api.results import Outputs
from sim7c.api.session import StudySession
from sim7c.api.study import StudyResult
from sim7c.content.scenario import ScenarioLike
from sim7c.report.studies.margin import describe
from sim7c.runner.trials import Trial, require_finishable

DEFAULT_PRECISION = 1.0
_PLOTTED_GAMES = 400  # at most, at each strain of the plot
_STEPS = 4  # plotted strains on each side of the margin
_STEP = 7.5  # points between them, where a win draws 100 cards; luck evens out with the square root of the cards
_WITHOUT_A_MARGIN = (limits.LEAST_STRAIN, -60, -30, 0, 30, 60, 100)


@dataclass(frozen=True, kw_only=True)
class MarginResult(StudyResult):
    """The result of `margin`. Its `tables` are `cells` (the `summary`) and `curve`, the win rate at several strains."""

    _describe = staticmethod(describe)


@with_play_options()
def margin(scenario: ScenarioLike, *, out: Outputs = None, **options: Unpack[PlayOptions]) -> MarginResult:
    """Find each cell's margin: the `rules.strain` at which half of its games are won.

    `precision` is in points of strain, and is 1 unless `games`, the games at each strain, is given alone.
    """
    if options["games"] is None and options["precision"] is None:
        options["precision"] = DEFAULT_PRECISION
    with StudySession("margin", options) as session:
        scale = Margins()
        budget, specs = session.set_budget(0, scale), session.cells([session.load(scenario)])
        plotted_games = min(budget.games, _PLOTTED_GAMES)
        expected = len(specs) * (scale.cost(budget) + 2 * _STEPS * plotted_games)
        require_finishable("margin", expected)
        trials = session.start(specs, out, MarginResult.ENDINGS)
        trials.expected, cells, curve = expected, [], []
        for spec in specs:
            scale.play(trials, [cell := Trial(spec)], budget)
            cells.append(scale.row(cell))
            own = scale.curves.pop(cell)
            points = {strain: own.at(strain) for strain in _plotted_strains(own)}
            trials.play(points.values(), plotted_games)
            for strain, trial in points.items():
                figures = {"strain": strain, "games": trial.games, "win_rate": trial.rate, **trial.interval()._asdict()}
                curve.append(spec.key._asdict() | figures)
        return session.save(MarginResult(**session.result_fields(cells), _rows={"cells": cells, "curve": curve}))


def _plotted_strains(curve: StrainCurve) -> list[int]:
    """Return strains over which the win rate falls from high to low, with the scenario's own."""
    found = curve.margin
    if found.reason:
        return sorted({curve.own_strain, *_WITHOUT_A_MARGIN})
    step = max(round(_STEP / max(found.cards_per_point, 0.01) ** 0.5), 1)
    strains = (round(found.value) + step * place for place in range(-_STEPS, _STEPS + 1))
    return sorted({curve.own_strain, *(min(max(strain, limits.LEAST_STRAIN), limits.STRAIN) for strain in strains)})
