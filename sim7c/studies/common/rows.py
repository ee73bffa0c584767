"""The table rows that give the win rate or the margin of one version of the game."""

from sim7c.report import CellRow, figure, unreported
from sim7c.runner import CellKey, Tally
from sim7c.stats import Estimate


class WinRateRow(CellRow):
    """The win rate of one version of the game, with the mean number of actions and of cards drawn in a game."""

    games: int
    wins: int
    stalled: int
    win_rate: Estimate = figure()
    mean_actions: float
    mean_cards: float

    @staticmethod
    def of(cell: CellKey, tally: Tally) -> "WinRateRow":
        """Return the row for one player count, mode and agent, given the counts of its games."""
        return WinRateRow(
            cell=cell,
            games=tally.games,
            wins=tally.wins,
            stalled=tally.stalled,
            win_rate=tally.win_rate,
            mean_actions=tally.total("actions") / tally.games,
            mean_cards=tally.total("cards") / tally.games,
        )

    @property
    def estimate(self) -> Estimate:
        """The row's main figure, which is the win rate."""
        return self.win_rate


class MarginRow(CellRow):
    """The margin of one version of the game, with how its games end at its own `strain`.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
    """

    margin: Estimate = figure(cards="cards")
    games: int  # the games played at each handicap that was tried in the search for a 50% win rate
    strain: int
    win_rate: Estimate
    other_losses: float  # the share of games lost to doom or elimination
    stalled_share: float
    # The cards that a winning party loses if one more card is discarded by force for every 100 drawn.
    cards_per_point: float = unreported()

    @property
    def estimate(self) -> Estimate:
        """The row's main figure, which is the margin: the handicap at which half of the games are won."""
        return self.margin
