"""The loop that plays a game, by passing each decision of the kernel to the agent's policy."""

from sim7c.agents.policy import choose
from sim7c.agents.state import AgentState
from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.choices import CONCEDE
from sim7c.kernel.game import answer, take_step
from sim7c.kernel.legal import list_choices
from sim7c.kernel.log import LogEvent, log_event
from sim7c.kernel.state import GameState, GameStep

_AFTERMATH = sum(
    1 << step for step in (GameStep.PLACE, GameStep.LIMIT, GameStep.CONSEQUENCE, GameStep.CLOSE, GameStep.NEXT)
)


@kernel
def _log_choice(game: GameState, agent: AgentState, choice: int) -> None:
    """Log a decision, and whether the choice is among the legal ones listed."""
    legal = choice == CONCEDE and agent.choices.count == 0
    for index in range(agent.choices.count):
        legal |= agent.choices.entries[index] == choice
    log_event(game, LogEvent.CHOICE, game.step, game.chooser, int(legal), agent.choices.count)


@rare
def _halts(game: GameState, agent: AgentState, choice: int) -> bool:
    """Log a choice and return False; or, if the caller makes the choices, halt the game and return True."""
    list_choices(game, agent.choices)
    if not game.control.held or not agent.choices.count:
        _log_choice(game, agent, choice)
        return False
    game.control.choice = choice
    game.control.step = game.step
    game.step = GameStep.OVER
    return True


@rare
def _external_choice(game: GameState, agent: AgentState) -> int:
    """Return the choice that the caller has made since the game halted."""
    game.control.answered = False
    if game.logging:
        list_choices(game, agent.choices)
        _log_choice(game, agent, game.control.choice)
    return game.control.choice


@inlined
def _step(game: GameState, step: int) -> None:
    """Take this step if it is due. Callers pass a constant, so that only its code is compiled in."""
    if game.step == step:
        take_step(game, step)


@inlined
def _decide(game: GameState, agent: AgentState, step: int) -> None:
    """Get a choice from the caller or the policy, and take it."""
    if unlikely(game.control.answered):
        choice = _external_choice(game, agent)
    else:
        choice = choose(game, agent, step)
        if unlikely(game.logging) and _halts(game, agent, choice):
            return
    answer(game, step, choice)


@inlined
def _decision(game: GameState, agent: AgentState, step: int) -> None:
    """Make this decision if it is due."""
    if game.step == step:
        _decide(game, agent, step)


@kernel
def play_out(game: GameState, agent: AgentState) -> None:
    """Play a game that is set up until it ends or the agent's horizon is reached.

    One turn of the loop is as a rule one action. The steps are written out in their usual order, so that they compile
    to one straight run of code.
    """
    while game.step != GameStep.OVER and agent.goals_done < agent.horizon:
        _decision(game, agent, GameStep.ACTION)
        _decision(game, agent, GameStep.TARGET)
        _step(game, GameStep.JOIN)
        _decision(game, agent, GameStep.HELP)
        _step(game, GameStep.ITEMS)
        _step(game, GameStep.COST)
        while game.step == GameStep.USE:
            _decide(game, agent, GameStep.USE)
            _step(game, GameStep.COST)
        _decision(game, agent, GameStep.DRAW)
        _step(game, GameStep.RESULT)
        _step(game, GameStep.SKILL)
        _decision(game, agent, GameStep.KEEP)
        _step(game, GameStep.DISCARD)
        while _AFTERMATH >> game.step & 1:
            _decision(game, agent, GameStep.PLACE)
            _decision(game, agent, GameStep.LIMIT)
            _step(game, GameStep.CONSEQUENCE)
            _step(game, GameStep.CLOSE)
            _step(game, GameStep.NEXT)
        if game.step != GameStep.ACTION:
            _step(game, GameStep.REDRAW)
            _step(game, GameStep.INTERRUPTED)
            if GameStep.CONSENT <= game.step < GameStep.OVER:
                _decide(game, agent, GameStep.CONSENT)
