"""The parts of the difficulty study, which `margin`, `explain` and `write_report` all use.

To add a part, give `Difficulty` a method that plays its games and an attribute for its rows. Then name the method in
the calls that need it, and describe its rows in `wording.py`.
"""

import time
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial

from sim7c import limits
from sim7c.cancellation import cancellable
from sim7c.report import CellRow, figure
from sim7c.runner import Budget, CellResult, CellSpec, Keep, Labels, Variant
from sim7c.stats import Estimate
from sim7c.studies.common import MarginRow, StudySession, is_extreme
from sim7c.studies.common.rounds import has_default_budget
from sim7c.studies.difficulty.attempts import logged_games
from sim7c.studies.difficulty.causes import CauseRow, measure_causes
from sim7c.studies.difficulty.costs import CostRow, estimate_costs
from sim7c.studies.difficulty.knowledge import LadderRow, knowledge_pair, ladder_rows
from sim7c.studies.difficulty.slack import LimitRow, measure_limits
from sim7c.studies.run import stages
from sim7c.studies.ways.rows import WayNames, WayRow, way_rows
from sim7c.studies.ways.study import distinct_ways

# Record statistics for each card and action, which the tables need, and whether each game was won, which paired
# comparisons need.
_KEEP = Keep.DETAILS | Keep.WINS
_PLOTTED_GAMES = 400  # the most games to play at each point of the chart of win rate against handicap
_GAMES_FOR_A_WAY = 250  # the most games to play on each alternative way through the curse
# The games played for the first estimates of what each action's cost does, which progress updates show.
_GAMES_FOR_A_FIRST_LOOK = 200
# By default, a cause of losses is measured no further once the confidence interval of its effect on the win rate has
# this half-width.
_PRECISE_GAIN = 0.0138
_STEPS = 4  # the chart of win rate against handicap has this many points on each side of a 50% win rate
# The difference in strain (handicap) between neighbouring points of the win rate chart, if a won game draws 100 cards.
_STEP = 7.5
_STRAINS_WITHOUT_A_MARGIN = (limits.LEAST_STRAIN, -60, -30, 0, 30, 60, 100)


class StrainRow(CellRow):
    """The win rate of one player count, mode and agent at one `strain` (cards discarded by force per 100 drawn)."""

    strain: int
    games: int
    win_rate: Estimate = figure()


class CellDifficultyRow(LimitRow):
    """The margin of one player count, mode and agent, with the outcomes of its ordinary games, which `games` counts.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
    """

    wins: int
    lost_before_any_goal: float


