"""The state of one browser tab that is saved to disk, so that it survives a reload or a restart of the server.

The field names of these models are the stored format. Renaming one would lose part of users' saved tabs.
"""

import secrets
from collections.abc import Iterable, Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from sim7c.workbench.table_migration import migrated_table

_UNDO_STEPS = 200


class DraftEdit(BaseModel):
    """An unsaved change to a scenario: a new value, or a whole card that the user entered."""

    model_config = ConfigDict(frozen=True)

    path: str
    override: str  # The edit in the syntax of the `--set` option.
    label: str  # A description of the changed value, for the list of edits.
    before: str  # The original value in the scenario's files.
    after: str

    @property
    def is_amount(self) -> bool:
        """Whether this changes only how many cards an action draws, or how many successes it needs."""
        return self.path.endswith((".cost", ".need"))


DraftEdits = tuple[DraftEdit, ...]


def overrides_of(edits: Iterable[DraftEdit]) -> tuple[str, ...]:
    """Return the edits as `path=value` strings, in the syntax of the `--set` option."""
    return tuple(edit.override for edit in edits)


def with_edits(edits: DraftEdits, more: Iterable[DraftEdit]) -> DraftEdits:
    """Return `edits` with further edits added.

    A new edit replaces earlier edits to the same value or to any part of it. An edit that only restores the original
    value is dropped.
    """
    for new in more:
        before = next((old.before for old in edits if old.path == new.path), new.before)
        edits = tuple(old for old in edits if not f"{old.path}.".startswith(f"{new.path}."))
        if before != new.after:
            edits += (new.model_copy(update={"before": before}),)
    return edits


class Draft(BaseModel):
    """The unsaved edits to one scenario, with their undo history and the versions that the user has named."""

    edits: DraftEdits = ()
    baseline: DraftEdits = ()  # The version to compare the edits with. If empty, it is the unedited scenario.
    versions: dict[str, DraftEdits] = {}
    earlier: list[DraftEdits] = []
    undone: list[DraftEdits] = []

    def commit(self, edits: DraftEdits) -> None:
        """Replace the current edits with these, as one step that can be undone."""
        if edits != self.edits:
            self.earlier, self.undone, self.edits = [*self.earlier, self.edits][-_UNDO_STEPS:], [], edits

    def undo(self) -> None:
        """Undo the most recent change to the edits, if there is one."""
        if self.earlier:
            self.undone.append(self.edits)
            self.edits = self.earlier.pop()

    def redo(self) -> None:
        """Redo the most recently undone change to the edits, if there is one."""
        if self.undone:
            self.earlier.append(self.edits)
            self.edits = self.undone.pop()


class PartySettings(BaseModel):
    """The settings for the simulated games: who plays, how well, and how many games.

    `players` and `mode` select the combination that is shown in detail. `counts` and `modes` list all the player counts
    and modes in the table of win rates.
    """

    players: int = 1
    mode: str = "normal"
    counts: list[int] = [1, 2, 3, 4]
    modes: list[str] = ["normal"]
    skill: str = "steady"
    knowledge: str = "veteran"
    games: int = 2000
    seed: int = 0

    @property
    def agent(self) -> str:
        """The name of the simulated player, in the syntax of the `--agent` option."""
        return self.skill if self.knowledge == "veteran" else f"{self.skill}+{self.knowledge}"

    def fit_to_modes(self, fewest_players: Mapping[str, int]) -> None:
        """Drop unknown modes, and add players where a mode needs more. The argument has the minimum for each mode."""
        self.modes = [mode for mode in self.modes if fewest_players.keys() >= set(mode.split("+"))] or ["normal"]
        self.mode = self.mode if self.mode in self.modes else self.modes[0]
        needed = {mode: max(fewest_players.get(part, 1) for part in mode.split("+")) for mode in self.modes}
        if max(self.counts) < (most := max(needed.values())):
            self.counts = [*self.counts, most]
        if self.players < needed[self.mode]:
            self.players = min(count for count in self.counts if count >= needed[self.mode])


