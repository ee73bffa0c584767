"""Finding why parties lose: the actions and effects whose removal would raise the win rate most.

Each candidate is measured by playing the same games with and without it. There are too many to measure each one well,
so the estimated effects of the costs pick the likeliest, and two screening rounds with fewer games pick the finalists.
The screening uses another seed, so that the chance which favoured a finalist does not bias its measured gain.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest

from sim7c.cancellation import cancellable
from sim7c.report import CellRow, figure
from sim7c.runner import Budget, CellResult, Runner, Variant
from sim7c.stats import Estimate
from sim7c.studies.common import Harms, WinRates
from sim7c.studies.difficulty.costs import CostRow
from sim7c.studies.difficulty.firings import with_counted_times
from sim7c.studies.difficulty.strikes import find_strikes
from sim7c.studies.difficulty.suspects import Suspect, find_suspects

_FEWEST_SUSPECTS, _MOST_SUSPECTS, _FINALISTS = 12, 24, 6
# Candidate causes of losses are screened in rounds. Each pair gives the number by which the full count of games is
# divided in that round, and how many candidates survive it.
_SCREENING_ROUNDS = ((16, 10), (5, _FINALISTS))
# The two most promising causes are measured with all the games, and the other finalists with a quarter of them.
_LEADERS, _SHARE_FOR_THE_REST = 2, 4
# One candidate cause is screened for every this many games of the budget, since setting up each takes time too.
_GAMES_PER_SUSPECT = 50
_FEWEST_GAMES = 64  # the fewest games for which a candidate cause of losses is played in a screening round
_RARE = 0.01  # an effect that happens fewer times than this in a game cannot cost a whole point of win rate
_FEWEST_FINAL_GAMES = 1000  # no cause is measured on fewer games than this, unless the whole budget is smaller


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


def measure_causes(
    runner: Runner, baseline: Variant, played: CellResult, costs: Sequence[CostRow], budget: Budget
) -> list[CauseRow]:
    """Find the costs and effects whose removal raises the win rate most, and return them with the largest gain first.

    Candidates are screened on few games, and only the best of them, the finalists, are measured in full.

    Args:
        runner: The runner that plays the games.
        baseline: The cell at the strain where the causes are to be measured.
        played: The cell's own games, which show what its parties meet.
        costs: The estimates from the baseline's games, which show which actions matter most.
        budget: The games for each leading cause, or the precision that every gain should have.
    """
    tried = min(max(budget.most_games // _GAMES_PER_SUSPECT, _FEWEST_SUSPECTS), _MOST_SUSPECTS)
    harms = Harms(baseline)
    suspects = cancellable(partial(find_suspects, baseline, played, harms))
    suspects = with_counted_times(runner.search, Variant(baseline.cell), suspects, harms, budget.most_games)
    suspects = _likeliest_first(suspects, costs)[:tried]
    variants = {baseline.edited(*suspect.changes): suspect for suspect in suspects}
    for divisor, survivors in runner.progress.each(_SCREENING_ROUNDS):
        if len(variants) > survivors:
            runner.search.play(variants, max(budget.most_games // divisor, _FEWEST_GAMES))
            best = sorted(variants, key=lambda variant: -runner.search.tally(variant).wins)[:survivors]
            variants = {variant: variants[variant] for variant in best}
    _play_final(runner, list(variants), baseline, budget)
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


def _likeliest_first(suspects: Sequence[Suspect], costs: Sequence[CostRow]) -> list[Suspect]:
    """Order the suspects by taking turns among several rankings, whose figures cannot be compared with one another.

    Effects are ranked by the cards that they cost in a game, and also by those that they cost each time, which finds a
    rare doom. Actions are ranked by their estimated gain, and also by their cards and losses, because an action that no
    party passes has no estimated gain.
    """
    gains = {row.action: row.free_estimate for row in costs}
    by_cards = sorted(suspects, key=lambda suspect: -suspect.cards)
    effects = [suspect for suspect in by_cards if suspect.kind != "action"]
    actions = [suspect for suspect in by_cards if suspect.kind == "action"]
    by_gain = sorted(actions, key=lambda suspect: -gains.get(suspect.path, 0))
    frequent = [suspect for suspect in effects if suspect.times >= _RARE]
    by_severity = sorted(frequent, key=lambda suspect: -suspect.cards / suspect.times)
    turns = zip_longest(effects[::2], by_gain, effects[1::2], actions, by_severity)
    return list({suspect.path: suspect for suspect in chain(*turns) if suspect}.values())


def _play_final(runner: Runner, finalists: Sequence[Variant], baseline: Variant, budget: Budget) -> None:
    """Play the finalists, which are given best first. Those that lead, before or afterwards, get the whole budget."""
    scale, leaders = WinRates(runner), finalists[:_LEADERS]
    fewer = Budget(min(budget.games, max(budget.games // _SHARE_FOR_THE_REST, _FEWEST_FINAL_GAMES)))
    scale.play_against([(variant, baseline) for variant in leaders], budget)
    scale.play_against([(variant, baseline) for variant in finalists], budget if budget.precision else fewer)
    confirmed = set(leaders)
    while finalists:
        first = max(finalists, key=lambda variant: runner.difference(variant, baseline).value)
        if first in confirmed:
            return
        scale.play_against([(first, baseline)], budget)
        confirmed.add(first)
