"""The decisions that come seldom: list what is legal, and take what scores best."""

from sim7c.agents.belongings import item_worth
from sim7c.agents.draws import held_worth
from sim7c.agents.options import offered_option_worth
from sim7c.agents.plan import FAR, Mind
from sim7c.agents.ways import distance
from sim7c.kernel.choices import PASS, Move, card_of, move_of, pick, seat_of, value_of
from sim7c.kernel.hands import limits_now
from sim7c.kernel.jit import kernel
from sim7c.kernel.legal import list_choices
from sim7c.kernel.state import Game, Step, Zone
from sim7c.kernel.taking import find_ward
from sim7c.tables.layout import BOTHS, CURSES, FACE_MASK, LEFTS, RIGHTS, STARS

_LASTING_LOSS = 1.0  # the least that a card of an item or the satchel is worth, so that the hand pays first


@kernel
def _face_worth(game: Game, card: int) -> float:
    """Successes, halves counted as such. A Curse card is better in the deck than in the pile."""
    face = game.tables.cards[card].face
    halves = (face >> LEFTS & FACE_MASK) + (face >> RIGHTS & FACE_MASK) + 2 * (face >> BOTHS & FACE_MASK)
    return (face >> STARS & FACE_MASK) + halves / 2 + 0.1 * (face >> CURSES)


@kernel
def _score(game: Game, mind: Mind, choice: int) -> float:
    """PASS scores 0."""
    step = game.step
    hero, appraisal = game.heroes[seat_of(choice)], mind.plan.appraisals[card_of(choice)]
    if step == Step.FACE:
        return appraisal.worth
    if step == Step.FETCH or step == Step.LEARN:
        return 0.1 + appraisal.in_hand + (step == Step.LEARN) * _face_worth(game, card_of(choice))
    if step == Step.GIVE:
        return 1.0 + (hero.bonuses < limits_now(game).bonus_hand)
    if step == Step.BANNER:
        gain = mind.plan.number_worth[value_of(choice)] - mind.plan.number_worth[game.task.subject]
        return max(gain, 0.1) if gain >= 0 else gain
    if step == Step.OPTION:
        return offered_option_worth(game, mind, value_of(choice))
    if step == Step.REPAIR:
        item = hero.items[value_of(choice)]
        tool = mind.plan.appraisals[item.cards[0]]
        lasts = tool.meal != 0 or game.tables.cards[item.cards[0]].keeps_durability
        return 0.0 if lasts else tool.per_use / item.durability
    if step == Step.SHIELD:
        price = game.tables.modifiers[game.lasting[find_ward(game, game.task.seat, 0)].modifier].price
        return 1 + game.heroes[game.task.seat].states - price * mind.plan.weights.card_price
    if step == Step.WEAR or move_of(choice) == Move.DROP:
        item = hero.items[value_of(choice)]
        return -item_worth(game, mind, item) / (item.durability if step == Step.WEAR else 1)
    if step == Step.CLEAR:
        return distance(game, mind, value_of(choice), mind.heading or game.heroes[mind.leader].site)
    if step == Step.PAY:
        return -held_worth(game, mind, card_of(choice)) - _LASTING_LOSS * (game.zone[card_of(choice)] != Zone.HAND)
    if step == Step.LIMIT:
        return -appraisal.in_hand
    return 1.0


@kernel
def best_to_restore(game: Game) -> int:
    """The card of the discard pile with the best face."""
    best, highest = 0, -1.0
    for index in range(game.pile.count):
        worth = _face_worth(game, game.pile.cards[index])
        best, highest = game.pile.cards[index] if worth > highest else best, max(highest, worth)
    return pick(0, best, 0)


@kernel
def best_choice(game: Game, mind: Mind) -> int:
    choices = mind.choices
    list_choices(game, choices)
    best, highest = PASS, -2 * FAR
    for index in range(choices.count):
        choice = choices.entries[index]
        score = 0.0 if choice == PASS else _score(game, mind, choice)
        if score > highest:
            best, highest = choice, score
    return best
