"""The dialog that saves the edits, as a copy of the user's files, a workbook, or a file of changes (an overlay)."""

import os
from collections.abc import Sequence
from pathlib import Path

from nicegui import run, ui

import sim7c
from sim7c.workbench import downloads
from sim7c.workbench.design.model import numbered_names
from sim7c.workbench.questions import command_for
from sim7c.workbench.state import overrides_of
from sim7c.workbench.widgets import Fragment, ToggleButtons, box, button, dialog, text_field
from sim7c.workbench.workspace import TabWorkspace

_KINDS = {
    "rows": "My workbook, edited",
    "copy": "A copy of my files",
    "workbook": "One new workbook",
    "overlay": "Only my changes",
}
_WORKBOOKS = (".xlsx", ".xlsm", ".ods")
_ABOUT = {
    "rows": "A copy of your workbook, with your edits in its cells and a row for each new card. The original stays.",
    "copy": "A new folder gets your files, with each edit made in its cell or line. The originals stay as they are.",
    "workbook": "One workbook, with a row for each of your cards. It does not keep the layout of your own files.",
    "overlay": "One small file, which includes the original and holds only your edits.",
}


def _ways_to_save(files: Sequence[Path]) -> dict[str, str]:
    """Return the ways to save a scenario that has these files of the user's, each with the ending of its name."""
    if len(files) == 1 and files[0].suffix.lower() in _WORKBOOKS:
        return {"rows": files[0].suffix.lower(), "workbook": ".xlsx", "overlay": ".toml"}
    return {"copy": "", "workbook": ".xlsx", "overlay": ".toml"} if files else {"overlay": ".toml", "workbook": ".xlsx"}


class SaveDialog:
    """A dialog for saving the edits under a new name. It opens when it is created."""

    def __init__(self, workspace: TabWorkspace) -> None:
        assert workspace.opened
        self._workspace, self._opened = workspace, workspace.opened
        self._endings = _ways_to_save(self._opened.scenario.files)
        self._kinds = {kind: _KINDS[kind] for kind in self._endings}
        self._written: sim7c.Written | None = None
        with dialog("Save your edits") as self._dialog:
            self._choices = ToggleButtons("Save as", self._choose, labelled=False)
            self._about = Fragment()
            self._name = text_field("Name", self._free_name()).props("autofocus").on("keydown.enter", self._save)
            self._outcome = Fragment(name="saved")
            with box("row end"):
                button("Close", self._dialog.close)
                self._follow_up_buttons = [
                    button("Download", self._download, icon="download"),
                    button("Open it", self._open),
                ]
                button("Write", self._save, main=True)
        for follow_up in self._follow_up_buttons:
            follow_up.visible = False
        self._choose(next(iter(self._kinds)))

    def _free_name(self) -> str:
        stem = f"{Path(self._opened.source).stem[:80]}-edited"
        names = numbered_names(stem)
        endings = self._endings.values()
        return next(name for name in names if not any(os.path.lexists(name + ending) for ending in endings))

    def _choose(self, kind: str) -> None:
        self._kind = kind
        self._choices.offer(self._kinds, [kind])
        self._about.show_text(_ABOUT[kind], "note")

    async def _save(self) -> None:
        workspace, source = self._workspace, self._opened.source
        overrides = overrides_of(workspace.draft.edits)
        command, options = ("export", {"own": True}) if self._kind == "workbook" else ("apply", {})
        try:
            name = self._name.value.removesuffix(".toml")
            self._out = workspace.folders.new_path(name, self._endings[self._kind], beside=source)
            write = getattr(sim7c, command)
            self._written = await run.io_bound(write, self._opened.scenario, self._out, overrides=overrides, **options)
        except sim7c.InputError as error:
            self._outcome.show_text(workspace.shorten_paths(str(error)), "error")
            return
        files = [workspace.shorten_paths(str(file)) for file in self._written.files]
        has_extra_file = self._kind == "copy" and len(files) > len(self._opened.scenario.files)
        line = command_for(command, [source, self._out], {**options, "overrides": overrides})
        self._outcome.show("saved", files, line, has_extra_file)
        for follow_up in self._follow_up_buttons:
            follow_up.visible = True
        if workspace.folders.is_upload(source):
            await self._download()

    async def _download(self) -> None:
        assert self._written
        files = self._written.files
        try:
            if len(files) == 1:
                ui.download.content(await run.io_bound(files[0].read_bytes), files[0].name)
            else:
                ui.download.content(await run.io_bound(downloads.zipped, files, self._out), f"{self._out.name}.zip")
        except OSError as error:
            self._outcome.show_text(f"{error.filename}: cannot read it: {error.strerror}", "error")

    async def _open(self) -> None:
        assert self._written
        self._dialog.close()
        await self._workspace.open(str(self._written.path))
