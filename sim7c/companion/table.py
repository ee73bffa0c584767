"""What the questions about a real game share: the options that say where the cards are, and their results' base."""

import os
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Any, TypedDict

from sim7c import limits
from sim7c.companion import wording
from sim7c.content.readers.tablefiles import TableFile, TableLike, read_table
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.content.standins import StandIns
from sim7c.errors import InputError
from sim7c.odds.advice import Effects
from sim7c.odds.position import DeckState, Faces, KnownCards, Moves, position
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
    unseen: int | None
    moves: Moves
    left: int | None
    pile_curses: int | None
    revivals_used: int | None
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
    unseen: int | None = None,
    moves: Moves = "",
    left: int | None = None,
    pile_curses: int | None = None,
    revivals_used: int | None = None,
    scenario: ScenarioLike = "base",
    overrides: Iterable[str] = (),
) -> tuple[DeckState, list[Scenario | Path]]:
    """Return the position that `TableOptions` describe, and what it was read from. An option overrides a table file."""
    file = read_table(table)
    players = file.players if players is None else whole_number("players", players, 1, limits.PLAYERS)
    known = checked_cards(
        KnownCards(deck, pile, held, extra, curse_count, unseen, moves, left, pile_curses, revivals_used)
    )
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


def checked_cards(known: KnownCards) -> KnownCards:
    """Return the options that describe the cards, after checking their numbers. Raises InputError for a bad one."""
    largest = dict.fromkeys(("unseen", "left", "pile_curses"), limits.DECK)
    for name, most in (largest | {"curse_count": limits.CURSES, "revivals_used": limits.ACTION_CAP}).items():
        if getattr(known, name) is not None:
            whole_number(name.replace("_", "-"), getattr(known, name), 0, most)
    return known


def checked_death_cost(death_cost: float | None, start: DeckState) -> float:
    """Return the option `death_cost`. By default it is the whole deck, or 0 in a mode that cannot be lost."""
    if death_cost is None:
        return 0 if start.mode.endless else start.whole_deck
    if not (isinstance(death_cost, Real) and 0 <= death_cost <= limits.AMOUNT):
        raise InputError(f"death-cost: must be a number of cards from 0 to {limits.AMOUNT:,}, not {death_cost!r:.40}")
    return float(death_cost)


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
class OddsAnswer(TableResult):
    """The base class of the odds of a draw, a hunt and a craft, each of which is about one position."""

    _effects: Effects
    _death_cost: float

    @property
    def exact(self) -> bool:
        """Whether the chances are exact. Otherwise they are sampled, to within half a percentage point."""
        return all(start.splits is not None for start in self._positions)

    @property
    def _danger(self) -> str:
        """What a Curse card from the discard pile would mean, in words that can follow "a risk of"."""
        return wording.danger(self._positions[0])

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
        start = self._positions[0]
        notes = [wording.method_note(exact=self.exact, certain=bool(start.certain)), *wording.assumptions(start)]
        if self._risks_death():
            if start.revivals_left or start.mode.endless:
                notes.append("Death costs a revival in place of the game, while one is left.")
            notes.append(f"The advice counts {self._danger} as a loss of {self._death_cost:g} cards.")
        if start.mode.start_discards and not start.decks.pile_size:
            notes.append("The discards at the start of this mode count only if they are given as the pile.")
        return notes

    @abstractmethod
    def _risks_death(self) -> bool:
        """Return whether any draw in the answer may take a Curse card from the discard pile."""

    def _shared_keys(self) -> dict[str, Any]:
        """Return the JSON keys that the odds of a draw, a hunt and a craft all have."""
        return {"verdict": self.verdict, "exact": self.exact, "death_cost": self._death_cost, "notes": self.notes}

    def _answer(self, heading: str, *blocks: Element) -> Document:
        """Return a document with these tables and charts, the verdict and the notes."""
        findings = [Finding(self.verdict)] if self.verdict else []
        return Document(heading, findings, blocks, footer=self.notes, closing=[" ".join(self.notes)])
