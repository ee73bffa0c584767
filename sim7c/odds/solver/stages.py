"""The stages of a game, which are all of its state but the deck, and what each action's effects do from each."""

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

_DEEPEST = 100  # effects on the deck within one action


class Stage(NamedTuple):
    """The state of a game apart from its deck."""

    counters: frozenset[tuple[str, int]] = frozenset()  # those that a condition reads, if they are above 0
    done: frozenset[int] = frozenset()  # the `once` actions that have succeeded
    lifted: frozenset[str] = frozenset()
    revivals: int = 0  # used up


@dataclass(frozen=True)
class Continuation:
    """What an action's effects lead to, as a tree.

    `verb` is `won`, `lost`, `stage`, `discard`, `recover`, or `if` for a condition on the size of the deck.
    """

    verb: str
    amount: int = 0  # cards, or a stage's index
    then: "Continuation | None" = None
    otherwise: "Continuation | None" = None  # after a Curse card from the pile, or where the condition fails
    condition: Condition | None = None


WON, LOST = Continuation("won"), Continuation("lost")


class Option(NamedTuple):
    """A way to take an action."""

    action: PlacedAction
    involved: int
    draw: int
    continuations: tuple[Continuation, ...]  # by the successes shown
    cursed: Continuation  # after a Curse card from the pile, from the full deck
    deck_conditions: tuple[Condition, ...]


class ActionContext(NamedTuple):
    """The values of the action under way that conditions can read."""

    involved: int
    successes: int = 0


