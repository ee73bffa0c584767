"""`sim7c.cards`: what each card, character, action and hunting ground is worth."""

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
from sim7c.studies.cards import grounds
from sim7c.studies.cards.subjects import picked
from sim7c.studies.cards.wording import describe
from sim7c.studies.cards.worth import Budgets, Valuation
from sim7c.studies.common.result import ScaledResult
from sim7c.studies.common.scales import MARGIN, WIN_RATE, scale_named

# For a card's worth, for a change of its cost, and for an action.
DEFAULT_GAMES = {WIN_RATE: (3000, 2000, 1000), MARGIN: (1500, 1000, 500)}
_GROUND_GAMES = 4000  # at most: reading a game's log is slower than playing it


@dataclass(frozen=True, kw_only=True)
class CardsResult(ScaledResult):
    """The result of `cards`. Its `tables` are `cards` (the `summary`), `actions`, `grounds` and `cells`."""

    _describe = staticmethod(describe)


@with_play_options(players=1, mode="normal")
def cards(
    scenario: ScenarioLike,
    *,
    only: str | Iterable[str] = (),
    scale: str = "win-rate",
    out: Outputs = None,
    **options: Unpack[PlayOptions],
) -> CardsResult:
    """Value every card that can be held, character, action and hunting ground; or `only` those of these IDs or globs.

    Each variant plays `games` games, or until its difference is within `precision`. By default a card's worth gets
    up to 3,000, a change of its cost 2,000 and an action 1,000, and each stops once it is settled. With
    `scale="margin"` the figures and `precision` are in points of margin, and `games`, by default half as many, is for
    each strain.
    """
    with StudySession("cards", options) as session:
        measuring = scale_named(scale)
        defaults = DEFAULT_GAMES[measuring.name]
        worth = session.set_budget(defaults[0], measuring)
        budgets = [measuring.budget(options["games"], options["precision"], default=games) for games in defaults]
        settling = options["games"] is None and options["precision"] is None
        loaded = session.load(scenario)
        specs = session.cells([loaded])
        chosen = picked(loaded, only)
        valuations = [cancellable(partial(Valuation, spec, chosen, measuring)) for spec in specs]
        expected = sum(
            n * measuring.cost(budget) for one in valuations for n, budget in zip(one.variants(), budgets, strict=True)
        )
        require_finishable("cards", expected)
        trials = session.start(specs, out, CardsResult.ENDINGS, only=sorted(chosen or ()), scale=measuring.name)
        trials.expected = expected
        rows: dict[str, list[Row]] = {"cards": [], "actions": [], "grounds": [], "cells": []}
        for spec, valuation in zip(specs, valuations, strict=True):
            valuation.play(trials, Budgets(budgets[0], budgets[1], budgets[2], settling))
            found = {
                "cards": valuation.card_rows(trials),
                "actions": valuation.action_rows(trials),
                "grounds": grounds.rows(
                    valuation.base, trials, chosen, games=min(measuring.cost(worth), _GROUND_GAMES)
                ),
                "cells": [measuring.row(valuation.base)],
            }
            for name, own in found.items():
                rows[name] += [spec.key._asdict() | row for row in own]
        fields = session.result_fields(rows["cards"] + rows["actions"])
        return session.save(CardsResult(**fields, scale=measuring.name, _rows=rows))
