"""`sim7c.cards`: what each card, action and hunting ground is worth."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from typing import Unpack

from sim7c.analysis import grounds
from sim7c.analysis.worth import KINDS, Budgets, Valuation
from sim7c.api.options import PlayOptions, with_play_options
from sim7c.api.results import Outputs
from sim7c.api.session import StudySession
from sim7c.api.study import StudyResult
from sim7c.cancellation import cancellable
from sim7c.content import survey
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.errors import InputError, unknown
from sim7c.report.studies.cards import describe
from sim7c.report.studies.model import Row
from sim7c.runner.arguments import texts
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import most_games, require_finishable

DEFAULT_GAMES = (3000, 2000, 1000)  # for a card's worth, for a change of its cost, and for an action
_GROUND_GAMES = 4000  # at most: reading a game's log is slower than playing it


@dataclass(frozen=True, kw_only=True)
class CardsResult(StudyResult):
    """The result of `cards`. Its `tables` are `cards` (the `summary`), `actions`, `grounds` and `cells`."""

    _describe = staticmethod(describe)


@with_play_options(players=1, mode="normal")
def cards(
    scenario: ScenarioLike, *, only: str | Iterable[str] = (), out: Outputs = None, **options: Unpack[PlayOptions]
) -> CardsResult:
    """Value every Skill card, Advanced Skill, item, action and hunting ground; or `only` cards of these IDs or globs.

    Each variant plays `games` games, or until its difference is within `precision`. By default a card's worth gets
    3,000, a change of its cost 2,000 and an action 1,000.
    """
    with StudySession("cards", options) as session:
        worth = session.set_budget(DEFAULT_GAMES[0])
        budgets = [Budget.of(options["games"], options["precision"], default=games) for games in DEFAULT_GAMES]
        loaded = session.load(scenario)
        specs = session.cells([loaded])
        picked = _picked(loaded, [name.strip() for text in texts(only) for name in text.split(",")])
        valuations = [cancellable(partial(Valuation, spec, picked)) for spec in specs]
        expected = sum(
            n * most_games(budget) for one in valuations for n, budget in zip(one.variants(), budgets, strict=True)
        )
        require_finishable("cards", expected)
        trials = session.start(specs, out, CardsResult.ENDINGS, only=sorted(picked or ()))
        trials.expected = expected
        rows: dict[str, list[Row]] = {"cards": [], "actions": [], "grounds": [], "cells": []}
        for spec, valuation in zip(specs, valuations, strict=True):
            valuation.play(trials, Budgets(*budgets))
            found = {
                "cards": valuation.card_rows(trials),
                "actions": valuation.action_rows(trials),
                "grounds": grounds.rows(valuation.base, trials, picked, games=min(most_games(worth), _GROUND_GAMES)),
                "cells": [valuation.base.summary()],
            }
            for name, own in found.items():
                rows[name] += [spec.key._asdict() | row for row in own]
        return session.save(CardsResult(**session.result_fields(rows["cards"] + rows["actions"]), _rows=rows))


def _picked(scenario: Scenario, patterns: list[str]) -> set[str] | None:
    """Return the IDs of the cards that match the patterns, or None if there is no pattern."""
    in_box = survey.cards_in_box(scenario.content)
    picked: set[str] = set()
    for pattern in patterns:
        found = {name for name in in_box if name == pattern or fnmatchcase(name, pattern)}
        if not any(in_box[name].kind in KINDS or in_box[name].actions for name in found):
            cause = f'"{pattern}" has no effect or action to value' if found else unknown("card", pattern, in_box)
            raise InputError(f"only: {cause}")
        picked |= found
    return picked or None
