"""`sim7c.tune`: finding the fewest and smallest edits that meet a designer's balance targets (goals)."""

import math
import threading
import time
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import Unpack

from sim7c import outputs
from sim7c.cancellation import cancellable
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.content.writers import applying
from sim7c.errors import InputError
from sim7c.report import claim_outputs
from sim7c.runner import Budget, StudyOptions, Variant, texts, with_play_options
from sim7c.stats import Estimate, Unit
from sim7c.studies.common import Margins, StudySession
from sim7c.studies.common.rounds import has_default_budget
from sim7c.studies.tune.card_goals import judge_cards
from sim7c.studies.tune.confirmation import Confirmation, TunedGoalRow
from sim7c.studies.tune.knobs import TiedEdit, Tunable, new_values, overrides_of, read_vary, tunable_values
from sim7c.studies.tune.result import TuneResult
from sim7c.studies.tune.targets import DEFAULT_TOLERANCE, Aims, WinRateTarget, aims_of, fit_budget, own_checks
from sim7c.studies.tune.tuner import Tuner

# By default the best edits are checked on at least 2,000 fresh games, or on only 500 if the search was stopped.
_LEAST_GAMES, _GAMES_WHEN_STOPPED = 2000, 500
# The share of the time limit that the search may use. The rest is for checking its result on fresh games.
_SEARCH_SHARE = 0.85
_MOST_NEW_WAYS = 4  # the most times that the search for edits is repeated on a newly chosen way through the map


@with_play_options(players=1, mode="normal")
def tune(
    scenario: ScenarioLike,
    *,
    vary: str | Iterable[str] | None = None,
    target: WinRateTarget | None = None,
    tolerance: float = DEFAULT_TOLERANCE,
    goal: str | Iterable[str] = (),
    exclude: str | Iterable[str] = (),
    tie: str | Iterable[str] = (),
    per_player: bool | None = None,
    budget: float | None = None,
    stop: threading.Event | None = None,
    apply: outputs.FilePath | None = None,
    **options: Unpack[StudyOptions],
) -> TuneResult:
    """Search for the fewest and smallest edits that meet some goals. The user's own files are never altered.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        vary: Ranges such as "cards.*.actions.move.cost=1..4", in which each value moves by itself. A cost needs no
            range. By default the costs in the user's own files may change.
        target: A win rate or a band of them. A mapping, or texts such as "easy=0.8", give targets for particular player
            counts or modes.
        tolerance: How far from a single target rate is near enough.
        goal: Goals in words, such as "margin 10 to 20". With no `target` or `goal`, the curse's `checks` are used.
        exclude: Globs for values that must stay as they are.
        tie: Globs, separated by commas, for values that move by the same step.
        per_player: Whether a value may differ by player count. By default it may only if there is no `vary`.
        budget: The number of seconds after which the best candidate so far is returned.
        stop: Once this event is set, the best candidate so far is returned.
        apply: A folder in which to write a copy of the user's files with the edits made.
        **options: The shared options, such as `out`; see docs/api.md. `games` and `precision` apply to confirming the
            winner. A .toml file in `out` gets an overlay with the edits.

    Returns:
        The edits, and their figures on games that the search never saw.

    Example:
        >>> result = sim7c.tune("first-island", vary="rules.action_cap=1,5000", overrides="rules.action_cap=1",
        ...                     goal="stalls at most 50%", games=100)
        >>> result.reached, result.changes
        (True, {'rules.action_cap': 5000})
    """
    if budget is not None and not (isinstance(budget, Real) and 0 < budget < math.inf):
        raise InputError(f"budget: must be a number of seconds above 0, not {budget}")
    with StudySession("tune", options, default_games=_LEAST_GAMES) as session:
        ranges, loaded = [] if vary is None else read_vary(vary), session.load(scenario)
        goals = texts(goal) or (own_checks(loaded) if target is None else [])
        aims = aims_of(session.cells([loaded]), goals, target, tolerance)
        if not aims.cells:
            raise InputError("tune: there is no goal (give --target 0.6 or --goal, or give the curse checks)")
        several_counts = len({cell.players for cell in aims.cells}) > 1
        per_player = several_counts and (not ranges if per_player is None else per_player)
        globs = {"exclude": texts(exclude), "tie": texts(tie)}
        groups = cancellable(tunable_values, loaded, ranges, **globs, per_player=per_player, in_place=apply is not None)
        values = [value for group in groups for value in group]
        for cell, end in ((cell, end) for cell in aims.cells for end in (min, max)):
            Variant(cell, tuple(f"{value.path}={end(value.allowed)}" for value in values)).require_playable()
        copy = {} if apply is None else _claim_copy(loaded, values, Path(apply), options)
        games = fit_budget(session, aims)
        settings = {
            "goal": goals,
            "target": [figure.band for figure in aims.figures],
            "per_player": per_player,
            **globs,
        }
        session.start(aims.cells, endings=TuneResult.ENDINGS, variants=2 * len(aims.cells), vary=ranges, **settings)
        deadline = time.monotonic() + _SEARCH_SHARE * (budget or math.inf)

        def must_stop() -> bool:
            return time.monotonic() > deadline or bool(stop and stop.is_set())

        tuner = Tuner(aims, groups, Margins(session.runner.search), must_stop, per_player=per_player)
        tuner.run()
        if tuner.stopped and has_default_budget(session):
            games = Budget(_GAMES_WHEN_STOPPED)
        fresh = Confirmation(tuner.figures, Margins(session.runner), games)
        while (edits := _confirmed_edits(tuner, fresh)) is None and _may_have_misled_the_party(tuner):
            tuner.ways_of += (overrides_of(tuner.choices[0]),)
            tuner.run()
        session.checkpoint.unfinished = tuner.stopped
        edits = tuner.choices[0] if edits is None else edits
        goal_rows, tuned = _goal_rows(tuner, fresh, aims, edits), loaded.changed(overrides_of(edits))
        cell_rows, unmet = fresh.cell_rows(aims.cells, edits, goal_rows), [row for row in goal_rows if not row.met]
        return session.finish(
            TuneResult,
            precise=[row.win_rate for row in cell_rows],
            cells=cell_rows,
            edits=[row for edit in edits for row in fresh.edit_rows(edits, edit)],
            goals=goal_rows,
            changes=new_values(edits),
            reached=not unmet,
            narrowly_missed=bool(unmet) and all(row.close for row in unmet),
            exhaustive=tuner.exhaustive and edits == tuner.choices[0],
            candidates=sum(len(race.games) for race in tuner.races),
            stopped=tuner.stopped,
            scenario=tuned,
            applied=() if apply is None else applying.write_copy(tuned, Path(apply), copy),
        )


