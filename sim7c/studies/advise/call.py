"""`sim7c.advise`: which action to take next, by playing each out."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

from sim7c.cancellation import cancellable
from sim7c.content.scenario import ScenarioLike
from sim7c.engine.openings import Openings
from sim7c.errors import InputError
from sim7c.report import Outputs
from sim7c.runner import PlayOptions, cells, with_play_options
from sim7c.runner.session import StudySession
from sim7c.runner.trials import most_games, require_finishable
from sim7c.studies.advise.race import Candidate, race
from sim7c.studies.advise.wording import describe
from sim7c.studies.common import StudyResult

DEFAULT_GAMES = 5_000


@dataclass(frozen=True, kw_only=True)
class AdviseResult(StudyResult):
    """The result of `advise`. Its `summary` has the action advised, and then the others from best to worst."""

    _describe = staticmethod(describe)

    advice: dict[str, Any]

    def _data(self) -> dict[str, Any]:
        return {"advice": dict(self.advice), **super()._data()}


@with_play_options(agent="expert")
def advise(scenario: ScenarioLike, *, out: Outputs = None, **options: Unpack[PlayOptions]) -> AdviseResult:
    """Take each action that is open in the position, and let `agent` play on to the end.

    Each plays up to `games` games (5,000 by default), or until the differences are known to within `precision`.
    The agent's own choice is advised, unless it is detectably worse than another.
    """
    with StudySession("advise", options) as session:
        budget, loaded = session.set_budget(DEFAULT_GAMES), session.load(scenario)
        spec, *others = session.cells([loaded], default_agents="expert")
        if others:
            raise InputError("advice is for one party: give one player count, one mode and one agent")
        trials = session.start([spec], out, AdviseResult.ENDINGS)
        cell = cells.build(spec)
        openings = cancellable(partial(Openings, cell, session.seed))
        if not openings.open:
            cause = "what is open depends on cards that are dealt at random" if openings.varies else "no action is open"
            raise InputError(f"{loaded.provenance.position or loaded.provenance.label}: {cause}")
        require_finishable("advise", len(openings.open) * most_games(budget))
        candidates = {
            one: Candidate(cell.opening_with(*one), openings.open[one].description)
            for one in sorted(openings.open, key=lambda one: one != openings.own)
        }
        leader, half_width = race(list(candidates.values()), trials, budget)
        advised = next(
            one
            for one, candidate in candidates.items()
            if candidate is leader or (one == openings.own and not candidate.worse)
        )
        rows = [
            {name: getattr(openings.open[one], name) for name in ("description", "kind", "player", "action", "target")}
            | {**candidate.row(leader), "own": one == openings.own, "advised": one == advised}
            for one, candidate in candidates.items()
        ]
        rows.sort(key=lambda row: (not row["advised"], row["worse"], -row["difference"]))
        manner = cancellable(partial(openings.manner, advised))
        advice = {
            **spec.key._asdict(),
            "description": openings.open[advised].description,
            "manner": [choice.description for choice in manner],
            "draw": manner[-1].draw if manner else None,
            "left_out": openings.varies,
        }
        fields = session.result_fields()
        fields["precision_reached"] = budget.met(half_width)
        return session.save(AdviseResult(**fields, advice=advice, _rows={"actions": rows}))
