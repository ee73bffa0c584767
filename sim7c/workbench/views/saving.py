"""The dialog that saves the edits: in the user's workbook, in a copy of their files, or as a file of changes."""

import os
from collections.abc import Sequence
from pathlib import Path

from nicegui import run, ui

import sim7c
from sim7c.workbench import downloads
from sim7c.workbench.design.model import numbered_names
from sim7c.workbench.questions import command_for, party_options
from sim7c.workbench.state import overrides_of
from sim7c.workbench.widgets import Fragment, ToggleButtons, box, button, dialog, text_field
from sim7c.workbench.workspace import TabWorkspace

_KINDS = {
    "own": "In this workbook",
    "rows": "Under a new name",
    "copy": "A copy of my files",
    "workbook": "One new workbook",
    "overlay": "Only my changes",
}
_WORKBOOKS = (".xlsx", ".xlsm", ".ods")
_ABOUT = {
    "own": "Your edits go into its cells, with a row for each new card. Its last version is kept in a subfolder.",
    "rows": "A copy of the workbook gets your edits. The file that is open now stays as it is.",
    "copy": "A new folder gets your files, with each edit made in its cell or line. The originals stay as they are.",
    "workbook": "One workbook, with a row for each of your cards. It does not keep the layout of your own files.",
    "overlay": "One small file, which includes the original and holds only your edits.",
}


def _saving_options(files: Sequence[Path], *, uploaded: bool) -> dict[str, str]:
    """Map each available method of saving to its file extension. `files` lists the user's files in the scenario."""
    if len(files) == 1 and files[0].suffix.lower() in _WORKBOOKS:
        in_place = {} if uploaded else {"own": ""}
        return in_place | {"rows": files[0].suffix.lower(), "overlay": ".toml"}
    return {"copy": "", "workbook": ".xlsx", "overlay": ".toml"} if files else {"overlay": ".toml", "workbook": ".xlsx"}


class SaveDialog:
    """A dialog for saving the edits. It opens when it is created."""

    def __init__(self, workspace: TabWorkspace) -> None:
        assert workspace.opened
        self._workspace, self._opened = workspace, workspace.opened
        self._endings = _saving_options(
            self._opened.scenario.files, uploaded=workspace.folders.is_upload(self._opened.source)
        )
        self._written: sim7c.Written | None = None
        with dialog("Save your edits") as self._dialog:
            self._choices = ToggleButtons("Save as", self._choose, labelled=False)
            self._about = Fragment()
            self._name = text_field("Name", self._free_name()).props("autofocus").on("keydown.enter", self._save)
            self._outcome = Fragment(name="saved")
            with box("row end"):
                button("Close", self._dialog.close)
                self._download_button = button("Download", self._download, icon="download")
                self._open_button = button("Go on with the new file", self._open, main=True)
                self._write_button = button("Write", self._save, main=True)
        self._name.on_value_change(self._offer_writing)
        self._choose(next(iter(self._endings)))

    def _free_name(self) -> str:
        stem = f"{Path(self._opened.source).stem[:80]}-edited"
        names = numbered_names(stem)
        endings = self._endings.values()
        return next(name for name in names if not any(os.path.lexists(name + ending) for ending in endings))

    def _choose(self, kind: str) -> None:
        self._kind = kind
        self._choices.offer({offered: _KINDS[offered] for offered in self._endings}, [kind])
        self._about.show_text(_ABOUT[kind], "note")
        self._name.visible = kind != "own"
        self._offer_writing()

    def _offer_writing(self) -> None:
        self._write_button.visible, self._download_button.visible, self._open_button.visible = True, False, False

    def _refuse(self, error: sim7c.InputError) -> None:
        """Show why nothing was saved. If the edits did not fit the user's workbook, offer to write a new one."""
        message = self._workspace.shorten_paths(str(error))
        if "export" in message and self._kind in ("own", "rows"):
            self._endings["workbook"] = ".xlsx"
            self._choose(self._kind)
            message += f"\nChoose “{_KINDS['workbook']}” to save everything in a fresh file."
        self._outcome.show_text(message, "error")

    def _playing(self, path: object) -> str:
        """Return the command that plays a saved file with the games that the page shows."""
        return command_for("run", [path], party_options(self._workspace.state.party))

    async def _save_in_place(self) -> None:
        self._write_button.visible = False
        try:
            earlier = await self._workspace.save_in_place()
        except sim7c.InputError as error:
            self._write_button.visible = True
            self._refuse(error)
        else:
            self._choices.visible = self._about.visible = False
            self._outcome.show("saved_in_place", self._opened.source, str(earlier), self._playing(self._opened.source))

    async def _save(self) -> None:
        if self._kind == "own":
            await self._save_in_place()
            return
        workspace, source = self._workspace, self._opened.source
        overrides = overrides_of(workspace.draft.edits)
        command, options = ("export", {"own": True}) if self._kind == "workbook" else ("apply", {})
        try:
            name = self._name.value.removesuffix(".toml")
            self._out = workspace.folders.new_path(name, self._endings[self._kind], beside=source)
            write = getattr(sim7c, command)
            self._written = await run.io_bound(write, self._opened.scenario, self._out, overrides=overrides, **options)
        except sim7c.InputError as error:
            self._refuse(error)
            return
        files = [workspace.shorten_paths(str(file)) for file in self._written.files]
        has_extra_file = self._kind == "copy" and len(files) > len(self._opened.scenario.files)
        line = command_for(command, [source, self._out], {**options, "overrides": overrides})
        self._outcome.show("saved", files, self._playing(self._written.path), line, has_extra_file)
        self._write_button.visible, self._download_button.visible, self._open_button.visible = False, True, True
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
        workspace, forms = self._workspace, self._workspace.form_values
        await workspace.open(str(self._written.path))
        # Keep the forms' values, such as the balance targets, because the saved file is the same curse.
        workspace.form_values |= forms
