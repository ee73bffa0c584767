"""The decisions that come seldom: list what is legal, and take what scores best."""

from sim7c.agents.belongings import item_worth
from sim7c.agents.draws import held_worth
from sim7c.agents.options import offered_option_worth
from sim7c.agents.plan import FAR, AgentState
from sim7c.agents.ways import distance
from sim7c.compiler.jit import kernel
from sim7c.kernel.choices import PASS, Move, card_of, move_of, pick, seat_of, value_of
from sim7c.kernel.hands import limits_now
from sim7c.kernel.legal import list_choices
from sim7c.kernel.state import Game, Step, Zone
from sim7c.kernel.taking import find_protection
from sim7c.tables.layout import BOTHS, CURSES, FACE_MASK, LEFTS, RIGHTS, STARS

_LASTING_LOSS = 1.0  # the least that a card of an item or the satchel is worth, so that the hand pays first


@kernel
def _face_worth(game: Game, card: int) -> float:
    """Successes, halves counted as such. A Curse card is better in the deck than in the pile."""
    face = game.tables.cards[card].face
    halves = (face >> LEFTS & FACE_MASK) + (face >> RIGHTS & FACE_MASK) + 2 * (face >> BOTHS & FACE_MASK)
    return (face >> STARS & FACE_MASK) + halves / 2 + 0.1 * (face >> CURSES)


@kernel
def _score(game: Game, agent: AgentState, choice: int) -> float:
    """PASS scores 0."""
    step = game.step
    player, appraisal = game.players[seat_of(choice)], agent.plan.appraisals[card_of(choice)]
    if step == Step.FACE:
        return appraisal.worth
    if step == Step.FETCH or step == Step.LEARN:
        return 0.1 + appraisal.in_hand + (step == Step.LEARN) * _face_worth(game, card_of(choice))
    if step == Step.GIVE:
        return 1.0 + (player.bonuses < limits_now(game).bonus_hand)
    if step == Step.BANNER:
        gain = agent.plan.number_worth[value_of(choice)] - agent.plan.number_worth[game.task.subject]
        return max(gain, 0.1) if gain >= 0 else gain
    if step == Step.OPTION:
        return offered_option_worth(game, agent, value_of(choice))
    if step == Step.REPAIR:
        item = player.items[value_of(choice)]
        tool = agent.plan.appraisals[item.cards[0]]
        lasts = tool.meal != 0 or game.tables.cards[item.cards[0]].keeps_durability
        return 0.0 if lasts else tool.per_use / item.durability
    if step == Step.SHIELD:
        price = game.tables.modifiers[game.lasting[find_protection(game, game.task.seat, 0)].modifier].price
        return 1 + game.players[game.task.seat].states - price * agent.plan.weights.card_price
    if step == Step.WEAR or move_of(choice) == Move.DROP:
        item = player.items[value_of(choice)]
        return -item_worth(game, agent, item) / (item.durability if step == Step.WEAR else 1)
    if step == Step.CLEAR:
        return distance(game, agent, value_of(choice), agent.heading or game.players[agent.leader].site)
    if step == Step.PAY:
        return -held_worth(game, agent, card_of(choice)) - _LASTING_LOSS * (game.zone[card_of(choice)] != Zone.HAND)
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
def best_choice(game: Game, agent: AgentState) -> int:
    choices = agent.choices
    list_choices(game, choices)
    best, highest = PASS, -2 * FAR
    for index in range(choices.count):
        choice = choices.entries[index]
        score = 0.0 if choice == PASS else _score(game, agent, choice)
        if score > highest:
            best, highest = choice, score
    return best
