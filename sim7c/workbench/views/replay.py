"""The Replay view, which steps through one simulated game on the map, one action at a time."""

from typing import Any

from nicegui import events, ui
from typing_extensions import override

from sim7c import limits
from sim7c.workbench import charts, finding, moments
from sim7c.workbench.curves import Row
from sim7c.workbench.jobs import JobSpec
from sim7c.workbench.map_parts import drawn_map
from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.views.party import PartyControls
from sim7c.workbench.views.sharing import DownloadsPanel
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.widgets import ChartElement, Fragment, box, button, icon_button, number_field, panel, whole_number

_KEY = [("here", "the party"), ("visited-2", "been here"), ("laid", "on the table"), ("unvisited", "not laid")]
_ABOUT_STEPS = "The arrow keys step too. Choose a terrain to go to the party's next action there."
_SECONDS_PER_ACTION = 0.9


class ReplayView(View):
    """Shows one step of one simulated game. The game's number and the step are saved in the tab's state."""

    TITLE, ICON = "Replay", "history"
    NEEDS_FINISHED_CURSE = True

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._party = PartyControls(context)
        self._search: JobSpec | None = None
        # The note on why this game was chosen holds only for the scenario, edits and party that it was chosen for.
        self._why_holds_for: object = None
        self._steps: list[Row] = []
        with panel("The game", classes="wide"):
            self._summary = Fragment(name="summary")
            self._why = Fragment(name="why")
            with box("row"):
                self._game = number_field("Game number", self.workspace.state.game, 0, limits.GAMES - 1)
                self._game.classes("narrow").props("debounce=300").on_value_change(self._typed_game)
                self._examples = Fragment(lambda game: self._show(int(game), 0), name="examples").classes("grow")
            self._status = JobStatus(self)
        with panel("Action by action", _ABOUT_STEPS, "wide replayed"), box("halves"):
            self._map = Fragment(self._go_to_next_visit, name="map")
            with box("stack"):
                self._add_step_buttons()
                self._step = Fragment(name="step")
        with panel("Key moments", "The line is the number of cards in the deck."):
            self._deck_chart = ChartElement(
                "The size of the Action Deck over the game.", lambda step, _: self._go_to(step), name="deck"
            ).classes("low")
            self._moments = Fragment(lambda step: self._go_to(int(step)), name="moments")
        with panel("Cards, after this action"):
            self._cards = Fragment(name="cards")
        self._player = ui.timer(_SECONDS_PER_ACTION, self._play_on, active=False)
        self._downloads = DownloadsPanel(context)
        ui.keyboard(self._pressed, ignore=["input", "select", "textarea"])

    @override
    def receive(self, **request: Any) -> None:
        self._why_holds_for = self.questions.inputs(self.workspace.draft.edits)
        if "game" in request:
            self._show(request["game"], 0)
        elif "cause" in request:
            self._show(*finding.game_with_cause(request["cause"]))
        else:
            self._search = finding.search(self.questions, self.workspace.draft.edits, **request)

    @override
    def refresh(self) -> None:
        self._party.refresh()
        if self._why_holds_for != self.questions.inputs(self.workspace.draft.edits):
            self._search = None
            self._why.show_text("")
        if self._search and not self._finish_search(self._search):
            return
        questions, state, edits = self.questions, self.workspace.state, self.workspace.draft.edits
        replay, cell = self.workspace.jobs.schedule(
            "live", [questions.replay(edits, state.game), questions.cell(edits)]
        )
        self._status.follow([replay])
        self._examples.show("examples", cell.data.examples if cell.succeeded else [])
        self._steps = replay.data or []
        if self._steps:
            state.step = min(state.step, len(self._steps) - 1)
            goals = cell.data.stages if cell.data else []
            self._summary.show_text(moments.summary(self._steps, goals), "answer")
            self._moments.show("moments", moments.key_moments(self._steps, goals), state.step)
            self._show_step(self._steps, state.step)
        elif replay.finished:
            for part in (self._summary, self._moments, self._step, self._cards):
                part.show_text("")
        self._play.text, self._play.icon = ("Pause", "pause") if self._player.active else ("Play", "play_arrow")
        self._downloads.jobs = [replay]
        self._downloads.refresh()

    def _add_step_buttons(self) -> None:
        with box("row centre"):
            icon_button("First action", "first_page", lambda: self._go_to(0))
            icon_button("Ten actions back", "keyboard_double_arrow_left", lambda: self._move(-10))
            icon_button("Previous action", "chevron_left", lambda: self._move(-1))
            self._play = button("Play", self._play_or_pause, icon="play_arrow", main=True).classes("play")
            icon_button("Next action", "chevron_right", lambda: self._move(1))
            icon_button("Ten actions on", "keyboard_double_arrow_right", lambda: self._move(10))
            icon_button("Last action", "last_page", lambda: self._go_to(len(self._steps)))

    def _finish_search(self, spec: JobSpec) -> bool:
        (job,) = self.workspace.jobs.schedule("live", [spec])
        self._status.follow([job])
        if job.succeeded:
            self._show(*job.data)
        elif job.finished:
            self._search = None
        return job.finished

    def _show_step(self, steps: list[Row], number: int) -> None:
        step = steps[number]
        self._deck_chart.show(charts.deck_sizes, moments.deck_sizes(steps), number)
        heading, *lines = step["lines"]
        lines = list(map(moments.with_faces, lines))
        self._step.show("step", heading.removeprefix(f"{number}. "), lines, number, len(steps) - 1, self._player.active)
        self._cards.show("cards_in_play", step)
        edited, visited = self.workspace.edited, {player["site"] for entry in steps for player in entry["players"]}
        sites, labels = drawn_map(edited.scenario, edited.lists["map"], visited)
        looks = {row["site"]: ("unvisited", "not laid") for row in sites}
        looks |= dict.fromkeys(step["board"], ("laid", "on the table"))
        looks |= {player["site"]: ("visited-2", "been here") for past in steps[:number] for player in past["players"]}
        looks |= {player["site"]: ("here", "the party is here") for player in step["players"]}
        self._map.show("terrain_map", sites, looks, "", _KEY, (), labels)

    def _show(self, game: int, step: int, why: str = "") -> None:
        state, self._search = self.workspace.state, None
        state.game, state.step, self._player.active = game, step, False
        self._game.value = game
        self._why.show_text(why, "note")
        self.workspace.changed()

    def _play_or_pause(self) -> None:
        self._player.active = not self._player.active
        is_over = self.workspace.state.step >= len(self._steps) - 1
        self._go_to(0 if self._player.active and is_over else self.workspace.state.step)

    def _play_on(self) -> None:
        self._move(1)
        self._player.active = self.workspace.state.step < len(self._steps) - 1

    def _typed_game(self) -> None:
        if self._game.value is not None and whole_number(self._game) != self.workspace.state.game:
            self._show(whole_number(self._game), 0)

    def _go_to(self, step: int) -> None:
        self.workspace.state.step = min(max(step, 0), max(len(self._steps) - 1, 0))
        self.workspace.changed()

    def _move(self, steps: int) -> None:
        self._go_to(self.workspace.state.step + steps)

    def _go_to_next_visit(self, site: str) -> None:
        there = [step["number"] for step in self._steps if any(player["site"] == site for player in step["players"])]
        if there:
            self._go_to(next((number for number in there if number > self.workspace.state.step), there[0]))

    def _pressed(self, event: events.KeyEventArguments) -> None:
        if event.action.keydown and not event.modifiers.alt and event.key.name in ("ArrowLeft", "ArrowRight"):
            self._move(1 if event.key.name == "ArrowRight" else -1)
