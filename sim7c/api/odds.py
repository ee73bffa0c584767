"""`draw_odds`: the exact odds of a draw, and advice on one action."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

from sim7c import limits
from sim7c.api.results import PlottedResult
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.errors import InputError
from sim7c.odds.advice import Advice, advise, parse_cost
from sim7c.odds.chances import Chances
from sim7c.odds.position import Faces, KnownCards, position
from sim7c.report import odds_words
from sim7c.runner.arguments import whole_number

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class DrawOdds(PlottedResult):
    """The exact odds of every draw from one position."""

    _chances: Chances
    _sevens: int
    advice: Advice | None
    _scenario: Scenario

    @property
    def title(self) -> str:
        """The position in words."""
        bonus = self._chances.bonus
        effects = [f"a seven is worth {self._sevens}"] * bool(self._sevens) + [f"bonus {bonus:+}"] * bool(bonus)
        return "; ".join([odds_words.described(self._chances.position), *effects])

    @property
    def notes(self) -> list[str]:
        """Sentences on what the figures assume."""
        position = self._chances.position
        notes = ["Exact, from the deck's faces alone.", *odds_words.assumed(position)]
        if (position.mode.revivals or position.mode.endless) and self._chances.death.any():
            notes.append("Death costs a revival in place of the game, while one is left.")
        if position.mode.start_discards and not position.pile:
            notes.append("The discards at the start of this mode count only if they are given as the pile.")
        return notes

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
        """The advice in a sentence; empty if no action was given."""
        return odds_words.verdict(self.advice) if self.advice else ""

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each draw: its chance of `death`, and of success at each need (`need_1`, `need_2` ...)."""
        return self.death.to_frame().join(self.success.T.add_prefix("need_")).reset_index()

    def plot(self) -> "Figure":
        """Return the heat map of the odds."""
        from sim7c.report.odds_figures import heat_map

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
            "notes": self.notes,
        }

    def _inputs(self) -> Iterable[Scenario]:
        return [self._scenario]

    def __repr__(self) -> str:
        lines = [self.title, self.success.round(3).to_string()]
        return "\n".join([*lines, self.verdict] if self.advice else lines)


def draw_odds(
    action: str | None = None,
    *,
    players: int = 1,
    mode: str = "normal",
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

    docs/odds.md describes each option.
    """
    cost = None if action is None else parse_cost(action)
    players = whole_number("players", players, 1, limits.PLAYERS)
    curse_count = None if curse_count is None else whole_number("curse-count", curse_count, 0, limits.CURSES)
    sevens = whole_number("sevens", sevens, 0, limits.SEVEN_WORTH)
    bonus = whole_number("bonus", bonus, -limits.NEED, limits.NEED)
    max_draw = whole_number("max-draw", max_draw, 1, limits.DECK)
    cuts = list(reductions) if isinstance(reductions, Iterable) else [reductions]
    cuts = [abs(whole_number("reduction", cut, -limits.COST, limits.COST)) for cut in cuts]
    if cost is None and (cuts or involved is not None):
        raise InputError(f"{'reduction' if cuts else 'involved'}: it needs an action, such as 3+/2")
    group = whole_number("involved", players if involved is None else involved, 1, players) > 1
    if not (isinstance(confidence, Real) and 0 < confidence <= 1):
        raise InputError(f"confidence: must be above 0 and at most 1, not {confidence!r:.40} (0.9 is 90%)")

    known = KnownCards(deck=deck, pile=pile, held=held, extra=extra, curse_count=curse_count)
    loaded = load(scenario, overrides=overrides)
    here = position(loaded, known, players=players, mode=mode)
    advice = None
    if cost is not None:
        every_draw = Chances.of(here, max_draw=max(cost.draw, here.cards), sevens=sevens, bonus=bonus)
        advice = advise(every_draw, cost, confidence=float(confidence), reductions=cuts, group=group)
    return DrawOdds(Chances.of(here, max_draw=max_draw, sevens=sevens, bonus=bonus), sevens, advice, loaded)
