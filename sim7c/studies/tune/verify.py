"""`sim7c.verify`: whether a scenario passes its own checks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Unpack

from sim7c.content.scenario import ScenarioLike
from sim7c.errors import InputError
from sim7c.report import Outputs
from sim7c.runner import PlayOptions, texts, with_play_options
from sim7c.runner.session import StudySession
from sim7c.runner.trials import most_games, require_finishable
from sim7c.studies.common import StudyResult
from sim7c.studies.tune import flags
from sim7c.studies.tune.figures import Bench
from sim7c.studies.tune.goals_wording import describe
from sim7c.studies.tune.targets import aims_of, own_checks

_LEAST_GAMES = 4000
_TOLERANCE = 0.02  # of a check that names one win rate


@dataclass(frozen=True, kw_only=True)
class VerifyResult(StudyResult):
    """The result of `verify`. Its `summary` has a row for each check in each cell."""

    _describe = staticmethod(describe)

    ok: bool  # every check is met

    def _data(self) -> dict[str, Any]:
        return {"ok": self.ok, **super()._data()}


@with_play_options(players=1, mode="normal")
def verify(
    scenario: ScenarioLike, *, goal: str | Iterable[str] = (), out: Outputs = None, **options: Unpack[PlayOptions]
) -> VerifyResult:
    """Play each `goal`, or else the `checks` of the scenario's curses.

    A check is met if its estimate lies within its band. By default the games make each interval at most about half as
    wide as the narrowest band.
    """
    with StudySession("verify", options) as session:
        asked, loaded = session.set_budget(1), session.load(scenario)
        goals = texts(goal) or own_checks(loaded)
        if not goals:
            raise InputError(
                f'{loaded.provenance.label}: there are no checks (give the curse some, such as "steady wins 55-65%", '
                "or give --goal)"
            )
        aims = aims_of(session.cells([loaded]), goals, None, _TOLERANCE)
        sized = options["games"] is not None or options["precision"] is not None
        games = most_games(asked) if sized else max([_LEAST_GAMES, *(figure.games for figure in aims.figures)])
        require_finishable("verify", games * len(aims.cells))
        trials = session.start(aims.cells, out, VerifyResult.ENDINGS, goal=goals)
        trials.expected, bench = games * len(aims.cells), Bench(trials)
        bench.play(aims.figures, [lambda cell: ()], games)
        rows = [figure.row(figure.estimate(bench, lambda cell: ())) for figure in aims.figures]
        rows += [flags.flagged(*one, (), trials, min(games, flags.GAMES)).row for one in aims.card_goals]
        fields = session.result_fields(row for row in rows if row["figure"] == "win rate")
        return session.save(VerifyResult(**fields, _rows={"goals": rows}, ok=all(row["met"] for row in rows)))
