"""Card counting: choosing how many cards to draw from the exact contents of a nearly empty deck.

A player who has seen all the other cards knows which are in the deck, but not their order. This module counts the
possible hands as odds/exact.py does, but only for small draws and needs. Cards are put in four groups by their
half-stars: none, left, right and both.
"""

from sim7c.agents.draw_costs import (
    BACKUP_PRICE,
    allows,
    attempt_cost,
    backup_successes,
    least_draw_of,
    need_at,
    scoring_rule_of,
    smallest_draw,
)
from sim7c.agents.plan import COUNTED_DRAWS, COUNTED_NEEDS, HUGE_COST, OUTLOOK_DECKS, OUTLOOK_STEPS, SEVEN_WORTHS
from sim7c.agents.state import AgentState, DrawCost
from sim7c.compiler.intrinsics import zero_row
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.stars import count_pairs
from sim7c.kernel.state import GameState, Pile, Zone
from sim7c.tables.layout import BOTHS, CURSES, FACE_MASK, LEFTS, RIGHTS, SEVENS, STARS

# The size of one table of hand counts, which is indexed by [cards, successes].
_TABLE_SIZE = COUNTED_DRAWS * COUNTED_NEEDS
# The tables of hand counts: cards with no half-star, a left one, a right one or both, and the last three combined.
_PLAIN, _LEFT, _RIGHT, _BOTH, _PAIRED = 0, 1, 2, 3, 4
_HOPELESS = 1 - 1e-9
# A small penalty on failure, so that the safer of two draws with equal chances of winning is chosen.
_FAILURE_TIEBREAK = 0.01


@kernel
def _whole_stars(faces: int, scoring_rule: int) -> int:
    """Return the successes that some cards show, not counting half-stars. `faces` packs their symbols in an integer.

    `scoring_rule` encodes how many successes a lucky seven is worth, and whether Curse cards count as stars.
    """
    lucky = scoring_rule % SEVEN_WORTHS * (faces >> SEVENS & FACE_MASK) + scoring_rule // SEVEN_WORTHS * (
        faces >> CURSES
    )
    return (faces >> STARS & FACE_MASK) + lucky


@kernel
def _count_hands_by_group(
    game: GameState, agent: AgentState, pile: Pile, scoring_rule: int, max_draw: int, max_need: int
) -> None:
    """Count the possible draws from `pile`, indexed by [cards drawn, whole stars shown], in `agent.count.hands`.

    There are four tables: for the cards with no half-star, with a left one, with a right one, and with both. Curse
    cards in the discard pile are left out, since drawing one is fatal.
    """
    count = agent.count
    zero_row(count.hands, (_PAIRED + 1) * _TABLE_SIZE)
    for group in range(_PAIRED):
        count.hands[group * _TABLE_SIZE] = 1.0
        count.sizes[group] = 0
    for index in range(pile.count):
        card = pile.cards[index]
        face = game.tables.cards[card].face
        if face >> CURSES and game.zone[card] == Zone.PILE:
            continue
        group = (face >> LEFTS & 1) * _LEFT + (face >> RIGHTS & 1) * _RIGHT + (face >> BOTHS & 1) * _BOTH
        stars = _whole_stars(face, scoring_rule)
        size = count.sizes[group] = min(count.sizes[group] + 1, max_draw)
        while size and stars < max_need:
            size -= 1
            row = group * _TABLE_SIZE + size * COUNTED_NEEDS
            for have in range(max_need - stars):
                count.hands[row + COUNTED_NEEDS + have + stars] += count.hands[row + have]


