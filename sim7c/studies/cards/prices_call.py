"""`sim7c.prices`: what each card is worth against what it costs, and how pairs of cards interact."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Unpack

from sim7c.cancellation import cancellable
from sim7c.content.scenario import ScenarioLike
from sim7c.report import Outputs
from sim7c.report.document import Row
from sim7c.runner import PlayOptions, with_play_options
from sim7c.runner.session import StudySession
from sim7c.runner.trials import require_finishable
from sim7c.studies.cards import synergies
from sim7c.studies.cards.prices import PriceList
from sim7c.studies.cards.prices_wording import describe
from sim7c.studies.cards.subjects import picked
from sim7c.studies.common import Margins, StudyResult

DEFAULT_GAMES = 1000  # at each strain
_VARIANTS_A_CARD = 2  # on average


@dataclass(frozen=True, kw_only=True)
class PricesResult(StudyResult):
    """The result of `prices`. Its `tables` are `cards` (the `summary`), `pairs` and `cells`."""

    _describe = staticmethod(describe)


@with_play_options(players=1, mode="normal")
def prices(
    scenario: ScenarioLike,
    *,
    only: str | Iterable[str] = (),
    pairs: bool = True,
    out: Outputs = None,
    **options: Unpack[PlayOptions],
) -> PricesResult:
    """Price every Skill card, Advanced Skill and item that is found; or `only` those of these IDs or globs.

    The cards are judged against one another, so `only` also chooses the peers. With `pairs`, the strongest synergies
    and redundancies are added. `games` is for each strain (1,000 by default), and `precision` is in points of margin.
    """
    with StudySession("prices", options) as session:
        budget, loaded = session.set_budget(DEFAULT_GAMES, Margins()), session.load(scenario)
        specs, chosen = session.cells([loaded]), picked(loaded, only)
        lists = [cancellable(partial(PriceList, spec, chosen)) for spec in specs]
        expected = [_VARIANTS_A_CARD * len(one.subjects) * one.scale.cost(budget) for one in lists]
        require_finishable("prices", sum(expected))
        trials = session.start(specs, out, PricesResult.ENDINGS, only=sorted(chosen or ()), pairs=pairs)
        rows: dict[str, list[Row]] = {"cards": [], "pairs": [], "cells": []}
        for place, (spec, one) in enumerate(zip(specs, lists, strict=True)):
            trials.expected = trials.played + sum(expected[place:])
            one.play(trials, budget)
            found = {
                "cards": one.rows(trials),
                "pairs": synergies.rows(one, trials, budget) if pairs else [],
                "cells": [one.scale.row(one.base) | {"typical": one.typical}],
            }
            for name, own in found.items():
                rows[name] += [spec.key._asdict() | row for row in own]
        return session.save(PricesResult(**session.result_fields(rows["cells"]), _rows=rows))
