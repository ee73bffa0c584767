"""Trying choices out: rollouts by the policy on a copy of the game, whose luck and Fate cards are not the real ones.

Each rollout plays every choice still on trial with the same luck, up to the same goal. A choice that is behind the
policy's own is soon dropped, and one is preferred only if it is ahead by more than chance would explain.
"""

from math import sqrt
from typing import Annotated

from sim7c.agents.alternatives import Option, Options, list_options, reconsider, standing
from sim7c.agents.plan import OPENING_PASS, Mind
from sim7c.engine.playout import play_out
from sim7c.kernel.choices import PASS
from sim7c.kernel.game import key_streams
from sim7c.kernel.jit import kernel, rare
from sim7c.kernel.legal import list_choices
from sim7c.kernel.machine import copy, mix, wipe
from sim7c.kernel.state import FUEL, Game, Step
from sim7c.tables.records import LINK, Record

_ROUND = 4  # rollouts between two looks at who is behind
_PATIENCE = 100  # steps since the last action; in a longer chain of effects, every rollout would play all the rest
_PROOF = 2.0  # standard errors


class Sketch(Record):
    """Where choices are tried. Its game has a tally of its own, which nobody reads."""

    game: Annotated[Game, LINK]
    mind: Annotated[Mind, LINK]
    options: Options


@kernel
def _roll_out(game: Game, mind: Mind, sketch: Sketch, choice: int, target: int, luck: int) -> float:
    trial, twin = sketch.game, sketch.mind
    copy(trial, game)
    copy(twin, mind)
    if choice != game.reins.choice:
        reconsider(trial, twin, target)
    key_streams(trial, luck, 0)
    twin.key = luck
    twin.horizon = twin.goals_done + twin.plan.weights.horizon
    for seat in range(trial.seats):
        trial.heroes[seat].traitor = False
    wipe(trial.reins)
    trial.reins.choice = choice
    trial.reins.answered = True
    trial.logging = False
    play_out(trial, twin)
    return standing(trial, twin)


@kernel
def _lead(option: Option, rollouts: int, errors: float) -> float:
    """Its mean gain, plus so many standard errors."""
    mean = option.total / rollouts
    return mean + errors * sqrt(max(0.0, option.squares / rollouts - mean * mean) / max(1, rollouts - 1))


@rare
def deliberate(game: Game, mind: Mind, sketch: Sketch) -> None:
    """At a halt, replace the choice in `game.reins` by one that does better. The legal choices stay listed."""
    options, own, budget = sketch.options, game.reins.choice, mind.plan.weights.rollouts
    copy(sketch.mind, mind)
    list_options(game, sketch.mind, own, options)
    key = mix(mind.key, -1 - game.actions)
    left, rollouts = options.count, 0
    while left and rollouts < budget:
        luck = mix(key, rollouts)
        usual = _roll_out(game, mind, sketch, own, 0, luck)
        rollouts += 1
        for index in range(options.count):
            option = options.entries[index]
            if not option.dropped:
                gain = _roll_out(game, mind, sketch, option.choice, option.target, luck) - usual
                option.total += gain
                option.squares += gain * gain
                option.dropped = rollouts % _ROUND == 0 and _lead(option, rollouts, 0.5 - rollouts / budget) <= 0
                left -= option.dropped
    best, target = 0.0, 0
    for index in range(options.count):
        option = options.entries[index]
        if not option.dropped and _lead(option, rollouts, -_PROOF) > best:
            best, target, game.reins.choice = _lead(option, rollouts, -_PROOF), option.target, option.choice
    if game.reins.choice != own:
        reconsider(game, mind, target)
    list_choices(game, mind.choices)


@kernel
def _open_with(game: Game, mind: Mind) -> None:
    """Take the plan's opening, in a game where it is legal."""
    opening = PASS if mind.plan.opening == OPENING_PASS else mind.plan.opening
    for index in range(mind.choices.count):
        if mind.choices.entries[index] == opening:
            game.reins.choice = opening
            reconsider(game, mind, mind.plan.opening_target)


@rare
def steer(game: Game, mind: Mind, sketch: Sketch) -> None:
    """As `play_out`, for a plan that looks ahead or has its first action given."""
    reins = game.reins
    held, logging = reins.held, game.logging
    opening = mind.plan.opening != 0 and not reins.answered
    while game.step != Step.OVER:
        reins.held = held or opening or mind.plan.weights.rollouts > 0
        game.logging = logging or reins.held
        reins.step = 0
        play_out(game, mind)
        if not reins.step:
            break
        game.step = reins.step
        if opening and game.step == Step.ACTION:
            opening = False
            _open_with(game, mind)
        elif mind.plan.weights.rollouts and not game.heroes[game.chooser].traitor and FUEL - game.fuel < _PATIENCE:
            deliberate(game, mind, sketch)
        game.step = Step.OVER if held else game.step
        reins.answered = not held
    reins.held, game.logging = held, logging
