"""`draw_odds`: the exact odds of a draw, and advice on one action."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from sim7c import limits
from sim7c.companion import wording as odds_words
from sim7c.companion.table import TableAnswer, checked_confidence, checked_effects, given_table
from sim7c.content.readers.tablefiles import TableLike
from sim7c.content.scenario import ScenarioLike
from sim7c.errors import InputError
from sim7c.odds.advice import Advice, Effects, advice_on, parse_cost
from sim7c.odds.chances import Chances
from sim7c.odds.position import Faces
from sim7c.runner import whole_number

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class DrawOdds(TableAnswer):
    """The exact odds of every draw from one position."""

    _chances: Chances
    advice: Advice | None
    unaided: Advice | None  # the advice without `sevens`, `bonus` and `reductions`, if any of them was given

    @property
    def success(self) -> "pd.DataFrame":
        """The chance to survive and get at least the need: a row for each need, a column for each draw."""
        import pandas as pd

        grid = self._chances.grid()
        return pd.DataFrame(grid, pd.RangeIndex(1, len(grid) + 1, name="need"), self.death.index)

    @property
    def death(self) -> "pd.Series[float]":
        """The chance that each draw takes a Curse card from the pile."""
        import pandas as pd

        death = self._chances.death
        return pd.Series(death[1:], pd.RangeIndex(1, len(death), name="draw"), name="death")

    @property
    def choices(self) -> "pd.DataFrame":
        """Each way to take the action; empty if none was given."""
        import pandas as pd

        advice = self.advice
        return pd.DataFrame([*advice.draws, *advice.trades, *advice.reductions] if advice else [])

    @property
    def verdict(self) -> str:
        """The advice in words; empty if no action was given."""
        without = [odds_words.unaided(self.unaided)] if self.unaided else []
        return " ".join([odds_words.verdict(self.advice), *without]) if self.advice else ""

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each draw: its chance of `death`, and of success at each need (`need_1`, `need_2` ...)."""
        return self.death.to_frame().join(self.success.T.add_prefix("need_")).reset_index()

    def plot(self) -> "Figure":
        """Return the heat map of the odds."""
        from sim7c.companion.charts import heat_map

        return heat_map(self._chances.grid(), self._chances.death[1:], title=self.title, footnote=" ".join(self.notes))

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

    def __repr__(self) -> str:
        lines = [self.title, self.success.round(3).to_string()]
        return "\n".join([*lines, self.verdict] if self.advice else lines)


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
    """Work out the odds of drawing 1 to `max_draw` cards and, given an action such as `"3+/2"`, how many to draw.

    docs/commands.md describes the options.
    """
    cost = None if action is None else parse_cost(action)
    effects, max_draw = checked_effects(sevens, bonus, reductions), whole_number("max-draw", max_draw, 1, limits.DECK)
    if cost is None and (effects.reductions or involved is not None):
        raise InputError(f"{'reduction' if effects.reductions else 'involved'}: it needs an action, such as 3+/2")
    confidence = checked_confidence(confidence)
    given = given_table(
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
    here = given.position
    group = whole_number("involved", here.players if involved is None else involved, 1, here.players) > 1
    advice = unaided = None
    if cost is not None:
        advice = advice_on(here, cost, effects, confidence=confidence, group=group)
        if effects.sevens or effects.bonus > 0 or any(effects.reductions):
            unaided = advice_on(here, cost, Effects(), confidence=confidence, group=group)
    chances = Chances.of(here, max_draw=max_draw, sevens=effects.sevens, bonus=effects.bonus)
    return DrawOdds(given, effects, chances, advice, unaided)
