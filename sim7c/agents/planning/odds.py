"""The chances that an agent knows by heart: those of a full deck."""

import math
from collections import Counter
from functools import lru_cache

import numpy as np

from sim7c.agents.plan import DRAWS, NEEDS, SEVEN_WORTHS
from sim7c.agents.planning.fitted import FittedAgent
from sim7c.content.language.faces import CURSE, Face, parse_face
from sim7c.latest import Latest
from sim7c.odds.exact import success_grid
from sim7c.tables.build import Built
from sim7c.tables.layout import CURSE_IS_STAR, CardRecord

_EXACT_DRAWS = 24
_MOST_AID = 4  # successes
_HOPELESS = 1e3
_OUTLAYS_KEPT = 1 << 14


class Odds:
    """The chance to fail, and what an action costs when its draw is sized well."""

    def __init__(self, built: Built, agent: FittedAgent) -> None:
        tables = built.tables
        self._faces = dict(zip(tables.cards, built.names.faces, strict=True))
        self.keep_gain = agent.keep_gain * (tables.rules.limits[tables.rules.players].skill_hand > 0)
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
        if curses_count := any(modifier.curse_rules & CURSE_IS_STAR for modifier in tables.modifiers):
            starred = deck - Counter({CURSE: self.curses}) + Counter({parse_face("*"): self.curses})
            self.misses = self.misses + _misses(tuple(sorted(starred.items())), *self._counting)
        self.successes_a_card = _mean_successes(self._deck, 0)
        weights = self.keep_gain, agent.aid, agent.death_dread
        key = self._deck, self._counting, curses_count, weights
        outlays = _outlays.get(key, lambda: _Outlays(self.misses, *weights))
        self.outlay, self.usual_outlay = outlays.outlay, outlays.usual_outlay

    @property
    def survived_misses(self) -> list[float]:
        """As `misses`, for draws with no Curse card."""
        return _misses(tuple(entry for entry in self._deck if entry[0] != CURSE), *self._counting)

    def face_lead(self, card: CardRecord) -> float:
        """Return how many more successes an Action card shows than half the mean of the deck."""
        face = self._faces.get(card)
        return _mean_successes(((parse_face(face), 1),), 0) - self.successes_a_card / 2 if face else 0.0


class _Outlays:
    """The outlays for one deck and one agent, which the variants of a scenario share."""

    def __init__(self, misses: list[float], keep_gain: float, aid: float, death_dread: float) -> None:
        self.misses, self.keep_gain, self._aid, self._game = misses, keep_gain, aid, death_dread
        self.outlay, self.usual_outlay = (lru_cache(_OUTLAYS_KEPT)(one) for one in (self._outlay, self._usual_outlay))

    def _outlay(self, cost: int, need: int, locked: bool, stake: float, retry: bool, counting: int = 0) -> float:
        """Return the cards drawn plus the stake at risk; with `retry`, over all tries until one succeeds.

        Beyond the worth of the game it grows only slowly, since a party that pays so much has lost anyway.
        """
        first = (counting * NEEDS + min(max(need, 0), NEEDS - 1)) * DRAWS
        best, cost, game = _HOPELESS, min(cost, DRAWS - 1), self._game
        for draw in range(cost, cost + 1 if locked else DRAWS):
            if draw >= best + 1:
                break
            miss = self.misses[first + draw]
            attempt = draw - self.keep_gain * (draw > 0) + miss * stake
            best = min(best, (attempt + miss / _HOPELESS) / max(1 - miss, 1 / _HOPELESS**2) if retry else attempt)
        return best if best < game else round(game * (1 + math.log(best / game)), 6)

    def _usual_outlay(self, cost: int, need: int, locked: bool, stake: float, retry: bool, counting: int = 0) -> float:
        """Return the mean outlay over the help that a party may have. Each added success is `aid` times as likely."""
        shares = [self._aid**more for more in range(1 + _MOST_AID)]
        outlays = [self.outlay(cost, need - more, locked, stake, retry, counting) for more in range(1 + _MOST_AID)]
        return sum(share * outlay for share, outlay in zip(shares, outlays, strict=True)) / sum(shares)


_outlays = Latest[object, _Outlays](4)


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
