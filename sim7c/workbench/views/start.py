"""Start: choose a shipped curse, open or upload files, or begin from the template."""

import os
import time
from contextlib import suppress
from pathlib import Path

import segno
from nicegui import events, run, ui

import sim7c
from sim7c import limits
from sim7c.words import counted, joined
from sim7c.workbench.folders import UPLOAD_ENDINGS
from sim7c.workbench.jobs import Task
from sim7c.workbench.network import LAN_WARNING
from sim7c.workbench.state import TabState
from sim7c.workbench.store import SavedTab
from sim7c.workbench.views.base import Context, View
from sim7c.workbench.widgets import Choices, Fragment, box, button, panel, text, text_field

_FORMATS = {".xlsx": "Workbook (.xlsx)", ".toml": "Text (.toml)"}
_SHIPPED = Task("shipped", "Shipped curses", lambda job: sim7c.catalogue(topics="curses"))
_ABOUT_SHIPPED = "Their cards and map are our inventions. They compare options, and are no forecast for the boxed game."


class StartView(View):
    """The ways to get a scenario."""

    TITLE, ICON, HEADING, NEEDS_SCENARIO = "Start", "flag", "What shall we play?", False

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._ending = next(iter(_FORMATS))
        self._earlier = context.tabs.unsaved_work(besides=self.workspace.state)
        self._files: list[str] = []
        text(
            "See how hard a curse is, change a cost and watch the odds move, or get exact odds at your table.",
            "lead wide",
        )
        with panel("Shipped curses", _ABOUT_SHIPPED, "wide"):
            self._shipped = Fragment(self._open, name="shipped")
        self._add_files_panel()
        with box("stack"):
            self._add_template_panel()
            self._add_table_panel()
            if self._earlier:
                with panel("Unsaved work in closed tabs", "Taking it up adds it to this tab."):
                    Fragment(self._take_up, name="earlier").show("picks", [_described(one) for one in self._earlier])
        ui.timer(2, self._list_files)

    def refresh(self) -> None:
        (job,) = self.workspace.jobs.want("live", [_SHIPPED])
        drafts = self.workspace.state.drafts

        def edits(source: str) -> str:
            return counted(len(drafts[source].edits), "edit") if source in drafts and drafts[source].edits else ""

        shipped = [
            (row["id"], row["name"], [_about_shipped(row), edits(row["id"])])
            for row in ([*job.data["curses"], *job.data["examples"]] if job.done else [])
        ]
        self._shipped.show("tiles", shipped, self.workspace.state.source)
        is_upload, short = self.workspace.folders.is_upload, self.workspace.shortened
        own = [(name, short(name), ["uploaded" * is_upload(name), edits(name)]) for name in self._files]
        self._own.show("picks", own, "There is no .toml, .xlsx or .ods file here yet.")
        self._formats.offer(_FORMATS, [self._ending])

    def _add_files_panel(self) -> None:
        with panel("Your files", f"In {self.workspace.folders.given}. When you save one, it is read again."):
            self._own = Fragment(self._open, name="files")
            self._uploader = ui.upload(
                multiple=True,
                auto_upload=True,
                max_file_size=limits.FILE_BYTES,
                max_total_size=limits.UPLOAD_BYTES - 100_000,  # room for the form around them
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
            self._formats = Choices("Format", self._set_ending, labelled=False)
            with box("row"):
                self._name = text_field("Name", "my-curse").classes("grow").on("keydown.enter", self._create)
                button("Create", self._create, main=True)
            self._template_error = Fragment(name="template error")

    def _add_table_panel(self) -> None:
        with panel("At the table", "Exact odds for your real game. It uses only the deck's faces."):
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
            self._template_error.say(str(error), "error")
        else:
            await self._open(str(written.path))

    def _rejected(self) -> None:
        kinds, most = joined(UPLOAD_ENDINGS), f"{limits.FILE_BYTES:,} bytes, and {limits.UPLOAD_BYTES:,} together"
        self._upload_error.say(f"A file was not uploaded. The workbench takes {kinds} files of up to {most}.", "error")

    async def _uploaded(self, event: events.MultiUploadEventArguments) -> None:
        workspace = self.workspace
        self._uploader.reset()
        try:
            kept = [
                await run.io_bound(workspace.folders.keep_upload, workspace.state.uploads, file.name, await file.read())
                for file in event.files
            ]
        except sim7c.InputError as error:
            self._upload_error.say(str(error), "error")
            return
        self._upload_error.say("")
        await self._open(await run.io_bound(self._main_file, kept))

    def _main_file(self, uploaded: list[Path]) -> str:
        """Return the file that includes most of these: one of them, or the upload that is open and needed them."""
        source = self.workspace.state.source
        candidates = [*map(str, uploaded), *[source] * self.workspace.folders.is_upload(source)]
        candidates.sort(key=lambda name: UPLOAD_ENDINGS.index(Path(name).suffix.lower()))

        def included(name: str) -> int:
            with suppress(sim7c.InputError):
                files = self.workspace.load(name).files
                return sum(any(os.path.samefile(new, old) for old in files) for new in uploaded)
            return len(uploaded) - 1 if name != source else 0  # its error is worth seeing, unless another has all

        return max(candidates, key=included)

    async def _take_up(self, tab: str) -> None:
        saved, state = next(one.state for one in self._earlier if one.owner.tab == tab), self.workspace.state
        for source in filter(None, saved.work):
            draft = state.drafts.setdefault(source, saved.drafts[source])
            draft.become(saved.drafts[source].edits)
            draft.versions = saved.drafts[source].versions | draft.versions
        if "" in saved.work:
            state.table = saved.table.model_copy(update={"earlier": [state.table.cards]})
        if not any(map(self.workspace.folders.is_upload, [state.source, *state.work])):
            state.uploads = saved.uploads
        source = saved.source if saved.source in saved.work else next(iter(saved.work))
        if not source or await self.workspace.open(source):
            self.context.go("edit" if source else "table")


def _about_shipped(row: dict[str, object]) -> str:
    return "Invented" if row["stand_in"] else "Real cards, and a spoiler"


def _described(saved: SavedTab) -> tuple[str, str, list[str]]:
    state: TabState = saved.state
    names = [Path(source).name or "a game at the table" for source in state.work]
    return saved.owner.tab, joined(names), [time.strftime("%Y-%m-%d %H:%M", time.localtime(saved.saved))]