class Stages:
    """Finds the stages of a scenario. `options[n]` lists what the party may do at stage n."""

    def __init__(self, scenario: Scenario, players: int, mode: Mode, cards: int) -> None:
        self._scenario, self._players, self._mode, self._cards = scenario, players, mode, cards
        self._actions = solvable_actions(scenario, players, mode)
        setup = parse_effects(phrase for curse in scenario.curses for phrase in scenario.content.curses[curse].setup)
        effects = [*walk(setup), *(one for placed in self._actions for one in walk(placed.success + placed.failure))]
        conditions = [one.condition for one in effects if one.condition]
        conditions += [parse_condition(phrase) for placed in self._actions for phrase in placed.action.requires]
        # Above the last value that a condition tells apart, a counter that is never spent may as well stand still.
        self._ceilings: dict[str, int] = {}
        for one in conditions:
            edge = one.high + 1 if one.high <= limits.AMOUNT else one.low
            self._ceilings[one.name] = max(edge, self._ceilings.get(one.name, 0))
        self._spent = {one.name for one in effects if one.verb == "spend"}
        needs = [
            one.action.need_for(players) + one.action.cost_for(players) * self._may_trade(one, players)
            for one in self._actions
        ]
        self.most_successes = min(max([self._ceilings.get("successes", 0), *needs]), 5 * cards + 1)
        self._found: dict[Stage, int] = {}
        self._steps = 0
        self.opening = self._follow((*setup, Effect("discard", mode.start_discards)), Stage(), ActionContext(players))
        self.options: list[list[Option]] = []

    def explore(self) -> None:
        """Find every stage."""
        while len(self.options) < len(self._found):
            self.options.append(list(self._options_at(list(self._found)[len(self.options)])))

    def too_large(self, cause: str) -> InputError:
        """Return the error to raise when the scenario is too large to solve."""
        return InputError(f"{self._scenario.provenance.label}: too large to solve: {cause}")

    def _options_at(self, stage: Stage) -> Iterator[Option]:
        """Yield each action that is open at a stage, for each party size and draw."""
        for index, placed in enumerate(self._actions):
            conditions = [parse_condition(phrase) for phrase in placed.action.requires]
            on_deck = tuple(one for one in conditions if _reads_deck(one))
            everyone = ActionContext(self._players)
            if index in stage.done or not all(
                one in on_deck or self._holds(one, stage, everyone) for one in conditions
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
                    yield Option(placed, involved, draw, tuple(continuations), self._revived(stage), on_deck)

    def _parties(self, placed: PlacedAction) -> range:
        """Return the numbers of involved characters that could lead to different results."""
        if placed.action.alone:
            return range(1, 2)
        effects = list(walk(placed.success + placed.failure))
        counted = any(one.verb == "everyone" or (one.condition and one.condition.name == "involved") for one in effects)
        return range(1 if counted and not placed.action.everyone else self._players, self._players + 1)

    @staticmethod
    def _may_trade(placed: PlacedAction, involved: int) -> bool:
        return involved > 1 and not placed.action.locked and not placed.action.alone

    def _draws(self, placed: PlacedAction, involved: int) -> range:
        """A2: return the numbers of cards that may be drawn."""
        cost = placed.action.cost_for(self._players)
        most = cost if placed.action.locked else max(cost, min(self._cards, LARGEST_DRAW))
        return range(0 if self._may_trade(placed, involved) else cost, most + 1)

    def _results(self, placed: PlacedAction, draw: int) -> list[bool]:
        """A3: whether each number of successes is enough."""
        need = placed.action.need_for(self._players) + max(0, placed.action.cost_for(self._players) - draw)
        certain = 0 < self._scenario.content.rules.auto_success <= min(draw, self._cards)
        return [certain or shown >= need for shown in range(self.most_successes + 1)]

    def _follow(self, effects: tuple[Effect, ...], stage: Stage, now: ActionContext, depth: int = 0) -> Continuation:
        """A6: run effects from a stage, and return what they lead to."""
        if depth > _DEEPEST:
            raise self.too_large(f"one action has more than {_DEEPEST} effects on the deck")
        while effects:
            self._step()
            effect, effects = effects[0], effects[1:]
            if effect.condition:
                other = effects[0].body if effects and effects[0].verb == "else" else ()
                if _reads_deck(effect.condition):
                    yes, no = (self._follow(body + effects, stage, now, depth + 1) for body in (effect.body, other))
                    return Continuation("if", then=yes, otherwise=no, condition=effect.condition)
                effects = (effect.body if self._holds(effect.condition, stage, now) else other) + effects
            elif effect.verb == "everyone":
                effects = effect.body * now.involved + effects
            elif effect.has(Trait.COUNTS):
                stage = self._counted(stage, effect)
            elif effect.verb == "lift":
                stage = stage._replace(lifted=stage.lifted | {effect.name})
                if stage.lifted.issuperset(self._scenario.curses):
                    return WON
            elif effect.verb == "doom" and effect.name in set(self._scenario.curses) - stage.lifted:
                return LOST
            elif effect.verb == "discard" and effect.amount:
                then = self._follow(effects, stage, now, depth + 1)
                return Continuation("discard", effect.amount, then, self._revived(stage))
            elif effect.verb == "recover" and effect.amount:
                returned = max(1, effect.amount - self._mode.recovery_penalty)
                return Continuation("recover", returned, self._follow(effects, stage, now, depth + 1))
        return self._reached(stage)

    def _counted(self, stage: Stage, effect: Effect) -> Stage:
        """Return the stage after a counter is raised or spent."""
        if effect.name not in self._ceilings:
            return stage
        counters = dict(stage.counters)
        value = counters.get(effect.name, 0) + (effect.amount if effect.verb == "count" else -effect.amount)
        counters[effect.name] = value if effect.name in self._spent else min(value, self._ceilings[effect.name])
        return stage._replace(counters=frozenset(pair for pair in counters.items() if pair[1] > 0))

    def _holds(self, condition: Condition, stage: Stage, now: ActionContext) -> bool:
        if condition.test == "playing":
            return (condition.name in self._scenario.curses) != condition.negated
        values = dict.fromkeys(GAUGES, 0) | now._asdict() | {"players": self._players} | dict(stage.counters)
        return (condition.low <= values.get(condition.name, 0) <= condition.high) != condition.negated

    def _revived(self, stage: Stage) -> Continuation:
        """Return what a Curse card from the pile leads to: a revival if one is left, and otherwise the loss."""
        if self._mode.endless:
            return self._reached(stage)
        if stage.revivals < self._mode.revivals:
            return self._reached(stage._replace(revivals=stage.revivals + 1))
        return LOST

    def _reached(self, stage: Stage) -> Continuation:
        """Give a stage its index, and return the tree that ends in it."""
        if stage not in self._found and len(self._found) >= limits.SOLVER_STAGES:
            raise self.too_large(
                f"its counters and revivals make more than the limit of {limits.SOLVER_STAGES:,} stages "
                "(a counter that is spent needs a condition that keeps it from growing)"
            )
        return Continuation("stage", self._found.setdefault(stage, len(self._found)))

    def _step(self) -> None:
        self._steps += 1
        if self._steps > limits.SOLVER_STAGES * 100:
            raise self.too_large("it has too many actions and effects for its stages")


def _reads_deck(condition: Condition) -> bool:
    return (condition.test, condition.name) == ("compare", "deck")
