"""The rare decisions, which the agent makes by scoring every legal choice and taking the best."""

from sim7c.agents.belongings import durability_gain
from sim7c.agents.clocks import option_tick_cost
from sim7c.agents.draws import keyword_price
from sim7c.agents.paths import distance
from sim7c.agents.plan import HUGE_COST
from sim7c.agents.state import AgentState
from sim7c.agents.valuation import held_value, loss_of, pile_risk
from sim7c.compiler.jit import kernel
from sim7c.kernel.choices import PASS, MoveKind, card_of, move_of, pick, seat_of, value_of
from sim7c.kernel.conditions import holds
from sim7c.kernel.hands import limits_now
from sim7c.kernel.items import HIGHEST_DURABILITY
from sim7c.kernel.legal import list_choices
from sim7c.kernel.party import party_site
from sim7c.kernel.state import GameState, GameStep
from sim7c.kernel.taking import find_protection
from sim7c.tables.codes import Kind
from sim7c.tables.layout import BOTHS, CURSES, FACE_MASK, LEFTS, RIGHTS, STARS

# The value, in cards, of an option that clears an obstacle or moves the party as it intended.
_PASSAGE_VALUE = 30.0
# The value, in cards, of an option that moves the party when it did not intend to move.
_UNWANTED_MOVE_VALUE = -5.0


@kernel
def option_value(game: GameState, agent: AgentState, index: int, site: int, meant_to_travel: bool) -> float:
    """Return the value, in cards, of the option `index` of a `may` or `either` effect.

    If the option removes the card on which it is printed, that removal is not counted.
    """
    option = agent.plan.options[index]
    life = min(option.recovered, game.pile.count + option.discards) - option.discards
    worth = option.worth + life * agent.life_worth - pile_risk(game, agent, float(option.discards))
    worth -= option_tick_cost(game, agent, index) if option.ticks else 0.0
    if not option.until or not holds(game, option.until, game.present, site, game.present):
        worth += option.progress
    return worth + option.travels * (_PASSAGE_VALUE if meant_to_travel else _UNWANTED_MOVE_VALUE)


@kernel
def _offered_option_value(game: GameState, agent: AgentState, index: int) -> float:
    """Return the value of the option `index` that the game now offers, including any removal of its card."""
    act, card = game.act, game.task.card
    meant_to_travel = act.succeeded and (agent.plan.actions[act.action].wanted or agent.movers != 0)
    worth = option_value(game, agent, index, game.players[game.task.seat].site, meant_to_travel)
    removal = _PASSAGE_VALUE if game.tables.cards[card].kind == Kind.OBSTACLE else agent.plan.cards[card].removal
    return worth + removal * agent.plan.options[index].removes_this


@kernel
def _durability_gain(game: GameState, agent: AgentState, choice: int, change: int) -> float:
    """Return the value gained by changing the durability of the item named in `choice` by `change`."""
    return durability_gain(game, agent, agent.row, seat_of(choice), value_of(choice), change)


@kernel
def successes_of(face: int) -> float:
    """Return the stars on an Action card's packed face, with each half-star counted as 0.5."""
    halves = (face >> LEFTS & FACE_MASK) + (face >> RIGHTS & FACE_MASK) + 2 * (face >> BOTHS & FACE_MASK)
    return (face >> STARS & FACE_MASK) + halves / 2


@kernel
def _face_worth(game: GameState, card: int) -> float:
    """Return an Action card's successes, plus 0.1 for a Curse card, which is safer outside the discard pile."""
    face = game.tables.cards[card].face
    return successes_of(face) + 0.1 * (face >> CURSES)


@kernel
def _score(game: GameState, agent: AgentState, choice: int) -> float:
    """Return how much better `choice` is than passing, for the decision that the game is waiting for."""
    step, card = game.step, card_of(choice)
    if step == GameStep.FACE:
        return agent.plan.cards[card].met
    if step == GameStep.FETCH or step == GameStep.LEARN:
        return 0.1 + held_value(game, agent, card) + (step == GameStep.LEARN) * _face_worth(game, card)
    if step == GameStep.GIVE:
        return 1.0 + (game.players[seat_of(choice)].bonuses < limits_now(game).bonus_hand)
    if step == GameStep.BANNER:
        gain = agent.plan.number_worth[value_of(choice)] - agent.plan.number_worth[game.task.subject]
        return max(gain, 0.1) if gain >= 0 else gain
    if step == GameStep.OPTION:
        return _offered_option_value(game, agent, value_of(choice))
    if step == GameStep.REPAIR or step == GameStep.WEAR:
        return _durability_gain(game, agent, choice, 1 if step == GameStep.REPAIR else -1)
    if move_of(choice) == MoveKind.DROP:
        return _durability_gain(game, agent, choice, -HIGHEST_DURABILITY)
    if step == GameStep.SHIELD:
        seat, shield = game.task.seat, find_protection(game, game.task.seat, 0)
        effect = game.tables.modifiers[game.lasting[shield].modifier]
        price = effect.price * loss_of(game, agent, game.lasting_cards[shield])
        price = keyword_price(game, agent, seat, effect) if effect.paid_with else price
        return (1 + game.players[seat].states) * agent.life_worth - price
    if step == GameStep.CLEAR:
        return distance(game, agent, value_of(choice), agent.heading or party_site(game))
    return -loss_of(game, agent, card) if step == GameStep.PAY or step == GameStep.LIMIT else 1.0


@kernel
def best_to_restore(game: GameState) -> int:
    """Return the choice of the card in the discard pile that shows the most stars."""
    best, highest = 0, -1.0
    for index in range(game.pile.count):
        worth = _face_worth(game, game.pile.cards[index])
        best, highest = game.pile.cards[index] if worth > highest else best, max(highest, worth)
    return pick(0, best, 0)


@kernel
def best_choice(game: GameState, agent: AgentState) -> int:
    """Return the legal choice with the highest score, where passing scores 0."""
    choices = agent.choices
    list_choices(game, choices)
    best, highest = PASS, -2 * HUGE_COST
    for index in range(choices.count):
        choice = choices.entries[index]
        score = 0.0 if choice == PASS else _score(game, agent, choice)
        if score > highest:
            best, highest = choice, score
    return best
