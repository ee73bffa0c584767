"""`sim7c.draw_odds`: the odds of each draw, and advice on how many cards to draw for one action."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Unpack

from sim7c import limits
from sim7c.companion import charts, wording
from sim7c.companion.cards import TableCards
from sim7c.companion.table import OddsAnswer, OddsOptions, checked_confidence, given_question, with_table_options
from sim7c.errors import InputError
from sim7c.odds.advice import Advice, DrawOption, Effects, Preferences, advice_on, parse_cost
from sim7c.odds.chances import Chances
from sim7c.report import ChanceGrid, Columns, Document, Gallery, Section, TextTable, data_frame
from sim7c.runner import whole_number
from sim7c.words import percent

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class DrawOdds(OddsAnswer):
    """The odds of every draw from one position.

    Attributes:
        advice: How many cards to draw for the action, with the alternatives. It is None if no action was given.
        unaided: The advice without `sevens`, `bonus` and `reductions`. It is None unless one of those helps.
    """

    _chances: Chances
    advice: Advice | None
    unaided: Advice | None

    @property
    def success(self) -> "pd.DataFrame":
        """The chance to survive and succeed, with a row per number of successes needed and a column per draw size."""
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
        unaided = f" {wording.unaided_verdict(self.unaided, self._danger)}" if self.unaided else ""
        return wording.draw_verdict(self.advice, self._danger) + unaided if self.advice else ""

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each draw: its chance of `death`, and of success at each need (`need_1`, `need_2` ...)."""
        return self.death.to_frame().join(self.success.T.add_prefix("need_")).reset_index()

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        cards = TableCards.of(self._chances.position)
        return {
            "success": self._chances.grid().tolist(),
            "death": self._chances.death[1:].tolist(),
            "deck": cards.deck,
            "pile": cards.pile,
            "advice": self.advice and asdict(self.advice),
            "unaided": self.unaided and asdict(self.unaided),
            **self._shared_keys(),
        }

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


@with_table_options
def draw_odds(
    action: str | None = None,
    *,
    max_draw: int = 9,
    confidence: float = 0.9,
    involved: int | None = None,
    **options: Unpack[OddsOptions],
) -> DrawOdds:
    """Work out the odds of each draw in a real game, and advise how many cards to draw for an action.

    Args:
        action: The action to advise on, such as `"3+/2"` or `"locked 7/4"`. Without one, only the odds are given.
        max_draw: The largest draw to give the odds of.
        confidence: The chance of success that the advice aims for.
        involved: The number of characters who take part in the action. By default all of them do.
        **options: Where the cards are, as for `table_cards`, and what items and skills give: `sevens` is the successes
            that each seven is worth, `bonus` the successes that are added, and `reductions` how many fewer cards each
            effect draws. `death_cost` is the number of cards that losing the game counts as, by default the whole deck.

    Returns:
        The chances of success and of death for each draw, and the advice.

    Example:
        >>> odds = sim7c.draw_odds("1+/1", deck="* - - -")
        >>> float(odds.success.loc[1, 2]), odds.advice.best.draw
        (0.5, 4)
    """
    cost = None if action is None else parse_cost(action)
    (start, sources, effects, death_cost), max_draw = (
        given_question(options),
        whole_number("max-draw", max_draw, 1, limits.DECK),
    )
    if cost is None and (effects.reductions or involved is not None):
        raise InputError(f"{'reduction' if effects.reductions else 'involved'}: it needs an action, such as 3+/2")
    group = whole_number("involved", start.players if involved is None else involved, 1, start.players) > 1
    wanted = Preferences(checked_confidence(confidence), death_cost)
    is_helped = effects.sevens or effects.bonus > 0 or any(effects.reductions)
    advice = advice_on(start, cost, effects, wanted, group=group) if cost else None
    unaided = advice_on(start, cost, Effects(), wanted, group=group) if cost and is_helped else None
    chances = Chances.of(start, max_draw=max_draw, sevens=effects.sevens, bonus=effects.bonus)
    return DrawOdds([start], sources, effects, death_cost, bool(chances.death.any()), chances, advice, unaided)
