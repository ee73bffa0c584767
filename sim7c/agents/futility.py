"""Deciding whether an action can still achieve anything, so that the agent does not repeat it for nothing.

The search follows the action's effects through the conditions that hold now and the cards that are left. An "op" is one
instruction of the compiled effects.
"""

from sim7c.agents.draw_costs import miss_chance
from sim7c.agents.plan import DRAWS, HUGE_COST, SEVEN_WORTHS
from sim7c.agents.rankings import option_value
from sim7c.agents.state import SEARCH_SLOTS, AgentState
from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import kernel, rare
from sim7c.content.language.verbs import Trait
from sim7c.kernel.banners import add_up_banners
from sim7c.kernel.cards import held_numbered, is_held
from sim7c.kernel.conditions import holds, measure
from sim7c.kernel.effects import has_worn_item
from sim7c.kernel.lists import append, contains
from sim7c.kernel.options import is_affordable
from sim7c.kernel.state import GameState, Zone
from sim7c.tables.bytecode import opcodes_with
from sim7c.tables.codes import Kind, Verb
from sim7c.tables.layout import CURSE_IS_STAR, OpRecord

_HELPING = sum(1 << opcode for opcode in opcodes_with(Trait.HELPS))
_BRINGING = sum(1 << opcode for opcode in opcodes_with(Trait.BRINGS))


@kernel
def all_banished(game: GameState, first_card: int, end_card: int) -> bool:
    """Return whether the cards from `first_card` up to `end_card` are all banished. An empty range gives False."""
    for card in range(first_card, end_card):
        if game.zone[card] != Zone.BANISHED:
            return False
    return first_card < end_card


@kernel
def _visit(agent: AgentState, op: int) -> None:
    """Add the effect instruction `op` to the list of those to examine, unless it is listed or the list is full."""
    if op and not contains(agent.ops, op):
        append(agent.ops, op, SEARCH_SLOTS)


@kernel
def _number_helps(game: GameState, agent: AgentState, number: int) -> bool:
    """Return whether a card with this number can still be taken and is useful in itself.

    The effects of the other available cards with the number are added to the list of effects to examine.
    """
    for card in range(game.tables.numbers[number].first_card, game.tables.numbers[number].end_card):
        printed = game.tables.cards[card]
        if printed.kind == Kind.STATE or (game.zone[card] != Zone.STOCK and game.zone[card] != Zone.PAST):
            continue
        is_passive = printed.kind == Kind.TEMPORARY or printed.kind == Kind.PERMANENT or printed.kind == Kind.CURSE
        if not is_passive or printed.first_modifier < printed.end_modifier or printed.resources:
            return True
        _visit(agent, printed.on_reveal)
        for action in range(printed.first_action, printed.end_action):
            if not (game.tables.actions[action].once and game.wins[action]):
                _visit(agent, game.tables.actions[action].success)
    return False


@kernel
def _taking_helps(game: GameState, agent: AgentState, op: OpRecord, seats: int) -> bool:
    """Return whether an effect that takes a numbered card can bring a useful one.

    This includes the other cards to which banners on the party's held cards could redirect it.
    """
    index = op.amount if op.verb == Verb.BANNER else 0
    if op.verb == Verb.BANNER_EACH:
        index = add_up_banners(game, op.amount, seats)
    while game.tables.banners[index].number:
        entry = game.tables.banners[index]
        within_reach = is_held(game, entry.card, seats) if entry.card else game.last_added[entry.value] != 0
        if within_reach and _number_helps(game, agent, entry.number):
            return True
        index += 1
    return _number_helps(game, agent, op.subject)


@kernel
def _effect_helps(game: GameState, agent: AgentState, op: OpRecord, seats: int) -> bool:
    """Return whether the single effect `op` would do the party any good now."""
    if _BRINGING >> op.verb & 1:
        return _taking_helps(game, agent, op, seats)
    if op.verb == Verb.LIFT:
        return op.subject & ~game.lifted != 0
    if op.verb == Verb.REPAIR:
        return has_worn_item(game, seats)
    if op.verb == Verb.RETURN or op.verb == Verb.GIVE_UP:
        return game.tables.cards[held_numbered(game, op.subject, seats)].kind == Kind.STATE
    return _HELPING >> op.verb & 1 != 0 and op.amount > 0


