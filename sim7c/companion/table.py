"""What the answers about a real game share: the table that they are asked of, and their page."""

import os
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import ClassVar, TypedDict

from sim7c import limits
from sim7c.companion import wording as odds_words
from sim7c.content.readers.tablefiles import TableFile, TableLike, read_table
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.errors import InputError
from sim7c.odds.advice import Effects
from sim7c.odds.position import DeckState, Faces, KnownCards, position
from sim7c.outputs import Target
from sim7c.report.results import PAGES, PlottedResult
from sim7c.runner import whole_number


class TableOptions(TypedDict, total=False):
    """The options that say where the cards are. docs/commands.md describes each."""

    table: TableLike | None
    players: int | None
    mode: str | None
    curse_count: int | None
    deck: Faces | None
    pile: Faces
    held: Faces
    extra: Faces
    scenario: ScenarioLike
    overrides: Iterable[str]


@dataclass(frozen=True)
class GivenTable:
    """A position, and the files that it was read from."""

    position: DeckState
    inputs: tuple[Scenario | Path, ...]


def given_table(
    *,
    table: TableLike | None = None,
    players: int | None = None,
    mode: str | None = None,
    curse_count: int | None = None,
    deck: Faces | None = None,
    pile: Faces = "",
    held: Faces = "",
    extra: Faces = "",
    scenario: ScenarioLike = "base",
    overrides: Iterable[str] = (),
) -> GivenTable:
    """Return the position that `TableOptions` describe. Those that are given go before the table file's."""
    file = read_table(table)
    players = file.players if players is None else whole_number("players", players, 1, limits.PLAYERS)
    known = KnownCards(deck=deck, pile=pile, held=held, extra=extra, curse_count=checked_curses(curse_count))
    loaded = load(scenario, overrides=overrides)
    with naming_the_file(table, file, loaded):
        here = position(loaded, known.over(file), players=players, mode=file.mode if mode is None else mode)
    return GivenTable(here, (loaded, *files_among(table)))


@contextmanager
def naming_the_file(table: TableLike | None, file: TableFile, scenario: Scenario) -> Iterator[None]:
    """Put the table file's name before an error about the position, if the file alone gives the same error."""
    try:
        yield
    except InputError as error:
        for path in files_among(table):
            try:
                position(scenario, KnownCards().over(file), players=file.players, mode=file.mode)
            except InputError as alone:
                if str(alone) == str(error):
                    raise InputError(f"{path}: {error}") from None
        raise


def files_among(*given: object) -> list[Path]:
    """Return the arguments that name a file."""
    return [Path(one) for one in given if isinstance(one, str | os.PathLike)]


def checked_curses(curse_count: int | None) -> int | None:
    """Return the option `curse_count`, checked."""
    return None if curse_count is None else whole_number("curse-count", curse_count, 0, limits.CURSES)


def checked_effects(sevens: int, bonus: int, reductions: int | Iterable[int]) -> Effects:
    """Return the options for what items and skills give, checked."""
    cuts = list(reductions) if isinstance(reductions, Iterable) else [reductions]
    return Effects(
        whole_number("sevens", sevens, 0, limits.SEVEN_WORTH),
        whole_number("bonus", bonus, -limits.NEED, limits.NEED),
        tuple(abs(whole_number("reduction", cut, -limits.COST, limits.COST)) for cut in cuts),
    )


def checked_confidence(confidence: float) -> float:
    """Return the option `confidence`, checked."""
    if not (isinstance(confidence, Real) and 0 < confidence <= 1):
        raise InputError(f"confidence: must be above 0 and at most 1, not {confidence!r:.40} (0.9 is 90%)")
    return float(confidence)


@dataclass(frozen=True, eq=False, repr=False)
class TableAnswer(PlottedResult):
    """An exact answer about one position. `save` also writes it as a page (.html)."""

    ENDINGS: ClassVar[tuple[str, ...]] = (*PlottedResult.ENDINGS, *PAGES)

    _table: GivenTable
    _effects: Effects

    @property
    def title(self) -> str:
        """The position in words."""
        sevens, bonus, _ = self._effects
        effects = [f"a seven is worth {sevens}"] * bool(sevens) + [f"bonus {bonus:+}"] * bool(bonus)
        return "; ".join([odds_words.described(self._table.position), *effects])

    @property
    @abstractmethod
    def verdict(self) -> str:
        """The answer in a sentence or two."""

    @property
    def notes(self) -> list[str]:
        """Sentences on what the figures assume."""
        here = self._table.position
        notes = ["Exact, from the deck's faces alone.", *odds_words.assumed(here)]
        if (here.mode.revivals or here.mode.endless) and self._risks_death():
            notes.append("Death costs a revival in place of the game, while one is left.")
        if here.mode.start_discards and not here.pile:
            notes.append("The discards at the start of this mode count only if they are given as the pile.")
        return notes

    @abstractmethod
    def _risks_death(self) -> bool:
        """Whether some draw that it shows may take a Curse card from the pile."""

    def _inputs(self) -> Iterable[Scenario | Path]:
        return self._table.inputs

    def _write(self, path: Target, ending: str) -> Path:
        if ending not in PAGES:
            return super()._write(path, ending)
        from sim7c.companion.answer_page import answer_page

        here = self._table.position
        return answer_page(self.title, [self.verdict], self.plot(), self.summary, self.notes, [here]).save(path)
