"""The rows of a route's result: the chance to survive, and how the party stands after each step."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from sim7c.content.readers.routes import COLUMNS, RouteStep
from sim7c.odds.position import DeckState
from sim7c.report import Row, figure, spread, unreported
from sim7c.runner import Tally
from sim7c.stats import Estimate
from sim7c.words import counted


class RouteStepRow(Row):
    """The figures for one or more consecutive actions of a route. A figure is None if no game got that far.

    Attributes:
        labels: The columns that say which actions these are.
        alive: The share of all games that are neither lost nor stalled after the last of the actions.
        cards_left: The mean size of the deck after the last action, in the games that are still going on.
        success: The share of the actions begun that succeeded.
        tries: The mean number of tries for each action begun.
    """

    labels: Mapping[str, object] = spread()
    alive: float
    cards_left: float | None
    success: float | None
    tries: float | None


class RouteRow(Row):
    """The games of a route at one player count and in one mode.

    Attributes:
        survival: The share of games that reached the end of the route alive.
        lost: The number of games that were lost to a Curse card from the discard pile.
        stalled: The number of games that gave up on an action after the most tries that are allowed.
        revivals: The mean number of revivals in a game.
        position: The deck and the discard pile that the games started from.
        heading: That position in words.
        route: The steps that were played.
        tally: The counts of the games, as `PlayableRoute` describes them.
        seconds: The time that the games took.
    """

    players: int
    mode: str
    survival: Estimate = figure()
    games: int
    lost: int
    stalled: int
    revivals: float
    position: DeckState = unreported()
    heading: str = unreported()
    route: Sequence[RouteStep] = unreported()
    tally: Tally = unreported()
    seconds: float = unreported()

    @property
    def name(self) -> str:
        """A label such as `2 players, easy`."""
        return f"{counted(self.players, 'player')}, {self.mode}"

    @cached_property
    def steps(self) -> list[RouteStepRow]:
        """A row for each step of the route, which covers all of that step's repeats."""
        ends = accumulate(step.repeat for step in self.route)
        return [
            self._row({"step": number} | {name: getattr(step, name) for name in COLUMNS}, last, step.repeat)
            for number, (step, last) in enumerate(zip(self.route, ends, strict=True), 1)
        ]

    @cached_property
    def actions(self) -> list[RouteStepRow]:
        """A row for the start, which is numbered 0, and one for each repeat of each step."""
        repeats = [(number, step.action) for number, step in enumerate(self.route, 1) for _ in range(step.repeat)]
        return [
            self._row({"number": number, "step": step, "action": action}, number, 1 if number else 0)
            for number, (step, action) in enumerate([(0, "Start"), *repeats])
        ]

    def _row(self, labels: Mapping[str, object], last: int, count: int) -> RouteStepRow:
        """Return the figures for the `count` actions that end with action number `last`."""
        sums, before = self.tally.statistics, last - count
        playing, begun = int(sums["playing"][last]), int(sums["playing"][before:last].sum())
        succeeded, tries = (int(sums[name][before + 1 : last + 1].sum()) for name in ("succeeded", "tries"))
        return RouteStepRow(
            labels=labels,
            alive=playing / self.games,
            cards_left=int(sums["cards_left"][last]) / playing if playing else None,
            success=succeeded / begun if begun else None,
            tries=tries / begun if begun else None,
        )
