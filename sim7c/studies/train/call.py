"""`sim7c.train`: fitting an agent's weights to some scenarios, and measuring the gain on new games."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from sim7c import limits
from sim7c.content.language.weights import Agent
from sim7c.content.setup import combined_agent
from sim7c.errors import InputError
from sim7c.runner import (
    Budget,
    CellSpec,
    Names,
    Runner,
    Scenarios,
    StudyOptions,
    Variant,
    names,
    whole_number,
    with_play_options,
)
from sim7c.runner.session import scenario_list
from sim7c.runner.stopping import require_finishable
from sim7c.runner.way_choice import limiting_counter
from sim7c.stats import Estimate, Unit, mean
from sim7c.studies.common import Margins, StudySession
from sim7c.studies.train.fitting import POPULATION, fit, weights_of
from sim7c.studies.train.result import TrainingGainRow, TrainResult, WeightRow

DEFAULT_GAMES = 10_000
_BREAK_EVEN_GAMES = 400  # the games played at each handicap, in the search for the one that gives a 50% win rate


@with_play_options()
def train(
    scenarios: Scenarios,
    *,
    score: Scenarios = (),
    weights: Names = (),
    generations: int = 40,
    batch: int = 500,
    break_even: bool = True,
    **options: Unpack[StudyOptions],
) -> TrainResult:
    """Fit an agent's weights to raise its mean win rate, and then compare it with the starting agent on new games.

    Args:
        scenarios: One or more scenarios to train on. Each is a built-in curse's name, a file, or a `Scenario`.
        score: Further scenarios, on which the gain is measured but the agent is not trained.
        weights: The names of the weights to fit. By default, these are all that affect how well the agent plays.
        generations: The number of rounds of the search, each of which tries 16 candidates.
        batch: The number of games that each candidate plays for each scenario, player count and mode.
        break_even: Whether to train under a handicap (cards discarded by force) at which the starting agent wins half
            of its games.
        **options: The shared options, such as `out`; see docs/api.md. `agent` is the agent to start from. `games`
            (10,000 by default) and `precision` apply to the final comparison. A .toml file in `out` receives the
            trained agent.

    Returns:
        The trained weights, and the gain in win rate.

    Example:
        >>> result = sim7c.train("first-island", weights="caution", generations=1, batch=10, games=50, break_even=False)
        >>> result.tables["weights"]["weight"].tolist()
        ['caution']
    """
    generations = whole_number("generations", generations, 1, limits.GENERATIONS)
    batch = whole_number("batch", batch, 1, limits.GAMES)
    if not (trained_on := scenario_list(scenarios)):
        raise InputError("train: no scenario is given")
    with StudySession("train", options, default_games=DEFAULT_GAMES) as session:
        loaded = session.load_all(trained_on + scenario_list(score))
        cells, held_out = session.cells(loaded), [scenario.name for scenario in loaded[len(trained_on) :]]
        start = _starting_agent(cells)
        fitted = weights_of(start, names("weights", weights) if weights else [])
        # Count the setups that are trained on. They come first in `cells`, before those that are only evaluated.
        training_cells = sum(cell.scenario.name not in held_out for cell in cells)
        training_games = generations * POPULATION * batch * training_cells
        require_finishable("train", training_games + 2 * len(cells) * session.budget.most_games)
        scale = session.start(
            cells,
            endings=TrainResult.ENDINGS,
            generations=generations,
            batch=batch,
            weights=[weight.name for weight in fitted],
            score=held_out,
            break_even=break_even,
        )

        runner, baselines = session.runner, [Variant(cell) for cell in cells]
        if break_even:
            margins = Margins(runner.search)
            baselines = [Variant(cell, strained_counter=limiting_counter(cell)) for cell in cells]
            margins.play(baselines, Budget(_BREAK_EVEN_GAMES))
            baselines = [margins.most_sensitive(baseline) for baseline in baselines]
        trained, history = fit(
            runner.search, baselines[:training_cells], start, fitted, generations=generations, batch=batch
        )

        pairs = [(replace(baseline, weights=trained), baseline) for baseline in baselines]
        scale.play_against(pairs, session.budget)
        rows = [
            TrainingGainRow(
                cell=baseline.cell.key,
                held_out=baseline.cell.scenario.name in held_out,
                added_strain=baseline.added_strain,
                counter=baseline.strained_counter or None,
                games=runner.tally(variant).games,
                win_rate_before=scale.value(baseline).value,
                win_rate_after=scale.value(variant).value,
                difference=scale.difference(variant, baseline),
            )
            for variant, baseline in pairs
        ]
        groups = {False: pairs[:training_cells], True: pairs[training_cells:]}
        return session.finish(
            TrainResult,
            precise=[row.difference for row in rows],
            differences=rows,
            weights=[
                WeightRow(weight=name, before=before, after=getattr(trained, name)) for name, before, *_ in fitted
            ],
            generations=history,
            _gains={is_held_out: _mean_gain(runner, group) for is_held_out, group in groups.items() if group},
            _agent=trained,
        )


def _starting_agent(cells: Sequence[CellSpec]) -> Agent:
    """Return the one agent that all the games use. Raises InputError if there are several, or it cannot be trained."""
    name = cells[0].agent
    if any(cell.agent != name for cell in cells):
        raise InputError("agent: training starts from one agent")
    start, *others = (combined_agent(cell.scenario.content, name) for cell in cells)
    if any(other.model_dump() != start.model_dump() for other in others):
        raise InputError(f'agent: the scenarios give "{name}" different weights')
    if start.policy == "random":
        raise InputError(f'agent: "{name}" ignores its weights, so it cannot be trained')
    if start.rollouts:
        raise InputError(f'agent: "{name}" looks ahead, which is too slow to train (train it without rollouts)')
    return start


def _mean_gain(runner: Runner, pairs: Sequence[tuple[Variant, Variant]]) -> Estimate:
    """Return the mean gain in win rate over pairs of the same game with the trained agent and with the starting one.

    All pairs play the same game numbers, so their gains are correlated. The interval therefore treats the mean gain on
    one game number as a single observation.
    """
    if len(pairs) == 1:
        return runner.difference(*pairs[0])
    games = min(runner.tally(variant).games for variant, _ in pairs)
    after, before = (
        np.mean([runner.tally(variant).column()[:games] for variant in side], axis=0)
        for side in zip(*pairs, strict=True)
    )
    return replace(mean(after - before), unit=Unit.RATE_DIFFERENCE)
