"""Estimating what each action's cost, required successes and forced discards do to the win rate, from unedited games.

A regression predicts the chance to win at each point of the party's journey, from the deck, the food, the cards held
and the deadline counters. It shows how much one card adds to that chance at each attempt at an action. The estimate for
an action sums those amounts over its attempts. The method assumes that the party would make the same choices after the
edit, so it is no substitute for playing the same games with and without the edit.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.cancellation import cancellable
from sim7c.content import survey
from sim7c.content.paths import Keys, dotted
from sim7c.report import CellRow, unreported
from sim7c.runner import Labels, Runner, Variant
from sim7c.stats.win_chances import Floats, WinChances, logistic
from sim7c.studies.difficulty.attempts import logged_attempts

MOST_GAMES = 1000  # reading a game's log takes as long as playing the game, so only this many are read
RANKING_GAMES = 400  # the number of games that is enough to tell which actions matter most to the win rate
_FITTED_ATTEMPTS = 100_000  # the model is fitted to about this many attempts, evenly spaced among all
_SUCCESSES_PER_CARD = 0.6  # the successes that one more card adds to a draw, in a deck like the game's own
# The net cost, in cards, of drawing one more card when the party drew 0, 1, or more cards. The first card drawn costs
# less than a whole card because the party may keep it. So does the second, because it gives a choice of card to keep.
_COST_OF_NEXT_CARD = np.array([0.65, 0.8, 1.1])
# If a draw only just succeeded, needing one more success costs about this many cards in extra draws and spent bonuses.
_CARDS_PER_SUCCESS = 1.4
_MORE_FAILURES = 0.7  # if an action needs one more success, its failures increase by about this share
_PILE_RISK = 0.1  # about the chance that one card drawn from the discard pile is a Curse card


class CostRow(CellRow):
    """The estimated changes in win rate if one action were a little harder. No games were played with these edits.

    Attributes:
        path: The path of the action's cost in the content.
        times: The mean number of attempts at the action in a game.
        estimate: The change in win rate if the cost were 1 higher.
        need_estimate: The change if the action needed 1 more success.
        discard_estimate: The change if each forced discard that follows the action were 1 card larger.
        strain: The handicap of the games: cards discarded by force per 100 drawn, or the head start of the deadline
            counter that `counter` names.
        games: The number of games behind the estimates.
        action: The path of the action itself.
        free_estimate: The gain in win rate if the action cost nothing and never failed. It is only fit for ranking.
    """

    path: str
    name: str
    cost: int
    need: int
    times: float
    estimate: float
    need_estimate: float
    discard_estimate: float
    strain: int
    counter: str | None
    games: int
    action: str = unreported()
    free_estimate: float = unreported()


class _Worths(NamedTuple):
    """The estimated chances to win around each attempt at an action.

    `before` and `after` are the chances as it begins and once it is over. `card` is how much one more card in the deck
    would add to the chance.
    """

    before: Floats
    after: Floats
    card: Floats


def estimate_costs(runner: Runner, variant: Variant, games: int) -> list[CostRow]:
    """Estimate from logged games how each action's cost affects the win rate. Return a row for each, largest first."""
    attempts, games = logged_attempts(runner, variant, min(games, MOST_GAMES))
    return cancellable(_cost_rows, variant, attempts, games) if len(attempts) else []


def cost_keys(placed: survey.PlacedAction, players: int) -> Keys:
    """Return the path of an action's cost. If the cost depends on the number of players, it is that of one entry."""
    entry = (min(players, 4) - 1,) if isinstance(placed.action.cost, list) else ()
    return (*placed.keys, "cost", *entry)


def _cost_rows(variant: Variant, attempts: NDArray[Any], games: int) -> list[CostRow]:
    cell, players = variant.unplanned(), variant.cell.players
    labels, worths = Labels.of(cell), _fitted_worths(attempts, len(cell.clock_names))
    defined = {dotted(placed.keys): placed for placed in survey.actions(variant.scenario.content)}
    win_rate = int(attempts["won"][attempts["number"] == 0].sum()) / games
    # The difficulty handicap adds forced discards for the cards that are drawn, but not for those that are discarded.
    strain = variant.scenario.content.rules.strain if variant.strained_counter else variant.strain
    order, rows = np.argsort(attempts["action"], kind="stable"), []
    indices, starts = np.unique(attempts["action"][order], return_index=True)
    for index, own in zip(indices.tolist(), np.split(order, starts[1:]), strict=True):
        if placed := defined.get(labels.actions[index]):
            cost, need = placed.action.cost_for(players), placed.action.need_for(players)
            own_worths = _Worths(*(column[own] for column in worths))
            sums = _summed_changes(attempts[own], own_worths, cost, 1 + strain / 100, locked=placed.action.locked)
            costlier, harder, discarding, free = (total / games for total in sums)
            rows.append(
                CostRow(
                    cell=variant.cell.key,
                    path=dotted(cost_keys(placed, players)),
                    name=labels.action_names[index],
                    cost=cost,
                    need=need,
                    times=len(own) / games,
                    estimate=_saturated(costlier, win_rate),
                    need_estimate=_saturated(harder, win_rate),
                    discard_estimate=_saturated(discarding, win_rate),
                    strain=variant.strain,
                    counter=variant.strained_counter or None,
                    games=games,
                    action=labels.actions[index],
                    free_estimate=free,
                )
            )
    return sorted(rows, key=lambda row: (-abs(row.estimate), -row.times))


