"""The controls for the number of players, the mode, the players' skill and the number of games to simulate."""

from functools import partial

from typing_extensions import override

from sim7c import limits
from sim7c.words import counted
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.widgets import ToggleButtons, box, number_field, select, text, whole_number

_SKILLS = {"novice": "Novice", "steady": "Steady", "expert": "Expert"}
_KNOWLEDGE = {"veteran": "Knows the map", "first-time": "First time"}
_GAMES = (200, 500, 2000, 10_000, 50_000)
_LARGEST_SEED = min(limits.SEED, 2**53 - 1)  # JavaScript cannot represent larger integers exactly.


class PartyControls(Component):
    """The controls for the party's settings. With `several`, more than one player count and mode can be chosen."""

    def __init__(self, context: ViewContext, *, several: bool = False) -> None:
        super().__init__(context)
        self._several, party = several, self.workspace.state.party
        with box("panel wide party", "details").props("open" if several else ""):
            self._summary = text("", tag="summary")
            fields = box("controls")
        with fields:
            self._players = ToggleButtons("Players", lambda count: self._choose("players", "counts", int(count)))
            self._modes = ToggleButtons("Modes" if several else "Mode", partial(self._choose, "mode", "modes"))
            self._skill = ToggleButtons("Skill", partial(self._set, "skill"))
            self._knowledge = ToggleButtons("Knowledge", partial(self._set, "knowledge"))
            with box("row"):
                games = select("Games", {count: f"{count:,}" for count in sorted({*_GAMES, party.games})}, party.games)
                games.classes("narrow").on_value_change(lambda event: self._set("games", event.value))
                seed = number_field("Seed", party.seed, 0, _LARGEST_SEED).classes("narrow").props("debounce=300")
                seed.on_value_change(lambda: self._set("seed", whole_number(seed)))

    @override
    def refresh(self) -> None:
        party = self.workspace.state.party
        who = [counted(party.players, "player"), party.mode, party.skill, _KNOWLEDGE[party.knowledge].lower()]
        self._summary.text = f"Who plays: {', '.join(who)}; {counted(party.games, 'game')}"
        self._players.offer(
            {count: str(count) for count in range(1, 5)}, party.counts if self._several else [party.players]
        )
        self._modes.offer(self._mode_names(), party.modes if self._several else [party.mode])
        self._skill.offer(_SKILLS, [party.skill])
        self._knowledge.offer(_KNOWLEDGE, [party.knowledge])

    def _mode_names(self) -> dict[str, str]:
        """Return the button label of each game mode. Modes that we invented come last, and are labelled as such."""
        rows = self.opened.lists["modes"]
        real = {row["id"]: row["id"].capitalize() for row in rows if not row["stand_in"]}
        both = {"easy+prodigy": "Easy + prodigy"} if {"easy", "prodigy"} <= real.keys() else {}
        return real | both | {row["id"]: f"{row['id'].capitalize()} (invented)" for row in rows if row["stand_in"]}

    def _set(self, name: str, value: object) -> None:
        setattr(self.workspace.state.party, name, value)
        self.workspace.changed()

    def _choose(self, selected_field: str, chosen_field: str, value: int | str) -> None:
        """Handle a click on a player count or a mode.

        If several may be chosen, the click adds the value to the chosen ones or removes it. Otherwise it selects the
        value. `selected_field` and `chosen_field` name the party's settings that hold the selected value and the list.
        """
        party = self.workspace.state.party
        chosen = {*getattr(party, chosen_field)}
        chosen = (chosen ^ {value} or chosen) if self._several else chosen | {value}
        order: list[int | str] = [*range(1, 5), *self._mode_names()]
        setattr(party, chosen_field, listed := [known for known in order if known in chosen])
        studied = getattr(party, selected_field) if self._several else value
        self._set(selected_field, studied if studied in listed else listed[0])
