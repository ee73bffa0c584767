"""`sim7c.cards`: what each card, action and hunting ground is worth."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from sim7c.analysis import grounds
from sim7c.analysis.worth import KINDS, Appraisal, Budgets
from sim7c.api.study import Outputs, StudyResult, checked_outputs, save_all, sitting, texts
from sim7c.content import survey
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.errors import InputError, unknown
from sim7c.report.studies.cards import tell
from sim7c.report.studies.telling import Row, Telling
from sim7c.runner import cells
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.choices import Names, PlayerCounts
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import cell_key, most_games, require_finishable

DEFAULT_GAMES = (3000, 2000, 1000)  # for a card's worth, for a change of its cost, and for an action
_GROUND_GAMES = 4000  # at most: reading a game's log is slower than playing it


@dataclass(frozen=True, kw_only=True)
class CardsResult(StudyResult):
    """Its `tables` are `cards` (the `summary`), `actions`, `grounds`, and the unchanged `cells`."""

    def _telling(self) -> Telling:
        return tell(self._figures())


def cards(
    scenario: ScenarioLike,
    *,
    only: str | Iterable[str] = (),
    players: PlayerCounts = 1,
    mode: Names = "normal",
    agent: Names = "steady",
    games: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    resume: bool = False,
    overrides: Iterable[str] = (),
    curses: str | Sequence[str] = (),
    out: Outputs = None,
    progress: bool = False,
) -> CardsResult:
    """Value every Skill card, Advanced Skill, item, action and hunting ground; or `only` cards of these IDs or globs.

    Each variant plays `games` games, or until its difference is within `precision`. By default a card's worth gets
    3,000, a change of its cost 2,000 and an action 1,000.
    """
    each = [Budget.of(games, precision, default=default) for default in DEFAULT_GAMES]
    loaded = load(scenario, curses=curses, overrides=overrides)
    chosen = cells.grid([loaded], players=players, modes=mode, agents=agent)
    picked = _picked(loaded, [name.strip() for text in texts(only) for name in text.split(",")])
    appraisals = [Appraisal(cell, picked) for cell in chosen]
    expected = sum(n * most_games(budget) for one in appraisals for n, budget in zip(one.variants(), each, strict=True))
    require_finishable("cards", expected)
    outputs = checked_outputs(out, chosen)
    rows: dict[str, list[Row]] = {"cards": [], "actions": [], "grounds": [], "cells": []}
    kept = Checkpoint(
        "cards",
        chosen,
        out=min(outputs, default=None),
        resume=resume,
        seed=seed,
        games=games,
        precision=precision,
        only=sorted(picked or ()),
    )
    with sitting(chosen, seed=seed, threads=threads, cluster=cluster, checkpoint=kept, progress=progress) as sat:
        trials = sat.trials
        trials.expected = expected
        for cell, appraisal in zip(chosen, appraisals, strict=True):
            appraisal.play(trials, Budgets(*each))
            found = {
                "cards": appraisal.card_rows(trials),
                "actions": appraisal.action_rows(trials),
                "grounds": grounds.rows(appraisal.base, trials, picked, games=min(most_games(each[0]), _GROUND_GAMES)),
                "cells": [appraisal.base.summary()],
            }
            for name, own in found.items():
                rows[name] += [cell_key(cell) | row for row in own]
    result = CardsResult(**sat.facts(each[0].precision, rows["cards"] + rows["actions"]), _rows=rows)
    save_all(result, outputs, kept)
    return result


def _picked(scenario: Scenario, patterns: list[str]) -> set[str] | None:
    """The IDs of the cards asked for; None for everything."""
    in_box = survey.cards_in_box(scenario.content)
    picked: set[str] = set()
    for pattern in patterns:
        found = {name for name in in_box if name == pattern or fnmatchcase(name, pattern)}
        if not any(in_box[name].kind in KINDS or in_box[name].actions for name in found):
            cause = f'"{pattern}" has no effect or action to value' if found else unknown("card", pattern, in_box)
            raise InputError(f"only: {cause}")
        picked |= found
    return picked or None
