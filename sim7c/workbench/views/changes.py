"""The panels of the Edit view that list the user's edits and the named versions of them."""

from collections.abc import Callable
from typing import Any

from nicegui import events, ui
from typing_extensions import override

import sim7c
from sim7c.workbench.design import map_edits
from sim7c.workbench.design.card_fields import cause_of
from sim7c.workbench.design.drafting import dotted
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.saving import SaveDialog
from sim7c.workbench.widgets import Fragment, box, button, confirm, icon_button, panel, text, text_field

_MAX_VERSIONS = 12
_NAME_LENGTH = 60
# Without this, the browser would also undo the last typing in some text field, and move the focus there.
_NO_BROWSER_UNDO = "key => (key.ctrlKey || key.metaKey) && /^[zy]$/i.test(key.key) && key.event.preventDefault()"


class ChangesPanel(Component):
    """Lists the edits and the named versions, with buttons to save, remove and restore them.

    Before each `refresh`, set `differences` to map each version's name to its row from `sim7c.compare`. The Undo, Redo
    and Save buttons are added to `toolbar`.
    """

    def __init__(self, context: ViewContext, toolbar: ui.element) -> None:
        super().__init__(context)
        self.differences: dict[str, dict[str, Any]] = {}
        with toolbar:
            self._undo = icon_button("Undo", "undo", self._then_save(lambda: self.workspace.draft.undo()))
            self._redo = icon_button("Redo", "redo", self._then_save(lambda: self.workspace.draft.redo()))
            self._save = button("Save", lambda: SaveDialog(self.workspace), icon="save", main=True)
        with panel("Changes", "They stay in this tab until you save them to a file."):
            self._list = Fragment(self._remove, name="changes")
            self._refusal = Fragment(name="change error")
            with box("row"):
                self._pin = button("Compare from here", self._then_save(self._pin_edits), icon="push_pin")
                text("Later edits are then measured against the curse as it is now.", "note grow")
        with panel("Versions", "Give the curse as it is now a name, so that you can come back to it."):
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
        self._pin.enabled = draft.edits != draft.baseline and not self.workspace.edited.unfinished
        self._save.enabled = bool(draft.edits)
        self._list.show("changes", draft.edits, draft.baseline)
        versions = [
            (name, len(edits), edits == draft.baseline, self.differences.get(name))
            for name, edits in draft.versions.items()
        ]
        self._versions.show("versions", versions, bool(draft.baseline))

    def _then_save(self, change: Callable[[], None]) -> Callable[[], None]:
        """Return a click handler that makes a change to the draft, and then saves and redraws the tab."""

        def clicked() -> None:
            change()
            self.workspace.changed()

        return clicked

    def _pressed(self, event: events.KeyEventArguments) -> None:
        key, modifiers = event.key.name.lower(), event.modifiers
        if event.action.keydown and (modifiers.ctrl or modifiers.meta) and key in ("z", "y"):
            draft = self.workspace.draft
            (draft.redo if key == "y" or modifiers.shift else draft.undo)()
            self.workspace.changed()

    def _pin_edits(self) -> None:
        self.workspace.draft.baseline = self.workspace.draft.edits

    async def _remove(self, path: str) -> None:
        """Take back one change. A new card is removed as the map editor would, with the arrows that lead to it."""
        added = self.workspace.edited.design.cards.keys() - self.opened.scenario.content.cards.keys()
        card_id = next((card_id for card_id in added if dotted("cards", card_id) == path), "")
        try:
            if card_id:
                await self.workspace.redesign(lambda design: map_edits.remove_card(design, card_id))
            else:
                await self.workspace.discard(path)
        except sim7c.InputError as error:
            self._refusal.show_text(
                f"Other changes depend on that one. {cause_of(str(error).splitlines()[0])}", "error"
            )
        else:
            self._refusal.show_text("")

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

        consequence = f'The version "{name}" cannot be brought back with Undo.'
        confirm("Delete this version?", consequence, "Delete the version", delete)
