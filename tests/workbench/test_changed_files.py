"""Uploads and files that change on disk lose nothing without a message."""

import shutil

import pytest

import sim7c
from sim7c.workbench.rebasing import rebase
from sim7c.workbench.state import Draft, DraftEdit, with_edits
from sim7c.workbench.uploads import scenario_for
from sim7c.workbench.values import GridSheets
from tests.support.workbench import COVE, edit, questions_about

COST, NEED = "cards.cliff.actions.climb.cost", "cards.cliff.actions.climb.need"
ENTERED = DraftEdit(path="cards.new", override="cards+={}", label="New", before="no card", after="a real card")


def test_a_newer_value_in_the_file_replaces_an_edit_and_later_edits_start_from_it():
    kept = (edit(NEED, 2, 1), ENTERED, edit("cards.new.copies", 1, 2))
    draft = Draft(edits=(edit(COST, 3, 5), *kept), baseline=(edit(COST, 3, 5),))
    assert "3 → 5" in rebase(draft, {COST: "4", NEED: "2"}, files_win=True)
    assert (draft.edits, draft.baseline) == (kept, ())
    draft.undo()
    assert rebase(draft, {COST: "4", NEED: "2"}, files_win=True) == ""
    assert with_edits(draft.edits, [edit(COST, 5, 3)]) == (*kept, edit(COST, 4, 3))


def test_an_edit_of_built_in_content_is_removed_only_if_its_value_is_gone():
    draft = Draft(edits=(edit(COST, 3, 5), edit(NEED, 2, 1)))
    assert NEED in rebase(draft, {COST: "4"}, files_win=False)
    assert draft.edits == (edit(COST, 4, 5),)


def test_the_grid_keeps_its_rows_when_an_edit_no_longer_fits():
    sheets = GridSheets.of(questions_about(COVE).opened, (edit("cards.renamed.actions.climb.cost", 6, 7),))
    assert sheets.rows["actions"]["cards.cliff.actions.climb"]["cost"] == "6"


@pytest.fixture
def uploads(tmp_path):
    shutil.copytree(COVE.parent, tmp_path, dirs_exist_ok=True)
    (tmp_path / "cards.toml").write_text("format = 1\n", encoding="utf-8")
    (tmp_path / "broken.toml").write_text("format = \n", encoding="utf-8")
    return lambda *names: scenario_for([tmp_path / name for name in names], [str(tmp_path / "cove.toml")], sim7c.load)


def test_an_upload_opens_the_scenario_that_includes_it_and_names_the_files_left_over(uploads, tmp_path):
    assert uploads("moves.csv") == (str(tmp_path / "cove.toml"), [])
    assert uploads("cards.toml", "cove.toml") == (str(tmp_path / "cove.toml"), [tmp_path / "cards.toml"])


@pytest.mark.parametrize("names", [["cards.toml"], ["broken.toml"], ["moves.csv", "broken.toml"]])
def test_an_upload_that_cannot_be_played_never_opens_the_earlier_curse(uploads, names):
    with pytest.raises(sim7c.InputError, match=names[-1]):
        uploads(*names)