@kernel
def _option_taken(game: GameState, agent: AgentState, op: OpRecord, site: int, seats: int) -> int:
    """Return the option of a `may` or `either` effect that the agent would choose now, or 0.

    An option that discards cards from the hand counts as affordable unless the deck is empty, because the party could
    draw and keep a card to pay with.
    """
    best, highest = 0, 0.0 if op.verb == Verb.MAY else -HUGE_COST
    for option in range(op.amount, op.amount + op.subject):
        worth = option_value(game, agent, option, site, True)
        in_sight = agent.plan.options[option].from_hand and game.deck.count > 0
        if worth > highest and (in_sight or is_affordable(game, option, seats, lowest_bit(seats))):
            best, highest = option, worth
    return best


@kernel
def _visit_inner(game: GameState, agent: AgentState, op: OpRecord, site: int, seats: int) -> None:
    """Add the effects that a control instruction, such as `if` or `may`, could run to the list to examine.

    If a condition depends on the result of the draw, both of its branches are added.
    """
    if op.verb == Verb.MAY or op.verb == Verb.EITHER:
        _visit(agent, game.tables.options[_option_taken(game, agent, op, site, seats)])
    elif op.verb == Verb.PER:
        units = game.tables.conditions[op.subject]
        _visit(agent, op.amount if units.unforeseen or measure(game, units, seats, site, seats) else 0)
    elif op.verb == Verb.IF and not game.tables.conditions[op.subject].unforeseen:
        _visit(agent, op.then if holds(game, op.subject, seats, site, seats) else op.otherwise)
        return
    _visit(agent, op.then)
    _visit(agent, op.otherwise)


@kernel
def _effects_help(game: GameState, agent: AgentState, first_op: int, site: int) -> bool:
    """Return whether the effects that start at `first_op` could help the party. Too long a search gives True."""
    agent.ops.count = 0
    _visit(agent, first_op)
    index = 0
    while index < agent.ops.count:
        op = game.tables.ops[agent.ops.entries[index]]
        index += 1
        if op.verb < Verb.COUNT:
            _visit_inner(game, agent, op, site, game.present)
        elif _effect_helps(game, agent, op, game.present):
            return True
        else:
            _visit(agent, op.then)
    return agent.ops.count == SEARCH_SLOTS


@kernel
def can_still_help(game: GameState, agent: AgentState, action: int, site: int) -> bool:
    """Return whether succeeding at an action at `site` could still do the party any good; True if in doubt."""
    printed = game.tables.actions[action]
    untried = agent.plan.weights.first_time and not game.wins[action]
    if untried or printed.type_bit & game.triggering or agent.plan.actions[action].opens:
        return True
    return _effects_help(game, agent, printed.success, site)


@rare
def _can_succeed(game: GameState, agent: AgentState, action: int) -> bool:
    """Return whether any draw could meet an action's need, if every lasting effect in play helped."""
    printed = game.tables.actions[action]
    need, draw, scoring_rule = printed.need, printed.cost if printed.locked else DRAWS - 1, 0
    for index in range(game.lasting_count):
        if (game.early_types[index] | game.late_types[index]) & printed.type_bit:
            effect = game.tables.modifiers[game.lasting[index].modifier]
            if effect.redraw or effect.curse_rules & CURSE_IS_STAR:
                return True
            need -= max(0, effect.successes) + effect.sevens
            draw += effect.more
            scoring_rule = SEVEN_WORTHS - 1 if effect.seven_worth else scoring_rule
    return miss_chance(agent, scoring_rule, need, draw) < 1


@kernel
def is_futile(game: GameState, agent: AgentState, action: int, site: int) -> bool:
    """Return whether an action has been tried before and another try could achieve nothing."""
    if game.tries[action] > game.wins[action] and not _can_succeed(game, agent, action):
        return not _effects_help(game, agent, game.tables.actions[action].failure, site)
    return game.wins[action] > 0 and not can_still_help(game, agent, action, site)
