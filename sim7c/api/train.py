"""`sim7c.train`: an agent's weights, fitted to some scenarios and scored on others."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from sim7c import limits, notes
from sim7c.analysis import training
from sim7c.api.study import Outputs, StudyResult, checked_outputs, load_all, save_all, sitting
from sim7c.content.language.weights import Agent
from sim7c.content.readers.agentfiles import agent_file
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.content.setup import combined_agent
from sim7c.errors import InputError
from sim7c.files import write_text
from sim7c.report.studies.telling import Row, Telling
from sim7c.report.studies.train import tell
from sim7c.runner import cells
from sim7c.runner.cells import Choice
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.choices import Names, PlayerCounts, names, whole_number
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import Trial, most_games, require_finishable

DEFAULT_GAMES = 10_000


@dataclass(frozen=True, kw_only=True)
class TrainResult(StudyResult):
    """Its `tables` are `differences` (the `summary`, from fresh seeds), `weights` and `generations`."""

    gain: Row  # the mean difference over the cells trained on, with `low` and `high`
    held_out_gain: Row | None  # likewise, over the scenarios of `score`
    _agent: Agent = field(repr=False)

    @property
    def improved(self) -> bool:
        """Whether the gain's interval lies above 0."""
        return bool(self.gain["low"] > 0)

    def _figures(self) -> dict[str, Any]:
        return {"improved": self.improved, "gain": self.gain, "held_out_gain": self.held_out_gain, **super()._figures()}

    def agent_file(self) -> str:
        """The text of a file that `agent=` takes."""
        remarks = ["Written by sim7c train.", *self.findings[: 1 + bool(self.held_out_gain)]]
        remarks += [self.stand_ins.footnote] * self.stand_ins.used
        return agent_file(self._agent, always=[row["weight"] for row in self._rows["weights"]], remarks=remarks)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the agent (.toml), the page (.html), the gains (.csv) or the charts (.png, .svg, .pdf)."""
        (target,) = checked_outputs(path, self._cells, ".toml")
        if target.suffix.lower() == ".toml":
            write_text(target, self.agent_file())
        else:
            super().save(target)

    def _telling(self) -> Telling:
        return tell(self._figures())


@notes.once()
def train(
    scenarios: ScenarioLike | Sequence[ScenarioLike],
    *,
    score: ScenarioLike | Sequence[ScenarioLike] = (),
    weights: Names = (),
    generations: int = 40,
    batch: int = 500,
    players: PlayerCounts | None = None,
    mode: Names | None = None,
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
) -> TrainResult:
    """Fit `weights` (by default all that bear on skill) to the mean win rate of the cells, starting from `agent`.

    In each generation 16 candidates play `batch` games in each cell. The result is then paired with `agent` on fresh
    seeds, there and on the scenarios of `score`; `games` and `precision` are for that. `out` may name a .toml file.
    """
    budget = Budget.of(games, precision, default=DEFAULT_GAMES)
    generations = whole_number("generations", generations, 1, limits.GENERATIONS)
    batch = whole_number("batch", batch, 1, limits.GAMES)
    taught, others = _listed(scenarios), _listed(score)
    if not taught:
        raise InputError("train: no scenario is given")
    loaded = load_all(taught + others, curses=curses, overrides=overrides)
    chosen = cells.grid(loaded, players=players, modes=mode, agents=agent)
    held_out = {scenario.name for scenario in loaded[len(taught) :]}
    lessons = [cell for cell in chosen if cell.scenario.name not in held_out]
    start = _start(chosen)
    asked = names("weights", weights) if weights else []
    fitted = training.weights_of(start, asked)
    expected = generations * training.POPULATION * batch * len(lessons) + 2 * len(chosen) * most_games(budget)
    require_finishable("train", expected)
    outputs = checked_outputs(out, chosen, ".toml")
    settings = {"generations": generations, "batch": batch, "weights": asked, "score": sorted(held_out)}
    kept = Checkpoint(
        "train", chosen, out=min(outputs, default=None), resume=resume, seed=seed, **settings, **asdict(budget)
    )
    with sitting(chosen, seed=seed, threads=threads, cluster=cluster, checkpoint=kept, progress=progress) as sat:
        trials = sat.trials
        trials.expected = expected
        with trials.searching():
            trained, history = training.fit(lessons, start, fitted, trials, generations=generations, batch=batch)
        sides = [(Trial(cell, weights=trained), Trial(cell)) for cell in chosen]
        trials.play_against(dict(sides), budget)
    known, unseen = sides[: len(lessons)], sides[len(lessons) :]
    rows = {
        "differences": [training.gain_row(*pair, held_out=pair in unseen) for pair in sides],
        "weights": [{"weight": one.name, "before": one.start, "after": getattr(trained, one.name)} for one in fitted],
        "generations": history,
    }
    result = TrainResult(
        **sat.facts(budget.precision, rows["differences"]),
        _rows=rows,
        gain=training.mean_gain(known),
        held_out_gain=training.mean_gain(unseen) if unseen else None,
        _agent=trained,
    )
    save_all(result, outputs, kept)
    return result


def _listed(given: ScenarioLike | Sequence[ScenarioLike]) -> list[ScenarioLike]:
    return [given] if isinstance(given, Scenario | str | os.PathLike) else list(given)


def _start(chosen: Sequence[Choice]) -> Agent:
    name = chosen[0].agent
    if any(cell.agent != name for cell in chosen):
        raise InputError("agent: training starts from one agent")
    start, *others = (combined_agent(cell.scenario.content, name) for cell in chosen)
    if any(other.model_dump() != start.model_dump() for other in others):
        raise InputError(f'agent: the scenarios give "{name}" different weights')
    if start.policy == "random":
        raise InputError(f'agent: "{name}" ignores its weights, so it cannot be trained')
    if start.rollouts:
        raise InputError(f'agent: "{name}" looks ahead, which is too slow to train (train it without rollouts)')
    return start
