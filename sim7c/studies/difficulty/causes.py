"""Why parties lose: the actions and effects whose removal would raise the win rate most, measured by paired games.

There are too many suspects to measure each one well, so two screening rounds with fewer games pick the finalists. The
screening uses another seed, so that the chance which favoured a finalist does not bias its measured gain.
"""

from dataclasses import dataclass
from functools import partial

from sim7c.cancellation import cancellable
from sim7c.report import CellRow, figure
from sim7c.runner import Budget, CellResult, Runner, Variant
from sim7c.stats import Estimate
from sim7c.studies.common import Harms, WinRates
from sim7c.studies.difficulty.firings import with_counted_times
from sim7c.studies.difficulty.suspects import Suspect, find_suspects

_MOST_SUSPECTS, _FINALISTS = 80, 12
# For each screening round: the number that the final's games are divided by, and how many suspects go on from it.
_SCREENING_ROUNDS = ((8, 24), (2, _FINALISTS))
_GAMES_PER_SUSPECT = 50  # one suspect is tried for every this many games, since building a variant takes time too
_FEWEST_GAMES = 64  # the fewest games that a suspect plays in a screening round


@dataclass(frozen=True, kw_only=True)
class CauseRow(CellRow):
    """How much the win rate rises when the same games are played at `strain` without one action's cost or effect."""

    suspect: Suspect
    gain: Estimate = figure()
    win_rate_with: float
    win_rate_without: float
    strain: int
    counter: str | None  # if not None, `strain` is a head start in ticks for the clock of this name
    games: int


def measure_causes(runner: Runner, baseline: Variant, played: CellResult, budget: Budget) -> list[CauseRow]:
    """Return a row for each finalist whose removal raises the win rate, the largest gain first.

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
    return sorted(rows, key=lambda row: -row.gain.value)
