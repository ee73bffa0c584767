"""The loop that plays one game, by passing each decision of the rules kernel to the agent's policy."""

from sim7c.agents.policy import choose
from sim7c.agents.state import AgentState
from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.choices import CONCEDE
from sim7c.kernel.game import answer, take_step
from sim7c.kernel.legal import list_choices
from sim7c.kernel.log import LogEvent, log_event
from sim7c.kernel.state import GameState, GameStep

# A bit mask of the states of the game (`GameStep` values) that can occur several times after an action's result is
# known and before the next action is chosen.
_STEPS_AFTER_RESULT = sum(
    1 << step for step in (GameStep.PLACE, GameStep.LIMIT, GameStep.CONSEQUENCE, GameStep.CLOSE, GameStep.NEXT)
)


@kernel
def _log_choice(game: GameState, agent: AgentState, choice: int) -> None:
    """Log a decision, with whether the choice made is one of the legal choices in `agent.choices`."""
    legal = choice == CONCEDE and agent.choices.count == 0
    for index in range(agent.choices.count):
        legal |= agent.choices.entries[index] == choice
    log_event(game, LogEvent.CHOICE, game.step, game.chooser, int(legal), agent.choices.count)


@rare
def _pause_or_log(game: GameState, agent: AgentState, choice: int) -> bool:
    """Pause the game if an outside caller makes the decisions, and return whether it was paused.

    If the game is paused, the agent's `choice` is stored as a suggestion. Otherwise it may be logged.
    """
    if not (game.control.held or game.log.with_choices):
        return False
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
    """Return the choice that an outside caller stored in `game.control` while the game was paused."""
    game.control.answered = False
    if game.logging and game.log.with_choices:
        list_choices(game, agent.choices)
        _log_choice(game, agent, game.control.choice)
    return game.control.choice


@inlined
def _take_step_if_due(game: GameState, step: int) -> None:
    """Carry out the automatic step `step` if it is the game's current step.

    Callers pass a constant, so that only the code for that step is compiled in.
    """
    if game.step == step:
        take_step(game, step)


@inlined
def _decide(game: GameState, agent: AgentState, step: int) -> None:
    """Get the choice for the current decision from the outside caller or the agent's policy, and apply it."""
    if unlikely(game.control.answered):
        choice = _external_choice(game, agent)
    else:
        choice = choose(game, agent, step)
        if unlikely(game.logging) and _pause_or_log(game, agent, choice):
            return
    answer(game, step, choice)


@inlined
def _decide_if_due(game: GameState, agent: AgentState, step: int) -> None:
    """Make the decision `step` if it is the game's current step."""
    if game.step == step:
        _decide(game, agent, step)


@kernel
def play_out(game: GameState, agent: AgentState) -> None:
    """Play a game until it ends or pauses, or until the agent has completed `agent.horizon` goals.

    One pass through the loop normally plays one action. The steps are written out in their usual order, so that they
    compile to straight-line code.
    """
    while game.step != GameStep.OVER and agent.goals_done < agent.horizon:
        _decide_if_due(game, agent, GameStep.ACTION)
        _decide_if_due(game, agent, GameStep.TARGET)
        _take_step_if_due(game, GameStep.JOIN)
        _decide_if_due(game, agent, GameStep.HELP)
        _take_step_if_due(game, GameStep.ITEMS)
        _take_step_if_due(game, GameStep.COST)
        while game.step == GameStep.USE:
            _decide(game, agent, GameStep.USE)
            _take_step_if_due(game, GameStep.COST)
        _decide_if_due(game, agent, GameStep.DRAW)
        _take_step_if_due(game, GameStep.RESULT)
        _take_step_if_due(game, GameStep.SKILL)
        _decide_if_due(game, agent, GameStep.KEEP)
        _take_step_if_due(game, GameStep.DISCARD)
        while _STEPS_AFTER_RESULT >> game.step & 1:
            _decide_if_due(game, agent, GameStep.PLACE)
            _decide_if_due(game, agent, GameStep.LIMIT)
            _take_step_if_due(game, GameStep.CONSEQUENCE)
            _take_step_if_due(game, GameStep.CLOSE)
            _take_step_if_due(game, GameStep.NEXT)
        if game.step != GameStep.ACTION:
            _take_step_if_due(game, GameStep.REDRAW)
            _take_step_if_due(game, GameStep.INTERRUPTED)
            if GameStep.CONSENT <= game.step < GameStep.OVER:
                _decide(game, agent, GameStep.CONSENT)
