"""`sim7c.draw_odds`: the odds of each draw, and advice on how many cards to draw for one action."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from sim7c import limits
from sim7c.companion import charts, wording
from sim7c.companion.cards import TableCards
from sim7c.companion.table import OddsAnswer, checked_confidence, checked_death_cost, checked_effects, given_table
from sim7c.content.readers.tablefiles import TableLike
from sim7c.content.scenario import ScenarioLike
from sim7c.errors import InputError
from sim7c.odds.advice import Advice, DrawOption, Effects, Preferences, advice_on, parse_cost
from sim7c.odds.chances import Chances
from sim7c.odds.position import Faces, Moves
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
    unseen: int | None = None,
    moves: Moves = "",
    left: int | None = None,
    pile_curses: int | None = None,
    revivals_used: int | None = None,
    sevens: int = 0,
    bonus: int = 0,
    max_draw: int = 9,
    confidence: float = 0.9,
    death_cost: float | None = None,
    reductions: int | Iterable[int] = (),
    involved: int | None = None,
    scenario: ScenarioLike = "base",
    overrides: Iterable[str] = (),
) -> DrawOdds:
    """Work out the odds of each draw in a real game, and advise how many cards to draw for an action.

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
        unseen: How many of the cards in `pile` have gone back into the deck, with nobody seeing which.
        moves: What has happened since, such as `"recover 6, draw * *L, keep *"`. docs/content.md lists the moves.
        left: The number of cards in the deck now, if the others were discarded without being recorded.
        pile_curses: With `left`, the number of Curse cards in the discard pile, if it is known.
        revivals_used: How many of the mode's revivals are used up. In easy mode, 1 means that card 777 is gone.
        sevens: The number of successes that each seven is worth.
        bonus: The successes that items and skills add.
        max_draw: The largest draw to give the odds of.
        confidence: The chance of success that the advice aims for.
        death_cost: The number of cards that losing the game counts as. By default it is the whole deck.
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
        unseen=unseen,
        moves=moves,
        left=left,
        pile_curses=pile_curses,
        revivals_used=revivals_used,
        scenario=scenario,
        overrides=overrides,
    )
    group = whole_number("involved", start.players if involved is None else involved, 1, start.players) > 1
    wanted = Preferences(confidence, checked_death_cost(death_cost, start))
    is_helped = effects.sevens or effects.bonus > 0 or any(effects.reductions)
    advice = advice_on(start, cost, effects, wanted, group=group) if cost else None
    unaided = advice_on(start, cost, Effects(), wanted, group=group) if cost and is_helped else None
    chances = Chances.of(start, max_draw=max_draw, sevens=effects.sevens, bonus=effects.bonus)
    return DrawOdds([start], sources, effects, wanted.death_cost, chances, advice, unaided)