class ComparedSettings(BaseModel):
    """What is ticked in the Compare view. With no curse ticked, it shows the open one."""

    curses: list[str] = []  # The paths of scenarios, or the names of built-in ones.
    modes: list[str] = ["easy", "prodigy"]  # The modes to compare with normal mode.


class TrackedCards(BaseModel):
    """The record of a real game's cards: where they were when they were last counted, and the moves since then.

    Each dictionary maps a card's face, which is its pattern of stars, to the number of such cards.
    """

    pile: dict[str, int] = {}
    held: dict[str, int] = {}
    extra: dict[str, int] = {}  # The cards that were added to the deck.
    removed: dict[str, int] = {}  # The cards that have left the game.
    moves: list[str] = []  # One entry for each of the user's taps, in the syntax of the `--moves` option.
    left: int | None = None  # The size of the deck, if the players only count it.
    pile_curses: int | None = None  # The Curse cards in the pile, if the players only count the deck and know this.
    held_count: int | None = None  # The number of cards in hands and items, if the players only count them.


class TrackedGame(BaseModel):
    """A real game that the Table view is tracking, and the values that the user has entered to ask for its odds."""

    players: int = 1
    mode: str = "normal"
    curse_count: int = 1
    cards: TrackedCards = TrackedCards()
    earlier: list[TrackedCards] = []
    card_777_used: bool = False
    setup_open: bool | None = None  # None means that the set-up is shown until a card is recorded.
    locked: bool = False
    hunt_locked: bool = True
    craft_locked: bool = False
    # The dialogs that are open now, so that they can be reopened after a page reload.
    open_dialogs: list[Literal["draw", "hunt", "craft", "food", "eat", "other"]] = []
    # The numbers that the user entered in the Table view's odds calculator, keyed by the name of the input field.
    numbers: dict[str, int] = {}

    @property
    def is_light(self) -> bool:
        """Whether the players only count the deck, instead of recording every card that they draw."""
        return self.cards.left is not None

    @property
    def shows_setup(self) -> bool:
        """Whether the Table view shows the panel that sets up the game."""
        return self.cards == TrackedCards() if self.setup_open is None else self.setup_open

    def commit_recount(self, cards: TrackedCards) -> None:
        """Replace the record with a new count of the same game's cards, remembering whether card 777 was used."""
        self.card_777_used = self.card_777_used or "revive" in self.cards.moves
        self.commit(cards)

    def commit(self, cards: TrackedCards) -> None:
        """Replace the tracked cards with these, as one step that can be undone."""
        self.earlier, self.cards = [*self.earlier, self.cards][-_UNDO_STEPS:], cards

    def undo(self) -> None:
        """Undo the most recent change to the tracked cards, if there is one."""
        if self.cards.moves:
            self.cards = self.cards.model_copy(update={"moves": self.cards.moves[:-1]})
        elif self.earlier:
            self.cards = self.earlier.pop()


class TabState(BaseModel):
    """Everything that is saved about one browser tab."""

    view: str = "start"
    theme: Literal["auto", "light", "dark"] = "auto"
    source: str = ""  # The path of the open scenario, or the name of a built-in one.
    drafts: dict[str, Draft] = {}  # The unsaved edits, keyed by the scenario's path or name.
    party: PartySettings = PartySettings()
    compared: ComparedSettings = ComparedSettings()
    table: Annotated[TrackedGame, BeforeValidator(migrated_table)] = TrackedGame()
    game: int = 0  # The number of the game that the Replay view shows.
    step: int = 0
    # The name of the subfolder that holds this tab's uploaded files.
    uploads: str = Field(default_factory=lambda: secrets.token_hex(8), pattern=r"^\w+$")

    @property
    def unsaved_work(self) -> dict[str, object]:
        """The unsaved edits and named versions of each scenario, keyed by the scenario's name or path.

        If cards of a real game are being tracked, they are included under the empty string.
        """
        drafts = {
            name: (draft.edits, draft.versions) for name, draft in self.drafts.items() if draft.edits or draft.versions
        }
        return {**drafts, **({"": self.table.cards} if self.table.cards != TrackedCards() else {})}
