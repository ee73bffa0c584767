"""Brings a tab's unsaved edits up to date after the scenario's files have changed."""

from collections.abc import Mapping

from sim7c.words import joined
from sim7c.workbench.design.drafting import enters_an_entry
from sim7c.workbench.state import Draft, DraftEdit, DraftEdits


def rebase(draft: Draft, in_files: Mapping[str, str], *, files_win: bool) -> str:
    """Update unsaved edits after the scenario's files have changed, and return a message about any removed ones.

    An edit is removed if its value no longer exists. The removal is one step that can be undone.

    Args:
        draft: The unsaved edits and their history, which are changed in place.
        in_files: The text of each value in the files, under its dotted path.
        files_win: Whether to remove an edit also if the files' value has changed since the edit was made.
    """

    def outdated(edits: DraftEdits) -> list[DraftEdit]:
        changed = (edit for edit in _of_file_values(edits) if in_files.get(edit.path) != edit.before)
        return [edit for edit in changed if files_win or edit.path not in in_files]

    def updated(edits: DraftEdits) -> DraftEdits:
        known = [edit for edit in _of_file_values(edits) if edit.path in in_files]
        return tuple(
            edit.model_copy(update={"before": in_files[edit.path]}) if edit in known else edit for edit in edits
        )

    removed, unpinned = outdated(draft.edits), outdated(draft.baseline)
    draft.commit(tuple(edit for edit in draft.edits if edit not in removed))
    draft.edits = updated(draft.edits)
    draft.baseline = updated(tuple(edit for edit in draft.baseline if edit not in unpinned))
    draft.earlier, draft.undone = list(map(updated, draft.earlier)), list(map(updated, draft.undone))
    draft.versions = {name: updated(edits) for name, edits in draft.versions.items()}
    if not removed:
        return ""
    listed = joined([f"{edit.label} {edit.before} → {edit.after}" for edit in removed])
    return f"Your files have changed in places that you had edited, so the files now count there. Removed: {listed}."


def _of_file_values(edits: DraftEdits) -> list[DraftEdit]:
    """Return the edits to values that exist in the files. Edits that add or change a new card or area are left out."""
    entered = tuple(f"{edit.path}." for edit in edits if enters_an_entry(edit))
    return [edit for edit in edits if not f"{edit.path}.".startswith(entered)]
