"""The panels of the Edit view that list the user's edits and the named versions of them."""

from collections.abc import Callable
from typing import Any

from nicegui import events, ui
from typing_extensions import override

from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.saving import SaveDialog
from sim7c.workbench.widgets import Fragment, box, button, dialog, panel, text, text_field

_MAX_VERSIONS = 12
_NAME_LENGTH = 60
# Without this, the browser would also undo the last typing in some text field, and move the focus there.
_NO_BROWSER_UNDO = "key => (key.ctrlKey || key.metaKey) && /^[zy]$/i.test(key.key) && key.event.preventDefault()"


class ChangesPanel(Component):
    """Lists the edits and the named versions, with buttons to save, remove and restore them.

    Before each `refresh`, set `differences` to map each version's name to its comparison with the baseline. The Undo
    and Redo buttons are added to `toolbar`.
    """

    def __init__(self, context: ViewContext, toolbar: ui.element) -> None:
        super().__init__(context)
        self.differences: dict[str, dict[str, Any]] = {}
        with toolbar:
            self._undo = self._button("Undo", lambda: self.workspace.draft.undo(), "undo")
            self._redo = self._button("Redo", lambda: self.workspace.draft.redo(), "redo")
        with panel("Changes"):
            with box("row"):
                self._pin = self._button("Pin as baseline", self._pin_edits, "push_pin")
                self._save = button("Save", lambda: SaveDialog(self.workspace), icon="save", main=True)
            self._list = Fragment(self._remove, name="changes")
        with panel("Versions", "Name your edits to keep them. Each version is compared with the baseline."):
            with box("row"):
                self._name = text_field("Name of this version").classes("grow").props(f"maxlength={_NAME_LENGTH}")
                self._name.on("keydown.enter", self._keep_version)
                button("Keep", self._keep_version, icon="bookmark_add")
            self._error = Fragment(name="version error")
            self._versions = Fragment(self._use_version, name="versions")
        # In a text field, these keys undo the typing instead.
        ui.keyboard(self._pressed, ignore=["input", "select", "textarea"]).on("key", js_handler=_NO_BROWSER_UNDO)

    @override
    def refresh(self) -> None:
        draft = self.workspace.draft
        self._undo.enabled, self._redo.enabled = bool(draft.earlier), bool(draft.undone)
        self._pin.enabled, self._save.enabled = draft.edits != draft.baseline, bool(draft.edits)
        self._list.show("changes", draft.edits, draft.baseline)
        versions = [
            (name, len(edits), edits == draft.baseline, self.differences.get(name))
            for name, edits in draft.versions.items()
        ]
        self._versions.show("versions", versions, bool(draft.baseline))

    def _button(self, label: str, change: Callable[[], None], icon: str) -> ui.button:
        def clicked() -> None:
            change()
            self.workspace.changed()

        return button(label, clicked, icon=icon)

    def _pressed(self, event: events.KeyEventArguments) -> None:
        key, modifiers = event.key.name.lower(), event.modifiers
        if event.action.keydown and (modifiers.ctrl or modifiers.meta) and key in ("z", "y"):
            draft = self.workspace.draft
            (draft.redo if key == "y" or modifiers.shift else draft.undo)()
            self.workspace.changed()

    def _pin_edits(self) -> None:
        self.workspace.draft.baseline = self.workspace.draft.edits

    def _remove(self, path: str) -> None:
        draft = self.workspace.draft
        draft.commit(tuple(edit for edit in draft.edits if not f"{edit.path}.".startswith(f"{path}.")))
        self.workspace.changed()

    def _keep_version(self) -> None:
        draft = self.workspace.draft
        free = (f"Version {number}" for number in range(1, _MAX_VERSIONS + 2))
        name = self._name.value.strip()[:_NAME_LENGTH] or next(
            candidate for candidate in free if candidate not in draft.versions
        )
        if name in draft.versions:
            self._error.show_text(
                f'There is a version "{name}" already. Choose another name, or delete that one.', "error"
            )
        elif len(draft.versions) >= _MAX_VERSIONS:
            self._error.show_text(f"There is room for {_MAX_VERSIONS} versions. Delete one first.", "error")
        else:
            self._error.show_text("")
            draft.versions[name], self._name.value = draft.edits, ""
            self.workspace.changed()

    def _use_version(self, choice: str) -> None:
        draft = self.workspace.draft
        verb, _, name = choice.partition(" ")
        if verb == "unpin":
            draft.baseline = ()
        elif name not in draft.versions:
            return
        elif verb == "restore":
            draft.commit(draft.versions[name])
        elif verb == "pin":
            draft.baseline = draft.versions[name]
        else:
            self._confirm_deletion(name)
        self.workspace.changed()

    def _confirm_deletion(self, name: str) -> None:
        def delete() -> None:
            self.workspace.draft.versions.pop(name, None)
            self.workspace.changed()
            question.close()

        with dialog("Delete this version?") as question:
            text(f'The version "{name}" cannot be brought back with Undo.')
            with box("row end"):
                button("Cancel", question.close)
                button("Delete the version", delete, main=True)
