"""`sim7c.advise`: which action to take next, found by playing many games after each possible action."""

from typing import Unpack

from sim7c.cancellation import cancellable
from sim7c.content.scenario import ScenarioLike
from sim7c.engine.openings import Openings
from sim7c.errors import InputError
from sim7c.runner import Budget, Runner, StudyOptions, Variant, until_precise, with_play_options
from sim7c.runner.stopping import require_finishable
from sim7c.stats import Estimate, bonferroni_z
from sim7c.studies.advise.result import AdvisedAction, AdviseResult, OpeningRow
from sim7c.studies.common import StudySession

DEFAULT_GAMES = 5_000
_FIRST_ROUND = 400  # the games played after each possible action before the worse actions are dropped
_TYPICAL_ROUNDS = 4  # the significance test for dropping an action is corrected for being repeated this many times


@with_play_options(agent="expert")
def advise(scenario: ScenarioLike, **options: Unpack[StudyOptions]) -> AdviseResult:
    """Find the best next action, by taking each possible action and letting the agent play on to the end.

    The agent's own choice is advised, unless it is worse than another action by more than chance would explain.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        **options: The shared options, such as `out`; see docs/api.md. `position` is the situation to advise on. Each
            action plays up to 5,000 games by default, and `precision` applies to the differences between actions.

    Returns:
        The advised action, and the win rate after each action.

    Example:
        >>> result = sim7c.advise("first-island", games=50)
        >>> result.advice["description"] == result.summary["description"][0]
        True
    """
    with StudySession("advise", options, default_games=DEFAULT_GAMES) as session:
        loaded = session.load(scenario)
        cell, *other_cells = session.cells([loaded], default_agents="expert")
        if other_cells:
            raise InputError("advice is for one party: give one player count, one mode and one agent")
        session.start([cell])

        openings = cancellable(Openings, Variant(cell).built(), session.seed)
        if not openings.open:
            cause = "what is open depends on cards that are dealt at random" if openings.varies else "no action is open"
            raise InputError(f"{loaded.provenance.position or loaded.provenance.label}: {cause}")
        require_finishable("advise", len(openings.open) * session.budget.most_games)
        # The agent's own choice comes first, so that it is preferred to an action that is not significantly better.
        variants = {
            opening: Variant(cell, opening=opening, description=openings.open[opening].description)
            for opening in sorted(openings.open, key=lambda opening: opening != openings.own)
        }

        best = _race(session.runner, list(variants.values()), session.budget)
        advised = next(
            opening
            for opening, variant in variants.items()
            if variant is best[0] or (opening == openings.own and variant in best)
        )
        rows = [
            OpeningRow(
                choice=openings.open[opening],
                win_rate=session.runner.tally(variant).win_rate,
                games=session.runner.tally(variant).games,
                wins=session.runner.tally(variant).wins,
                difference=_difference(session.runner, variant, best[0]),
                worse=variant not in best,
                own=opening == openings.own,
                advised=opening == advised,
            )
            for opening, variant in variants.items()
        ]
        rows.sort(key=lambda row: (not row.advised, row.worse, -row.difference.value))

        manner = cancellable(openings.manner, advised)
        advice = AdvisedAction(
            cell=cell.key,
            description=openings.open[advised].description,
            manner=[choice.description for choice in manner],
            draw=manner[-1].draw if manner else None,
            left_out=openings.varies,
        )
        undecided = [row.difference for row in rows if not row.worse]
        return session.finish(AdviseResult, precise=undecided, actions=rows, _advised=advice)


def _race(runner: Runner, variants: list[Variant], budget: Budget) -> list[Variant]:
    """Play the options in rounds, and after each round drop those that win significantly less than the leader.

    The test allows for the number of rivals and of rounds, so the truly best option is dropped in under 5% of races.

    Returns:
        The options that were never dropped, starting with the one that won the most games.
    """
    z = bonferroni_z(_TYPICAL_ROUNDS * (len(variants) - 1))

    def drop_the_worse() -> Estimate:
        """Drop the clearly worse options, and return the least precise of the remaining gaps to the leader."""
        variants.sort(key=lambda variant: -runner.tally(variant).wins)
        variants[:] = [variant for variant in variants if runner.difference(variant, variants[0], z).high >= 0]
        differences = [_difference(runner, variant, variants[0]) for variant in variants]
        return max(differences, key=lambda difference: difference.half_width)

    runner.follow([until_precise(variants, budget, drop_the_worse, first_round=_FIRST_ROUND)])
    return variants


def _difference(runner: Runner, variant: Variant, leader: Variant) -> Estimate:
    """Return one option's win rate minus that of the best option so far. For that option itself, it is exactly 0."""
    difference = runner.difference(variant, leader)
    return difference.exact() if variant is leader else difference
