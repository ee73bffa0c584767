"""`sim7c.train`: an agent's weights, fitted to some scenarios and scored on others."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Unpack

from sim7c import limits
from sim7c.content.language.weights import Agent
from sim7c.content.readers.agentfiles import agent_file
from sim7c.content.setup import combined_agent
from sim7c.errors import InputError
from sim7c.outputs import Target, write_text
from sim7c.report import Outputs
from sim7c.report.document import Row
from sim7c.runner import CellSpec, Names, PlayOptions, Scenarios, names, whole_number, with_play_options
from sim7c.runner.session import StudySession, as_list
from sim7c.runner.trials import Trial, most_games, require_finishable
from sim7c.studies.common import StudyResult
from sim7c.studies.train import fitting as training
from sim7c.studies.train.wording import describe

DEFAULT_GAMES = 10_000


@dataclass(frozen=True, kw_only=True)
class TrainResult(StudyResult):
    """The result of `train`. Its `tables` are `differences` (the `summary`), `weights` and `generations`.

    `save` also writes the trained agent (.toml).
    """

    _describe = staticmethod(describe)

    ENDINGS: ClassVar[tuple[str, ...]] = (".toml", *StudyResult.ENDINGS)

    gain: Row  # the mean difference over the cells trained on, with `low` and `high`
    held_out_gain: Row | None  # likewise, over the scenarios of `score`
    _agent: Agent = field(repr=False)

    @property
    def improved(self) -> bool:
        """Whether the gain's interval lies above 0."""
        return bool(self.gain["low"] > 0)

    def _data(self) -> dict[str, Any]:
        return {"improved": self.improved, "gain": self.gain, "held_out_gain": self.held_out_gain, **super()._data()}

    def agent_file(self) -> str:
        """Return the text of an agent file, which `agent=` can name."""
        remarks = ["Written by sim7c train.", *self.findings[: 1 + bool(self.held_out_gain)]]
        remarks += [self.stand_ins.footnote] * self.stand_ins.used
        return agent_file(self._agent, always=[row["weight"] for row in self._rows["weights"]], remarks=remarks)

    def _write(self, path: Target, ending: str) -> Path:
        return write_text(path, self.agent_file()) if ending == ".toml" else super()._write(path, ending)


@with_play_options()
def train(
    scenarios: Scenarios,
    *,
    score: Scenarios = (),
    weights: Names = (),
    generations: int = 40,
    batch: int = 500,
    break_even: bool = True,
    out: Outputs = None,
    **options: Unpack[PlayOptions],
) -> TrainResult:
    """Fit `weights` (by default all that bear on skill) to the mean win rate of the cells, starting from `agent`.

    In each generation 16 candidates play `batch` games in each cell. The result is then paired with `agent` on fresh
    seeds, there and on the scenarios of `score`; `games` and `precision` are for that. `out` may name a .toml file.
    Unless `break_even` is false, each cell is played at the strain where `agent` wins half of its games.
    """
    generations = whole_number("generations", generations, 1, limits.GENERATIONS)
    batch = whole_number("batch", batch, 1, limits.GAMES)
    trained_on = as_list(scenarios)
    if not trained_on:
        raise InputError("train: no scenario is given")
    with StudySession("train", options) as session:
        budget, loaded = session.set_budget(DEFAULT_GAMES), session.load_all(trained_on + as_list(score))
        specs = session.cells(loaded)
        held_out = {scenario.name for scenario in loaded[len(trained_on) :]}
        fitted_to = [spec for spec in specs if spec.scenario.name not in held_out]
        start = _starting_agent(specs)
        asked = names("weights", weights) if weights else []
        fitted = training.weights_of(start, asked)
        expected = generations * training.POPULATION * batch * len(fitted_to) + 2 * len(specs) * most_games(budget)
        require_finishable("train", expected)
        settings = {"generations": generations, "batch": batch, "weights": asked, "score": sorted(held_out)}
        settings["break_even"] = break_even
        trials = session.start(specs, out, TrainResult.ENDINGS, **settings)
        trials.expected = expected
        with trials.searching():
            before = training.at_break_even(specs, trials) if break_even else list(map(Trial, specs))
            trials.expected += trials.played
            cells = before[: len(fitted_to)]
            trained, history = training.fit(cells, start, fitted, trials, generations=generations, batch=batch)
        sides = [(Trial(one.spec, weights=trained, added_strain=one.added_strain), one) for one in before]
        trials.play_against(dict(sides), budget)
        seen, unseen = sides[: len(fitted_to)], sides[len(fitted_to) :]
        rows = {
            "differences": [training.gain_row(*pair, held_out=pair in unseen) for pair in sides],
            "weights": [
                {"weight": one.name, "before": one.start, "after": getattr(trained, one.name)} for one in fitted
            ],
            "generations": history,
        }
        result = TrainResult(
            **session.result_fields(rows["differences"]),
            _rows=rows,
            gain=training.mean_gain(seen),
            held_out_gain=training.mean_gain(unseen) if unseen else None,
            _agent=trained,
        )
        return session.save(result)


def _starting_agent(specs: Sequence[CellSpec]) -> Agent:
    """Return the one agent that all cells share. Raises InputError if there are several, or it cannot be trained."""
    name = specs[0].agent
    if any(cell.agent != name for cell in specs):
        raise InputError("agent: training starts from one agent")
    start, *others = (combined_agent(cell.scenario.content, name) for cell in specs)
    if any(other.model_dump() != start.model_dump() for other in others):
        raise InputError(f'agent: the scenarios give "{name}" different weights')
    if start.policy == "random":
        raise InputError(f'agent: "{name}" ignores its weights, so it cannot be trained')
    if start.rollouts:
        raise InputError(f'agent: "{name}" looks ahead, which is too slow to train (train it without rollouts)')
    return start
