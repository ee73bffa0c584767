"""What a tab remembers: edits with undo, and their store on disk."""

import json
import sqlite3
from contextlib import closing

import pytest

from sim7c import InputError
from sim7c.workbench.state import (
    Draft,
    DraftEdit,
    PartySettings,
    TabState,
    TrackedCards,
    TrackedGame,
    overrides_of,
    with_edits,
)
from sim7c.workbench.store import TabIdentity, TabStore
from tests.support.command import CASES


def edit(path, before, after):
    return DraftEdit(path=path, override=f"{path}={after}", label=path, before=str(before), after=str(after))


ONE, TWO, THREE = ((edit("cards.a.copies", 0, copies),) for copies in (1, 2, 3))


def test_a_second_edit_of_a_value_replaces_the_first_and_restoring_it_leaves_none():
    edits = with_edits(ONE, [edit("cards.a.copies", 1, 2)])
    assert edits == TWO
    assert with_edits(edits, [edit("cards.a.copies", 2, 0)]) == ()


def test_an_entered_card_replaces_the_edits_to_its_own_parts_only():
    edits = with_edits(ONE, [edit("cards.ab.copies", 1, 2), edit("cards.a", "old", "new"), *THREE])
    assert overrides_of(edits) == ("cards.ab.copies=2", "cards.a=new", "cards.a.copies=3")


def test_undo_and_redo_walk_the_steps_and_a_new_edit_ends_the_redoing():
    draft, seen = Draft(), []
    for edits in (ONE, TWO, TWO):
        draft.commit(edits)
    for step in (draft.undo, draft.undo, draft.undo, draft.redo, lambda: draft.commit(THREE), draft.redo, draft.undo):
        step()
        seen.append(draft.edits)
    assert seen == [ONE, (), (), ONE, THREE, THREE, ONE]


def test_the_table_keeps_its_last_200_steps():
    table = TrackedGame()
    for copies in range(1, 251):
        table.commit(TrackedCards(pile={"*": copies}))
    table.undo()
    assert table.cards.pile == {"*": 249}
    for _ in range(250):
        table.undo()
    assert table.cards.pile == {"*": 50}


def test_two_tabs_share_nothing():
    first, second = TabState(), TabState()
    first.drafts.setdefault("a.toml", Draft()).commit(ONE)
    first.table.commit(TrackedCards(pile={"*": 1}))
    assert (set(first.unsaved_work), second.unsaved_work, second.table.earlier) == ({"a.toml", ""}, {}, [])
    assert first.uploads != second.uploads


@pytest.mark.parametrize(("counts", "fitted"), [([1], ([1, 2], 2)), ([1, 3, 4], ([1, 3, 4], 3))])
def test_a_mode_for_several_players_is_never_studied_solo(counts, fitted):
    party = PartySettings(players=1, counts=counts, mode="easy+traitor", modes=["gone", "easy+traitor"])
    party.fit_to_modes({"normal": 1, "easy": 1, "traitor": 2})
    assert (party.counts, party.players) == fitted and party.modes == ["easy+traitor"]


def owner(tab, folder="here"):
    return TabIdentity(folder, tab, "", "127.0.0.1")


def tab_names(store):
    return [saved.owner.tab for saved in store.tabs("here")]


def execute(folder, statement):
    with closing(sqlite3.connect(folder / "tabs.sqlite", isolation_level=None)) as database:
        database.execute(statement)


def test_edits_their_undo_and_the_key_outlive_a_restart(tmp_path):
    state, store = TabState(drafts={"a.toml": Draft()}), TabStore(tmp_path)
    state.drafts["a.toml"].commit(ONE)
    state.drafts["a.toml"].commit(TWO)
    store.save(owner("mine"), state)
    store.save(owner("other", folder="elsewhere"), TabState())

    restarted = TabStore(tmp_path)
    (saved,) = restarted.tabs("here")
    assert (saved.owner, saved.state) == (owner("mine"), state)
    saved.state.drafts["a.toml"].undo()
    assert saved.state.drafts["a.toml"].edits == ONE
    assert restarted.lasting_secret == store.lasting_secret != TabStore(tmp_path / "another").lasting_secret


def test_an_old_tab_is_forgotten_unless_it_has_work(tmp_path):
    store = TabStore(tmp_path)
    store.save(owner("idle"), TabState())
    store.save(owner("work"), TabState(drafts={"a.toml": Draft(edits=ONE)}))
    execute(tmp_path, "UPDATE tabs SET saved = 0")
    store.save(owner("new"), TabState())
    assert tab_names(TabStore(tmp_path)) == ["new", "work"]


@pytest.mark.parametrize(
    "damage", ["'{\"view\": '", "NULL", "'{\"game\": []}'", "CAST(x'7bff' AS TEXT)", '\'{"uploads": "../.."}\'']
)
def test_a_damaged_record_costs_only_its_own_tab(tmp_path, damage):
    store = TabStore(tmp_path)
    for tab in ("sound", "damaged"):
        store.save(owner(tab), TabState())
    execute(tmp_path, f"UPDATE tabs SET state = {damage} WHERE tab = 'damaged'")
    assert tab_names(store) == ["sound"]


@pytest.mark.parametrize("damage", ["''", "NULL"])
def test_a_blank_key_is_made_anew(tmp_path, damage):
    TabStore(tmp_path)
    execute(tmp_path, f"UPDATE keys SET secret = {damage}")
    assert len(TabStore(tmp_path).lasting_secret) >= 32


def test_a_damaged_database_is_left_alone_and_the_error_says_what_to_do(tmp_path):
    (tmp_path / "tabs.sqlite").write_bytes(b"no database" * 100)
    with pytest.raises(InputError, match=r"not a database \(move tabs\.sqlite away") as refusal:
        TabStore(tmp_path)
    assert str(tmp_path) in str(refusal.value)
    assert (tmp_path / "tabs.sqlite").read_bytes() == b"no database" * 100


def test_damage_while_it_runs_gives_a_fresh_tab_and_a_warning(tmp_path):
    store = TabStore(tmp_path)
    execute(tmp_path, "DROP TABLE tabs")
    assert tab_names(store) == []
    with pytest.raises(InputError, match="Your work cannot be kept for a restart"):
        store.save(owner("mine"), TabState())


def test_a_scenario_whose_name_is_not_utf8_gives_a_warning(tmp_path):
    with pytest.raises(InputError, match="Your work cannot be kept for a restart"):
        TabStore(tmp_path).save(owner("mine"), TabState(source="caf\udce9.toml"))


def test_a_tab_of_version_0_2_0_opens_whole_and_its_cookie_key_is_not_used(tmp_path):
    with closing(sqlite3.connect(tmp_path / "tabs.sqlite")) as database:
        database.executescript((CASES / "tabs-0.2.0.sql").read_text(encoding="utf-8"))
        (stored,) = database.execute("SELECT state FROM tabs").fetchone()
    store = TabStore(tmp_path)
    (saved,) = store.tabs("here")
    expected = json.loads(stored)
    table = {  # test_table_migration.py tries the other values of the keys that are converted.
        "players": 2,
        "mode": "normal",
        "curse_count": 1,
        "cards": {"pile": {"*": 2}, "held": {"**": 1}, "extra": {}},
        "earlier": [{"pile": {}, "held": {}, "extra": {}}],
        "open_dialogs": [],
        "locked": False,
        "hunt_locked": True,
        "craft_locked": False,
        "numbers": {"need": 3, "craft_need": 3},
    }
    assert saved.state.model_dump(mode="json", exclude_unset=True) == expected | {"table": table}
    assert store.lasting_secret != "the-key-that-was-in-a-cookie"