def _fitted_worths(attempts: NDArray[Any], clocks: int) -> _Worths:
    """Estimate the chance to win at each attempt at an action, by a regression on the deck and the cards held.

    The attempts are grouped by how far the party has come: where it stands, and how many goals it has done.
    """
    points, groups = np.unique(attempts["goals"].astype(np.int64) << 16 | attempts["site"], return_inverse=True)
    held = [attempts[name] for name in ("food", "items", "hand", "satchel", "number")]
    deck = attempts["deck"].astype(float)
    features = np.column_stack([deck, np.sqrt(deck), *held, attempts["clocks"][:, :clocks]])
    sample = slice(None, None, -(-len(attempts) // _FITTED_ATTEMPTS))
    model = WinChances.fit(groups[sample], features[sample], attempts["won"][sample], len(points))
    before = model.at(groups, features)
    is_last = np.roll(attempts["number"], -1) == 0
    after = np.where(is_last, attempts["won"], np.roll(before, -1))
    left = np.maximum(deck - attempts["drawn"], 0)
    per_card = model.slopes[groups, 0] + model.slopes[groups, 1] * (np.sqrt(left + 1) - np.sqrt(left))
    card = np.where(left > 0, per_card * after * (1 - after), _PILE_RISK * after)
    return _Worths(before, after, card)


def _summed_changes(
    attempts: NDArray[Any], worths: _Worths, cost: int, cards_per_draw: float, *, locked: bool
) -> tuple[float, float, float, float]:
    """Return the estimated change in the number of games won for each of four edits to one action.

    The edits are: costing one more card, needing one more success, forcing one more discard, and being free.
    `cards_per_draw` is what the deck loses for each card that is drawn, including any handicap of forced discards.
    """
    drawn, spare = attempts["drawn"], attempts["shown"] - attempts["needed"]
    card, failed, gained = np.maximum(worths.card, 0), spare < 0, worths.after - worths.before
    draw = card * cards_per_draw
    success = max(gained[~failed].mean() - gained[failed].mean(), 0) if 0 < failed.sum() < len(failed) else 0.0
    # Find the chance that a cost 1 higher makes the party draw one more card. It is 0 if the party already chose to
    # draw more than the cost. It is taken as 0.5 if bonuses cut the draw to 0 or 1 cards, because the log does not show
    # whether those bonuses could have cut it further.
    is_voluntary = (drawn > cost) & ((attempts["needed"] > 0) | (drawn == 1)) & (not locked)
    extra = np.select([is_voluntary, (drawn < cost) & (drawn <= 1)], [0, 0.5], 1.0)
    paid = draw * extra * _COST_OF_NEXT_CARD[np.minimum(drawn, 2)]
    # The extra card also brings successes. They prevent some failures, and in close draws they let the party keep
    # bonuses that it would have spent.
    spared = _CARDS_PER_SUCCESS * (card * extra)[(spare <= 1) & (attempts["needed"] > 0)].sum()
    costlier = _SUCCESSES_PER_CARD * (success * extra[spare == -1].sum() + spared) - paid.sum()
    # If one more success were needed, the party would mostly make up for it with more cards and with its bonuses. It
    # cannot do so on a locked action, whose draw is fixed.
    making_up = _CARDS_PER_SUCCESS * card[(spare <= 1) | (drawn > cost)].sum() + _MORE_FAILURES * success * failed.sum()
    harder = -success * (spare == 0).sum() if locked else -making_up
    free = (draw * drawn).sum() + success * failed.sum()
    return float(costlier), float(harder), -float((card * attempts["discards"]).sum()), float(free)


def _saturated(change: float, win_rate: float) -> float:
    """Convert a linear estimate of a change in win rate to the logistic curve, so that the rate stays within 0 to 1."""
    if not 0 < win_rate < 1 or not change:
        return 0.0
    return float(logistic(np.log(win_rate / (1 - win_rate)) + change / (win_rate * (1 - win_rate)))) - win_rate
