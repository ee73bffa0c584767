"""Finding why parties lose: the actions and effects whose removal would raise the win rate most.

Each candidate is measured by playing the same games with and without it. There are too many candidates to measure each
one well. Estimates from the event logs therefore pick the likeliest candidates, and a screening with a few games picks
the finalists among those. The screening uses another seed, to avoid selection bias.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from sim7c.cancellation import cancellable
from sim7c.report import CellRow, figure
from sim7c.runner import Budget, CellResult, Runner, Variant
from sim7c.stats import Estimate
from sim7c.studies.common import Harms, WinRates
from sim7c.studies.common.rounds import Rounds
from sim7c.studies.difficulty.costs import CostRow
from sim7c.studies.difficulty.strikes import MarkedGames
from sim7c.studies.difficulty.suspects import Suspect, find_suspects

_FEWEST_SUSPECTS, _MOST_SUSPECTS, _FINALISTS = 12, 20, 10
_LEADERS = 5  # this many of the largest causes of losses are measured with the full number of games
# These divide the requested number of games. The first divisor gives the games for a quick test of every suspected
# cause of losses. The others give the games for the early rounds that measure the best suspects.
_SCREENING_DIVISOR, _ROUND_DIVISORS = 28, (12, 4)
# One suspected cause of losses is tested for every this many games that the user asked for. The number of suspects is
# limited because building the edited game for each one takes time.
_GAMES_PER_SUSPECT = 50
_FEWEST_GAMES = 64  # the fewest games for which a candidate cause of losses is played in the screening
_RARE = 0.01  # an effect that happens fewer times than this in a game cannot cost a whole point of win rate
_FEWEST_FINAL_GAMES = 400  # no cause is measured on fewer games than this, unless the whole budget is smaller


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
    game: int | None = None  # the number of an unedited game in which this cause of losses occurs, if one was found
    # The number of the action of that example game in which this cause of losses occurs, or 0 for the set-up.
    action: int | None = None


def measure_causes(
    runner: Runner,
    baseline: Variant,
    played: CellResult,
    costs: Sequence[CostRow],
    budget: Budget,
    enough: float | None,
) -> list[CauseRow]:
    """Find the costs and effects whose removal raises the win rate most, and return them with the largest gain first.

    Candidates are screened on few games, and only the best of them, the finalists, are measured in full.

    Args:
        runner: The runner that plays the games.
        baseline: The unedited game, with the handicap under which the causes are to be measured.
        played: The games without an added handicap, which show what parties meet.
        costs: The estimates from the baseline's games, which show which actions matter most.
        budget: The games for each leading cause, or the precision that every gain should have.
        enough: If given, a leading cause stops early once its interval has this half-width.
    """
    tried = min(max(budget.most_games // _GAMES_PER_SUSPECT, _FEWEST_SUSPECTS), _MOST_SUSPECTS)
    suspects = cancellable(find_suspects, baseline, played, Harms(baseline))
    conditional = [suspect for suspect in suspects if suspect.is_conditional]
    likely = _likeliest_first([suspect for suspect in suspects if not suspect.is_conditional], costs)[:tried]
    marked = MarkedGames(baseline.cell, [*conditional, *likely], runner.seed, played.tally.games)
    suspects = _likeliest_first(marked.with_counted_times([*conditional, *likely]), costs)[:tried]
    variants = {baseline.edited(*suspect.changes): suspect for suspect in suspects}
    if len(finalists := list(variants)) > _FINALISTS:
        runner.search.play(variants, max(budget.most_games // _SCREENING_DIVISOR, _FEWEST_GAMES))
        finalists = sorted(variants, key=lambda variant: -runner.search.tally(variant).wins)[:_FINALISTS]

    def rows() -> list[CauseRow]:
        return [
            CauseRow(
                cell=played.key,
                suspect=variants[variant],
                gain=gain,
                win_rate_with=float(runner.tally(baseline).column()[: gain.games].mean()),
                win_rate_without=float(runner.tally(variant).column()[: gain.games].mean()),
                strain=baseline.strain,
                counter=baseline.strained_counter or None,
                games=gain.games,
            )
            for variant in ranked()
            if (gain := runner.difference(variant, baseline)).value > 0
        ]

    def ranked() -> list[Variant]:
        return sorted(finalists, key=lambda variant: -runner.difference(variant, baseline).value)

    def play(due: Sequence[Variant], games: Budget) -> None:
        WinRates(runner).play_against([(variant, baseline) for variant in due], games)
        runner.progress.publish("causes", played.key, rows)

    fewer = [min(max(budget.games // divisor, _FEWEST_FINAL_GAMES), budget.games) for divisor in _ROUND_DIVISORS]
    rounds = Rounds([budget] if budget.precision else [*map(Budget, fewer), Budget(budget.games, enough)], play)
    rounds.reach(finalists, 1)
    rounds.settle(lambda: ranked()[:_LEADERS])
    strikes = marked.strikes([row.suspect for row in rows()])
    return [
        replace(row, game=strike.game, action=strike.action) if (strike := strikes.get(row.suspect.path)) else row
        for row in rows()
    ]


def _likeliest_first(suspects: Sequence[Suspect], costs: Sequence[CostRow]) -> list[Suspect]:
    """Sort the suspected causes of losses from most to least likely, by interleaving four rankings.

    The rankings use different units, so they cannot be merged by value. Effects are ranked by the cards that they cost
    per game. They are also ranked by the cards that they cost each time, which finds rare but fatal effects.

    Actions are ranked by the estimated gain from making them free. An action that no party passes has no such estimate,
    so actions are also ranked by the cards spent and the games lost on them.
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
