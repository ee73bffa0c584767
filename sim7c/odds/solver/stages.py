"""The game states that the exact solver explores, and where each action's effects lead from each of them.

A "stage" is the whole state of a game apart from its deck: the counters, the one-time actions done, the curses lifted
and the revivals used.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sim7c import limits
from sim7c.content.language.effects import GAUGES, Condition, Effect, parse_condition, parse_effects, walk
from sim7c.content.language.schema import Mode
from sim7c.content.language.verbs import Trait
from sim7c.content.scenario import Scenario
from sim7c.content.survey import PlacedAction
from sim7c.errors import InputError
from sim7c.kernel.state import LARGEST_DRAW
from sim7c.odds.solver.scope import solvable_actions

_MAX_DEPTH = 100  # The most effects of one action that may change or test the deck.


class SolverStage(NamedTuple):
    """The state of a game apart from its deck, as the exact solver sees it."""

    # The name and value of each counter that is above 0 and that some condition reads.
    counters: frozenset[tuple[str, int]] = frozenset()
    # The indices of the one-time actions that have already succeeded.
    done: frozenset[int] = frozenset()
    lifted: frozenset[str] = frozenset()
    # The number of revivals that the party has used up.
    revivals: int = 0


@dataclass(frozen=True)
class Continuation:
    """A node in the tree of what can follow from an action's effects.

    `verb` says what happens at the node: the game is `won` or `lost`, play reaches a new game state (`stage`), cards
    are discarded or recovered (`discard`, `recover`), or the tree branches on the size of the deck (`if`).
    """

    verb: str
    # The number of cards to discard or recover. If this node leads to a new game state, it is that state's index
    # instead.
    amount: int = 0
    then: "Continuation | None" = None
    # The other branch of this node: what follows if a forced discard draws a Curse card from the discard pile, or if
    # the node's condition is false.
    otherwise: "Continuation | None" = None
    condition: Condition | None = None


WON, LOST = Continuation("won"), Continuation("lost")


class ActionOption(NamedTuple):
    """One way to take an action: how many characters take part, how many cards they draw, and what can follow."""

    action: PlacedAction
    involved: int
    draw: int
    # What follows the draw, for each number of successes.
    continuations: tuple[Continuation, ...]
    # What follows if a Curse card is drawn from the discard pile: a loss, or a revival with a full deck.
    cursed: Continuation
    deck_conditions: tuple[Condition, ...]


class ActionContext(NamedTuple):
    """The facts about the current action that its conditions can test."""

    involved: int
    successes: int = 0


class Stages:
    """Finds every state that a game can reach, ignoring the contents of the deck.

    `options[n]` lists the party's choices in state n.
    """

    def __init__(self, scenario: Scenario, players: int, mode: Mode, cards: int) -> None:
        self._scenario, self._players, self._mode, self._cards = scenario, players, mode, cards
        self._actions = solvable_actions(scenario, players, mode)
        setup = parse_effects(phrase for curse in scenario.curses for phrase in scenario.content.curses[curse].setup)
        effects = [
            *walk(setup),
            *(effect for placed in self._actions for effect in walk(placed.success + placed.failure)),
        ]
        conditions = [effect.condition for effect in effects if effect.condition]
        conditions += [parse_condition(phrase) for placed in self._actions for phrase in placed.action.requires]
        # For each counter, a value above which every condition on the counter gives the same result. If no effect
        # lowers the counter, the solver caps it at this value, to keep the number of game states small.
        self._ceilings: dict[str, int] = {}
        for condition in conditions:
            edge = condition.high + 1 if condition.high <= limits.AMOUNT else condition.low
            self._ceilings[condition.name] = max(edge, self._ceilings.get(condition.name, 0))
        self._spent = {effect.name for effect in effects if effect.verb == "spend"}
        needs = [
            placed.action.need_for(players) + placed.action.cost_for(players) * self._may_trade(placed, players)
            for placed in self._actions
        ]
        self.most_successes = min(max([self._ceilings.get("successes", 0), *needs]), 5 * cards + 1)
        self._found: dict[SolverStage, int] = {}
        self._steps = 0
        self.opening = self._follow(
            (*setup, Effect("discard", mode.start_discards)), SolverStage(), ActionContext(players)
        )
        self.options: list[list[ActionOption]] = []

    def explore(self) -> None:
        """Find every reachable game state, and list the party's choices in each in `options`."""
        while len(self.options) < len(self._found):
            self.options.append(list(self._options_at(list(self._found)[len(self.options)])))

    def too_large(self, cause: str) -> InputError:
        """Return the error to raise when the scenario is too large to solve."""
        return InputError(f"{self._scenario.provenance.label}: too large to solve: {cause}")

    def _options_at(self, stage: SolverStage) -> Iterator[ActionOption]:
        """Yield every available action in the game state `stage`, for each number of characters and cards."""
        for index, placed in enumerate(self._actions):
            conditions = [parse_condition(phrase) for phrase in placed.action.requires]
            on_deck = tuple(condition for condition in conditions if _reads_deck(condition))
            everyone = ActionContext(self._players)
            if index in stage.done or not all(
                condition in on_deck or self._holds(condition, stage, everyone) for condition in conditions
            ):
                continue
            after = stage._replace(done=stage.done | {index}) if placed.action.once else stage
            for involved in self._parties(placed):
                known: dict[tuple[bool, int], Continuation] = {}
                for draw in self._draws(placed, involved):
                    continuations = []
                    for shown, success in enumerate(self._results(placed, draw)):
                        key = success, min(shown, self._ceilings.get("successes", 0))
                        if key not in known:
                            effects, start = (placed.success, after) if success else (placed.failure, stage)
                            known[key] = self._follow(effects, start, ActionContext(involved, shown))
                        continuations.append(known[key])
                    self._step()
                    yield ActionOption(placed, involved, draw, tuple(continuations), self._revived(stage), on_deck)

    def _parties(self, placed: PlacedAction) -> range:
        """Return the numbers of characters that are worth trying for an action, because they can change its result."""
        if placed.action.alone:
            return range(1, 2)
        effects = list(walk(placed.success + placed.failure))
        counted = any(
            effect.verb == "everyone" or (effect.condition and effect.condition.name == "involved")
            for effect in effects
        )
        return range(1 if counted and not placed.action.everyone else self._players, self._players + 1)

    @staticmethod
    def _may_trade(placed: PlacedAction, involved: int) -> bool:
        return involved > 1 and not placed.action.locked and not placed.action.alone

    def _draws(self, placed: PlacedAction, involved: int) -> range:
        """Return the numbers of cards that `involved` characters may draw for an action (rule A2)."""
        cost = placed.action.cost_for(self._players)
        most = cost if placed.action.locked else max(cost, min(self._cards, LARGEST_DRAW))
        return range(0 if self._may_trade(placed, involved) else cost, most + 1)

    def _results(self, placed: PlacedAction, draw: int) -> list[bool]:
        """Return for each number of successes whether the action succeeds with a draw of `draw` cards (rule A3)."""
        need = placed.action.need_for(self._players) + max(0, placed.action.cost_for(self._players) - draw)
        certain = 0 < self._scenario.content.rules.auto_success <= min(draw, self._cards)
        return [certain or shown >= need for shown in range(self.most_successes + 1)]

    def _follow(
        self, effects: tuple[Effect, ...], stage: SolverStage, context: ActionContext, depth: int = 0
    ) -> Continuation:
        """Apply `effects` to the game state `stage`, and return the tree of what they lead to (rule A6)."""
        if depth > _MAX_DEPTH:
            raise self.too_large(f"one action has more than {_MAX_DEPTH} effects on the deck")
        while effects:
            self._step()
            effect, effects = effects[0], effects[1:]
            if effect.condition:
                other = effects[0].body if effects and effects[0].verb == "else" else ()
                if _reads_deck(effect.condition):
                    yes, no = (self._follow(body + effects, stage, context, depth + 1) for body in (effect.body, other))
                    return Continuation("if", then=yes, otherwise=no, condition=effect.condition)
                effects = (effect.body if self._holds(effect.condition, stage, context) else other) + effects
            elif effect.verb == "everyone":
                effects = effect.body * context.involved + effects
            elif effect.has(Trait.COUNTS):
                stage = self._counted(stage, effect)
            elif effect.verb == "lift":
                stage = stage._replace(lifted=stage.lifted | {effect.name})
                if stage.lifted.issuperset(self._scenario.curses):
                    return WON
            elif effect.verb == "doom" and effect.name in set(self._scenario.curses) - stage.lifted:
                return LOST
            elif effect.verb == "discard" and effect.amount:
                then = self._follow(effects, stage, context, depth + 1)
                return Continuation("discard", effect.amount, then, self._revived(stage))
            elif effect.verb == "recover" and effect.amount:
                returned = max(1, effect.amount - self._mode.recovery_penalty)
                return Continuation("recover", returned, self._follow(effects, stage, context, depth + 1))
        return self._reached(stage)

    def _counted(self, stage: SolverStage, effect: Effect) -> SolverStage:
        """Return the game state after `effect` raises or spends a counter."""
        if effect.name not in self._ceilings:
            return stage
        counters = dict(stage.counters)
        value = counters.get(effect.name, 0) + (effect.amount if effect.verb == "count" else -effect.amount)
        counters[effect.name] = value if effect.name in self._spent else min(value, self._ceilings[effect.name])
        return stage._replace(counters=frozenset(pair for pair in counters.items() if pair[1] > 0))

    def _holds(self, condition: Condition, stage: SolverStage, context: ActionContext) -> bool:
        if condition.test == "playing":
            return (condition.name in self._scenario.curses) != condition.negated
        values = dict.fromkeys(GAUGES, 0) | context._asdict() | {"players": self._players} | dict(stage.counters)
        return (condition.low <= values.get(condition.name, 0) <= condition.high) != condition.negated

    def _revived(self, stage: SolverStage) -> Continuation:
        """Return what follows a Curse card from the discard pile: a revival if one is left, or else the loss."""
        if self._mode.endless:
            return self._reached(stage)
        if stage.revivals < self._mode.revivals:
            return self._reached(stage._replace(revivals=stage.revivals + 1))
        return LOST

    def _reached(self, stage: SolverStage) -> Continuation:
        """Return the tree node for arriving in the game state `stage`, giving that state an index if it is new."""
        if stage not in self._found and len(self._found) >= limits.SOLVER_STAGES:
            raise self.too_large(
                f"its counters and revivals make more than the limit of {limits.SOLVER_STAGES:,} stages "
                "(a counter that is spent needs a condition that keeps it from growing)"
            )
        return Continuation("stage", self._found.setdefault(stage, len(self._found)))

    def _step(self) -> None:
        """Count one unit of the solver's work, and raise InputError if the total passes the limit."""
        self._steps += 1
        if self._steps > limits.SOLVER_STAGES * 100:
            raise self.too_large("it has too many actions and effects for its stages")


def _reads_deck(condition: Condition) -> bool:
    return (condition.test, condition.name) == ("compare", "deck")
