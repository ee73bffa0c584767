"""What one tab remembers across a reload and a restart."""

import secrets
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

_UNDO_STEPS = 200


class Edit(BaseModel):
    """One changed value, or one card that was entered."""

    model_config = ConfigDict(frozen=True)

    path: str
    override: str  # as `--set` takes it
    label: str  # what was changed, in words
    before: str  # as the files have it
    after: str


Edits = tuple[Edit, ...]


def overrides_of(edits: Iterable[Edit]) -> tuple[str, ...]:
    """Return the edits as `--set` takes them."""
    return tuple(edit.override for edit in edits)


def with_edits(edits: Edits, more: Iterable[Edit]) -> Edits:
    """Add edits, each in place of those to the same value or to a part of it. One that restores a value is left out."""
    for new in more:
        before = next((old.before for old in edits if old.path == new.path), new.before)
        edits = tuple(old for old in edits if not f"{old.path}.".startswith(f"{new.path}."))
        if before != new.after:
            edits += (new.model_copy(update={"before": before}),)
    return edits


class Draft(BaseModel):
    """The unsaved work on one scenario."""

    edits: Edits = ()
    baseline: Edits = ()
    versions: dict[str, Edits] = {}
    earlier: list[Edits] = []
    undone: list[Edits] = []

    def become(self, edits: Edits) -> None:
        """Replace the edits, in one step that can be undone."""
        if edits != self.edits:
            self.earlier, self.undone, self.edits = [*self.earlier, self.edits][-_UNDO_STEPS:], [], edits

    def undo(self) -> None:
        """Take back the last step."""
        if self.earlier:
            self.undone.append(self.edits)
            self.edits = self.earlier.pop()

    def redo(self) -> None:
        """Make again the last step that was taken back."""
        if self.undone:
            self.earlier.append(self.edits)
            self.edits = self.undone.pop()


class Party(BaseModel):
    """Who plays. `players` and `mode` are the cell that is studied; `counts` and `modes` span the grid around it."""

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
        """The agent, as `--agent` names it."""
        return self.skill if self.knowledge == "veteran" else f"{self.skill}+{self.knowledge}"


class Cards(BaseModel):
    """Face = copies, for the cards of a real game that are not where they began."""

    pile: dict[str, int] = {}
    held: dict[str, int] = {}
    extra: dict[str, int] = {}


class Table(BaseModel):
    """A real game, and the questions last asked about it."""

    players: int = 1
    mode: str = "normal"
    curse_count: int = 1
    cards: Cards = Cards()
    earlier: list[Cards] = []
    move: str = "drawn"
    question: str = "draw"
    locked: bool = False
    hunt_locked: bool = True
    numbers: dict[str, int] = {}  # the fields of the questions that differ from their defaults

    def become(self, cards: Cards) -> None:
        """Replace the cards, in one step that can be undone."""
        self.earlier, self.cards = [*self.earlier, self.cards][-_UNDO_STEPS:], cards

    def undo(self) -> None:
        """Take back the last step."""
        if self.earlier:
            self.cards = self.earlier.pop()


class TabState(BaseModel):
    """All that is kept of one tab."""

    view: str = "start"
    theme: Literal["auto", "light", "dark"] = "auto"
    source: str = ""  # the scenario that is open, as a command would name it
    drafts: dict[str, Draft] = {}  # by source
    party: Party = Party()
    table: Table = Table()
    game: int = 0  # the replay, and its step
    step: int = 0
    uploads: str = Field(default_factory=lambda: secrets.token_hex(8), pattern=r"^\w+$")  # names its folder of uploads

    @property
    def work(self) -> dict[str, object]:
        """What the user would be sorry to lose, by source; the table's cards are under an empty name."""
        drafts = {name: (one.edits, one.versions) for name, one in self.drafts.items() if one.edits or one.versions}
        return {**drafts, **({"": self.table.cards} if self.table.cards != Cards() else {})}
