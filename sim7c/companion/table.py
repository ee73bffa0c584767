"""What the questions about a real game share: the options that say where the cards are, and their results' base."""

import os
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import TypedDict

from sim7c import limits
from sim7c.companion import wording
from sim7c.content.readers.tablefiles import TableFile, TableLike, read_table
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.content.standins import StandIns
from sim7c.errors import InputError
from sim7c.odds.advice import Effects
from sim7c.odds.position import DeckState, Faces, KnownCards, position
from sim7c.report import Document, Element, Finding, Result
from sim7c.runner import whole_number


class TableOptions(TypedDict, total=False):
    """The options that say where the cards of a real game are. `draw_odds` describes each of them."""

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
) -> tuple[DeckState, list[Scenario | Path]]:
    """Return the position that `TableOptions` describe, and what it was read from. An option overrides a table file."""
    file = read_table(table)
    players = file.players if players is None else whole_number("players", players, 1, limits.PLAYERS)
    known = KnownCards(deck=deck, pile=pile, held=held, extra=extra, curse_count=checked_curses(curse_count))
    loaded, mode = load(scenario, overrides=overrides), file.mode if mode is None else mode
    (found,) = positions_at_table(loaded, known, table, file, counts=[players], modes=[mode])
    return found, [loaded, *files_among(table)]


def positions_at_table(
    scenario: Scenario,
    known: KnownCards,
    table: TableLike | None,
    file: TableFile,
    *,
    counts: Sequence[int],
    modes: Sequence[str],
) -> list[DeckState]:
    """Return the deck and the discard pile for each different combination of player count and mode.

    Args:
        scenario: The scenario whose deck, rules and modes are used.
        known: The cards that the call's options give. They override those of the table file.
        table: The call's `table` option. If it names a file that alone causes an error, the error names that file.
        file: What `table` holds.
        counts: The player counts.
        modes: The names of the modes.
    """
    try:
        found = [position(scenario, known.over(file), players=count, mode=mode) for count in counts for mode in modes]
    except InputError as error:
        try:
            position(scenario, KnownCards().over(file), players=file.players, mode=file.mode)
        except InputError as file_error:
            if files_among(table) and str(file_error) == str(error):
                raise InputError(f"{files_among(table)[0]}: {error}") from None
        raise
    return list({(start.players, start.mode.name): start for start in found}.values())


def files_among(*arguments: object) -> list[Path]:
    """Return those of a call's arguments that name a file."""
    return [Path(argument) for argument in arguments if isinstance(argument, str | os.PathLike)]


def checked_curses(curse_count: int | None) -> int | None:
    """Return the option `curse_count`. Raises InputError if it is out of range."""
    return None if curse_count is None else whole_number("curse-count", curse_count, 0, limits.CURSES)


def checked_effects(sevens: int, bonus: int, reductions: int | Iterable[int]) -> Effects:
    """Return what items and skills give to a draw. Raises InputError if a value is out of range."""
    amounts = list(reductions) if isinstance(reductions, Iterable) else [reductions]
    return Effects(
        whole_number("sevens", sevens, 0, limits.SEVEN_WORTH),
        whole_number("bonus", bonus, -limits.NEED, limits.NEED),
        tuple(abs(whole_number("reduction", amount, -limits.COST, limits.COST)) for amount in amounts),
    )


def checked_confidence(confidence: float) -> float:
    """Return the option `confidence`. Raises InputError unless it is a chance above 0."""
    if not (isinstance(confidence, Real) and 0 < confidence <= 1):
        raise InputError(f"confidence: must be above 0 and at most 1, not {confidence!r:.40} (0.9 is 90%)")
    return float(confidence)


@dataclass(frozen=True, eq=False, repr=False)
class TableResult(Result):
    """The base class of every answer about a real game. Printing one gives the text that its command prints."""

    _positions: Sequence[DeckState]
    _sources: Sequence[Scenario | Path]

    def _inputs(self) -> Iterable[Scenario | Path]:
        return self._sources

    def _page(self) -> Document:
        """Return the document with a warning at its top if a mode is invented. No invented card affects the answer."""
        invented = tuple(dict.fromkeys(start.mode.name for start in self._positions if start.mode.stand_in))
        assumed = max(len(start.assumed) for start in self._positions)
        return replace(self._document(), stand_ins=StandIns(modes=invented, assumed_values=assumed))

    def __repr__(self) -> str:
        return self.to_text()


@dataclass(frozen=True, eq=False, repr=False)
class ExactAnswer(TableResult):
    """The base class of the exact odds of a draw, a hunt and a craft, each of which is about one position."""

    _effects: Effects

    @property
    def title(self) -> str:
        """The position in words, with what items and skills give."""
        sevens, bonus, _ = self._effects
        effects = [f"a seven is worth {sevens}" if sevens else "", f"bonus {bonus:+}" if bonus else ""]
        return "; ".join([wording.position_text(self._positions[0]), *filter(None, effects)])

    @property
    @abstractmethod
    def verdict(self) -> str:
        """The answer in a sentence or two."""

    @property
    def notes(self) -> list[str]:
        """Sentences on what the figures assume."""
        (start,) = self._positions
        notes = ["Exact, from the deck's faces alone.", *wording.assumptions(start)]
        if (start.mode.revivals or start.mode.endless) and self._risks_death():
            notes.append("Death costs a revival in place of the game, while one is left.")
        if start.mode.start_discards and not start.pile:
            notes.append("The discards at the start of this mode count only if they are given as the pile.")
        return notes

    @abstractmethod
    def _risks_death(self) -> bool:
        """Return whether any draw in the answer may take a Curse card from the discard pile."""

    def _answer(self, heading: str, *blocks: Element) -> Document:
        """Return a document with these tables and charts, the verdict and the notes."""
        findings = [Finding(self.verdict)] if self.verdict else []
        return Document(heading, findings, blocks, footer=self.notes, closing=[" ".join(self.notes)])
