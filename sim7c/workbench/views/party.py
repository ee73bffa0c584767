"""The controls that say who plays."""

from functools import partial

from sim7c import limits
from sim7c.words import counted
from sim7c.workbench.views.base import Context, Part
from sim7c.workbench.widgets import Choices, box, number_field, select, text, whole

_SKILLS = {"novice": "Novice", "steady": "Steady", "expert": "Expert"}
_KNOWLEDGE = {"veteran": "Knows the map", "first-time": "First time"}
_GAMES = (200, 500, 2000, 10_000, 50_000)
_LARGEST_SEED = min(limits.SEED, 2**53 - 1)  # a browser's numbers hold no more


class PartyControls(Part):
    """With `several`, any number of player counts and modes may be chosen, for a grid."""

    def __init__(self, context: Context, *, several: bool = False) -> None:
        super().__init__(context)
        self._several, party = several, self.workspace.state.party
        with box("panel wide party", "details").props("open" * several):
            self._summary = text("", tag="summary")
            fields = box("controls")
        with fields:
            self._players = Choices("Players", lambda count: self._choose("players", "counts", int(count)))
            self._modes = Choices("Modes" if several else "Mode", partial(self._choose, "mode", "modes"))
            self._skill = Choices("Skill", partial(self._set, "skill"))
            self._knowledge = Choices("Knowledge", partial(self._set, "knowledge"))
            with box("row"):
                games = select("Games", {count: f"{count:,}" for count in sorted({*_GAMES, party.games})}, party.games)
                games.classes("narrow").on_value_change(lambda event: self._set("games", event.value))
                seed = number_field("Seed", party.seed, 0, _LARGEST_SEED).classes("narrow").props("debounce=300")
                seed.on_value_change(lambda: self._set("seed", whole(seed)))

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
        """Name the scenario's modes. The invented ones come last, and are marked."""
        rows = self.opened.lists["modes"]
        real = {row["id"]: row["id"].capitalize() for row in rows if not row["stand_in"]}
        both = {"easy+prodigy": "Easy + prodigy"} if {"easy", "prodigy"} <= real.keys() else {}
        return real | both | {row["id"]: f"{row['id'].capitalize()} (invented)" for row in rows if row["stand_in"]}

    def _set(self, name: str, value: object) -> None:
        setattr(self.workspace.state.party, name, value)
        self.workspace.changed()

    def _choose(self, one: str, all_chosen: str, value: int | str) -> None:
        """Make the value the one that is studied; or with `several`, add it to the grid or take it out."""
        party = self.workspace.state.party
        chosen = {*getattr(party, all_chosen)}
        chosen = (chosen ^ {value} or chosen) if self._several else chosen | {value}
        order: list[int | str] = [*range(1, 5), *self._mode_names()]
        setattr(party, all_chosen, listed := [known for known in order if known in chosen])
        studied = getattr(party, one) if self._several else value
        self._set(one, studied if studied in listed else listed[0])