@dataclass(eq=False)
class Difficulty:
    """What the difficulty study has found out about one curse, at one player count, in one mode and with one agent.

    Each method that takes a `session` (the running API call) plays some games and fills in some attributes. The margin
    is the handicap, in cards discarded by force for every 100 drawn, at which half of the games are won.

    Attributes:
        cell: The scenario, player count, mode and agent.
        variant: The unedited game, in the form that the runner plays.
        played: The ordinary games, as `run` counts them.
        seconds: The time spent on the games of `played` and `attempts`.
        margin: The margin, and the time to spare before any deadline that limits the party.
        curve: The win rates at handicaps around the margin.
        causes: The actions and effects whose removal raises the win rate, the largest gain first.
        costs: The estimated effects of making each action harder, the largest first.
        terrains: The visits and losses at each terrain.
        branches: The visits to each branch of the map.
        attempts: The games of the agent as a veteran and as a first-timer. It is empty if the agent cannot be both.
        ladder: The win rates at each level of skill.
        ways: The distinct ways through the curse, with the highest win rate first.
    """

    cell: CellSpec
    variant: Variant = field(init=False)
    played: CellResult = field(init=False)
    margin: LimitRow = field(init=False)
    seconds: float = 0.0
    curve: Sequence[StrainRow] = ()
    causes: Sequence[CauseRow] = ()
    costs: Sequence[CostRow] = ()
    terrains: Sequence[stages.VisitRow] = ()
    branches: Sequence[stages.BranchRow] = ()
    attempts: Sequence[CellResult] = ()
    ladder: Sequence[LadderRow] = ()
    ways: Sequence[WayRow] = ()

    def __post_init__(self) -> None:
        self.variant = Variant(self.cell)
        self.variant.unplanned()  # building the tables refuses bad input before any game is played

    def estimate_costs(self, session: StudySession) -> None:
        """Estimate from the first games' logs how each action's cost affects the win rate, with an early preview.

        Call it before `play`, which then need not play these games again. It stops early if nearly all games end the
        same way, because `explain` must then estimate the costs under a handicap that gives a 50% win rate.
        """
        runner, games, started = session.runner, session.budget.most_games, time.perf_counter()
        variant, few = Variant(self.cell, keep=_KEEP), min(games, _GAMES_FOR_A_FIRST_LOOK)
        logged = logged_games(runner, variant, few)
        if not is_extreme(logged.win_rate.value):
            session.progress.publish("costs", self.cell.key, partial(estimate_costs, runner, variant, few))
            self.costs = estimate_costs(runner, variant, games)
            session.progress.publish("costs", self.cell.key, lambda: self.costs)
        # Count the logged games as the first games of the main run, unless the user gave a precision. A run to a
        # precision may need fewer games than were logged, so it starts from zero and reads the games that it needs from
        # the cache.
        if session.budget.precision is None and not runner.tally(variant).games:
            runner.tally(variant).add(replace(logged, observed={}))
        self.seconds += time.perf_counter() - started

    def play(self, session: StudySession) -> None:
        """Play the unedited game as `run` does. The later parts of the study reuse these games."""
        self.variant = Variant(self.cell, keep=_KEEP)
        self.played = self._play_cell(session, self.cell, session.budget)
        session.progress.publish("stages", self.cell.key, partial(stages.stage_rows, self.played))

    def play_attempts(self, session: StudySession, agents: Sequence[str], budget: Budget) -> None:
        """Play the games both with an agent that knows the map (a veteran) and with one that does not (a first-timer).

        `agents` holds the names of all the agents that the user asked for. `play` has already played one of the two
        agents, and `budget` gives the games for the other.
        """
        self.attempts = [self._play_cell(session, cell, budget) for cell in knowledge_pair(self.cell, agents)]

    def play_ladder(self, session: StudySession) -> None:
        """Play this curse, player count and mode with an agent of each level of skill."""
        self.ladder = ladder_rows(self.cell, session, _KEEP)

    def play_ways(self, session: StudySession, names: WayNames) -> None:
        """Measure the win rate on each way through the curse other than the one that the party chooses.

        Call `play` first, because its games supply the chosen way's win rate.
        """
        ways, games = distinct_ways(self.cell), min(self.played.tally.games, _GAMES_FOR_A_WAY)
        others = [way for way in ways if way != ways[0]]
        tallies = session.runner.play([Variant(self.cell, way=way) for way in others], games)
        rows = way_rows(self.cell, ways, {ways[0]: self.played.tally, **dict(zip(others, tallies, strict=True))}, names)
        self.ways = sorted(rows, key=lambda row: -row.win_rate.value)

    def find_margin(self, session: StudySession, budget: Budget) -> None:
        """Search for the handicap that gives a 50% win rate, playing the games of `budget` at each one that is tried.

        The handicap is a number of cards discarded by force for every 100 drawn. The result is stored in `margin`.
        """
        self.margin = measure_limits(session.runner, self.variant, budget)

    def play_curve(self, session: StudySession) -> None:
        """Measure the win rate at several handicaps around the one that gives 50%. Call `find_margin` first."""
        strains, games = _plotted_strains(self.margin), min(session.budget.games, _PLOTTED_GAMES)
        variants = [self.variant.strained(strain - self.margin.strain) for strain in strains]
        self.curve = [
            StrainRow(cell=self.cell.key, strain=strain, games=tally.games, win_rate=tally.win_rate)
            for strain, tally in zip(strains, session.runner.play(variants, games), strict=True)
        ]

    def play_for_a_chart(self, session: StudySession) -> CellResult:
        """Play a few games while recording the detailed statistics that a chart needs, and return their result."""
        variant = Variant(self.cell, keep=Keep.DETAILS)
        (tally,) = session.runner.play([variant], min(session.budget.games, _PLOTTED_GAMES))
        return CellResult.of(self.cell, Labels.of(variant.built()), tally)

    def explain(self, session: StudySession, budget: Budget) -> None:
        """Find why and where parties lose. Call `play` and `find_margin` first.

        If nearly every game is won, or nearly every game is lost, removing one cause would not show in the win rate.
        The causes are then measured with the game adjusted so that about half are won: by moving the deadline if one
        limits the party, or else by changing how many cards are discarded by force.
        """
        baseline, row = self.variant, self.row
        if row.counter and row.slack.known and is_extreme(row.win_rate.value):
            baseline = replace(baseline, strained_counter=row.counter).strained(round(row.slack.value))
        elif row.margin.known and is_extreme(row.win_rate.value) and row.other_losses <= (1 - row.win_rate.value) / 2:
            baseline = baseline.strained(round(row.margin.value) - row.strain)
        if baseline != self.variant or not self.costs:
            self.costs = estimate_costs(session.runner.search, baseline, budget.most_games)
            session.progress.publish("costs", self.cell.key, lambda: self.costs)
        enough = _PRECISE_GAIN if has_default_budget(session) else None
        self.causes = measure_causes(session.runner, baseline, self.played, self.costs, budget, enough)
        self.terrains = cancellable(stages.terrain_rows, self.played, self.cell.scenario)
        self.branches = cancellable(stages.branch_rows, self.played, self.cell.scenario)

    @property
    def row(self) -> CellDifficultyRow:
        """A table row with the margin (how much the party has to spare) and the outcomes of the ordinary games."""
        tally = self.played.tally
        margin = replace(
            self.margin,
            games=tally.games,
            win_rate=tally.win_rate,
            other_losses=tally.other_losses,
            stalled_share=tally.stalled / tally.games,
        )
        return CellDifficultyRow(
            **vars(margin), wins=tally.wins, lost_before_any_goal=stages.lost_before_any_goal(self.played)
        )

    def _play_cell(self, session: StudySession, cell: CellSpec, budget: Budget) -> CellResult:
        """Play one player count, mode and agent as `run` does. The counts are copied, since later steps add games."""
        labels, started = Labels.of((variant := Variant(cell, keep=_KEEP)).built()), time.perf_counter()
        (tally,) = session.runner.play([variant], budget)
        self.seconds += time.perf_counter() - started
        return CellResult.of(cell, labels, deepcopy(replace(tally, per_game={})))


