"""The chances of success and of death for every size of draw, including bonuses from items and skills (rule A3)."""

from dataclasses import dataclass

import numpy as np

from sim7c.odds.exact import Table, death_chances, survive_and_succeed
from sim7c.odds.position import DeckState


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
        deck, pile = position.deck, position.pile
        grid = survive_and_succeed(deck, pile, max_draw=max_draw, seven_worth=sevens, single=position.single)
        return cls(position, bonus, death_chances(deck, pile, max_draw=max_draw), grid)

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
