"""The one policy: each decision, handed to the part that makes it."""

from sim7c import limits
from sim7c.agents.actors import with_suitable_actor
from sim7c.agents.belongings import choose_keep, choose_place, curse_to_keep, least_skill
from sim7c.agents.chance import any_choice
from sim7c.agents.draws import choose_boost, choose_draw, choose_use
from sim7c.agents.helpers import choose_helpers
from sim7c.agents.plan import Mind, Purpose
from sim7c.agents.rankings import best_choice, best_to_restore
from sim7c.agents.treachery import attempt_murder, consent, waste_cards
from sim7c.agents.turns import answer_event, choose_action
from sim7c.kernel.access import can_aim
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.hands import skill_limit
from sim7c.kernel.jit import inlined, kernel, rare
from sim7c.kernel.machine import unlikely, wipe_base, wipe_row
from sim7c.kernel.rng import Stream, stream_key
from sim7c.kernel.state import Game, Step
from sim7c.tables.layout import CURSE_IS_KEPT

_NO_HORIZON = 1 << 30


@kernel
def clear_mind(game: Game, mind: Mind, seed: int, number: int) -> None:
    wipe_base(mind)
    wipe_row(mind.progress, limits.CURSES)
    wipe_row(mind.hand_seen, limits.PLAYERS)
    wipe_row(mind.visited, game.tables.site_count)
    for purpose in range(1 + Purpose.CRAFT):
        mind.shelves[purpose].count = 0
    mind.aid.type_bit = mind.count.action = 0
    wipe_row(mind.credited, game.tables.action_count)
    mind.horizon = _NO_HORIZON
    mind.key = stream_key(seed, number, Stream.AGENT)


@rare
def _wander(game: Game, mind: Mind) -> int:
    """For want of a way on."""
    mind.movers = mind.target = mind.heading = mind.goal_action = 0
    return any_choice(game, mind)


@rare
def _choose_seldom(game: Game, mind: Mind) -> int:
    if game.step == Step.MASTERY:
        return pick(0, game.revealed[0], 0)
    if game.step == Step.RESTORE:
        return best_to_restore(game)
    if game.step == Step.BOOST:
        return choose_boost(game, mind)
    return consent(game, mind) if game.step == Step.CONSENT else best_choice(game, mind)


@inlined
def _choose_at_rest(game: Game, mind: Mind) -> int:
    """The next action, or the answer to a pending card."""
    if game.pending_count:
        choice = answer_event(game, mind)
    else:
        choice = attempt_murder(game, mind) if game.tables.rules.fates else PASS
        choice = choice or choose_action(game, mind)
    if unlikely((game.forbidden != 0) | mind.plan.tests_characters):
        choice = with_suitable_actor(game, mind, choice)
    return choice if choice or game.pending_count else _wander(game, mind)


@inlined
def choose(game: Game, mind: Mind, step: int) -> int:
    """A legal choice at the decision that is due, which is `step`; CONSENT may stand for any that comes seldom."""
    if mind.plan.weights.random:
        return any_choice(game, mind)
    if step == Step.ACTION:
        return _choose_at_rest(game, mind)
    if step == Step.TARGET:
        aimed = mind.target and can_aim(game, game.act.action, game.act.seat, mind.target)
        return pick(0, 0, mind.target) if aimed else any_choice(game, mind)
    if step == Step.HELP:
        return pick(0, 0, choose_helpers(game, mind))
    if step == Step.USE:
        return choose_use(game, mind)
    if step == Step.DRAW:
        draw = choose_draw(game, mind)
        return pick(0, 0, waste_cards(game, mind, draw) if game.tables.rules.fates else draw)
    if step == Step.KEEP:
        curse = curse_to_keep(game, mind) if unlikely(game.act.aid.curse_rules & CURSE_IS_KEPT != 0) else PASS
        return curse or choose_keep(game, mind)
    if step == Step.PLACE:
        return choose_place(game, mind)
    if step == Step.LIMIT and game.heroes[game.chooser].skills > skill_limit(game, game.heroes[game.chooser]):
        return pick(0, least_skill(game, mind, game.chooser), 0)
    return _choose_seldom(game, mind)
