"""The chances that an agent knows by heart: those of a full deck."""

from collections import Counter
from functools import lru_cache

import numpy as np

from sim7c.agents.plan import DRAWS, NEEDS, SEVEN_WORTHS
from sim7c.content.language.faces import CURSE, Face, parse_face
from sim7c.odds.exact import success_grid
from sim7c.tables.build import Built
from sim7c.tables.layout import CURSE_IS_STAR

_EXACT_DRAWS = 24


class Odds:
    """The chance to fail, and what an action costs when its draw is sized well."""

    def __init__(self, built: Built) -> None:
        tables = built.tables
        seated = list(dict.fromkeys([*filter(None, tables.seated), *range(1, tables.character_count + 1)]))
        cards = list(range(1, tables.common_cards + 1))
        for character in seated[: tables.rules.players]:
            cards += range(tables.characters[character].first_skill, tables.characters[character].end_skill)
        deck = Counter(parse_face(built.names.faces[card]) for card in cards)
        self.cards, self.curses = deck.total(), deck[CURSE]
        self._deck, self._counting = (
            tuple(sorted(deck.items())),
            (tables.rules.single_halves, tables.rules.auto_success),
        )
        self.misses = _misses(self._deck, *self._counting)
        if any(modifier.curse_rules & CURSE_IS_STAR for modifier in tables.modifiers):
            starred = deck - Counter({CURSE: self.curses}) + Counter({parse_face("*"): self.curses})
            self.misses = self.misses + _misses(tuple(sorted(starred.items())), *self._counting)
        self.successes_a_card = _mean_successes(self._deck, 0)

    @property
    def survived_misses(self) -> list[float]:
        """As `misses`, for draws with no Curse card."""
        return _misses(tuple(entry for entry in self._deck if entry[0] != CURSE), *self._counting)

    def likely_successes(self, draw: int) -> int:
        """The highest need that this draw meets more often than not."""
        return max(need for need in range(NEEDS) if not need or self.misses[need * DRAWS + min(draw, DRAWS - 1)] < 0.5)

    def outlay(self, cost: int, need: int, *, locked: bool, stake: float, retry: bool) -> float:
        """The cards drawn plus the stake at risk; with `retry`, over all tries until one succeeds."""
        first = min(max(need, 0), NEEDS - 1) * DRAWS
        best = 1e3
        for draw in range(cost, cost + 1 if locked else DRAWS):
            if draw >= best:
                break
            miss = self.misses[first + draw]
            best = min(best, (draw + miss * stake) / (max(1 - miss, 1e-3) if retry else 1))
        return best


def _mean_successes(deck: tuple[tuple[Face, int], ...], seven_worth: int) -> float:
    """What a card shows on average, with each half-star as half a success."""
    total = sum(n * (face.stars + face.sevens * seven_worth + (face.left + face.right) / 2) for face, n in deck)
    return total / max(1, sum(copies for _, copies in deck))


@lru_cache(maxsize=64)
def _misses(deck: tuple[tuple[Face, int], ...], single: bool, auto_success: int) -> list[float]:
    """[seven's worth, need, draw], flattened. Past the draws counted exactly, each card adds its mean."""
    misses = np.ones((SEVEN_WORTHS, NEEDS, DRAWS))
    size = sum(copies for _, copies in deck)
    for worth in range(SEVEN_WORTHS):
        grid = 1 - success_grid(dict(deck), max_draw=_EXACT_DRAWS, seven_worth=worth, single=single)[:NEEDS]
        misses[worth, :, : _EXACT_DRAWS + 1] = grid
        mean = _mean_successes(deck, worth)
        for draw in range(_EXACT_DRAWS + 1, DRAWS):
            more = int(mean * max(0, min(draw, size) - _EXACT_DRAWS))
            misses[worth, :, draw] = grid[np.maximum(np.arange(NEEDS) - more, 0), -1]
    if auto_success:
        misses[:, :, auto_success:] = 0
    # Rounded, so that no choice hangs on the last digit of a sum, which may differ between machines.
    return list(map(float, misses.clip(0, 1).round(9).ravel()))