@kernel
def _pair_halves(game: GameState, agent: AgentState, shown: int, max_draw: int, max_need: int) -> None:
    """Combine the hand counts of the three groups of cards with half-stars, scoring each pair as a success.

    `shown` holds the packed faces of the cards that are already drawn, whose half-stars can pair too.
    """
    count = agent.count
    lefts, rights, boths = shown >> LEFTS & FACE_MASK, shown >> RIGHTS & FACE_MASK, shown >> BOTHS & FACE_MASK
    for both in range(count.sizes[_BOTH] + 1):
        for left in range(min(count.sizes[_LEFT], max_draw - both) + 1):
            for right in range(min(count.sizes[_RIGHT], max_draw - both - left) + 1):
                pairs = count_pairs(lefts + left, rights + right, boths + both, game.tables.rules.single_halves)
                into = _PAIRED * _TABLE_SIZE + (both + left + right) * COUNTED_NEEDS + pairs
                for first in range(max_need - pairs):
                    for second in range(max_need - pairs - first):
                        ways = count.hands[_BOTH * _TABLE_SIZE + both * COUNTED_NEEDS + first]
                        ways *= count.hands[_LEFT * _TABLE_SIZE + left * COUNTED_NEEDS + second]
                        for third in range(max_need - pairs - first - second):
                            rest = count.hands[_RIGHT * _TABLE_SIZE + right * COUNTED_NEEDS + third]
                            count.hands[into + first + second + third] += ways * rest


@kernel
def _fill_misses(agent: AgentState, cards: int, before: int, stars: int, max_draw: int, max_need: int) -> None:
    """Store the chance to fail in `agent.count.misses`, for each need and each draw of up to `max_draw` cards.

    The draw is from a pile of `cards` cards. It follows `before` cards that were already drawn and show `stars` whole
    stars.
    """
    count = agent.count
    hands = 1.0
    for size in range(max_draw + 1):
        short = 0.0
        for need in range(max_need + 1):
            count.misses[(before + size) * (COUNTED_NEEDS + 1) + need] = short / hands if hands > 0 else 1.0
            for plain in range(min(size, count.sizes[_PLAIN]) + 1 if need < max_need else 0):
                for have in range(need - stars + 1):
                    paired = count.hands[_PAIRED * _TABLE_SIZE + (size - plain) * COUNTED_NEEDS + need - stars - have]
                    short += paired * count.hands[plain * COUNTED_NEEDS + have]
        hands = hands * (cards - size) / (size + 1)


@kernel
def _curses_in(game: GameState, pile: Pile) -> int:
    curses = 0
    for index in range(pile.count):
        curses += game.tables.cards[pile.cards[index]].face >> CURSES
    return curses


@kernel
def _count_cards(game: GameState, agent: AgentState, scoring_rule: int, max_draw: int, max_need: int) -> None:
    """Compute in `agent.count` the exact chance to fail for every draw and need up to `max_draw` and `max_need`.

    For a draw that runs into the discard pile, the chance assumes that no Curse card is drawn from that pile.
    """
    count, deck = agent.count, game.deck
    count.action, count.scoring_rule, count.max_draw, count.max_need = game.actions, scoring_rule, max_draw, max_need
    _count_hands_by_group(game, agent, deck, scoring_rule, min(max_draw, deck.count), max_need)
    _pair_halves(game, agent, 0, min(max_draw, deck.count), max_need)
    _fill_misses(agent, deck.count, 0, 0, min(max_draw, deck.count), max_need)
    count.curses = _curses_in(game, game.pile)
    if max_draw > deck.count:
        shown = 0
        for index in range(deck.count):
            shown += game.tables.cards[deck.cards[index]].face
        _count_hands_by_group(game, agent, game.pile, scoring_rule, max_draw - deck.count, max_need)
        _pair_halves(game, agent, shown, max_draw - deck.count, max_need)
        stars = _whole_stars(shown, scoring_rule)
        _fill_misses(agent, game.pile.count - count.curses, deck.count, stars, max_draw - deck.count, max_need)


@kernel
def _counted_miss_chance(agent: AgentState, draw: int, need: int) -> float:
    """Return the counted chance that `draw` cards show fewer than `need` successes."""
    return agent.count.misses[draw * (COUNTED_NEEDS + 1) + max(0, min(need, agent.count.max_need))]


