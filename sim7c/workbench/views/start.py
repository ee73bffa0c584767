"""The Start view, in which the user picks a built-in curse, opens or uploads files, or creates a new curse."""

import time
from pathlib import Path

import segno
from nicegui import events, run, ui
from typing_extensions import override

import sim7c
from sim7c import limits
from sim7c.words import counted, joined
from sim7c.workbench.folders import UPLOAD_ENDINGS
from sim7c.workbench.jobs import JobSpec
from sim7c.workbench.network import LAN_WARNING
from sim7c.workbench.state import TabState
from sim7c.workbench.store import SavedTab
from sim7c.workbench.uploads import scenario_for
from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.widgets import Fragment, ToggleButtons, box, button, panel, text, text_field

_FORMATS = {".xlsx": "Workbook (.xlsx)", ".toml": "Text (.toml)"}
_SHIPPED = JobSpec("shipped", "Shipped curses", lambda job: sim7c.catalogue(topics="curses"))
_ABOUT_SHIPPED = "Their cards and map are our inventions. They compare options, and are no forecast for the boxed game."


class StartView(View):
    """Offers the ways to open a scenario, and to recover unsaved work from closed tabs."""

    TITLE, ICON, HEADING, NEEDS_SCENARIO = "Start", "flag", "What shall we play?", False

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._ending = next(iter(_FORMATS))
        self._closed_tabs = context.tabs.unsaved_work(besides=self.workspace.state)
        self._files: list[str] = []
        text(
            "See how hard a curse is, change a cost and watch the odds move, or get the odds at your table.",
            "lead wide",
        )
        with panel("Shipped curses", _ABOUT_SHIPPED, "wide"):
            self._shipped = Fragment(self._open, name="shipped")
        self._add_files_panel()
        with box("stack"):
            self._add_template_panel()
            self._add_table_panel()
            if self._closed_tabs:
                with panel("Unsaved work in closed tabs", "Taking it up adds it to this tab."):
                    Fragment(self._restore_tab, name="earlier").show(
                        "picks", [_describe_saved_tab(closed) for closed in self._closed_tabs]
                    )
        ui.timer(2, self._list_files)

    @override
    def refresh(self) -> None:
        (job,) = self.workspace.jobs.schedule("live", [_SHIPPED])
        drafts = self.workspace.state.drafts

        def edits(source: str) -> str:
            return counted(len(drafts[source].edits), "edit") if source in drafts and drafts[source].edits else ""

        shipped = [
            (row["id"], row["name"], [_about_shipped(row), edits(row["id"])])
            for row in ([*job.data["curses"], *job.data["examples"]] if job.succeeded else [])
        ]
        self._shipped.show("tiles", shipped, self.workspace.state.source)
        is_upload, shorten = self.workspace.folders.is_upload, self.workspace.shorten_paths
        file_rows = [
            (name, shorten(name), ["uploaded" if is_upload(name) else "", edits(name)]) for name in self._files
        ]
        self._file_list.show("picks", file_rows, "There is no .toml, .xlsx or .ods file here yet.")
        self._formats.offer(_FORMATS, [self._ending])

    def _add_files_panel(self) -> None:
        with panel("Your files", f"In {self.workspace.folders.working}. When you save one, it is read again."):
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
                text("Choose a scenario together with the files that it includes.", "note grow")
            self._upload_error = Fragment(name="upload error")

    def _add_template_panel(self) -> None:
        with panel("A new curse", "A small curse that plays as it is, for you to make your own."):
            self._formats = ToggleButtons("Format", self._set_ending, labelled=False)
            with box("row"):
                self._name = text_field("Name", "my-curse").classes("grow").on("keydown.enter", self._create)
                button("Create", self._create, main=True)
            self._template_error = Fragment(name="template error")

    def _add_table_panel(self) -> None:
        with panel("At the table", "The odds for your real game. It uses only the deck's faces."):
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

    async def _create(self) -> None:
        try:
            written = await run.io_bound(sim7c.new, self.workspace.folders.new_path(self._name.value, self._ending))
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


def _about_shipped(row: dict[str, object]) -> str:
    return "Invented" if row["stand_in"] else "A spoiler: real cards, with gaps that we invented"


def _describe_saved_tab(saved: SavedTab) -> tuple[str, str, list[str]]:
    state: TabState = saved.state
    names = [Path(source).name or "a game at the table" for source in state.unsaved_work]
    return saved.owner.tab, joined(names), [time.strftime("%Y-%m-%d %H:%M", time.localtime(saved.saved))]
