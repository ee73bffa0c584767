"""The loop that joins the kernel and the policy."""

from sim7c.agents.plan import Mind
from sim7c.agents.policy import choose
from sim7c.kernel.choices import CONCEDE
from sim7c.kernel.game import answer, take_step
from sim7c.kernel.jit import inlined, kernel, rare
from sim7c.kernel.legal import list_choices
from sim7c.kernel.log import Event, note
from sim7c.kernel.machine import unlikely
from sim7c.kernel.state import Game, Step

_AFTERMATH = sum(1 << step for step in (Step.PLACE, Step.LIMIT, Step.CONSEQUENCE, Step.CLOSE, Step.NEXT))


@kernel
def _note_choice(game: Game, mind: Mind, choice: int) -> None:
    legal = choice == CONCEDE and mind.choices.count == 0
    for index in range(mind.choices.count):
        legal |= mind.choices.entries[index] == choice
    note(game, Event.CHOICE, game.step, game.chooser, int(legal), mind.choices.count)


@rare
def _halts(game: Game, mind: Mind, choice: int) -> bool:
    """Log a choice; or, if it is the caller's to make, leave the loop with the legal ones listed."""
    list_choices(game, mind.choices)
    if not game.reins.held or not mind.choices.count:
        _note_choice(game, mind, choice)
        return False
    game.reins.choice = choice
    game.reins.step = game.step
    game.step = Step.OVER
    return True


@rare
def _take_reins(game: Game, mind: Mind) -> int:
    game.reins.answered = False
    if game.logging:
        list_choices(game, mind.choices)
        _note_choice(game, mind, game.reins.choice)
    return game.reins.choice


@inlined
def _step(game: Game, step: int) -> None:
    if game.step == step:
        take_step(game, step)


@inlined
def _decide(game: Game, mind: Mind, step: int) -> None:
    if unlikely(game.reins.answered):
        choice = _take_reins(game, mind)
    else:
        choice = choose(game, mind, step)
        if unlikely(game.logging) and _halts(game, mind, choice):
            return
    answer(game, step, choice)


@inlined
def _decision(game: Game, mind: Mind, step: int) -> None:
    if game.step == step:
        _decide(game, mind, step)


@kernel
def play_out(game: Game, mind: Mind) -> None:
    """Play a game that is set up to its end or the mind's horizon. One turn of the loop is, as a rule, one action."""
    while game.step != Step.OVER and mind.goals_done < mind.horizon:
        _decision(game, mind, Step.ACTION)
        _decision(game, mind, Step.TARGET)
        _step(game, Step.JOIN)
        _decision(game, mind, Step.HELP)
        _step(game, Step.ITEMS)
        _step(game, Step.COST)
        while game.step == Step.USE:
            _decide(game, mind, Step.USE)
            _step(game, Step.COST)
        _decision(game, mind, Step.DRAW)
        _step(game, Step.RESULT)
        _step(game, Step.SKILL)
        _decision(game, mind, Step.KEEP)
        _step(game, Step.DISCARD)
        while _AFTERMATH >> game.step & 1:
            _decision(game, mind, Step.PLACE)
            _decision(game, mind, Step.LIMIT)
            _step(game, Step.CONSEQUENCE)
            _step(game, Step.CLOSE)
            _step(game, Step.NEXT)
        if game.step != Step.ACTION:
            _step(game, Step.REDRAW)
            _step(game, Step.INTERRUPTED)
            if Step.CONSENT <= game.step < Step.OVER:
                _decide(game, mind, Step.CONSENT)