@kernel
def _planned_win_chance(agent: AgentState, missing: int, deck: int) -> float:
    """Return the precomputed chance to win when the curse's final action must succeed `missing` more times.

    `deck` is the number of cards left in the Action Deck.
    """
    row = (agent.curse - 1) * OUTLOOK_STEPS + min(missing, OUTLOOK_STEPS - 1)
    return agent.plan.outlooks[row * OUTLOOK_DECKS + max(0, min(deck, OUTLOOK_DECKS - 1))]


@kernel
def _win_chance_after(game: GameState, agent: AgentState, draw: int, miss: float) -> float:
    """Return the chance to win the game after surviving a draw of `draw` cards for the last goal.

    `miss` is the chance that the draw fails.
    """
    ending = agent.plan.endings[agent.curse - 1]
    deck, cards = max(0, game.deck.count - draw), game.deck.count + game.pile.count
    curses = agent.count.curses + _curses_in(game, game.deck)
    again = _planned_win_chance(agent, agent.successes_left + ending.setback, deck - ending.discarded)
    # Value a retry less if a deadline is near, because there may be no time for it.
    again /= 1 + max(0.0, agent.tick_stake) / agent.plan.weights.death_dread
    for beyond in range(min(ending.discarded - deck, cards)):
        again *= max(0, cards - curses - beyond) / (cards - beyond)
    return (1 - miss) * _planned_win_chance(agent, agent.successes_left - 1, deck + ending.recovered) + miss * again


@rare
def counted_draw(game: GameState, agent: AgentState, terms: int, usual: DrawCost) -> DrawCost:
    """Return the best number of cards to draw and its expected cost, given the exact cards left in the deck.

    `terms` holds the attempt's required successes, minimum draw and bonuses, packed into one integer. `usual` is the
    best draw by the odds of a full deck. It is returned unchanged if the draw or the need is too large to count.
    """
    known, count, weights = agent.plan.actions[game.act.action], agent.count, agent.plan.weights
    max_draw = min(usual.draw + 3, game.deck.count + game.pile.count)
    max_need = need_at(terms, smallest_draw(game, terms)) + known.tier
    if max_draw >= COUNTED_DRAWS or not 0 < max_need <= COUNTED_NEEDS or max_draw < least_draw_of(terms):
        return usual
    counted = count.action == game.actions and count.scoring_rule == scoring_rule_of(terms)
    if not counted or count.max_draw < max_draw or count.max_need < max_need:
        _count_cards(game, agent, scoring_rule_of(terms), max_draw, max_need)
    mortal = game.revivals >= game.tables.rules.revivals
    decides_game = mortal and agent.successes_left > 0 and game.act.action == agent.last_goal
    best, alive = HUGE_COST, 1.0
    for draw in range(max_draw + 1):
        beyond = draw - 1 - game.deck.count
        if beyond >= 0 and mortal:
            alive *= max(0, game.pile.count - count.curses - beyond) / (game.pile.count - beyond)
        if not allows(game, terms, draw):
            continue
        need = need_at(terms, draw)
        short, miss = (
            _counted_miss_chance(agent, draw, need),
            _counted_miss_chance(agent, draw, need - backup_successes(terms)),
        )
        if decides_game and not known.tier:
            expected_cost = (
                weights.death_dread * (1 - alive * _win_chance_after(game, agent, draw, miss))
                + _FAILURE_TIEBREAK * miss
            )
            expected_cost += _FAILURE_TIEBREAK * (short - miss) * BACKUP_PRICE
        else:
            expected_cost = attempt_cost(
                agent, terms, draw, short, miss, _counted_miss_chance(agent, draw, need + known.tier)
            )
            expected_cost += miss * known.retry * usual.expected_cost + weights.death_dread * (1 - alive)
        if expected_cost < best and (miss < _HOPELESS or not known.retry):
            best, count.best.draw = expected_cost, draw
    count.best.expected_cost = best
    return count.best if best < HUGE_COST else usual
