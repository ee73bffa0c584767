"""The Start view, in which the user picks a built-in curse, opens or uploads files, or creates a new curse."""

import time
from pathlib import Path
from typing import NamedTuple

import segno
from nicegui import events, run, ui
from typing_extensions import override

import sim7c
from sim7c import limits
from sim7c.words import counted, joined
from sim7c.workbench.folders import UPLOAD_ENDINGS
from sim7c.workbench.network import LAN_WARNING
from sim7c.workbench.other_curses import BUILT_IN, OtherCurse, descriptions
from sim7c.workbench.state import PartySettings, TabState
from sim7c.workbench.store import SavedTab
from sim7c.workbench.uploads import scenario_for
from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.widgets import Fragment, ToggleButtons, box, button, fold, panel, text, text_field
from sim7c.workbench.wording import level, party_in_words

_FORMATS = {".xlsx": "Workbook (.xlsx)", ".toml": "Text (.toml)"}
_ABOUT_BUILT_IN = "We invented the curses' cards and map, so they are no forecast for the boxed game."


class Tile(NamedTuple):
    """What the page says about one built-in curse. Its win rate is None until its games have been played."""

    source: str
    name: str
    description: str
    edits: str
    win_rate: float | None
    level: str


class StartView(View):
    """Offers the ways to open a scenario, and to recover unsaved work from closed tabs."""

    TITLE, ICON, HEADING, NEEDS_SCENARIO = "Start", "flag", "What shall we play?", False

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._ending = next(iter(_FORMATS))
        self._closed_tabs = context.tabs.unsaved_work(besides=self.workspace.state)
        self._files: list[str] = []
        text(
            "Build a curse of your own, see how hard ours are, or get the odds at your table.",
            "lead wide",
        )
        self._add_new_curse_panel()
        with panel("Built-in curses", classes="wide"):
            self._about_built_in = text(_ABOUT_BUILT_IN, "note")
            self._shipped = Fragment(self._open, name="shipped")
        self._add_files_panel()
        with box("stack"):
            self._add_table_panel()
            if self._closed_tabs:
                with panel("Unsaved work in closed tabs", "Taking it up adds it to this tab."):
                    Fragment(self._restore_tab, name="earlier").show(
                        "picks", [_describe_saved_tab(closed) for closed in self._closed_tabs]
                    )
        ui.timer(2, self._list_files)

    @override
    def refresh(self) -> None:
        self._show_built_in_curses()
        is_upload, shorten = self.workspace.folders.is_upload, self.workspace.shorten_paths
        file_rows = [
            (name, shorten(name), ["uploaded" if is_upload(name) else "", self._edits(name)]) for name in self._files
        ]
        self._file_list.show("picks", file_rows, "There is no .toml, .xlsx or .ods file here yet.")
        self._formats.offer(_FORMATS, [self._ending])

    def _add_files_panel(self) -> None:
        with panel(
            "Your files",
            f"In the folder “{self.workspace.folders.working.name}”. A file that you change is read again.",
        ):
            self._file_list = Fragment(self._open, name="files")
            self._uploader = ui.upload(
                multiple=True,
                auto_upload=True,
                # Leave room for the request's form data around the files.
                max_total_size=limits.UPLOAD_BYTES - 100_000,
                on_multi_upload=self._uploaded,
                on_rejected=self._rejected,
            ).classes("hidden")
            self._uploader.props["accept"] = ",".join(UPLOAD_ENDINGS)
            with box("row"):
                pick = f"() => getElement({self._uploader.id}).$refs.qRef.pickFiles()"
                button("Upload files", lambda: None, icon="upload").on("click", js_handler=pick)
                text("If a curse is made of several files, choose them all together.", "note grow")
            self._upload_error = Fragment(name="upload error")

    def _add_new_curse_panel(self) -> None:
        with panel("A new curse", "Draw a map, put cards on it, and see how hard it is as it grows.", "wide"):
            with box("row"):
                self._name = text_field("Name of your curse", hint="The Sunken Bell").classes("grow")
                self._name.on("keydown.enter", self._begin_curse)
                button("Draw its map", self._begin_curse, icon="add", main=True)
            with fold("Or begin with a small example") as example, box("row"):
                example.props["data-part"] = "example"
                text("It has four terrains, and plays as it is.", "note")
                self._formats = ToggleButtons("Format", self._set_ending, labelled=False)
                button("Create", self._create)
            self._template_error = Fragment(name="template error")

    def _show_built_in_curses(self) -> None:
        """Show the built-in curses at once, and each one's difficulty when its games have been played."""
        (listing,) = self.workspace.jobs.schedule("listing", [BUILT_IN])
        rows = [*listing.data["curses"], *listing.data["examples"]] if listing.succeeded else []
        party = self.workspace.state.party.model_copy(deep=True)
        party.games = min(party.games, PartySettings().games)
        specs = [OtherCurse(row["id"], row["name"], sim7c.load).win_rates(party, ["normal"]) for row in rows]
        tiles = []
        for row, job in zip(rows, self.workspace.jobs.schedule("live", specs), strict=True):
            rate = job.data["normal"]["win_rate"] if job.succeeded else None
            words = level(rate) if rate is not None else "" if job.finished else "Playing it to see how hard it is …"
            tiles.append(Tile(row["id"], row["name"], descriptions()[row["id"]], self._edits(row["id"]), rate, words))
        self._shipped.show("tiles", tiles, self.workspace.state.source)
        self._about_built_in.text = f"{_ABOUT_BUILT_IN} They are played in normal mode by {party_in_words(party)}."

    def _edits(self, source: str) -> str:
        draft = self.workspace.state.drafts.get(source)
        return counted(len(draft.edits), "edit") if draft and draft.edits else ""

    def _add_table_panel(self) -> None:
        with panel("At the table", "The odds of each draw in your real game."):
            with box("row"):
                button("Open the companion", lambda: self.context.go("table"), icon="style")
            if address := self.context.access.phone_address:
                code = segno.make(address).svg_data_uri(scale=5, light="white")
                Fragment(name="phone").show("phone", code, address, LAN_WARNING)
            else:
                text("To use it on a phone, start the workbench with --lan.", "note")

    async def _list_files(self) -> None:
        files = await run.io_bound(self.workspace.folders.scenario_files, self.workspace.state.uploads)
        if files != self._files:
            self._files = files
            self.workspace.notify()

    async def _open(self, source: str) -> None:
        if await self.workspace.open(source) and self.workspace.state.view == "start":
            self.context.go("difficulty")

    def _set_ending(self, ending: str) -> None:
        self._ending = ending
        self.workspace.notify()

    @property
    def _typed_name(self) -> str:
        return str(self._name.value).strip() or "My curse"

    async def _begin_curse(self) -> None:
        try:
            await self.workspace.begin_curse(self._typed_name)
        except sim7c.InputError as error:
            self._template_error.show_text(str(error), "error")
        else:
            self.context.go("edit")

    async def _create(self) -> None:
        try:
            written = await run.io_bound(sim7c.new, self.workspace.folders.new_path(self._typed_name, self._ending))
        except sim7c.InputError as error:
            self._template_error.show_text(str(error), "error")
        else:
            await self._open(str(written.path))

    def _rejected(self) -> None:
        kinds, most = joined(UPLOAD_ENDINGS), f"{limits.UPLOAD_BYTES:,} bytes together"
        self._upload_error.show_text(
            f"A file was not uploaded. The workbench takes {kinds} files of up to {most}.", "error"
        )

    async def _uploaded(self, event: events.MultiUploadEventArguments) -> None:
        workspace = self.workspace
        self._uploader.reset()
        try:
            kept = [
                await run.io_bound(workspace.folders.keep_upload, workspace.state.uploads, file.name, await file.read())
                for file in event.files
            ]
            await self._list_files()
            uploads = [name for name in (workspace.state.source, *self._files) if workspace.folders.is_upload(name)]
            source, unused = await run.io_bound(scenario_for, kept, uploads, workspace.load)
        except sim7c.InputError as error:
            advice = "Nothing new was opened. Upload a corrected file, or any file that is missing."
            self._upload_error.show_text(f"{workspace.shorten_paths(str(error))}\n{advice}", "error")
            return
        self._upload_error.show_text("")
        await self._open(source)
        if unused:
            workspace.warn(f"{Path(source).name} does not include {joined([file.name for file in unused])}.")

    async def _restore_tab(self, tab: str) -> None:
        """Merge the unsaved work of a closed tab into this tab, and switch to the view that shows it."""
        saved, state = (
            next(closed.state for closed in self._closed_tabs if closed.owner.tab == tab),
            self.workspace.state,
        )
        for source in filter(None, saved.unsaved_work):
            draft = state.drafts.setdefault(source, saved.drafts[source])
            draft.commit(saved.drafts[source].edits)
            draft.versions = saved.drafts[source].versions | draft.versions
        if "" in saved.unsaved_work:
            state.table = saved.table.model_copy(update={"earlier": [state.table.cards]})
        if not any(map(self.workspace.folders.is_upload, [state.source, *state.unsaved_work])):
            state.uploads = saved.uploads
        source = saved.source if saved.source in saved.unsaved_work else next(iter(saved.unsaved_work))
        if not source or await self.workspace.open(source):
            self.context.go("edit" if source else "table")


def _describe_saved_tab(saved: SavedTab) -> tuple[str, str, list[str]]:
    state: TabState = saved.state
    names = [Path(source).name or "a game at the table" for source in state.unsaved_work]
    return saved.owner.tab, joined(names), [time.strftime("%Y-%m-%d %H:%M", time.localtime(saved.saved))]
