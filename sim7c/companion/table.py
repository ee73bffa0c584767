"""The options and the result base classes that all the questions about a real game share."""

import os
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Any

from sim7c import limits
from sim7c.companion import wording
from sim7c.content.loading import load
from sim7c.content.readers.tablefiles import TableFile, TableLike, read_table
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.content.standins import StandIns
from sim7c.errors import InputError
from sim7c.odds.advice import Effects
from sim7c.odds.position import DeckState, KnownCards, combined, position
from sim7c.report import Document, Element, Finding, Result
from sim7c.runner import whole_number, with_play_options


class CardOptions(KnownCards, total=False):
    """The options that every question about a real game has."""

    table: TableLike | None  # a table file or a dictionary of its keys
    scenario: ScenarioLike  # the scenario whose deck, rules and modes are used


class TableOptions(CardOptions, total=False):
    """The options that describe one position in a real game."""

    players: int | None
    mode: str | None  # such as "easy+prodigy"
    overrides: Iterable[str]  # changes to the scenario, each written as "PATH=VALUE"


class OddsOptions(TableOptions, total=False):
    """The options of a draw, a hunt and a craft: the position, what items and skills give, and the cost of death."""

    sevens: int  # the successes that each seven is worth
    bonus: int  # the successes that are added
    reductions: int | Iterable[int]  # for each effect that lets the party draw fewer cards, how many fewer
    death_cost: float | None  # the cards that losing the game counts as; None means the whole deck


with_table_options = with_play_options(
    **dict.fromkeys(CardOptions.__annotations__)
    | dict.fromkeys(("pile", "held", "extra", "moves"), "")
    | {"scenario": "base", "sevens": 0, "bonus": 0, "reductions": (), "death_cost": None}
)
"""A decorator that gives a function's `**options` their defaults, and lists them in its signature."""

_LARGEST = dict.fromkeys(("unseen", "left", "held_count", "pile_curses"), limits.DECK) | {
    "curse_count": limits.CURSES,
    "revivals_used": limits.ACTION_CAP,
}


def given_table(options: TableOptions) -> tuple[DeckState, list[Scenario | Path]]:
    """Return the position that the options describe, and what it was read from. An option overrides a table file."""
    file, loaded = read_table(options["table"]), load(options["scenario"], overrides=options["overrides"])
    count = (
        file.players if options["players"] is None else whole_number("players", options["players"], 1, limits.PLAYERS)
    )
    (found,) = positions_at_table(
        loaded, options, file, [count], [file.mode if options["mode"] is None else options["mode"]]
    )
    return found, [loaded, *files_among(options["table"])]


def positions_at_table(
    scenario: Scenario, options: CardOptions, file: TableFile, counts: Sequence[int], modes: Sequence[str]
) -> list[DeckState]:
    """Return the deck and the discard pile for each different combination of player count and mode.

    `file` is the parsed content of the option `table`. If the table file causes an error even without the other
    options, the error message starts with the file's name.
    """
    for name, value in options.items():
        if name in _LARGEST and value is not None:
            whole_number(name.replace("_", "-"), value, 0, _LARGEST[name])
    try:
        found = [
            position(scenario, combined(file, options), players=count, mode=mode) for count in counts for mode in modes
        ]
    except InputError as error:
        try:
            position(scenario, combined(file, {}), players=file.players, mode=file.mode)
        except InputError as file_error:
            if files_among(options["table"]) and str(file_error) == str(error):
                raise InputError(f"{files_among(options['table'])[0]}: {error}") from None
        raise
    return list({(start.players, start.mode.name): start for start in found}.values())


def files_among(*arguments: object) -> list[Path]:
    """Return those of a call's arguments that name a file."""
    return [Path(argument) for argument in arguments if isinstance(argument, str | os.PathLike)]


def given_question(options: OddsOptions) -> tuple[DeckState, list[Scenario | Path], Effects, float]:
    """Return the position, what it was read from, what items and skills give, and the cards that death counts as.

    By default death counts as the whole deck, or as nothing in a mode that cannot be lost.
    """
    reductions, death_cost = options["reductions"], options["death_cost"]
    effects = Effects(
        whole_number("sevens", options["sevens"], 0, limits.SEVEN_WORTH),
        whole_number("bonus", options["bonus"], -limits.NEED, limits.NEED),
        tuple(
            abs(whole_number("reduction", amount, -limits.COST, limits.COST))
            for amount in (reductions if isinstance(reductions, Iterable) else [reductions])
        ),
    )
    start, sources = given_table(options)
    if death_cost is None:
        return start, sources, effects, 0 if start.mode.endless else start.whole_deck
    if not (isinstance(death_cost, Real) and 0 <= death_cost <= limits.AMOUNT):
        raise InputError(f"death-cost: must be a number of cards from 0 to {limits.AMOUNT:,}, not {death_cost!r:.40}")
    return start, sources, effects, float(death_cost)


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
        """Return the result's document, with a warning at its top if a game mode is invented.

        Invented cards need no warning, because they do not affect the answer.
        """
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
    _risks_death: bool  # Whether any draw in the answer may take a Curse card from the discard pile.

    @property
    def exact(self) -> bool:
        """Whether the answer's probabilities are exact. If not, they are sampled to within half a percentage point."""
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
        method = (
            "Exact, from the deck's faces alone." if start.certain else "Exact, over every deck that is still possible."
        )
        notes = [method if self.exact else wording.SAMPLED, *wording.assumptions(start)]
        if self._risks_death:
            if start.assumes_full_hands:
                notes.append(wording.FULL_HANDS.format(start.held_unseen))
            if start.revivals_left or start.mode.endless:
                notes.append("Death costs a revival in place of the game, while one is left.")
            notes.append(f"The advice counts {self._danger} as a loss of {self._death_cost:g} cards.")
        if start.mode.start_discards and not start.decks.pile_size:
            notes.append("The discards at the start of this mode count only if they are given as the pile.")
        return notes

    def _shared_keys(self) -> dict[str, Any]:
        """Return the JSON keys that the odds of a draw, a hunt and a craft all have."""
        assumptions = {"death_cost": self._death_cost, "assumes_full_hands": self._positions[0].assumes_full_hands}
        return {"verdict": self.verdict, "exact": self.exact, **assumptions, "notes": self.notes}

    def _answer(self, heading: str, *blocks: Element) -> Document:
        """Return a document with these tables and charts, the verdict and the notes."""
        findings = [Finding(self.verdict)] if self.verdict else []
        return Document(heading, findings, blocks, footer=self.notes, closing=[" ".join(self.notes)])