def _claim_copy(
    scenario: Scenario, values: Sequence[Tunable], folder: Path, options: StudyOptions
) -> dict[Path, outputs.Target]:
    """Check that an edited copy of the user's files can be written to `folder`, and return where each file goes.

    Raises InputError if it cannot. A resumed call may replace the copy that it wrote earlier, if that is unedited.
    """
    applying.require_possible(scenario, [value.keys for value in values])
    kind = f"tuned copy of {scenario.digest}"
    permission = outputs.Permission(options["force"], replaces=kind if options["resume"] else None, registers=kind)
    copy = applying.claim_copy(scenario, folder, permission)
    outputs.require_distinct(copy.values(), claim_outputs(options["out"], [scenario], (), force=options["force"]))
    return copy


def _confirmed_edits(tuner: Tuner, fresh: Confirmation) -> list[TiedEdit] | None:
    """Return the first set of edits from the search that still meets the balance targets on fresh games, or None.

    Edits that turn out to be unnecessary are dropped from it, unless the search was stopped.
    """
    for edits in tuner.choices:
        if fresh.meets(fresh.played(edits)):
            return edits if tuner.stopped else fresh.trimmed(edits)
    return None


def _may_have_misled_the_party(tuner: Tuner) -> bool:
    """Return whether to search again, because the best edits may work only on an outdated way through the map.

    During a search the party's way is fixed, although the edits may have made another way better.
    """
    winner, earlier = overrides_of(tuner.choices[0]), tuner.ways_of
    if tuner.stopped or winner in earlier or len(earlier) > _MOST_NEW_WAYS or not tuner.races:
        return False
    return bool(tuner.races[-1].winner()) and len(Variant(tuner.figures[0].cell).played_way.terrains) > 1


def _goal_rows(tuner: Tuner, fresh: Confirmation, aims: Aims, edits: list[TiedEdit]) -> list[TunedGoalRow]:
    after, before, rows = fresh.played(edits), fresh.played([]), []
    for figure in tuner.figures:
        row, within_reach = figure.row(after), (figure.goal, figure.cell.key) not in tuner.out_of_reach
        met_alone = row.met or (None if tuner.stopped else within_reach)
        rows.append(TunedGoalRow(**vars(row), before=figure.estimate(before), met_alone=met_alone))
    card_rows = [judge_cards(goal, cell, after, fresh.budget.most_games).row for goal, cell in aims.card_goals]
    return rows + [TunedGoalRow(**vars(row), before=Estimate(Unit.COUNT), met_alone=None) for row in card_rows]
