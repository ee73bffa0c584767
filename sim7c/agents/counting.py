"""Counting cards: the exact odds of the deck that is left, and what a draw is worth when life is short.

A player can know which cards are in the deck, having seen all the others, but not which comes next. Hands are
counted as in odds/exact.py, though only as far as the few cards and successes that a decision can hang on.
"""

from sim7c.agents.draw_costs import (
    allows,
    attempt_cost,
    backup_of,
    backup_price,
    counting_of,
    first_draw,
    least_of,
    need_at,
)
from sim7c.agents.plan import COUNTED_DRAWS, COUNTED_NEEDS, FAR, OUTLOOK_DECKS, OUTLOOK_STEPS, SEVEN_WORTHS
from sim7c.agents.state import AgentState, DrawCost
from sim7c.compiler.intrinsics import zero_row
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.stars import count_pairs
from sim7c.kernel.state import GameState, Pile, Zone
from sim7c.tables.layout import BOTHS, CURSES, FACE_MASK, LEFTS, RIGHTS, SEVENS, STARS

_TABLE = COUNTED_DRAWS * COUNTED_NEEDS  # [cards, successes]
_PLAIN, _LEFT, _RIGHT, _BOTH, _PAIRED = 0, 1, 2, 3, 4  # tables: one for each sort of card, and one for all halves
_HOPELESS = 1 - 1e-9
_HASTE = 0.01  # of two draws with the same prospects, the surer is taken


@kernel
def _whole_stars(faces: int, counting: int) -> int:
    """Return the successes that faces show without their halves; see `draw_costs.counting_of`."""
    lucky = counting % SEVEN_WORTHS * (faces >> SEVENS & FACE_MASK) + counting // SEVEN_WORTHS * (faces >> CURSES)
    return (faces >> STARS & FACE_MASK) + lucky


@kernel
def _sort_cards(game: GameState, agent: AgentState, pile: Pile, counting: int, most: int, needs: int) -> None:
    """Count the hands of each sort by size and whole stars. Curse cards from the discard pile make no hand."""
    count = agent.count
    zero_row(count.hands, (_PAIRED + 1) * _TABLE)
    for sort in range(_PAIRED):
        count.hands[sort * _TABLE] = 1.0
        count.sizes[sort] = 0
    for index in range(pile.count):
        card = pile.cards[index]
        face = game.tables.cards[card].face
        if face >> CURSES and game.zone[card] == Zone.PILE:
            continue
        sort = (face >> LEFTS & 1) * _LEFT + (face >> RIGHTS & 1) * _RIGHT + (face >> BOTHS & 1) * _BOTH
        stars = _whole_stars(face, counting)
        size = count.sizes[sort] = min(count.sizes[sort] + 1, most)
        while size and stars < needs:
            size -= 1
            row = sort * _TABLE + size * COUNTED_NEEDS
            for have in range(needs - stars):
                count.hands[row + COUNTED_NEEDS + have + stars] += count.hands[row + have]


@kernel
def _pair_halves(game: GameState, agent: AgentState, shown: int, most: int, needs: int) -> None:
    """Join the three sorts that have halves, beside the faces already shown."""
    count = agent.count
    lefts, rights, boths = shown >> LEFTS & FACE_MASK, shown >> RIGHTS & FACE_MASK, shown >> BOTHS & FACE_MASK
    for both in range(count.sizes[_BOTH] + 1):
        for left in range(min(count.sizes[_LEFT], most - both) + 1):
            for right in range(min(count.sizes[_RIGHT], most - both - left) + 1):
                pairs = count_pairs(lefts + left, rights + right, boths + both, game.tables.rules.single_halves)
                into = _PAIRED * _TABLE + (both + left + right) * COUNTED_NEEDS + pairs
                for first in range(needs - pairs):
                    for second in range(needs - pairs - first):
                        ways = count.hands[_BOTH * _TABLE + both * COUNTED_NEEDS + first]
                        ways *= count.hands[_LEFT * _TABLE + left * COUNTED_NEEDS + second]
                        for third in range(needs - pairs - first - second):
                            rest = count.hands[_RIGHT * _TABLE + right * COUNTED_NEEDS + third]
                            count.hands[into + first + second + third] += ways * rest


@kernel
def _fill_misses(agent: AgentState, cards: int, before: int, stars: int, most: int, needs: int) -> None:
    """Fill in the chances to fall short with `before` cards, which show `stars`, and up to `most` more of `cards`."""
    count = agent.count
    hands = 1.0
    for size in range(most + 1):
        short = 0.0
        for need in range(needs + 1):
            count.misses[(before + size) * (COUNTED_NEEDS + 1) + need] = short / hands if hands > 0 else 1.0
            for plain in range(min(size, count.sizes[_PLAIN]) + 1 if need < needs else 0):
                for have in range(need - stars + 1):
                    paired = count.hands[_PAIRED * _TABLE + (size - plain) * COUNTED_NEEDS + need - stars - have]
                    short += paired * count.hands[plain * COUNTED_NEEDS + have]
        hands = hands * (cards - size) / (size + 1)


