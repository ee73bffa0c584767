"""`sim7c.draw_odds`: the exact odds of each draw, and advice on how many cards to draw for one action."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from sim7c import limits
from sim7c.companion import charts, wording
from sim7c.companion.table import ExactAnswer, checked_confidence, checked_effects, given_table
from sim7c.content.readers.tablefiles import TableLike
from sim7c.content.scenario import ScenarioLike
from sim7c.errors import InputError
from sim7c.odds.advice import Advice, DrawOption, Effects, advice_on, parse_cost
from sim7c.odds.chances import Chances
from sim7c.odds.position import Faces
from sim7c.report import ChanceGrid, Columns, Document, Gallery, Section, TextTable, data_frame
from sim7c.runner import whole_number
from sim7c.words import percent

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class DrawOdds(ExactAnswer):
    """The exact odds of every draw from one position.

    Attributes:
        advice: How many cards to draw for the action, with the alternatives. It is None if no action was given.
        unaided: The advice without `sevens`, `bonus` and `reductions`. It is None unless one of those helps.
    """

    _chances: Chances
    advice: Advice | None
    unaided: Advice | None

    @property
    def success(self) -> "pd.DataFrame":
        """The chance to survive and get at least the successes needed, with a row per need and a column per draw."""
        import pandas as pd

        grid, draws = self._chances.grid(), pd.RangeIndex(1, len(self._chances.death), name="draw")
        return pd.DataFrame(grid, pd.RangeIndex(1, len(grid) + 1, name="need"), draws)

    @property
    def death(self) -> "pd.Series[float]":
        """For each number of cards drawn, the chance of taking a Curse card from the discard pile."""
        import pandas as pd

        return pd.Series(self._chances.death[1:], self.success.columns, name="death")

    @property
    def choices(self) -> "pd.DataFrame":
        """A table of each way to draw for the action. It is empty if no action was given."""
        return data_frame(map(asdict, self._choices))

    @property
    def verdict(self) -> str:
        """The advice in words. It is empty if no action was given."""
        unaided = f" {wording.unaided_verdict(self.unaided)}" if self.unaided else ""
        return wording.draw_verdict(self.advice) + unaided if self.advice else ""

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each draw: its chance of `death`, and of success at each need (`need_1`, `need_2` ...)."""
        return self.death.to_frame().join(self.success.T.add_prefix("need_")).reset_index()

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        position = self._chances.position
        return {
            "success": self._chances.grid().tolist(),
            "death": self._chances.death[1:].tolist(),
            "deck": {str(face): copies for face, copies in position.deck.items()},
            "pile": {str(face): copies for face, copies in position.pile.items()},
            "advice": self.advice and asdict(self.advice),
            "unaided": self.unaided and asdict(self.unaided),
            "notes": self.notes,
        }

    def _risks_death(self) -> bool:
        return bool(self._chances.death.any())

    @property
    def _choices(self) -> list[DrawOption]:
        return [*self.advice.draws, *self.advice.trades, *self.advice.reductions] if self.advice else []

    def _document(self) -> Document:
        grid = ChanceGrid(
            "The chance to survive the draw and get at least the need:",
            ["draw", *map(str, range(1, len(self._chances.death)))],
            {f"need{need:>3}": row for need, row in enumerate(self._chances.grid().tolist(), 1)},
            {"death": self._chances.death[1:].tolist()},
        )
        columns: Columns[DrawOption] = {
            "way": wording.way_to_draw,
            "draw": lambda choice: choice.draw,
            "need": lambda choice: choice.need,
            "success": lambda choice: percent(choice.success),
            "death": lambda choice: percent(choice.death),
        }
        if any(choice.worth_it is not None for choice in self._choices):
            columns = {**columns, "worth it": lambda choice: {None: "", True: "yes", False: "no"}[choice.worth_it]}
        ways = (
            [TextTable.of(self._choices, columns, title=f"Ways to draw for {self.advice.action}")]
            if self.advice
            else []
        )
        chart = Gallery([charts.odds_chart(self.title, self._chances)])
        return self._answer("The odds of a draw", Section(self.title, [grid]), *ways, chart)


def draw_odds(
    action: str | None = None,
    *,
    table: TableLike | None = None,
    players: int | None = None,
    mode: str | None = None,
    curse_count: int | None = None,
    deck: Faces | None = None,
    pile: Faces = "",
    held: Faces = "",
    extra: Faces = "",
    sevens: int = 0,
    bonus: int = 0,
    max_draw: int = 9,
    confidence: float = 0.9,
    reductions: int | Iterable[int] = (),
    involved: int | None = None,
    scenario: ScenarioLike = "base",
    overrides: Iterable[str] = (),
) -> DrawOdds:
    """Work out the exact odds of each draw in a real game, and advise how many cards to draw for an action.

    Args:
        action: The action to advise on, such as `"3+/2"` or `"locked 7/4"`. Without one, only the odds are given.
        table: A table file or a dictionary of its keys, which gives the players, the mode and the cards.
        players: The number of players. The default is 1.
        mode: The mode, such as `easy+prodigy`. The default is normal.
        curse_count: The number of curses in play. Each adds a Curse card to the deck. The default is 1.
        deck: The faces of the cards that are in the deck now, such as `"5x* *L R7 curse"`. The default is the full
            deck less `pile` and `held`.
        pile: The faces of the cards in the discard pile.
        held: The faces of the cards in hands and items.
        extra: The faces of cards that were added to the deck, such as Advanced Skills.
        sevens: The number of successes that each seven is worth.
        bonus: The successes that items and skills add.
        max_draw: The largest draw to give the odds of.
        confidence: The chance of success that the advice aims for.
        reductions: For each item or skill that lets the party draw fewer cards, how many fewer.
        involved: The number of characters who take part in the action. By default all of them do.
        scenario: The scenario whose deck, rules and modes are used.
        overrides: Changes to make to the scenario first, each written as `PATH=VALUE`.

    Returns:
        The chances of success and of death for each draw, and the advice.

    Example:
        >>> odds = sim7c.draw_odds("1+/1", deck="* - - -")
        >>> float(odds.success.loc[1, 2]), odds.advice.best.draw
        (0.5, 4)
    """
    cost = None if action is None else parse_cost(action)
    effects, max_draw = checked_effects(sevens, bonus, reductions), whole_number("max-draw", max_draw, 1, limits.DECK)
    if cost is None and (effects.reductions or involved is not None):
        raise InputError(f"{'reduction' if effects.reductions else 'involved'}: it needs an action, such as 3+/2")
    confidence = checked_confidence(confidence)
    start, sources = given_table(
        table=table,
        players=players,
        mode=mode,
        curse_count=curse_count,
        deck=deck,
        pile=pile,
        held=held,
        extra=extra,
        scenario=scenario,
        overrides=overrides,
    )
    group = whole_number("involved", start.players if involved is None else involved, 1, start.players) > 1
    is_helped = effects.sevens or effects.bonus > 0 or any(effects.reductions)
    advice = advice_on(start, cost, effects, confidence=confidence, group=group) if cost else None
    unaided = advice_on(start, cost, Effects(), confidence=confidence, group=group) if cost and is_helped else None
    chances = Chances.of(start, max_draw=max_draw, sevens=effects.sevens, bonus=effects.bonus)
    return DrawOdds([start], sources, effects, chances, advice, unaided)
