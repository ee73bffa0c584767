"""The chances of success and of death for every size of draw, including bonuses from items and skills (rule A3)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim7c.odds.exact import Table, death_chances, survive_and_succeed
from sim7c.odds.position import DeckState, Split
from sim7c.odds.sampled import sampled_grid, sampled_survival


@dataclass(frozen=True)
class Chances:
    """The chances of success and of death for each number of cards drawn from one deck, starting at 0 cards."""

    position: DeckState
    bonus: int
    # The chance of drawing a Curse card from the discard pile, indexed by cards drawn.
    death: Table
    # The chance to survive and succeed without the bonus, by [successes needed, cards drawn].
    on_cards: Table

    @classmethod
    def of(cls, position: DeckState, *, max_draw: int, sevens: int, bonus: int) -> "Chances":
        """Compute the chances for draws of up to `max_draw` cards.

        Each lucky seven counts as `sevens` successes, and `bonus` successes are added to every draw.
        """
        single, death = position.single, risks_of_death(position, max_draw)
        if position.splits is None:
            grid = sampled_grid(position.decks, max_draw=max_draw, seven_worth=sevens, single=single)
            return cls(position, bonus, death, grid)
        grids = [
            survive_and_succeed(deck, pile, max_draw=max_draw, seven_worth=sevens, single=single)
            for _, deck, pile in position.splits
        ]
        needs = max(map(len, grids))
        padded = [np.pad(grid, ((0, needs - len(grid)), (0, 0))) for grid in grids]
        return cls(position, bonus, death, _mixture(position.splits, padded))

    def success(self, need: int, draw: int) -> float:
        """Return the chance to survive drawing `draw` cards and get at least `need` successes.

        A need of 0 is always met, even if the bonus is negative.
        """
        from_cards = 0 if not need or self.position.always_succeeds(draw) else max(need - self.bonus, 0)
        return float(self.on_cards[from_cards, draw]) if from_cards < len(self.on_cards) else 0.0

    def grid(self) -> Table:
        """Return the chances of success by `[need - 1, draw - 1]`, with a row for every need that can be met."""
        needs = np.arange(1, max(len(self.on_cards) + self.bonus, 2))
        grid = np.vstack([self.on_cards, 0 * self.death])[np.clip(needs - self.bonus, 0, len(self.on_cards))]
        if sure := self.position.auto_success:
            grid[:, sure:] = self.on_cards[0, sure:]
        met: Table = grid[grid[:, 1:].any(axis=1), 1:]
        return met


def risks_of_death(position: DeckState, max_draw: int) -> Table:
    """Return for each draw of 0 to `max_draw` cards the chance of taking a Curse card from the discard pile."""
    if position.splits is None:
        return 1 - sampled_survival(position.decks, max_draw)
    return _mixture(
        position.splits, [death_chances(deck, pile, max_draw=max_draw) for _, deck, pile in position.splits]
    )


def _mixture(splits: Sequence[Split], tables: Sequence[Table]) -> Table:
    """Average a table of chances over the possible decks. A chance that is the same for all of them stays exact."""
    average = np.average(tables, axis=0, weights=[split.chance for split in splits])
    clipped: Table = np.clip(average, np.min(tables, axis=0), np.max(tables, axis=0))
    return clipped