@kernel
def _curses_in(game: GameState, pile: Pile) -> int:
    curses = 0
    for index in range(pile.count):
        curses += game.tables.cards[pile.cards[index]].face >> CURSES
    return curses


@kernel
def _count(game: GameState, agent: AgentState, counting: int, most: int, needs: int) -> None:
    """Fill `agent.count` for draws of up to `most` cards. Past the deck, a miss is that of a draw that is survived."""
    count, deck = agent.count, game.deck
    count.action, count.counting, count.most, count.needs = game.actions, counting, most, needs
    _sort_cards(game, agent, deck, counting, min(most, deck.count), needs)
    _pair_halves(game, agent, 0, min(most, deck.count), needs)
    _fill_misses(agent, deck.count, 0, 0, min(most, deck.count), needs)
    count.curses = _curses_in(game, game.pile)
    if most > deck.count:
        shown = 0
        for index in range(deck.count):
            shown += game.tables.cards[deck.cards[index]].face
        _sort_cards(game, agent, game.pile, counting, most - deck.count, needs)
        _pair_halves(game, agent, shown, most - deck.count, needs)
        stars = _whole_stars(shown, counting)
        _fill_misses(agent, game.pile.count - count.curses, deck.count, stars, most - deck.count, needs)


@kernel
def _miss(agent: AgentState, draw: int, need: int) -> float:
    return agent.count.misses[draw * (COUNTED_NEEDS + 1) + max(0, min(need, agent.count.needs))]


@kernel
def _outlook(agent: AgentState, missing: int, deck: int) -> float:
    row = (agent.curse - 1) * OUTLOOK_STEPS + min(missing, OUTLOOK_STEPS - 1)
    return agent.plan.outlooks[row * OUTLOOK_DECKS + max(0, min(deck, OUTLOOK_DECKS - 1))]


@kernel
def _ending(game: GameState, agent: AgentState, draw: int, miss: float) -> float:
    """Return the chance to win after this draw is survived, when only successes of this action are missing."""
    ending = agent.plan.endings[agent.curse - 1]
    deck, cards = max(0, game.deck.count - draw), game.deck.count + game.pile.count
    curses = agent.count.curses + _curses_in(game, game.deck)
    again = _outlook(agent, agent.successes_left + ending.setback, deck - ending.discarded)
    for beyond in range(min(ending.discarded - deck, cards)):
        again *= max(0, cards - curses - beyond) / (cards - beyond)
    return (1 - miss) * _outlook(agent, agent.successes_left - 1, deck + ending.recovered) + miss * again


@rare
def counted_draw(game: GameState, agent: AgentState, terms: int, usual: DrawCost) -> DrawCost:
    """Return the best draw by the odds of the cards that are left; or the `usual` one, if it is too large to count."""
    known, count, weights = agent.plan.actions[game.act.action], agent.count, agent.plan.weights
    most = min(usual.draw + 3, game.deck.count + game.pile.count)
    needs = need_at(terms, first_draw(game, terms)) + known.tier
    if most >= COUNTED_DRAWS or not 0 < needs <= COUNTED_NEEDS or most < least_of(terms):
        return usual
    counted = count.action == game.actions and count.counting == counting_of(terms)
    if not counted or count.most < most or count.needs < needs:
        _count(game, agent, counting_of(terms), most, needs)
    mortal = game.revivals >= game.tables.rules.revivals
    ending = mortal and agent.successes_left > 0 and game.act.action == agent.last_goal
    best, alive = FAR, 1.0
    for draw in range(most + 1):
        beyond = draw - 1 - game.deck.count
        if beyond >= 0 and mortal:
            alive *= max(0, game.pile.count - count.curses - beyond) / (game.pile.count - beyond)
        if not allows(game, terms, draw):
            continue
        need = need_at(terms, draw)
        short, miss = _miss(agent, draw, need), _miss(agent, draw, need - backup_of(terms))
        if ending and not known.tier:
            outlay = weights.death_dread * (1 - alive * _ending(game, agent, draw, miss)) + _HASTE * miss
            outlay += _HASTE * (short - miss) * backup_price(terms)
        else:
            outlay = attempt_cost(agent, terms, draw, short, miss, _miss(agent, draw, need + known.tier))
            outlay += miss * known.retry * usual.outlay + weights.death_dread * (1 - alive)
        if outlay < best and (miss < _HOPELESS or not known.retry):
            best, count.best.draw = outlay, draw
    count.best.outlay = best
    return count.best if best < FAR else usual
