"""The loop that plays a game, by passing each decision of the kernel to the agent's policy."""

from sim7c.agents.policy import choose
from sim7c.agents.state import AgentState
from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.choices import CONCEDE
from sim7c.kernel.game import answer, take_step
from sim7c.kernel.legal import list_choices
from sim7c.kernel.log import Event, log_event
from sim7c.kernel.state import Game, Step

_AFTERMATH = sum(1 << step for step in (Step.PLACE, Step.LIMIT, Step.CONSEQUENCE, Step.CLOSE, Step.NEXT))


@kernel
def _log_choice(game: Game, agent: AgentState, choice: int) -> None:
    """Log a decision, and whether the choice is among the legal ones listed."""
    legal = choice == CONCEDE and agent.choices.count == 0
    for index in range(agent.choices.count):
        legal |= agent.choices.entries[index] == choice
    log_event(game, Event.CHOICE, game.step, game.chooser, int(legal), agent.choices.count)


@rare
def _halts(game: Game, agent: AgentState, choice: int) -> bool:
    """Log a choice and return False; or, if the caller makes the choices, halt the game and return True."""
    list_choices(game, agent.choices)
    if not game.control.held or not agent.choices.count:
        _log_choice(game, agent, choice)
        return False
    game.control.choice = choice
    game.control.step = game.step
    game.step = Step.OVER
    return True


@rare
def _external_choice(game: Game, agent: AgentState) -> int:
    """Return the choice that the caller has made since the game halted."""
    game.control.answered = False
    if game.logging:
        list_choices(game, agent.choices)
        _log_choice(game, agent, game.control.choice)
    return game.control.choice


@inlined
def _step(game: Game, step: int) -> None:
    """Take this step if it is due. Callers pass a constant, so that only its code is compiled in."""
    if game.step == step:
        take_step(game, step)


@inlined
def _decide(game: Game, agent: AgentState, step: int) -> None:
    """Get a choice from the caller or the policy, and take it."""
    if unlikely(game.control.answered):
        choice = _external_choice(game, agent)
    else:
        choice = choose(game, agent, step)
        if unlikely(game.logging) and _halts(game, agent, choice):
            return
    answer(game, step, choice)


@inlined
def _decision(game: Game, agent: AgentState, step: int) -> None:
    """Make this decision if it is due."""
    if game.step == step:
        _decide(game, agent, step)


@kernel
def play_out(game: Game, agent: AgentState) -> None:
    """Play a game that is set up until it ends or the agent's horizon is reached.

    One turn of the loop is as a rule one action. The steps are written out in their usual order, so that they compile
    to one straight run of code.
    """
    while game.step != Step.OVER and agent.goals_done < agent.horizon:
        _decision(game, agent, Step.ACTION)
        _decision(game, agent, Step.TARGET)
        _step(game, Step.JOIN)
        _decision(game, agent, Step.HELP)
        _step(game, Step.ITEMS)
        _step(game, Step.COST)
        while game.step == Step.USE:
            _decide(game, agent, Step.USE)
            _step(game, Step.COST)
        _decision(game, agent, Step.DRAW)
        _step(game, Step.RESULT)
        _step(game, Step.SKILL)
        _decision(game, agent, Step.KEEP)
        _step(game, Step.DISCARD)
        while _AFTERMATH >> game.step & 1:
            _decision(game, agent, Step.PLACE)
            _decision(game, agent, Step.LIMIT)
            _step(game, Step.CONSEQUENCE)
            _step(game, Step.CLOSE)
            _step(game, Step.NEXT)
        if game.step != Step.ACTION:
            _step(game, Step.REDRAW)
            _step(game, Step.INTERRUPTED)
            if Step.CONSENT <= game.step < Step.OVER:
                _decide(game, agent, Step.CONSENT)
