"""The controls for the number of players, the mode, the players' skill and the number of games to simulate."""

from collections.abc import Iterable
from functools import partial

from typing_extensions import override

from sim7c import limits
from sim7c.workbench.curves import Row
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.widgets import ToggleButtons, box, fold, number_field, select, text, whole_number
from sim7c.workbench.wording import mode_name, party_in_words

PLAYER_COUNTS = range(1, 5)
_SKILLS = {"novice": "Beginner", "steady": "Average", "expert": "Expert"}
_KNOWLEDGE = {"veteran": "Know the map", "first-time": "First attempt"}
_GAMES = (200, 500, 2000, 10_000, 50_000)
_ABOUT_GAMES = "More games give sharper figures, and take longer. The same seed always deals the same games."
_LARGEST_SEED = min(limits.SEED, 2**53 - 1)  # JavaScript cannot represent larger integers exactly.


class PartyControls(Component):
    """The controls for the party's settings, in which each row of buttons is a single choice.

    They are folded away unless `unfolded` is set. A view that compares modes itself turns off `with_mode`.
    """

    def __init__(self, context: ViewContext, *, unfolded: bool = False, with_mode: bool = True) -> None:
        super().__init__(context)
        party = self.workspace.state.party
        with box("panel party" if unfolded else "panel wide party", "details").props("open" if unfolded else ""):
            self._summary = text("", tag="summary")
            with box("controls"):
                self._players = ToggleButtons("Players", lambda count: self._choose_players(int(count)))
                self._skill = ToggleButtons("Skill", partial(self._set, "skill"))
                self._knowledge = ToggleButtons("Knowledge", partial(self._set, "knowledge"))
                self._modes = ToggleButtons("Mode", self._choose_mode) if with_mode else None
                games = select("Games", {count: f"{count:,}" for count in sorted({*_GAMES, party.games})}, party.games)
                games.classes("narrow").on_value_change(lambda event: self._set("games", event.value))
                with fold("Details") as details, box("row"):
                    details.props["data-part"] = "seed"
                    seed = number_field("Seed", party.seed, 0, _LARGEST_SEED).classes("narrow").props("debounce=300")
                    seed.on_value_change(lambda: self._set("seed", whole_number(seed)))
                    text(_ABOUT_GAMES, "note grow")

    @override
    def refresh(self) -> None:
        party = self.workspace.state.party
        mode = f", in {mode_name(party.mode).lower()} mode" if self._modes else ""
        self._summary.text = f"Who plays: {party_in_words(party)}{mode}"
        self._players.offer({count: str(count) for count in PLAYER_COUNTS}, [party.players])
        self._skill.offer(_SKILLS, [party.skill])
        self._knowledge.offer(_KNOWLEDGE, [party.knowledge])
        if self._modes:
            self._modes.offer(mode_labels(self.opened.lists["modes"]), [party.mode])

    def _set(self, name: str, value: object) -> None:
        setattr(self.workspace.state.party, name, value)
        self.workspace.changed()

    def _choose_players(self, count: int) -> None:
        party, opened = self.workspace.state.party, self.workspace.opened
        party.counts = sorted({*party.counts, count})
        if opened and any(count < opened.fewest_players.get(part, 1) for part in party.mode.split("+")):
            self.workspace.warn(
                f"{mode_name(party.mode)} mode needs more players, so the party now plays in normal mode."
            )
            party.mode, party.modes = "normal", list(dict.fromkeys(["normal", *party.modes]))
        self._set("players", count)

    def _choose_mode(self, mode: str) -> None:
        party = self.workspace.state.party
        party.modes = [known for known in mode_labels(self.opened.lists["modes"]) if known in (*party.modes, mode)]
        self._set("mode", mode)


def mode_labels(rows: Iterable[Row]) -> dict[str, str]:
    """Return the label of each mode in a catalogue. Modes that we invented come last, and are labelled as such."""
    invented = {row["id"]: row["stand_in"] for row in rows}
    real = [mode for mode in invented if not invented[mode]]
    real += ["easy+prodigy"] if {"easy", "prodigy"} <= set(real) else []
    labels = {mode: mode_name(mode) for mode in real}
    return labels | {mode: f"{mode_name(mode)} (invented)" for mode in invented if invented[mode]}
