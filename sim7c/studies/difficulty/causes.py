"""Finding why parties lose: the actions and effects whose removal would raise the win rate most.

Each candidate is measured by playing the same games with and without it. There are too many to measure each one well,
so two screening rounds with fewer games pick the finalists. The screening uses another seed, so that the chance which
favoured a finalist does not bias its measured gain.
"""

from dataclasses import dataclass, replace
from functools import partial

from sim7c.cancellation import cancellable
from sim7c.report import CellRow, figure
from sim7c.runner import Budget, CellResult, Runner, Variant
from sim7c.stats import Estimate
from sim7c.studies.common import Harms, WinRates
from sim7c.studies.difficulty.firings import with_counted_times
from sim7c.studies.difficulty.strikes import find_strikes
from sim7c.studies.difficulty.suspects import Suspect, find_suspects

_MOST_SUSPECTS, _FINALISTS = 80, 12
# Candidate causes of losses are screened in rounds. Each pair gives the number by which the full count of games is
# divided in that round, and how many candidates survive it.
_SCREENING_ROUNDS = ((8, 24), (2, _FINALISTS))
# One candidate cause is screened for every this many games of the budget, since setting up each takes time too.
_GAMES_PER_SUSPECT = 50
_FEWEST_GAMES = 64  # the fewest games for which a candidate cause of losses is played in a screening round


@dataclass(frozen=True, kw_only=True)
class CauseRow(CellRow):
    """One cause of losses: an action's cost or a harmful effect, and how much the win rate rises without it.

    The games with and without it are played at `strain`. The strain is a handicap: the number of cards that are
    discarded by force for every 100 drawn.
    """

    suspect: Suspect
    gain: Estimate = figure()
    win_rate_with: float
    win_rate_without: float
    strain: int
    # The name of a deadline counter, or None. If set, `strain` is how many units that counter is advanced at the start
    # of the game, and not a number of discarded cards.
    counter: str | None
    games: int
    game: int | None = None  # a game of the unedited cell in which the cause strikes, if one was found
    action: int | None = None  # the number of the action in which it does, or 0 for the set-up


def measure_causes(runner: Runner, baseline: Variant, played: CellResult, budget: Budget) -> list[CauseRow]:
    """Find the costs and effects whose removal raises the win rate most, and return them with the largest gain first.

    Candidates are screened on few games, and only the best of them, the finalists, are measured in full.

    Args:
        runner: The runner that plays the games.
        baseline: The cell at the strain where the causes are to be measured.
        played: The cell's own games, which show what its parties meet.
        budget: The games for each finalist, or the precision that its gain should have.
    """
    tried = min(max(budget.most_games // _GAMES_PER_SUSPECT, _FINALISTS), _MOST_SUSPECTS)
    harms = Harms(baseline)
    suspects = cancellable(partial(find_suspects, baseline, played, harms))
    suspects = with_counted_times(runner.search, Variant(baseline.cell), suspects, harms, budget.most_games)
    suspects = sorted(suspects, key=lambda suspect: -suspect.cards)[:tried]
    variants = {baseline.edited(*suspect.changes): suspect for suspect in suspects}
    for divisor, survivors in runner.progress.each(_SCREENING_ROUNDS):
        if len(variants) > survivors:
            runner.search.play(variants, max(budget.most_games // divisor, _FEWEST_GAMES))
            best = sorted(variants, key=lambda variant: -runner.search.tally(variant).wins)[:survivors]
            variants = {variant: variants[variant] for variant in best}
    WinRates(runner).play_against([(variant, baseline) for variant in variants], budget)
    rows = [
        CauseRow(
            cell=played.key,
            suspect=suspect,
            gain=gain,
            win_rate_with=float(runner.tally(baseline).column()[: gain.games].mean()),
            win_rate_without=float(runner.tally(variant).column()[: gain.games].mean()),
            strain=baseline.strain,
            counter=baseline.strained_counter or None,
            games=gain.games,
        )
        for variant, suspect in variants.items()
        if (gain := runner.difference(variant, baseline)).value > 0
    ]
    strikes = find_strikes(baseline.cell, [row.suspect for row in rows], runner.seed, played.tally.games)
    rows = [
        replace(row, game=strike.game, action=strike.action) if (strike := strikes.get(row.suspect.path)) else row
        for row in rows
    ]
    return sorted(rows, key=lambda row: -row.gain.value)
