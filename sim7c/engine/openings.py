"""Lists the first actions (openings) that a party could take from a position, and how its agent would play each.

A position may leave things unspecified, such as a hand that is given only by its size. The position is therefore set up
several times with different random cards, and only the actions that are legal in every such deal are listed. The kernel
runs as plain Python here.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sim7c.agents.alternatives import reconsider
from sim7c.agents.helpers import best_actor
from sim7c.agents.policy import choose, reset_agent
from sim7c.engine.descriptions import Choice, Describer
from sim7c.engine.games import Cell
from sim7c.engine.workspaces import new_agent, new_game
from sim7c.kernel.access import can_target, nth_target, target_count
from sim7c.kernel.choices import PASS, MoveKind, move_of, seat_of, value_of
from sim7c.kernel.game import advance, start, take_choice
from sim7c.kernel.legal import list_choices
from sim7c.kernel.state import GameStep
from sim7c.tables.codes import TargetKind

_DEALS = 24
_PREPARATIONS = (GameStep.TARGET, GameStep.HELP, GameStep.CONSENT, GameStep.USE, GameStep.PAY, GameStep.DRAW)


class OpeningChoice(NamedTuple):
    """A possible first action: the kernel's packed choice, and the map site that it targets (0 for none)."""

    choice: int
    target: int


class Openings:
    """The first actions that a party could take from a position, over several random deals of its unknown cards.

    Attributes:
        open: The description of each first action, with one entry for each combination of action and target.
        own: The first action that the agent chooses in more than half of the deals, or None.
        varies: Whether some deals allow first actions that others do not.
    """

    def __init__(self, cell: Cell, seed: int) -> None:
        self._game, self._agent, self._seed = new_game(cell.built.tables), new_agent(cell.plan), seed
        self._describer = Describer(self._game, cell.names)
        legal, preferred, times_chosen = [], Counter[OpeningChoice](), Counter[OpeningChoice]()
        for agent_choice in self._deals():
            legal.append(self._legal(agent_choice))
            times_chosen[agent_choice] += 1
            preferred.update(filter(self._has_best_actor, legal[-1]))
        common = [opening for opening in (legal[0] if legal else []) if all(opening in others for others in legal)]
        self.own = next((opening for opening in common if 2 * times_chosen[opening] > _DEALS), None)
        self.varies = any(len(openings) > len(common) for openings in legal)
        best = {
            self._equivalence_key(opening): opening
            for opening in sorted(common, key=lambda opening: (opening == self.own, preferred[opening]))
        }
        self.open = {opening: self._describer.aimed(*opening) for opening in common if opening in best.values()}

    def manner(self, opening: OpeningChoice) -> list[Choice]:
        """Return the choices of helpers, items and draw size that the agent most often makes for a first action."""
        game, manners = self._game, Counter[tuple[Choice, ...]]()
        for _ in self._deals():
            reconsider(game, self._agent, opening.target)
            self._take(opening.choice)
            taken: list[Choice] = []
            while game.step in _PREPARATIONS and not (taken and taken[-1].draw is not None):
                choice = choose(game, self._agent, game.step)
                if choice != PASS and game.step not in (GameStep.TARGET, GameStep.CONSENT):
                    taken.append(self._describer.choice(choice))
                self._take(choice)
            manners[tuple(taken)] += 1
        return list(manners.most_common(1)[0][0])

    def _take(self, choice: int) -> None:
        take_choice(self._game, choice)
        advance(self._game)

    def _deals(self) -> Iterator[OpeningChoice]:
        """Set up the position several times, dealing its unknown cards at random, and yield the agent's first action.

        At each yield, the game is waiting for that first action to be chosen.
        """
        game, agent = self._game, self._agent
        for number in range(_DEALS):
            start(game, self._seed, number)
            reset_agent(game, agent, self._seed, number)
            advance(game)
            while game.step not in (GameStep.ACTION, GameStep.OVER):
                self._take(choose(game, agent, game.step))
            if game.step == GameStep.ACTION:
                choice = choose(game, agent, GameStep.ACTION)
                yield OpeningChoice(choice, agent.target if self._target_kind(choice) else 0)

    def _target_kind(self, choice: int) -> int:
        """Return what kind of target a chosen action needs, such as a terrain or a character, as a `TargetKind`.

        `choice` is the kernel's integer encoding of a choice. The result is NOTHING if the choice is not an action.
        """
        return (
            self._game.tables.actions[value_of(choice)].target_kind
            if move_of(choice) == MoveKind.PICK
            else TargetKind.NOTHING
        )

    def _legal(self, own: OpeningChoice) -> list[OpeningChoice]:
        """Return the actions that the party may take first in the game as now set up, once for each possible target.

        The traitor's murder action is left out. Dropping or trading an item is left out too, unless it is `own`, the
        choice that the agent itself would make.
        """
        game, choices, found = self._game, self._agent.choices, []
        list_choices(game, choices)
        for choice in choices.entries[: choices.count]:
            action, seat, target_kind = value_of(choice), seat_of(choice), self._target_kind(choice)
            if target_kind not in (TargetKind.NOTHING, TargetKind.CHARACTER):
                sites = (nth_target(game, action, seat, index) for index in range(target_count(game, action)))
                found += [OpeningChoice(choice, site) for site in sites if can_target(game, action, seat, site)]
            elif target_kind == TargetKind.NOTHING and (
                move_of(choice) not in (MoveKind.DROP, MoveKind.TRADE) or choice == own.choice
            ):
                found.append(OpeningChoice(choice, 0))
        return found

    def _has_best_actor(self, opening: OpeningChoice) -> bool:
        """Return whether a first action is taken by the character that the agent would pick for it."""
        game, seat = self._game, seat_of(opening.choice)
        if move_of(opening.choice) != MoveKind.PICK:
            return True
        seats = game.places[game.players[seat].site].seats & game.present
        return seat == best_actor(game, self._agent, value_of(opening.choice), seats)

    def _equivalence_key(self, opening: OpeningChoice) -> tuple[int, ...]:
        """Return a key shared by first actions that differ only in the acting character or the copy of a card."""
        choice, game = opening.choice, self._game
        if move_of(choice) != MoveKind.PICK:
            return (choice,)
        return value_of(choice), opening.target, game.players[seat_of(choice)].site