Part = tuple[Callable[..., None], Sequence[Difficulty]]
"""One step of the difficulty study: a method of `Difficulty`, and the player counts and modes to call it for."""


def perform(session: StudySession, parts: Sequence[Part]) -> None:
    """Carry out some parts of the study in order."""
    for part, cells in session.progress.each([part for part in parts if part[1]]):
        for difficulty in session.progress.each(cells):
            part(difficulty, session)


def rough_margin_budget(budget: Budget) -> Budget:
    """Return the games to play at each handicap in a rough search for a 50% win rate, given the main run's budget."""
    return Budget(min(max(budget.most_games // 4, 100), 2500))


def _plotted_strains(row: MarginRow) -> list[int]:
    """Return the strains (levels of handicap) at which to plot the win rate.

    They span the fall of the win rate from high to low, and include the scenario's own strain.
    """
    if not row.margin.known:
        return sorted({row.strain, *_STRAINS_WITHOUT_A_MARGIN})
    # Space the plotted points more closely for longer games. Their luck evens out, so their win rate falls more
    # steeply.
    step = max(round(_STEP / max(row.cards_per_point, 0.01) ** 0.5), 1)
    strains = (round(row.margin.value) + step * place for place in range(-_STEPS, _STEPS + 1))
    return sorted({row.strain, *(min(max(strain, limits.LEAST_STRAIN), limits.STRAIN) for strain in strains)})
