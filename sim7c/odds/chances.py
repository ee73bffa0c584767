"""The chances of success and of death for every size of draw, including bonuses from items and skills (rule A3)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim7c.odds.exact import Table, survival, survive_and_succeed
from sim7c.odds.position import DeckState
from sim7c.odds.sampled import sampled_grid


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
            grid = sampled_grid(
                position.decks, position.held_unseen, max_draw=max_draw, seven_worth=sevens, single=single
            )
            return cls(position, bonus, death, grid * (1 - death))
        grids = [
            survive_and_succeed(deck, pile, max_draw=max_draw, seven_worth=sevens, single=single)
            for _, deck, pile in position.splits
        ]
        needs = max(map(len, grids))
        padded = [np.pad(grid, ((0, needs - len(grid)), (0, 0))) for grid in grids]
        return cls(position, bonus, death, _mixture([split.chance for split in position.splits], padded))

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
    in_deck, chances = position.decks.deck_size, position.decks.pile_curses()
    counts = np.flatnonzero(chances).tolist()
    tables = [1 - np.array(survival(in_deck, position.cards - in_deck, curses, max_draw)) for curses in counts]
    return _mixture(chances[counts].tolist(), tables)


def _mixture(chances: Sequence[float], tables: Sequence[Table]) -> Table:
    """Average a table of chances over the possible decks. A chance that is the same for all of them stays exact."""
    average = np.average(tables, axis=0, weights=chances)
    clipped: Table = np.clip(average, np.min(tables, axis=0), np.max(tables, axis=0))
    return clipped
